import random

import pytest

from unrender.tasks.layout.lines import lines
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse


def read(html, **sheets):
    return lines(parse(Page(html.encode(), sheets={k: v.encode() for k, v in sheets.items()})))


def texts(html):
    return [line.text for line in read(html).lines]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Senior\nEngineer<br>Acme Ltd<br>2001</p>", ["Senior Engineer", "Acme Ltd", "2001"]),
        ("<table><tr><td><div>Sets</div><div>Logic</div></table>", ["Sets", "Logic"]),
        ("<p>Add <span>45 g</span> of <b>sugar</b>.</p>", ["Add 45 g of sugar."]),
        ("<p><span>Editor</span><span>May 2001</span>", ["Editor May 2001"]),
        ("<p><b>E</b>ditor of H<sub>2</sub>O", ["Editor of H2O"]),
        ("<pre>one\n  two</pre>", ["one", "two"]),
        ("<style>i{display:block}</style><p>one<i>two</i>", ["one", "two"]),
        ("<p>Step 1<span style='display:block'></span>Stir", ["Step 1 Stir"]),
        ("<script>var a</script><style>p{}</style><p>text", ["text"]),
        ("<p>co\u00adop\u200b</p>", ["coop"]),
    ],
)
def test_lines_break_where_a_browser_breaks_them(html, expected):
    assert texts(html) == expected


@pytest.mark.parametrize(
    ("html", "size", "bold"),
    [
        ("<h2>x</h2>", 24, True),
        ("<font size=+2><b>x</b></font>", 24, True),
        ("<p style='font: bold 12pt serif'>x", 16, True),
        ("<div style='font-size:20px'><p style='FONT-SIZE:150%'>x</div>", 30, False),
        ("<style>#a{font-size:9px} .b{font-size:30px}</style><p id=a class=b>x", 9, False),
        ("<style>.b{font-weight:700}</style><p class=b style='font-weight:400'>x", 16, False),
        ("<style>div p{font-weight:bold} div>p{font-size:9px}</style><div><ul><p>x", 16, True),
        ("<style>@media print{p{font-weight:bold}}</style><p>x", 16, False),
        ("<style>@media screen{p{font-weight:bold}}</style><p>x", 16, True),
        ("<style>p:hover{font-size:9px} p:hover,p{font-weight:bold}</style><p>x", 16, True),
        ("<style><!-- /* {a} */ p{font-weight:bold} --></style><p>x", 16, True),
        ("<style>/* a, b: c */ p{background:url(a/b.png);font-weight:bold}</style><p>x", 16, True),
        ("<link rel=stylesheet href=sheet><p>x", 12, False),
        ("<style>a[href='/a;b'] {color: red} p {font-size: 9pt}</style><p>x", 12, False),
    ],
)
def test_effective_style(html, size, bold):
    style = read(html, sheet="p { font-size: 9pt }").lines[0].style
    assert (style.size, style.bold) == (size, bold)


def test_rules_blank_lines_bullets_and_indents_are_noted():
    found = read("<pre>A\n-----\nb\n\n  * c\n  * c\nd    e</pre><hr><ul><li>f</ul>").lines
    assert [(n.text, n.ruled, n.blank, n.bullet, n.indent, n.tabs) for n in found] == [
        ("A", False, False, False, 0, []),
        ("b", True, False, False, 0, []),
        ("* c", False, True, True, 16, []),
        ("* c", False, False, True, 16, []),
        ("d e", False, False, False, 0, [1]),
        ("f", True, False, True, 40, []),
    ]


def test_data_tables_have_headers_and_spans_keep_columns_in_step():
    found = read(
        "<table><tr><th>Term<th>Week<th>Topic"
        "<tr><th rowspan=2>Fall<td>1<td>Sets<tr><td>2<td>Logic</table>"
    ).lines
    assert [(line.text, line.cell, line.column) for line in found[2:]] == [
        ("Topic", "column header", "Topic"),
        ("Fall", "row header", "Term"),
        ("1", "data", "Week"),
        ("Sets", "data", "Topic"),
        ("2", "data", "Week"),
        ("Logic", "data", "Topic"),
    ]


def test_a_table_that_holds_headings_is_layout():
    found = read("<table><tr><td><h2>A</h2><td>a<tr><td><h2>B</h2><td>b</table>").lines
    assert [line.cell for line in found] == [""] * 4


def test_menus_and_footers_stand_apart_but_lists_of_links_in_the_content_do_not():
    links = "<ul><li><a href=a>One</a><li><a href=b>Two</a><li><a href=c>Three</a></ul>"
    prose = "<p>A paragraph that is long enough to be most of this small page.</p>" * 2
    found = read(f"{links}{prose}{links}{prose}<footer>Made by hand</footer>").lines
    assert [line.zone for line in found] == ["menu"] * 3 + [""] * 7 + ["footer"]


def test_the_head_gives_metadata():
    page = read("<title> A  page</title><meta name=Author content='Ivo Tan'><p>x")
    assert page.metadata == {"title": "A page", "author": "Ivo Tan"}


@pytest.mark.parametrize("seed", range(10))
def test_any_style_sheet_leaves_the_text_whole(seed):
    rng = random.Random(seed)
    parts = [*"{};:,>.#@()[]\"'\\/* \n", "p", "font-size", "display", "none", "@media", "9e99px"]
    parts += ["font", "-1em", "!important", "1" * 400, ":not(", "url(", "\\0", "é"]
    for _ in range(40):
        css = "".join(rng.choices(parts, k=40))
        inline = css.replace('"', "&quot;")
        assert texts(f'<style>{css}</style><p style="{inline}">kept</p>') == ["kept"]
