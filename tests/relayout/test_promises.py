"""All of the page arrives, nothing of the other page does, and nothing can run."""

import random
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from relayout.pages import NEW, OLD, relayout, soup
from selectolax.lexbor import LexborHTMLParser
from shown import shown_text

from unrender.flows import api

DATA = Path(__file__).parents[2] / "data"


def words(html):
    return Counter(re.findall(r"[^\W\d_]+|\d+", shown_text(html)))


def addresses(html):
    tree = LexborHTMLParser(html)
    return {n.attributes.get("href") or n.attributes.get("src") for n in tree.css("a[href], img")}


@pytest.mark.filterwarnings("ignore:the result is plain")
@pytest.mark.parametrize("topic", [None, "resume"])
def test_samples_keep_their_words_and_links_and_gain_none(topic):
    pages = sorted((DATA / "resumes").glob("*.html"))
    random.Random(0).shuffle(pages)
    for page, like in pairwise(pages):
        own, result = page.read_bytes().decode(errors="replace"), api.relayout(page, like, topic)
        assert not words(own) - words(result), (page.name, like.name)
        assert not words(result) - words(own), (page.name, like.name)
        assert addresses(result) == addresses(own), (page.name, like.name)


@pytest.mark.parametrize("topic", [None, "resume"])
def test_tag_soup_loses_no_word_and_lends_none(topic):
    topic = topic and api.load_topic(topic)
    for seed in range(50):
        chance = random.Random(seed)
        page, like = soup(chance, "Own"), soup(chance, "Lent")
        result = relayout(page, like, topic)
        assert not words(page) - words(result), seed
        assert "Lent" not in result, seed


def test_nothing_of_the_other_page_survives_in_any_corner():
    like = (
        NEW.replace(
            "</style>",
            """/* by Mara */ h1::after {content: "Mara"} h2::before {content: "§"}
            .mara-quill, #dune-corp {color: red; background: url(portrait.jpg)}
            a[href="mailto:mara@example.net"] {color: blue}</style>
            <link rel=canonical href=https://example.net/mara><!-- Mara -->
            <script>let name = "Mara"</script><nav><a href=/mara>Mara's blog</a></nav>""",
        )
        .replace("<header>", "<header class=mara-quill title=Mara style='background:url(me.png)'>")
        .replace("<tr>", "<tr id=dune-corp class=fern data-firm=Dune aria-label=Dune>", 1)
        .replace("<li>Built", "<li><span hidden>Mara</span><svg><text>Mara</text></svg>Built")
    ) + "<footer>© Mara Quill</footer>"
    result = relayout(like=like, topic="resume")
    assert not re.findall("mara|quill|dune|fern|portrait|me.png|example.net", result.lower())
    alias = re.search(r'<header class="(\w+)"', result)[1]
    assert f".{alias}," in result
    assert 'content: "§"' in result


@pytest.mark.parametrize(
    "url", ["javascript:go()", " JaVa&#9;Script:go()", "data:text/html,go()", "vbscript:go()"]
)
def test_nothing_can_run(url):
    page = OLD + f'<p onclick=go()><a href="{url}">Press</a><img src="{url}" onerror=go()>'
    like = NEW.replace("<section>", "<section onmouseover=go()><script>go()</script>")
    like += f'<link rel=stylesheet href="{url}"><iframe src="{url}"></iframe>'
    result = relayout(page, like + "<style>p {width: expression(go())}</style>")
    assert "Press" in result
    assert "go()" not in result


def test_text_stays_text():
    markup = "&lt;/title&gt;&lt;script&gt;go()&lt;/script&gt; &amp;amp;"
    page = OLD.replace("Ivo Tan", markup).replace("An editor", "&quot;&gt;" + markup)
    like = NEW.replace("</style>", 'p {font-family: "\\3c/style>\\3cscript>"}</style>')
    tree = LexborHTMLParser(relayout(page, like))
    assert not tree.css("script")
    assert tree.css_first("title").text() == "</title><script>go()</script> &amp;"
    assert "</title><script>go()</script> &amp;" in tree.body.text()
