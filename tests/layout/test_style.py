"""What the comparison with Chromium does not reach: the other properties, limits and departures."""

import pytest

from unrender.config.errors import PageError
from unrender.tasks.layout.css import elements
from unrender.tasks.layout.css.selectors import select
from unrender.tasks.layout.model import Style
from unrender.tasks.layout.style import Look, Styler
from unrender.tasks.read.load import load_file
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse


def look(html):
    """That of the element whose id is x."""
    dom = parse(Page(html.encode()))
    styler, pending = Styler(dom), [(dom, Look())]
    while True:
        node, parent = pending.pop()
        seen = styler.look(node, parent)
        if node.attrs.get("id") == "x":
            return seen
        pending += [(child, seen) for child in node.children]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<u><a id=x style='text-decoration:none'>", Style(underline=True)),
        ("<del id=x style='text-decoration:underline dotted red'>", Style(underline=True)),
        ("<s><span id=x>", Style(struck=True)),
        ("<p style='vertical-align:sub'><span id=x>", Style()),
        ("<span style='vertical-align:super'><span id=x>", Style(shift="super")),
        (
            "<p id=x style='font:small-caps 1em Menlo,a'>",
            Style(capitals=True, family="menlo", monospace=True),
        ),
        (
            "<p style='--c:Red;background:var(--c)'><a id=x style='background:0 0'>",
            Style(background="red"),
        ),
        ("<font color=red><a id=x style='color:currentColor'>", Style(color="red")),
        ("<center><p id=x style='text-align:start'>", Style()),
        ("<pre style='font:inherit'><span id=x style='white-space:nowrap'>", Style()),
        ("<div style='font-weight:bold'><table><td id=x>", Style()),
        ("<!doctype html><div style='font-weight:bold'><table><td id=x>", Style(bold=True)),
        # Departures from a browser:
        ("<font size=1><table><td id=x>", Style(size=10)),
        ("<p id=x style='font-size:0'>", Style()),
        ("<style>:not(:defined){display:none}</style><x-y id=x>", Style()),
        ("<style>@container a (width > 30em){p{font-size:9px}}</style><p id=x>", Style(size=9)),
    ],
)
def test_style(html, expected):
    assert look(html).style == expected


@pytest.mark.parametrize(
    ("html", "name", "expected"),
    [
        ("<ul id=x>", "margin", 40),
        ("<ul id=x style='padding:0;margin:1px 2em 3px'>", "margin", 32),
        ("<p id=x style='margin:1px 2px 3px 4px;padding-inline-start:1rem'>", "margin", 20),
        ("<p id=x style='margin-left:9px;margin:0 auto'>", "margin", 0),
        ("<p id=x style='border:1px solid;border-top:0'>", "bordered", True),
        ("<p id=x style='border-top:1px solid;border:none'>", "bordered", False),
        ("<a id=x style='display:inline flex'>", "display", "inline-flex"),
        ("<p style='display:flex'><a style='display:contents'><i id=x>", "floats", True),
        ("<p style='display:flex'><a><i id=x>", "floats", False),
        ("<p style='display:flex;flex-flow:wrap column'><a id=x>", "block", True),
        ("<p style='white-space:pre-line'><a id=x>", "white_space", "pre-line"),
        ("<ol type=A><li id=x>", "list_style", "upper-alpha"),
        ("<ol style='list-style:none inside'><li id=x>", "list_style", "none"),
        ("<ul style='list-style:url(a) lower-roman'><li id=x>", "list_style", "lower-roman"),
    ],
)
def test_look(html, name, expected):
    assert getattr(look(html), name) == expected


HOSTILE = {
    "doubling selectors": "p{" + "& &{" * 3000 + "font-size:9px",
    "doubling variables": "p{--v0:1px 1px;"
    + "".join(f"--v{n + 1}:var(--v{n}) var(--v{n});" for n in range(3000))
    + "font-size:var(--v3000)}",
    "variables in a cycle": "p{--a:var(--b,9px);--b:var(--a,9px);font-size:var(--a)}",
    "a chain of variables": "p{font-size:var(--v0);"
    + "".join(f"--v{n}:var(--v{n + 1});" for n in range(3000)),
    "deep selectors": ":is(" * 3000 + "q" + ")" * 3000 + "{font-size:9px}",
    "long selectors": "p " * 5000 + "{font-size:9px}",
    "deep conditions": "@media " + "(" * 3000 + "width" + ")" * 3000 + "{q{font-size:9px}}",
    "deep layers": "@layer a{" * 3000 + "q{font-size:9px}",
    "impossible lengths": "p{font-size:calc(1px/0);font-size:1e999px;font-size:calc()}",
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_sheet_that_would_never_end_has_no_effect(name):
    assert look(f"<style>{HOSTILE[name]}</style><p id=x>").style == Style()


def test_too_many_matches_are_refused(monkeypatch):
    monkeypatch.setattr(elements, "MAX_STEPS", 1000)
    with pytest.raises(PageError, match="style sheets take over 1,000 steps"):
        look("<style>" + "p{color:red}" * 40 + "</style>" + "<p id=x>" * 40)


def test_imports_stay_within_the_source(tmp_path):
    (tmp_path / "in/css").mkdir(parents=True)
    (tmp_path / "out.css").write_text("p{}")
    (tmp_path / "in/b.css").write_text("b{}")
    (tmp_path / "in/css/a.css").write_text(a := "@import '../../out.css'; @import url(/b.css);")
    (tmp_path / "in/page.html").write_text("<link rel=stylesheet href=css/a.css>")
    sheets = load_file(tmp_path / "in", "page.html").sheets
    assert sheets == {"css/a.css": a.encode(), "@import /b.css": b"b{}"}


def test_a_users_selector_is_matched_within_each_scope():
    html = (
        "<p class=ad>a</p><div><template shadowrootmode=open><p class=ad>b</p></template></div>"
        "<iframe srcdoc='<p class=ad>c'></iframe>"
    )
    dom = parse(Page(html.encode()))
    assert [node.text() for node in select(dom, "h1, p.ad")] == ["a", "b", "c"]
    assert select(dom, "div p") == []


@pytest.mark.parametrize("text", ["", "p,", "p >", ".1a", "p:nope", "[a|", ":nth-child()", "a{"])
def test_a_users_mistake_is_no_selector(text):
    with pytest.raises(ValueError, match="is not a CSS selector"):
        select(parse(Page(b"<p>")), text)
