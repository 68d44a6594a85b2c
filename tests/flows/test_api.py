"""Pages as text, topics as dicts, and a wide row for each page."""

import re

import pandas as pd
import pytest
from lxml import etree

from unrender.flows import api

OFFER = {
    "name": "offer",
    "concepts": {
        "price": {"one": True, "type": "money"},
        "terms": {"kind": "section"},
        "date": {"kind": "field", "select": "b"},
    },
}
TIDES = (
    "<h1>Tides</h1><p>Price: $4</p>"
    "<h2>Terms</h2><p>Ships by sea<br>No returns</p><p>Due in <b>May 2031</b></p>"
)


def filled(frame):
    """The rows without their empty cells and confidences."""
    frame = frame.drop(columns=frame.filter(like="confidence").columns)
    return [row.dropna().to_dict() for _, row in frame.iterrows()]


def test_a_page_given_as_text_keeps_its_letters_whatever_charset_it_declares():
    html = '<meta charset="iso-8859-1"><p>Café Łódź \ud83d\ude00 \ud800</p>'
    assert api.extract(api.Page(html), OFFER)["text"] == ["Café Łódź 😀 \ufffd"]


def test_links_start_from_the_address_of_a_page():
    xml = api.convert(api.Page("<p>Tides", url="https://books.example/tides"), OFFER)
    assert etree.fromstring(xml.encode()).get("base") == "https://books.example/tides"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.extract(TIDES * 99, OFFER), "give HTML as api.Page(html)"),
        (lambda: api.outline(None), "a page must be a path, bytes or api.Page(html), not NoneType"),
        (lambda: api.table([7], OFFER), "not int"),
        (lambda: api.table({"a": TIDES}, OFFER), "not dict"),
        (lambda: api.Page(None), "html must be text or bytes"),
        (lambda: api.convert(b"<p>", ["price"]), "topic must be a name, a path, a dict or a Topic"),
        (lambda: api.convert(b"<p>", OFFER, model=1), "model must be a path"),
        (lambda: api.build(b"<p>", OFFER, 1), "out must be a path"),
        (lambda: api.open_repository(None), "folder must be a path"),
        (
            lambda: api.load_topic({"name": "a", "concepts": {"b": {"lables": []}}}),
            "topic['concepts']['b']['lables']: unknown key 'lables'; did you mean 'labels'?",
        ),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(api.UsageError, match=re.escape(message)):
        call()


def test_a_table_has_a_row_for_each_page_in_the_order_given(tmp_path, caplog):
    for folder in "ba":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "index.html").write_text("<p>Sold out")
    pages = [api.Page(TIDES, name="tides"), tmp_path / "b", tmp_path / "a/index.html", b""]
    assert filled(api.table(iter(pages), OFFER)) == [
        {"page": "tides", "price": "$4", "price_value": 4, "price_unit": "USD"}
        | {"terms": "Ships by sea\nNo returns\nDue in May 2031", "date": "May 2031"},
        {"page": str(tmp_path / "b/index.html")},
        {"page": str(tmp_path / "a/index.html")},
        {"page": "page-4", "error": "empty: it holds no text"},
    ]
    assert caplog.messages == ["Refused page-4: empty: it holds no text"]


def test_a_table_of_no_pages_has_its_columns():
    assert list(api.table([], OFFER)) == [
        *("page", "price", "price_value", "price_unit", "price_max", "price_confidence"),
        *("terms", "date", "error"),
    ]


def test_extract_gives_the_confidence_that_the_xml_has():
    xml = etree.fromstring(api.convert(api.Page(TIDES), OFFER).encode())
    price, date = (float(xml.find(f".//{name}").get("confidence")) for name in ("price", "date"))
    found = api.extract(api.Page(TIDES), OFFER)
    assert (found["price_confidence"], found["date_confidence"]) == (price, [date])


def test_an_ingredient_has_a_name():
    names = {
        "2 cups of flour, sifted": "flour, sifted",
        "1 tbsp. oil": "oil",
        "2 cups (480 ml) milk": "milk",
        "Butter (50 g), soft": "Butter, soft",
        "3 eggs": "eggs",
        "Salt to taste": "Salt to taste",
    }
    page = api.Page(f"<h1>Flan</h1><h2>Ingredients</h2><ul><li>{'<li>'.join(names)}</ul>")
    assert api.extract(page, "recipe")["ingredient_rest"] == list(names.values())


def test_a_build_takes_the_same_pages_and_topic_and_writes_the_same_table(server, tmp_path):
    pages = [api.Page(TIDES, name="tides.html")]
    api.build(pages, api.load_topic(OFFER), tmp_path, workers=1)
    built = api.open_repository(tmp_path)
    pd.testing.assert_frame_equal(built["pages"], api.table(pages, OFFER).drop(columns="error"))
    query = "SELECT label, why, source FROM elements WHERE text = "
    price = [["Price", "label 'Price'", "/html/body[1]/p[1]:7-9"]]
    assert built.sql(f"{query} ?", ["$4"]).values.tolist() == price
    assert built.sql(f"{query} $text", {"text": "$4"}).values.tolist() == price
    with pytest.raises(api.UsageError, match="parameters"):
        built.sql(f"{query} ?", [])
