"""Corrected XML is placed by its text, however it was written."""

import random
from pathlib import Path

import pytest

from unrender.config.load import load_topic
from unrender.flows.apply import apply
from unrender.flows.model import load_model
from unrender.flows.rules import conversion
from unrender.tasks.corrections.align import align
from unrender.tasks.corrections.pair import pair_by_text
from unrender.tasks.corrections.place import place
from unrender.tasks.xml import from_xml

TOPIC = load_topic("resume")
STEPS = conversion(TOPIC, "full", "lexbor", load_model(None))
PAGES = sorted((Path(__file__).parents[2] / "data" / "resumes").glob("*.html"))
PAGE = """<nav><a href=/>Home</a> <a href=/s>Studies</a></nav><p>Ada Quill
<h2>Studies:</h2><p>1999, B.A. (Hons), Elm College<p>2001, MA<h2>Tools</h2><p>C, C++<p>★★★"""


def placed(xml, html=PAGE):
    layout = apply(STEPS, html.encode())["style"]
    aligned = align(layout, from_xml(f"<resume>{xml}</resume>".encode()), TOPIC.structure)
    lines = [line.text for line in layout.lines]
    sections = [
        (
            s.concept,
            lines[s.first][: s.heading],
            s.first,
            s.last,
            [(e.first, e.last) for e in s.entries],
        )
        for s in aligned.page.sections
    ]
    fields = [(f.concept, lines[f.first][f.start : f.end]) for f in aligned.page.fields]
    return sections, fields, [str(misfit) for misfit in aligned.misfits]


def test_headings_entries_and_fields():
    xml = """<name val="Ada Quill"/><education val="Studies:">
    <entry><date val="1999"/><degree val="B.A. (Hons)"/><text val="Elm College"/></entry>
    <entry><date val="2001"/><degree val="MA"/></entry></education>
    <skills val="Tools"><gpa val="C"/><gpa val="C++"/><gpa val="★★★"/></skills>
    <other><text val="Home Studies"/></other>"""
    assert placed(xml) == (
        [("education", "Studies:", 2, 5, [(3, 4), (4, 5)]), ("skills", "Tools", 5, 8, [])],
        [
            *[("name", "Ada Quill"), ("date", "1999"), ("degree", "B.A. (Hons)")],
            *[("date", "2001"), ("degree", "MA")],
            *[
                ("gpa", "C"),
                ("gpa", "C++"),
                ("gpa", "★★★"),
            ],
        ],
        [],
    )


def test_element_text_in_other_lines_and_case():
    xml = """<education><text val="STUDIES"/>1999 <degree>B.A.
    (Hons)</degree> Elm College 2001 MA</education>"""
    assert placed(xml) == ([("education", "", 2, 5, [])], [("degree", "B.A. (Hons)")], [])


def test_what_no_longer_fits_is_named_and_the_rest_kept():
    xml = """<education val="Studies"><date val="1999"/><hobbit val="Elm College"/>
    <text val="2002, MSc"/></education><skills val="Tools"><gpa val="Go"/></skills>"""
    assert placed(xml) == (
        [("education", "Studies", 2, 5, []), ("skills", "Tools", 5, 8, [])],
        [("date", "1999")],
        [
            "<hobbit> 'Elm College' is not a concept of the topic",
            "<text> '2002, MSc' is not on the page",
            "<gpa> 'Go' is not on the page",
        ],
    )


def test_sections_in_another_order():
    xml = """<skills val="Tools"><text val="C, C++"/></skills>
    <education val="Studies"><text val="1999, B.A. (Hons), Elm College"/><date val="2001"/>
    </education>"""
    assert placed(xml)[0] == [("education", "Studies", 2, 5, []), ("skills", "Tools", 5, 7, [])]


@pytest.mark.parametrize("page", PAGES[::4], ids=lambda page: page.stem)
def test_our_own_xml_gives_back_its_fields(page):
    found = apply(STEPS, page)
    aligned = align(found["style"], found["consolidate"], TOPIC.structure)
    ours, theirs = (
        [(f.concept, f.first, f.start, f.end) for f in span.fields]
        for span in (aligned.page, found["group"])
    )
    assert (ours, aligned.misfits, aligned.unseen, aligned.fit) == (theirs, [], [], 1)


@pytest.mark.parametrize("seed", range(20))
def test_a_page_cut_anywhere_between_words_is_put_back(seed):
    draw = random.Random(seed)
    texts = [" ".join(draw.choices(["a", "b", "ab", "7"], k=draw.randint(1, 4))) for _ in range(60)]
    page, starts = "", []
    for text in texts:
        starts.append(len(page))
        page += text + draw.choice([" ", "\n", ", "])
    assert [at and at.start for at in place(page, texts, len(texts))] == starts


def test_a_file_is_paired_with_the_page_that_has_its_text():
    found = {page.stem: apply(STEPS, page) for page in PAGES[:3]}
    files = {"x": found["bergstrom"]["consolidate"], "y": from_xml(b"<r>Nobody at all</r>")}
    layouts = [(name, results["style"]) for name, results in found.items()]
    assert pair_by_text(layouts, files, {}, TOPIC.structure) == {"x": "bergstrom"}
