"""Any page gives well-formed XML with all of its text, or is refused with a cause of its own."""

import re
from itertools import count
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree
from noise import mangled, soup
from selectolax.lexbor import LexborHTMLParser

from unrender.flows import api

TYPED = {kind: {"type": kind} for kind in ("date", "money", "quantity", "phone", "url")}
TYPED |= {"title": {"main": True}, "fee": {"one": True, "select": ".a"}}
TYPED |= {"tools": {"kind": "section", "record": ["term", "meaning"]}}
TOPICS = [api.load_topic("resume"), api.load_topic("recipe")]
TOPICS += [api.Topic.model_validate({"name": "t", "concepts": TYPED, "ignore": ".b"})]
SAMPLES = [p.read_bytes() for p in sorted(Path(__file__).parents[2].glob("data/*/[a-e]*.html"))]

WORD = "\ue123"  # each becomes a word of its own, which the XML must hold
TAGS = """p div h1 h2 h3 b i s sup sub a span font pre code ul ol li dl dt dd table tr td th thead
    caption nav footer details summary blockquote center button ruby rt select option textarea svg
    noscript slot""".split()
ATTRIBUTES = """hidden href=#a href=/b class=a class=b class=title size=6 colspan=2 rowspan=0
    start=-1 role=heading role=row role=cell role=listitem role=tab role=tabpanel id=a
    aria-controls=a itemscope itemprop=name lang=de style=display:flex style=float:left
    style=display:inline style=white-space:pre style=display:contents""".split()
TEXTS = ["Education", "Skills", "Tools", "Ingredients", "Method", "Item 1.", "Cost:", "•", "- "]
TEXTS += ["1. "]
TEXTS += [*" \n\t:,|[]()\xa0\u200b\xad\x01ß", "----", "&#xFFFF;", "May 2001", "$5", "2 eggs"]
PIECES = [f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")]
PIECES += [f"<{tag} {one}>" for tag in ("div", "a", "td") for one in ATTRIBUTES]
PIECES += [*TEXTS * 3, *[WORD, f" {WORD} "] * 30, "<br>", "<hr>", "<img alt=x>", "<tr><td>"]
PIECES += ["<td><b>"]
ODD = """<?xml <!DOCTYPE [ ]> <![CDATA[ ]]> <!ENTITY <!-- --> <!--$?--> <!--/$--> <script/> <title>
    <math> <mfrac> <msup> <mi> <mroot> <semantics> <annotation> <frameset> <template> </template>
    <plaintext> < > " ' = & /> \0 \r""".split(" ")
ODD += ["<template shadowrootmode=open>", "<template id=B:0>", "<div hidden id=S:0>", "<a slot=a>"]
ODD += ["<iframe srcdoc='", "<frame src='data:text/html,", "<a data-cfemail=", "<base href=//["]
ODD += ["<meta charset=", "utf-16", "HTTP/1.1 200 OK\n", "Content-Type: text/html\n"]
NO_TEXT_IN_THE_PAPER = ["select", "textarea", "svg", "noscript"]


def converted(page, topic, rules="full"):
    """The root element, or None if the page is refused. A fault of ours is no cause."""
    try:
        return etree.XML(api.convert(page, topic, rules=rules).encode())
    except api.PageError as error:
        if "failed on it" in str(error):
            raise
        return None


@given(soup(PIECES, 40), st.sampled_from(TOPICS), st.sampled_from(["full", "full", "paper"]))
@example(f"<pre><code>a<i hidden>{WORD}</i><button>{WORD}</button>", TOPICS[0], "full")
def test_no_word_is_lost(markup, topic, rules):
    numbers = count()
    html = re.sub(WORD, lambda _: f"zq{chr(ord('a') + next(numbers) % 26)}x", f"<body>{markup}")
    if (root := converted(html.encode(), topic, rules)) is not None:
        held = "".join("".join(root.xpath("//@val")).split())
        (page := LexborHTMLParser(html)).strip_tags(NO_TEXT_IN_THE_PAPER * (rules == "paper"))
        words = re.findall("zq.x", page.body.text())
        assert [word for word in words if word not in held] == []


@given(soup(PIECES + ODD * 5, 30), st.sampled_from(TOPICS))
def test_odd_markup_converts_or_is_refused(markup, topic):
    root = converted(markup.encode(), topic)
    assert root is None or root.tag == topic.name


@settings(max_examples=30)
@given(
    mangled(SAMPLES, st.binary(max_size=4) | soup(PIECES, 3).map(str.encode)),
    st.sampled_from(TOPICS),
)
def test_a_mangled_page_converts_or_is_refused(page, topic):
    root = converted(page, topic)
    assert root is None or root.tag == topic.name
