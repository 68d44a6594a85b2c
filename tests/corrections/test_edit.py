"""Each edit of the review, from one whole tree to the next."""

import random
import re

import pytest

from unrender.config.errors import UsageError
from unrender.config.load import load_topic
from unrender.flows.apply import apply
from unrender.flows.model import load_model
from unrender.flows.rules import layout_rules
from unrender.tasks.corrections.align import align
from unrender.tasks.corrections.edit import UserEdit, edited, side_effects
from unrender.tasks.corrections.rewrite import rewrite
from unrender.tasks.xml import from_xml, to_xml

STRUCTURE = load_topic("resume").structure
HTML = b"<h2>Past</h2><p>1999 Elm<p>2001 Oak<h2>Kit</h2><p>Saw<p>Axe<footer>Bye</footer>"
FOUND = apply(layout_rules("lexbor", load_model(None), "headers"), HTML)
LAYOUT, HEADINGS = FOUND["style"], FOUND["headers"]
TEXT = "Past 1999 Elm 2001 Oak Kit Saw Axe Bye"
START = b"""<resume><education val="Past"><entry><date val="1999"/>Elm 2001 Oak</entry></education>
<section val="Kit">Saw Axe</section><other>Bye</other></resume>"""


def after(tree, edit):
    page = edited(align(LAYOUT, tree, STRUCTURE), edit, LAYOUT, HEADINGS, STRUCTURE)
    return from_xml(to_xml(rewrite(page, LAYOUT, HEADINGS, STRUCTURE)))


def drawn(node):
    inside = " ".join(map(drawn, node.children))
    if node.tag == "text":
        return node.val
    return f"{node.tag}{f'={node.val}' * bool(node.val)}{f'[{inside}]' * bool(inside)}"


def edit_of(action, text, tag="", concept=""):
    return UserEdit(action, TEXT.index(text), TEXT.index(text) + len(text), tag, concept)


PAST, KIT = "education=Past[entry[date=1999 Elm 2001 Oak]]", "section=Kit[Saw Axe]"
BYE = "other[Bye]"
CASES = {
    ("name", " Oak", "", "institution"): (
        f"education=Past[entry[date=1999 Elm 2001 institution=Oak]] {KIT} {BYE}"
    ),
    ("name", "Kit", "", "skills"): f"{PAST} skills=Kit[Saw Axe] {BYE}",
    ("name", "Axe", "", "awards"): f"{PAST} section=Kit[Saw] awards[Axe] {BYE}",
    ("name", "Kit", "", "name"): f"{PAST} section[name=Kit Saw Axe] {BYE}",
    ("name", "Bye", "", "contact"): f"{PAST} {KIT} contact[Bye]",
    ("name", "Axe", "", "other"): f"{PAST} section=Kit[Saw] other[Axe Bye]",
    ("name", "Saw Axe", "", "entry"): f"{PAST} section=Kit[entry[Saw Axe]] {BYE}",
    ("rename", "1999", "date", "gpa"): f"{PAST.replace('date', 'gpa')} {KIT} {BYE}",
    ("rename", "Kit", "section", "skills"): f"{PAST} skills=Kit[Saw Axe] {BYE}",
    ("rename", "Kit", "section", "degree"): f"{PAST} Kit degree=Saw Axe {BYE}",
    ("remove", "Past", "education"): f"Past date=1999 Elm 2001 Oak {KIT} {BYE}",
    ("clear", "99 Elm"): f"education=Past[entry[1999 Elm 2001 Oak]] {KIT} {BYE}",
    ("split", "Oak", "entry"): f"education=Past[entry[date=1999 Elm] entry[2001 Oak]] {KIT} {BYE}",
    ("split", "Oak", "education"): (
        f"education=Past[entry[date=1999 Elm]] education[entry[2001 Oak]] {KIT} {BYE}"
    ),
    ("join", "Kit", "section"): f"{PAST[:-1]} Kit Saw Axe] {BYE}",
    ("confirm", ""): f"{PAST} {KIT} {BYE}",
}


@pytest.mark.parametrize("case", CASES, ids=" ".join)
def test_an_edit(case):
    assert drawn(after(from_xml(START), edit_of(*case))) == f"resume[{CASES[case]}]"


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (("name", "Oak Kit", "", "entry"), "within one section"),
        (("name", "Oak", "", "hobbit"), "not a concept"),
        (("name", " ", "", "date"), "Select some text"),
        (("join", "Past", "education"), "Nothing of its kind"),
        (("remove", "Saw", "entry"), "no entry here"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(case, message):
    with pytest.raises(UsageError, match=message):
        after(from_xml(START), edit_of(*case))


@pytest.mark.parametrize("seed", range(10))
def test_no_series_of_edits_loses_a_letter(seed):
    draw, tree = random.Random(seed), from_xml(START)
    names = ["education", "skills", "entry", "date", "name", "other"]
    for _ in range(40):
        action = draw.choice(["name", "name", "rename", "remove", "clear", "split", "join"])
        start, end = sorted(draw.sample(range(len(TEXT) + 1), 2))
        try:
            tree = after(tree, UserEdit(action, start, end, *draw.choices(names, k=2)))
        except UsageError:
            continue
        assert sorted(re.findall(r"\w", tree.text())) == sorted(TEXT.replace(" ", ""))


SHOP = """
name: r
concepts:
  title: {kind: field, one: true}
  maker: {kind: field}
  year: {kind: field}
  parts: {kind: section, items: part}
  part: {kind: field}
  orders: {kind: section, record: [maker, year]}
"""
# The page, its tags, the edit; then the tags and the note that the user gets.
NEIGHBOURS = {
    "the right value of a one field replaces the wrong one": (
        "<p>Sale<p>Elm chair",
        "<title>Sale</title>Elm chair",
        ("name", "Elm chair", "", "title"),
        "Sale title=Elm chair",
        "The title “Sale” was removed.",
    ),
    "so does a renamed field": (
        "<p>Sale<p>Elm chair",
        "<title>Sale</title><maker>Elm chair</maker>",
        ("rename", "Elm chair", "maker", "title"),
        "Sale title=Elm chair",
        "The title “Sale” was removed.",
    ),
    "a field keeps its text around a new one": (
        "<p>Ash (1999), Oak",
        "<maker>Ash (1999), Oak</maker>",
        ("name", "1999", "", "year"),
        "maker=Ash year=1999 maker=Oak",
        "The maker “Ash (1999), Oak” is now “Ash” and “Oak”.",
    ),
    "a one field keeps the longer side": (
        "<p>New 1999 Elm chair",
        "<title>New 1999 Elm chair</title>",
        ("name", "1999", "", "year"),
        "New year=1999 title=Elm chair",
        "The title “New 1999 Elm chair” is now “Elm chair”.",
    ),
    "its own concept shortens a field": (
        "<p>Ash and Oak",
        "<maker>Ash and Oak</maker>",
        ("name", "Ash", "", "maker"),
        "maker=Ash and Oak",
        "The maker “Ash and Oak” is now “Ash”.",
    ),
    "each item of a list is a field": (
        "<ul><li>Leg<br>long<li>Seat</ul>",
        "Leg long Seat",
        ("name", "Leg long Seat", "", "maker"),
        "maker=Leg long maker=Seat",
        "",
    ),
    "each line is one of a section's items": (
        "<p>Leg<p>Seat",
        "Leg Seat",
        ("name", "Leg Seat", "", "part"),
        "part=Leg part=Seat",
        "",
    ),
    "a text that holds a list stays whole": (
        "<p>We:<ul><li>Ash<li>Oak</ul>",
        "We: Ash Oak",
        ("name", "We: Ash Oak", "", "maker"),
        "maker=We: Ash Oak",
        "",
    ),
    "a record outside the topic's one list widens it": (
        "<p>Sale<p>Ash<p>1999<p>Oak",
        "Sale Ash<orders>1999<entry>Oak</entry></orders>",
        ("name", "Ash 1999", "", "entry"),
        "Sale orders[entry[Ash 1999] entry[Oak]]",
        "",
    ),
    "or begins it": (
        "<p>Sale<p>Ash<p>Oak",
        "Sale Ash Oak",
        ("name", "Ash", "", "entry"),
        "Sale orders[entry[Ash]] Oak",
        "",
    ),
    "a subheading that opens a record splits the section": (
        "<h2>Parts</h2><p>Leg<h3>Tools</h3><p>Saw",
        "<parts val='Parts'><entry>Leg</entry><entry>Tools Saw</entry></parts>",
        ("split", "Tools", "entry"),
        "parts=Parts[entry[Leg]] parts=Tools[entry[Saw]]",
        "",
    ),
    "so does one that opens an unnamed section": (
        "<h2>Parts</h2><p>Leg<h3>Tools</h3><p>Saw",
        "<parts val='Parts'>Leg<section val='Tools'>Saw</section></parts>",
        ("split", "Tools", "section"),
        "parts=Parts[Leg] parts=Tools[Saw]",
        "",
    ),
}


@pytest.mark.parametrize("case", NEIGHBOURS)
def test_an_edit_and_what_stands_around_it(case, tmp_path):
    html, xml, (action, words, *names), wanted, note = NEIGHBOURS[case]
    (tmp_path / "shop.yaml").write_text(SHOP)
    structure = load_topic(tmp_path / "shop.yaml").structure
    found = apply(layout_rules("lexbor", load_model(None), "headers"), html.encode())
    layout, given = found["style"], (found["style"], found["headers"], structure)
    start = " ".join(line.text for line in layout.lines).index(words)
    edit = UserEdit(action, start, start + len(words), *names)
    old = align(layout, from_xml(f"<r>{xml}</r>".encode()), structure)
    new = edited(old, edit, *given)
    assert drawn(rewrite(new, *given)) == f"r[{wanted}]"
    assert side_effects(old.page, new.page, edit, layout) == note
