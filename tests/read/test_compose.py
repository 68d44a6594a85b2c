"""What a browser builds beyond the HTML parser's tree."""

import random
from html import escape

import pytest
from saved import read, write

from unrender.config.errors import PageError
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

both_parsers = pytest.mark.parametrize("parser", ["lexbor", "html5lib"])
XML = '<?xml version="1.0"?>'
SHOWN = {"data-unrender-scope": "scope", "data-unrender-slotted": "slotted", "aria-level": "level"}


def spelt(node):
    """A tree as markup, with only the attributes that these passes set."""
    if node.tag == "#text":
        return escape(node.val, quote=False)
    marks = "".join(f" {SHOWN[k]}={v}".rstrip("=") for k, v in node.attrs.items() if k in SHOWN)
    return f"<{node.tag}{marks}>{''.join(map(spelt, node.children))}</>"


def body(html, parser="lexbor"):
    return "".join(map(spelt, parse(Page(html.encode()), parser).children[-1].children))


@both_parsers
@pytest.mark.parametrize("start", [XML, ""])
@pytest.mark.parametrize("tag", ["script", "style", "title", "textarea", "iframe", "noframes"])
def test_a_self_closed_element_swallows_nothing(tag, start, parser):
    html = f"{start}<body><{tag} a='>' /><p>Ebb</p><{tag}></{tag}><p>Flow</p>"
    assert body(html, parser) == f"<{tag}></><p>Ebb</><{tag}></><p>Flow</>"


@pytest.mark.parametrize(
    ("markup", "tree"),
    [
        ('<a id="x"/><div/><b/>Ebb<br/><br></br>', "<a></><div></><b></>Ebb<br></><br></>"),
        ("<pre><![CDATA[a <b/> &amp;]]></pre>", "<pre>a &lt;b/&gt; &amp;amp;</>"),
        ("<p/><style>a&gt;b{}<![CDATA[i>b{}]]></style>", "<p></><style>a&gt;b{}i&gt;b{}</>"),
        ("<p/><script>'<!--'</script>Ebb<!-- <![CDATA[ -->", "<p></><script></>Ebb"),
        ('<h:p xmlns:h="http://www.w3.org/1999/xhtml">a</h:p><o:p/>', "<p>a</><o:p></>"),
        ('<!DOCTYPE html [<!ENTITY v "1.2">]><p>&v;&nbsp;</p>', "<p>1.2\xa0</>"),
        ('<!DOCTYPE html [<!ENTITY v SYSTEM "v.txt">]><p>&v;</p>', "<p>&amp;v;</>"),
        ("<p>Fish & chips<p>unclosed", "<p>Fish &amp; chips</><p>unclosed</>"),
    ],
)
def test_xhtml(markup, tree):
    assert body(XML + markup) == tree


def test_xhtml_is_known_by_its_ending_and_html_keeps_its_own_rules():
    write(dict.fromkeys(["x/a.xhtml", "x/b.html"], "<template/>Ebb<p>Flow"))
    assert read("x") == {"a": "Ebb Flow", "b": ""}
    assert body("<div/>a<script src=x />code</script>") == "<div>a<script></></>"


def test_entities_are_held_to_the_limit_on_size():
    with pytest.raises(PageError, match="limit of 32 MB"):
        body(f'{XML}<!DOCTYPE html [<!ENTITY a "{"a" * 9000}">]>' + "&a;" * 9000)


def host(shadow, light="", tag="x-a", mode="shadowrootmode=open"):
    return f"<{tag}><template {mode}>{shadow}</template>{light}</{tag}>"


@both_parsers
@pytest.mark.parametrize(
    ("html", "tree"),
    [
        (host("<p>a</p>", " ", "div", "shadowroot=CLOSED"), "<div scope=shadow><p>a</></>"),
        (
            host("<slot name=t>no</slot><slot></slot><slot>spare</slot>", "a<b slot=t>t</b>b"),
            "<x-a scope=shadow><slot><b slotted>t</></><slot>ab</><slot>spare</></>",
        ),
        (
            host(host("<i><slot></slot></i>", "<slot></slot>", "x-b"), "<b>a</b>"),
            "<x-a scope=shadow><x-b scope=shadow><i><slot><slot slotted><b slotted>a</></></></></></>",  # noqa: E501
        ),
        (host("a", "<b>unseen</b>"), "<x-a scope=shadow>a<slot><b slotted>unseen</></></>"),
        (host("a", "b", "li"), "<li><template></>b</>"),
        (host("a", "b", mode="shadowrootmode=no"), "<x-a><template></>b</>"),
    ],
)
def test_shadow_roots(html, tree, parser):
    assert body(html, parser) == tree


def waiting(name, fallback="<p>Wait</p>"):
    return f'<!--$?--><template id="{name}"></template>{fallback}<!--/$-->'


def late(name, content, call=""):
    return f'<div hidden id="{name}">{content}</div>' + f"<script>{call}</script>" * bool(call)


STREAMS = {
    "called": (waiting("B:0"), late("S:7", "a", '$RC("B:0","S:7")'), "a"),
    "stripped": (waiting("appB:a"), late("appS:a", "a"), "a"),
    "crossed": (
        waiting("B:0") + waiting("B:1"),
        late("S:0", "b", '$RC("B:1","S:0")') + late("S:1", "a", '$RR("B:0","S:1",[])'),
        "ab",
    ),
    "nested": (
        waiting("B:0", waiting("B:5")) + "d",
        late("S:0", f'a{waiting("B:1")}<template id="P:2"></template>')
        + late("S:3", "c", '$RS("S:3","P:2")')
        + late("S:1", "b"),
        "abcd",
    ),
    "no inline script": (
        waiting("B:0"),
        late("S:4", "a") + '<template data-rci data-bid="B:0" data-sid="S:4"></template>',
        "a",
    ),
    "never sent": (waiting("B:0"), "", "<template></><p>Wait</>"),
    "settled": ("a<!--$-->b<!--/$-->c", "", "abc"),
}


@both_parsers
@pytest.mark.parametrize("case", STREAMS)
def test_streamed_segments_take_their_places(case, parser):
    shell, segments, tree = STREAMS[case]
    main, *rest = (
        parse(Page(f"<main>{shell}</main>{segments}".encode()), parser).children[1].children
    )
    assert spelt(main) == f"<main>{tree}</>"
    assert not any(node.text() for node in rest)


def test_streamed_rows_join_their_table():
    rows = '<table hidden><tbody id="S:0"><tr><td>a</table>'
    html = f"<table><tbody>{waiting('B:0', '<tr><td>Wait</td></tr>')}</table>{rows}"
    assert body(html) == "<table><tbody><tr><td>a</></></></><table><tbody></></>"


def protected(address, key=0x5C):
    return bytes([key, *(byte ^ key for byte in address.encode())]).hex()


def test_protected_addresses():
    code = protected("zoë@example.org")
    link = f'<a href="https://a.test/cdn-cgi/l/email-protection#{code}">'
    html = f"{link}<span data-cfemail={code}>[hidden]</span></a>(<a data-cfemail={code}>x</a>)"
    assert body(html) == "<a>zoë@example.org</>(zoë@example.org)"
    assert parse(Page(html.encode())).children[1].children[0].attrs == {
        "href": "mailto:zoë@example.org"
    }
    assert body("<b data-cfemail=5cz>kept</b>") == "<b>kept</>"


def tabbed(tabs, panels):
    row = "".join(f"<a role=tab {attrs}>{text}</a>" for attrs, text in tabs)
    rest = "".join(f"<section role=tabpanel {attrs}>{text}</section>" for attrs, text in panels)
    return f"<nav role=tablist>{row}</nav>{rest}"


def outline(html):
    """The text in order, with a number before what is made a heading."""
    root = parse(Page(html.encode()))
    return " ".join(filter(None, (n.attrs.get("aria-level", n.val) for n in root.walk())))


@pytest.mark.parametrize(
    ("tab", "panel"),
    [
        ("aria-controls={}", "id={}"),
        ("id={}", "aria-labelledby={}"),
        ("href=page#{}", "id={}"),
        ("data-bs-target=#{}", "id={}"),
    ],
)
def test_a_panel_stands_under_its_tab_even_if_ids_repeat(tab, panel):
    tabs = [(tab.format("a"), "Ebb"), (tab.format("b"), "Flow")]
    panels = [(panel.format("b"), "up"), (panel.format("a"), "down")]
    assert outline("<h2>Sea</h2>" + tabbed(tabs, panels) * 2) == "Sea" + " 3 Flow up 3 Ebb down" * 2


@pytest.mark.parametrize(
    ("tabs", "panels", "expected"),
    [
        (
            [("", "A"), ("", "B")],
            [("", tabbed([("", "C")], [("", "c")])), ("", "b")],
            "2 A 3 C c 2 B b",
        ),
        ([("", "A")], [("", "<h1>B</h1><h4>C</h4><h1>D</h1>")], "2 A 3 B 4 C 3 D"),
        ([("", "Ebb")], [("", " <h4>EBB</h4>a")], "Ebb   2 EBB a"),
        ([("", "<h5>A</h5>"), ("aria-label=B", "<img>")], [("", "a"), ("", "b")], "2 A a 2 B b"),
        ([("", "1"), ("", "2024")], [("", "a"), ("", "b")], "1 a 2 2024 b"),
        ([("", "A"), ("", "B")], [("", "a"), ("", "")], "B 2 A a"),
        (
            [("href=#p", "A"), ("href=#p aria-selected=true", "B"), ("href=#p", "C")],
            [("id=p", "b")],
            "A C 2 B b",
        ),
    ],
)
def test_tabs(tabs, panels, expected):
    assert outline(tabbed(tabs, panels)) == expected


@pytest.mark.parametrize("tab", ["<div role=tab><h5>{}</h5></div>", "<h5><a role=tab>{}</a></h5>"])
def test_an_accordions_panels_rank_alike(tab):
    folds = [("A", "a"), ("B", ""), ("C", "c")]
    html = "".join(f"{tab.format(name)}<div role=tabpanel>{text}</div>" for name, text in folds)
    assert outline(f"<h2>Sea</h2>{html}") == "Sea 3 A a B 3 C c"


@pytest.mark.parametrize("seed", range(60))
def test_however_they_are_tangled_the_passes_keep_each_word_once(seed):
    rng = random.Random(seed)
    attrs = ["role=tab", "role=tabpanel", "role=tablist", "id=S:0", "id=S:1", "slot=a", "id=p"]
    attrs += ["role=tab href=#p", "role=tabpanel id=p", "role=heading", ""]
    words = []

    def grow(depth):
        words.append(word := f"w{len(words)}")
        inner = "".join(grow(depth - 1) for _ in range(rng.randrange(3) if depth else 0))
        extra = rng.choice(["", "<slot></slot>", "<slot name=a></slot>", waiting("B:0", "")])
        if rng.random() < 0.2:
            return host(f"{extra}{inner}", f" {word} <template id=P:1></template>")
        return f"<div {rng.choice(attrs)}> {word} {extra}{inner}</div>"

    html = "".join(grow(5) for _ in range(4))
    assert sorted(parse(Page(html.encode())).text().split()) == sorted(words)
