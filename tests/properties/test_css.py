"""Any text may stand where CSS belongs, and what is well written has the value that it states."""

import math
import operator
from contextlib import suppress
from html import escape

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from noise import soup

from unrender.tasks.layout.css.conditions import media_holds, supports
from unrender.tasks.layout.css.lengths import pixels
from unrender.tasks.layout.css.selectors import select
from unrender.tasks.layout.lines import lines
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse

BODY = "<div id=a class='b c' lang=en><p>one <b>two</b></p><ol><li>three<li>four</ol></div>"
SIGNS = [*"(),:;\\\"'/*-+ \n", "/*", "*/", "\\41 ", "\\0"]
NUMBERS = ["0", "1", "2.5", "-3", "1e999", "1e308", "9" * 30, "9" * 5000, "nan", "infinity"]
LENGTHS = [*SIGNS, *NUMBERS, " + ", " * ", " / "]
LENGTHS += "px em rem % vw pt lh calc( min( max( clamp( var(--a) var(--b, 1px 2em".split()
SELECTORS = [*SIGNS, *NUMBERS, *"[]>~&|=.#", " of ", " i]"]
SELECTORS += """p li div .b #a [lang ^= |= :: :is( :not( :has( :where( :nth-child( 2n+1 n odd
    :nth-last-of-type( :lang( :dir( :host :host( :host-context( ::slotted( :root :scope :empty
    :hover :first-child :only-of-type :checked :disabled ::before""".split()
CONDITIONS = [*LENGTHS, *"<>=", " and ", " or ", "not ", "only "]
CONDITIONS += """screen print (width (min-width: (max-aspect-ratio: (resolution: 16/9 dpi x (hover
    selector( (display: (font: (margin: grid""".split()
VALUES = [*LENGTHS, "!important"]
VALUES += """none block flex list-item hidden bold bolder larger pre super upper-roman lower-alpha
    inherit revert unset initial currentcolor serif url(""".split()
NAMES = """display visibility font font-size font-weight margin padding-inline all white-space
    list-style vertical-align border flex-flow float text-decoration initial-value --a --b"""
AT_RULES = "media,supports,layer,import,import 's',scope,property,container".split(",")

DECLARATION = st.builds("{}:{}".format, st.sampled_from(NAMES.split()), soup(VALUES, 5))
DECLARATIONS = st.lists(DECLARATION, max_size=4).map(";".join)
PRELUDE = st.sampled_from(["*", "li", ":root", "& b", "@scope (div) to (b)"]) | soup(SELECTORS, 6)
PRELUDE |= st.builds("@{} {}".format, st.sampled_from(AT_RULES), soup([*CONDITIONS, "layer("], 6))
FORMS = st.sampled_from(["{}{{{}}}{}", "{}{{{}}}{}", "{};{}{}", "{}{{{}{}", "<!--{}}}{}-->{}"])
SHEET = st.recursive(
    DECLARATIONS | st.just(""),
    lambda inner: st.builds(str.format, FORMS, PRELUDE, inner, inner),
    max_leaves=8,
)


def read(html, sheets=None):
    return lines(parse(Page(html.encode(), sheets=sheets or {}))).lines


def letters(found):
    return "".join(filter(str.isalpha, "".join(line.text for line in found)))


@given(SHEET)
@example(f"@import {'9' * 5000}; @media (width: {'9' * 5000}) {{}}")
@example("p" * 9000 + "{" + "a{}" * 50_000 + "p{" * 9000)
def test_no_sheet_loses_text(sheet):
    found = read(f"<link rel=stylesheet href=s>{BODY}", {"s": sheet.encode()})
    assert letters(found) == "onetwothreefour"


@given(DECLARATIONS, DECLARATIONS, st.sampled_from(["", "<!doctype html>"]))
def test_no_inline_style_loses_text(outer, inner, doctype):
    html = f'{doctype}<ol style="{escape(outer)}"><li style="{escape(inner)}">one <b>two</b><li>x'
    assert letters(found := read(html)) == "onetwox"
    assert all(math.isfinite(line.indent) and 0 < line.style.size <= 500 for line in found)


@given(soup(SELECTORS, 6))
@example(":nth-child(+)")
def test_a_selector_is_refused_or_adds_to_a_list_what_it_matches_alone(selector):
    dom = parse(Page(BODY.encode()))
    try:
        alone = select(dom, selector)
    except ValueError as error:
        assert "is not a CSS selector" in str(error)
        return
    with suppress(ValueError):
        expected = [node for node in dom.walk() if node.tag == "b" or node in alone]
        assert select(dom, f"b, {selector}") == expected


@given(soup(LENGTHS, 12))
def test_a_length_is_finite_or_none(text):
    assert math.isfinite(pixels(text) or 0)


def combined(operands, forms):
    """Pairs of CSS and its value, from smaller ones. A form is a template and what it works out."""

    def apply(form, a, b):
        return form[0].format(a[0], b[0]), form[1](a[1], b[1])

    return st.builds(apply, st.sampled_from(forms), operands, operands)


SUMS = [
    ("calc({} + {})", operator.add),
    ("calc({} - 2 * {})", lambda a, b: a - 2 * b),
    ("calc(({} + {}) / 4)", lambda a, b: (a + b) / 4),
    ("min({}, {})", min),
    ("MAX({},{})", max),
    ("clamp({}, {}, 1in)", lambda a, b: max(a, min(b, 96))),
]
UNITS = st.sampled_from([("px", 1), ("PT", 4 / 3), ("em", 16), ("in", 96), ("vw", 12.8)])
LENGTH = st.builds(
    lambda n, unit: (f"{n / 4}{unit[0]}", n / 4 * unit[1]), st.integers(-99, 99), UNITS
)


@given(st.recursive(LENGTH, lambda inner: combined(inner, SUMS), max_leaves=6))
def test_calc_is_worked_out(length):
    assert pixels(length[0]) == pytest.approx(length[1], abs=1e-6)


@given(soup(CONDITIONS, 12))
def test_a_list_of_media_queries_holds_if_its_first_does(text):
    assert media_holds(f"screen, {text}")
    assert {media_holds(text), supports(text)} <= {True, False}


LOGIC = [
    ("({} and {})", operator.and_),
    ("({} OR {})", operator.or_),
    ("((not {}) and {})", lambda a, b: b and not a),
]
WIDTH = st.integers(1270, 1290).flatmap(
    lambda n: st.sampled_from([(f"(min-width:{n}px)", n <= 1280), (f"({n}px > width)", n > 1280)])
)


@given(st.recursive(WIDTH, lambda inner: combined(inner, LOGIC), max_leaves=6))
def test_media_conditions_follow_their_logic(condition):
    assert media_holds(f"screen and {condition[0]}") == condition[1]
