"""The oracle is a Markdown parser: what it makes of the Markdown is compared with the page."""

import re
from html import escape

import cmarkgfm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.html import fragment_fromstring
from markdown_it import MarkdownIt

from unrender.tasks.layout.headers import headers
from unrender.tasks.layout.lines import lines
from unrender.tasks.layout.markdown import markdown
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def as_markdown(html):
    layout = lines(parse(Page(html.encode())))
    return markdown(layout, headers(layout))


def rendered(html):
    return GFM.render(as_markdown(html))


def on_github(text):
    """By GitHub's own parser, which also makes links of bare addresses."""
    return cmarkgfm.github_flavored_markdown_to_html(text, cmarkgfm.Options.CMARK_OPT_UNSAFE)


def compact(html):
    return re.sub(r"\n(?=<(?!/code))|\n$|</?p>|</?t(?:head|body)>", "", html)


@pytest.mark.parametrize(
    "html",
    [
        "<ul><li>a<ul><li>b</li><li>c</li></ul></li><li>d</li></ul>",
        '<ol start="9"><li>a</li><li>b<ol start="3"><li>c</li></ol></li></ol>',
        '<ol><li>a<pre><code class="language-sh">if x\n\n\tthen ```\n</code></pre></li></ol>',
        "<table><tr><th></th><th>b</th></tr><tr><td>c|d</td><td></td></tr>"
        "<tr><td></td><td><code>a|b</code></td></tr></table>",
        '<blockquote>see!<a href="a_(b).html?c=1&amp;d">the <code>`x`</code> page</a></blockquote>',
        "now <s>20</s> 15",
    ],
)
def test_structure_comes_back_as_it_was(html):
    assert compact(rendered(html)) == html


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ol reversed><li>a<li>b</ol>", '<ol start="2"><li>a</li></ol><ol><li>b</li></ol>'),
        ("<ol type=i start=4><li>a</ol>", "<ul><li>iv. a</li></ul>"),
        ("<ul><li>a</li><ul><li>b</ul></ul>", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("- a<br>&nbsp;&nbsp;- b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("<table><tr><td>•<td>a<tr><td>•<td>b</table>", "<ul><li>a</li><li>b</li></ul>"),
        ("<p>then<pre>SELECT a\nFROM b</pre>", "then<pre><code>SELECT a\nFROM b\n</code></pre>"),
        ("<p>take<pre>2 eggs\n1 pear</pre>", "take2 eggs1 pear"),
        ("1) a<br>2) b", "<ol><li>a</li><li>b</li></ol>"),
        ("<div role=list><div role=listitem>a</div></div>", "<ul><li>a</li></ul>"),
        ("<a href='java\nscript:x()'>a</a>", "a"),
        ("<dl><dt>+<dd>adds</dl>", "<strong>+</strong>adds"),
        (
            "<pre class=code><div>a</div><div> b<br>c</div></pre>",
            "<pre><code>a\n b\nc\n</code></pre>",
        ),
    ],
)
def test_other_structure_takes_the_nearest_form(html, expected):
    assert compact(rendered(html)) == expected


def test_code_in_a_cell_is_still_a_block():
    page = "<table><tr><th>Aim<th>How<tr><td>list<td><pre><code>ls\n  -l</code></pre></table>"
    assert "<pre><code>ls\n  -l\n</code></pre>" in rendered(page)


def test_a_text_file_in_pre_is_no_code():
    page = "<pre>SCHOOLING\n---------\nElm College, 1999\n\nCAREER\n------\nOak Bank, 2001</pre>"
    assert (
        compact(rendered(page))
        == "<h1>SCHOOLING</h1>Elm College, 1999<h1>CAREER</h1>Oak Bank, 2001"
    )


@pytest.mark.parametrize(
    ("text", "written", "target"),
    [
        ("https://a.org/~b/c_d?e=$1#f", "https://a.org/~b/c_d?e=$1#f", None),
        ("www.a.org/~b", "www.a.org/~b", "http://www.a.org/~b"),
        ("a_b@c.org", "a_b@c.org", "mailto:a_b@c.org"),
        ("https://a.org/_b_/__c__", "<https://a.org/_b_/__c__>", None),
        ("ftp://a.org/*b*_(c)", "<ftp://a.org/*b*_(c)>", None),
        ("_a_@c.org", "<_a_@c.org>", "mailto:_a_@c.org"),
        ("www.a.org/_b", "[www.a.org/&#95;b](http://www.a.org/_b)", "http://www.a.org/_b"),
    ],
)
def test_an_address_gets_no_backslash_and_is_a_link_on_github(text, written, target):
    assert as_markdown(f"<p>See {text}, or not.") == f"See {written}, or not.\n"
    link = f'<a href="{target or text}">{text}</a>'
    assert compact(on_github(as_markdown(f"<p>See ({text})."))) == f"See ({link})."


def test_the_signs_after_an_address_are_no_part_of_its_link():
    shown = on_github(as_markdown("<p>See [https://a.org/b] or &lt;https://c.org&gt;"))
    assert fragment_fromstring(shown).xpath("a/@href") == ["https://a.org/b", "https://c.org"]


SIGNS = [*"\\`*_[]()<>|~#$!&-+=:. a1/", "&lt;", "<b>", "```", "1. ", "~~", "![", "](x)"]
ADDRESSES = ["https://a.org/", "www.a.org/", "https://a.org/~b", "@a.org", "http://", "%20"]
PLACES = ["<p>{}", "<h2>{}</h2><p>z", "<ol><li>{}</ol>", "<dl><dt>{}<dd>z</dl>"]
PLACES += ["<table><tr><th>y<th>z<tr><td>{}<td>z</table>"]
WRAPS = ["{}", "{}", "<code>{}</code>", "<a href=x>{}</a>", "<s>{}</s>"]
PARTS = st.lists(st.sampled_from(SIGNS) | st.sampled_from(ADDRESSES), max_size=5).map("".join)


@settings(max_examples=300)
@given(st.sampled_from(PLACES), st.lists(st.tuples(st.sampled_from(WRAPS), PARTS), max_size=3))
def test_any_text_stays_text(place, parts):
    page = place.format("".join(wrap.format(escape(part)) for wrap, part in parts) + "w")
    if "<h2" in page or "<dt" in page:  # there, links of signs and struck text are moved
        page = re.sub(r"</?(?:a|s)\b[^>]*>", "", page)
    for render in GFM.render, on_github:
        before, after = (fragment_fromstring(x, "div") for x in (page, render(as_markdown(page))))
        assert "".join(after.text_content().split()) == "".join(before.text_content().split())
        assert not after.xpath(".//em | .//img | .//b | .//hr | .//pre")
        for link in after.xpath(".//a[@href != 'x']"):
            assert re.match(r"http://|https://|www\.|.*@", link.text_content())
