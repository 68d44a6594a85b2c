"""Whole small pages under topics that the weights have never seen."""

import pytest
from trees import shape

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.tasks.xml import from_xml


def topic(constraints=(), **instances):
    concepts = {name: {"kind": "section", "instances": own} for name, own in instances.items()}
    return Topic.model_validate({"name": "t", "concepts": concepts, "constraints": constraints})


def convert(html, chosen):
    return from_xml(api.convert(html.encode(), chosen).encode())


def parts(html, chosen):
    return [shape(child) for child in convert(html, chosen).children]


COURSE = topic(introduction=[], outline=[], grading=[], office=["office hours"])
CAREER = topic(["parent(career, teaching)"], career=[], teaching=[], awards=[])


@pytest.mark.parametrize(
    "heading", ["Zahlungen", "Zahlungsmethoden", "Ratenzahlung", "Zahlumg", "§ 4 Zahlung"]
)
def test_a_stem_a_compound_or_a_slip_names_a_section(heading):
    shop = topic(payment=["Zahlung", "Zahlungen"], delivery=["Lieferung"])
    html = f"<html lang=de><h2>Lieferung</h2><p>Mit der Post<h2>{heading}</h2><p>Nur bar"
    assert parts(html, shop) == [
        ("delivery", "Lieferung", ("text", "Mit der Post")),
        ("payment", heading, ("text", "Nur bar")),
    ]


@pytest.mark.parametrize("heading", ["Credit hours", "Newsletter"])
def test_a_peer_that_names_nothing_ends_a_section_and_stays_unnamed(heading):
    assert parts(f"<h2>Grading</h2><p>Two exams<h2>{heading}</h2><p>Three a term", COURSE) == [
        ("grading", "Grading", ("text", "Two exams")),
        ("section", heading, ("text", "Three a term")),
    ]


def test_a_subheading_that_holds_an_instance_stays_in_its_section():
    html = "<h2>Outline</h2><h3>I. Introduction</h3><p>Sets<h2>Grading</h2><p>Two exams"
    assert parts(html, COURSE) == [
        ("outline", "Outline", ("text", "I. Introduction"), ("text", "Sets")),
        ("grading", "Grading", ("text", "Two exams")),
    ]


def test_a_title_that_holds_an_instance_opens_no_section():
    html = "<h1>Introduction to Logic</h1><p>Spring term<h2>Grading</h2><p>Two exams"
    assert parts(html + "<h2>Outline</h2><p>Sets", COURSE) == [
        ("text", "Introduction to Logic"),
        ("text", "Spring term"),
        ("grading", "Grading", ("text", "Two exams")),
        ("outline", "Outline", ("text", "Sets")),
    ]


def test_sections_nest_where_a_constraint_asks_for_it():
    html = (
        "<h2>Career</h2><p>Long<h3>Teaching</h3><p>Logic<h3>Travel</h3><p>Peru<h2>Awards</h2>None"
    )
    assert parts(html, CAREER) == [
        (
            "career",
            "Career",
            ("text", "Long"),
            ("teaching", "Teaching", ("text", "Logic")),
            ("text", "Travel"),
            ("text", "Peru"),
        ),
        ("awards", "Awards", ("text", "None")),
    ]


def test_an_inner_section_stands_nowhere_else():
    assert parts("<h2>Awards</h2><p>One<h3>Teaching</h3><p>A cup", CAREER) == [
        ("awards", "Awards", ("text", "One"), ("text", "Teaching"), ("text", "A cup"))
    ]


def test_a_plain_instance_is_surer_than_a_likeness():
    sure, doubtful = (
        float(convert(f"<h2>{text}</h2><p>Two exams", COURSE).children[0].attrs["confidence"])
        for text in ("Grading", "Regrading")
    )
    assert 0 < doubtful < sure <= 1


@pytest.mark.parametrize("html", ["<p>x", "<select><option>Grading</select>", "<h2>Grading</h2>"])
def test_a_page_with_next_to_nothing_keeps_its_text(html):
    assert convert(html, COURSE).text() in ("x", "Grading")


def test_a_section_may_hold_thousands_of_subheadings():
    weeks = "".join(f"<h3>Week {n}</h3><p>Sets and logic" for n in range(2000))
    page = convert(f"<h2>Outline</h2>{weeks}<h2>Grading</h2><p>Two exams", COURSE)
    assert [child.tag for child in page.children] == ["outline", "grading"]


CAT = "<p>My cat is nine years old, and dislikes the bicycle, the bread and most of the neighbours."


@pytest.mark.parametrize("length", [1, 5, 40])
@pytest.mark.parametrize("first", ["textbook", "overview"])
def test_a_page_that_names_no_section_has_none(first, length):
    page = convert(f"<h1>Ivo Tan</h1>{CAT * length}", topic(**{first: [], "grading": []}))
    assert {child.tag for child in page.children} == {"text"}


@pytest.mark.parametrize(("first", "top"), [("textbook", "text"), ("overview", "overview")])
def test_only_an_introduction_takes_the_prose_that_opens_a_page(first, top):
    prose = "".join(f"{CAT} She has caught {n} mice." for n in range(8))
    html = f"<h1>Logic</h1>{prose}<h2>Grading</h2><p>Two exams<h2>Outline</h2><p>Sets"
    page = convert(html, topic(**{first: [], "grading": [], "outline": []}))
    assert {child.tag for child in page.children} == {top, "grading", "outline"}


@pytest.mark.parametrize("length", [1, 5, 40])
def test_a_heading_on_another_subject_takes_no_missing_concept(length):
    prose = "".join(f"{CAT} She has caught {n} mice." for n in range(length))
    html = f"<h1>Logic</h1><h2>Grading</h2><p>Two exams<h2>My cat</h2>{prose}<h2>Outline</h2>Sets"
    page = convert(html, topic(grading=[], textbook=[], outline=[]))
    assert [child.tag for child in page.children] == ["text", "grading", "section", "outline"]


@pytest.mark.parametrize("markup", ["<h2>{}</h2>", "<h3>{}</h3>", "<p><b>{}</b></p>"])
@pytest.mark.parametrize("count", [2, 20, 200])
def test_many_headings_may_name_one_concept(markup, count):
    log = {"release": {"kind": "section", "patterns": [r"^Version \d"]}}
    headings = [f"Version 1.{n}.0 (2020-03-{n % 28 + 1:02})" for n in range(count, 0, -1)]
    html = "".join(
        f"{markup.format(one)}<ul><li>Mended a leak<li>Added a switch</ul>" for one in headings
    )
    page = convert(f"<h1>Changes</h1>{html}", Topic.model_validate({"name": "t", "concepts": log}))
    assert [child.val for child in page.children if child.tag == "release"] == headings


@pytest.mark.parametrize("markup", ["<h2>{}</h2>", "<p><b>{}</b></p>"])
@pytest.mark.parametrize("form", ["Item {}. {}", "Part {}: {}", "Article {} – {}"])
def test_a_word_that_counts_the_parts_does_not_hide_their_names(markup, form):
    headings = [form.format(*pair) for pair in enumerate(["Outline", "Parking", "Grading"], 1)]
    html = "".join(f"{markup.format(one)}<p>Ask in the first week" for one in headings)
    tags = [(child.tag, child.val) for child in convert(html, COURSE).children]
    assert tags == list(zip(["outline", "section", "grading"], headings, strict=True))


def items(html):
    concepts = {"kit": {"kind": "section", "items": "tool"}, "tool": {"type": "quantity"}}
    page = convert(f"<h2>Kit</h2>{html}", Topic.model_validate({"name": "t", "concepts": concepts}))
    return [" ".join(one.text().split()) for one in page.children[0].children if one.tag == "tool"]


@pytest.mark.parametrize(
    ("around", "markup"),
    [
        ("dl", "<dt>{}</dt><dd>{}</dd>"),
        ("table", "<tr><td>{}<td>{}"),
        ("ul", "<li><div>{}</div><div>{}</div>"),
        ("div", "<div class=row><div class=a>{}</div><div class=b>{}</div></div>"),
        ("div", "<p>{}</p><p>{}</p>"),
    ],
)
def test_an_item_in_two_elements_is_one_item(around, markup):
    pairs = [("2 m", "twine"), ("50 g", "beeswax"), ("3 kg", "clay"), ("1 l", "linseed oil")]
    html = f"<{around}>{''.join(markup.format(*pair) for pair in pairs)}</{around}>"
    assert items(html) == [" ".join(pair) for pair in pairs]


@pytest.mark.parametrize(
    "tools",
    [
        ["A saw"],
        ["2 m twine", "A saw"],
        ["A saw", "3 kg clay", "Any old cloth will do, if it is clean and has no seams."],
    ],
)
def test_an_item_needs_no_instance(tools):
    assert items(f"<ul><li>{'<li>'.join(tools)}</ul>") == tools
