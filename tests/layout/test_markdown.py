"""The oracle is a Markdown parser: what it makes of the Markdown is compared with the page."""

import random
import re
from html import escape

import pytest
from lxml.html import fragment_fromstring
from markdown_it import MarkdownIt

from unrender.tasks.layout.headers import headers
from unrender.tasks.layout.lines import lines
from unrender.tasks.layout.markdown import markdown
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered(html):
    layout = lines(parse(Page(html.encode())))
    return GFM.render(markdown(layout, headers(layout)))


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


@pytest.mark.parametrize("seed", range(10))
def test_any_text_stays_text(seed):
    rng = random.Random(seed)
    signs = [*"\\`*_[]()<>|~#$!&-+=:. a1", "&lt;", "<b>", "```", "1. ", "~~", "![", "](x)"]
    places = ["<p>{}", "<h2>{}</h2><p>z", "<ol><li>{}</ol>", "<dl><dt>{}<dd>z</dl>"]
    places += ["<table><tr><th>y<th>z<tr><td>{}<td>z</table>"]
    wraps = ["{}", "{}", "<code>{}</code>", "<a href=x>{}</a>", "<s>{}</s>"]
    for _ in range(60):
        parts = ["".join(rng.choices(signs, k=3)) for _ in range(3)]
        inner = "".join(rng.choice(wraps).format(escape(part)) for part in parts) + "w"
        page = rng.choice(places).format(inner).replace("<h2>", "<h2 role=none>")
        if "<h2" in page or "<dt" in page:  # there, links of signs and struck text are moved
            page = re.sub(r"</?(?:a|s)\b[^>]*>", "", page)
        before, after = (fragment_fromstring(x, "div") for x in (page, rendered(page)))
        assert "".join(after.text_content().split()) == "".join(before.text_content().split()), page
        assert not after.xpath(".//em | .//img | .//b | .//hr | .//pre | .//a[@href != 'x']"), page
