import msgspec
import pytest

from unrender.tasks.layout.blocks import blocks
from unrender.tasks.layout.headers import headers
from unrender.tasks.layout.lines import lines
from unrender.tasks.layout.separators import Separators, categorise, fit, priors
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse


def read(html):
    return lines(parse(Page(html.encode())))


def classes(html, model):
    """Each block with the likeliest class of the separator after it."""
    found = blocks(read(html))
    return [
        (block.text, shares._fields[shares.index(max(shares))])
        for block, shares in zip(found, categorise(found, model), strict=True)
    ]


def test_the_three_classes():
    assert classes("<h2>Tools</h2><li>Saw: Sharp<li><b>Glue</b> dries fast", priors()) == [
        ("Tools", "relating"),
        ("Saw:", "relating"),
        ("Sharp", "unrelating"),
        ("Glue", "non_boundary"),
        ("dries fast", "unrelating"),
    ]


def test_a_separator_with_no_anchor_takes_the_class_of_those_in_the_same_company():
    dashed = "<p><b>Saw –</b><p>Sharp"
    labels = "<p><b>Glue:</b><p>Sticky<hr>" * 20
    items = "<li><b>Glue</b><li>Sticky<hr>" * 20
    assert classes(dashed, fit([read(labels + dashed)]))[0] == ("Saw –", "relating")
    assert classes(dashed, fit([read(items + dashed)]))[0] == ("Saw –", "unrelating")


def test_the_order_of_pages_does_not_matter():
    pages = [read(html) for html in ["<h1>Saws</h1>Sharp.<br>Thin", "<b>Glue.</b> Wet<p>Sticky"]]
    assert fit(iter(pages)) == fit(reversed(pages))


def test_a_model_is_stored_as_json_with_its_format():
    model = fit([read("<h1>Saws</h1><p>Sharp<p>Thin")])
    stored = msgspec.json.encode(model)
    assert msgspec.json.decode(stored, type=Separators) == model
    with pytest.raises(msgspec.ValidationError, match="format"):
        msgspec.json.decode(stored.replace(b'"format":1', b'"format":2'), type=Separators)


def test_a_model_fitted_on_nothing_still_has_its_anchors():
    assert [h.end for h in headers(read("Room: 12"), fit([]))] == [len("Room:")]
