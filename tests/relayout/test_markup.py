"""Lists, tables, code and subsections keep their structure in any design."""

import pytest
from relayout.pages import body, relayout

LIKE = "<h1>Mara Quill</h1><h2>One</h2><p>Welding<h2>Two</h2><p>Fortran"


def restyled(content, like=LIKE):
    page = f"<h1>Ivo Tan</h1><h2>First</h2>{content}<h2>Last</h2><p>End"
    return body(relayout(page, like)).partition("First</h2>")[2].partition("<h2")[0]


def item(number, text):
    return f'<li value="{number}" style="list-style:decimal!important">{text}</li>'


def numbered(*items):
    return f'<ol data-unrender="numbered">{"".join(items)}</ol>'


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<ul><li>a<ul><li>b<ul><li>c</ul></ul><li>d</ul>",
         "<ul><li>a<ul><li>b<ul><li>c</li></ul></li></ul></li><li>d</li></ul>"),
        ("<ol start=3><li>mix<li>rest</ol><p>Wait.</p><ol start=5><li>bake</ol>",
         numbered(item(3, "mix"), item(4, "rest")) + "<p>Wait.</p>" + numbered(item(5, "bake"))),
        ("<ol type=a><li>mix</ol>",
         numbered('<li style="list-style:&quot;a. &quot;!important">mix</li>')),
        ("<p>Is 10<sup>4</sup>, not <s>9</s>", "<p>Is 10<sup>4</sup>, not <s>9</s></p>"),
        ("<dl><dt>Oven<dd>hot</dl>",
         '<dl><dt style="font-weight:700!important;">Oven</dt><dd>hot</dd></dl>'),
    ],
)  # fmt: skip
def test_structure_survives(content, expected):
    assert restyled(content) == expected


def test_typed_numbers_are_not_doubled():
    assert restyled("<p>1. mix<br>2. rest").count("list-style:none") == 2


def test_a_table_keeps_its_headers_gaps_and_spans():
    rows = "<tr><th>Size<th>Tin<th>Time<tr><td rowspan=2>big<td>round<td>40<tr><td><td>50"
    assert restyled(f"<table>{rows}</table>").replace("<div>", "").replace("</div>", "") == (
        '<table data-unrender="table"><tbody><tr><th>Size</th><th>Tin</th><th>Time</th></tr>'
        '<tr><td rowspan="2">big</td><td>round</td><td>40</td></tr>'
        "<tr><td></td><td>50</td></tr></tbody></table>"
    )


def test_code_keeps_its_lines():
    page = "<h1>Ivo Tan</h1><h2>Skills</h2><pre><code>if a &lt; 1:\n  b()</code></pre>"
    assert "<pre><code>if a &lt; 1:\n  b()</code></pre>" in relayout(page, LIKE)


def test_subsections_nest_and_take_the_designs_subheading():
    like = LIKE.replace("<p>", "<h3 class=sub>Arc</h3><p>")
    assert restyled("<h3>Dough</h3><h4>Flour</h4><p>Sift it", like) == (
        '<h3 class="sub">Dough</h3>'
        '<h4 data-unrender="subheading" style="font-style:italic!important;">Flour</h4>'
        "<p>Sift it</p>"
    )
