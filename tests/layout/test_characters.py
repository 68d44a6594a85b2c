"""Every visible character reaches a line, and nothing runs into a word or a heading."""

import pytest

from unrender.tasks.layout.headers import headers
from unrender.tasks.layout.lines import lines
from unrender.tasks.layout.outline import outline
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

PROSE = "<p>The group meets once a week to read a paper aloud, and then argues about it.</p>"


def read(html):
    return lines(parse(Page(html.encode())))


def texts(html):
    return [line.text[line.start :] for line in read(html).lines]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("2<sup>3</sup>/<sub>4</sub> cups", "2 3/4 cups"),
        ("<sup>1</sup>⁄<sub>3</sub> cup", "1⁄3 cup"),
        ("10<sup>6</sup>/ml and 10<sup>−3</sup>", "10^6/ml and 10^−3"),
        ("5<span style='vertical-align:super'>2</span>", "5^2"),
        ("2<sup>n+1</sup> ways", "2^(n+1) ways"),
        ("the 21<sup>st</sup>, M<sup>me</sup> Roy", "the 21st, Mme Roy"),
        ("in 2019<sup><a href=#n>3</a></sup>.", "in 2019^3."),
        ("bees<sup>[2]</sup> and Oak<sup>®</sup>", "bees[2] and Oak®"),
        ("<sup>1</sup>Elm College", "1 Elm College"),
        ("C<sub>6</sub>H<sub>12</sub> and 101<sub>2</sub>", "C6H12 and 101_2"),
        ("<del>20</del><ins>15</ins> euros", "20 15 euros"),
        ("on <s>monday</s>friday", "on monday friday"),
        ("colo<del>u</del>r", "colour"),
        ("<span class=material-symbols-outlined>call</span>Ring us", "Ring us"),
        ("<mat-icon>arrow_back</mat-icon> Back", "Back"),
        ("<a class='fa fa-home'>home</a>", "home"),
        ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac>", "(a+1)/2"),
        (
            "So <span class=katex><math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>"
            "x^{2}</annotation></semantics></math><span aria-hidden=true>x2</span></span> grows",
            "So x^2 grows",
        ),
    ],
)
def test_inline_text(html, expected):
    assert texts(f"<p>{html}") == [expected]


def test_readings_follow_their_line():
    html = "<p>パンを<ruby>食<rp>(</rp><rt>た</rt><rp>)</rp></ruby>べる<br>次"
    assert texts(html) == ["パンを食べる", "た", "次"]


@pytest.mark.parametrize(
    ("heading", "apart"),
    [
        ("<h2>Hives<sup>1</sup></h2>", "1"),
        ("<h2>Hives<sup><a href=#n>[a]</a></sup></h2>", "[a]"),
        ("<p><b>Hives</b><sup>*</sup></p>", "*"),
        ("<h2>Hives<a href=#h>¶</a></h2>", "¶"),
        ("<h2><a href=#h>#</a> Hives</h2>", "#"),
        ("<h2>Hives <span>[<a href=e>Bearbeiten</a>]</span></h2>", "[Bearbeiten]"),
        ("<h2>Hives<span class=mw-editsection><a href=e>muokkaa</a></span></h2>", "muokkaa"),
        ("<h2>Hives [<a href=e>edit</a>]</h2>", "[edit]"),
        ("<h2><img alt=Hives><a href=#h>#</a></h2>", "#"),
        ("<h2><s>Skeps</s> Hives</h2>", "Skeps"),
        ("<h2><svg><title>Link</title></svg>Hives</h2>", "Link"),
    ],
)
def test_what_is_no_part_of_a_heading_follows_it(heading, apart):
    layout = read(f"<h1>Bees</h1>{PROSE}{heading}{PROSE}")
    assert outline(layout, headers(layout))["outline"] == [[1, "Bees"], [2, "Hives"]]
    assert [line.text for line in layout.lines[2:4]] == ["Hives", apart]


@pytest.mark.parametrize(
    "rows",
    [
        ["Øre Sound", "Ørsted"],
        ["§ 12 Rent", "§ 13 Notice"],
        ["o tempo passa", "o vento leva"],
        ["+ 49 30 1234", "+ 49 30 5678"],
        ["> 5 years", "> 9 years"],
        ["+ light", "- costly", "+ quiet", "- small"],
        ["✓ Towels", "✓ Soap", "✗ Pets"],
        ["* Prices may change"],
        ["- 5 degrees"],
    ],
)
def test_a_sign_that_nothing_shows_to_be_a_bullet_stays(rows):
    assert texts("<br>".join(rows)) == rows


@pytest.mark.parametrize(
    "html",
    [
        "- wax<br>- honey",
        "• wax<p>► honey<p>► honey",
        "o&nbsp;&nbsp;&nbsp;wax<br>Ø&nbsp;&nbsp;&nbsp;honey",
        "<font face=Wingdings>q</font> wax<br><font face=Symbol>·</font>honey",
    ],
)
def test_a_bullet_is_dropped(html):
    assert set(texts(html)) == {"wax", "honey"}


def test_signs_in_a_cell_or_in_code_are_no_rule():
    assert texts("<table><tr><td>****</table><code>------</code><p>------<p>a") == [
        "****",
        "------",
        "a",
    ]


@pytest.mark.parametrize(
    ("last", "zone"),
    [
        ("<p>Copyright 2004 Elm Press", "footer"),
        ("<p>Powered by Quill", "footer"),
        ("<p>Copyright and patents", ""),
        ("<ul><li>Boats powered by wind</ul>", ""),
        ("<p>In the end we built a small boat that was powered by wind.", ""),
    ],
)
def test_a_last_line_is_a_footer_only_if_it_speaks_of_the_page(last, zone):
    assert read(PROSE * 2 + last).lines[-1].zone == zone


def test_a_footer_in_the_language_of_the_page():
    assert read(f"<html lang=de>{PROSE * 2}<p>Alle Rechte vorbehalten").lines[-1].zone == "footer"


def test_a_link_past_the_menus_is_no_content():
    assert read(f"<a href=#main>Skip</a><h1>Bees</h1>{PROSE}").lines[0].zone == "menu"
