"""Whole small pages through the full rules."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest
from shown import shown_text
from trees import shape

from unrender.config.errors import PageError
from unrender.config.load import load_topic
from unrender.config.topic import Topic
from unrender.flows import api
from unrender.tasks.xml import from_xml

RESUME, RECIPE = load_topic("resume"), load_topic("recipe")
SAMPLES = sorted((Path(__file__).parents[2] / "data/resumes").glob("*.html"))


def convert(html, topic=RESUME):
    return from_xml(api.convert(html.encode(), topic).encode())


def parts(html, topic=RESUME):
    return [shape(child) for child in convert(html, topic).children]


def entry(**fields):
    return ("entry", "", *fields.items())


def topic(constraints=(), **concepts):
    return Topic.model_validate({"name": "t", "concepts": concepts, "constraints": constraints})


def test_text_before_the_first_heading_is_the_opening_section():
    assert parts("<p>Mara Lind, mara@example.org</p><h2>Education</h2><p>BSc Physics</p>") == [
        ("contact", "", ("name", "Mara Lind"), ("email", "mara@example.org")),
        ("education", "Education", entry(degree="BSc Physics")),
    ]


def test_prose_before_the_first_heading_goes_to_the_second_opening_section():
    prose = "I like to mend old clocks and to teach others how it is done."
    assert parts(f"<h1>Résumé of Ivo Tan</h1><p>{prose}<h2>Skills</h2><p>Gears") == [
        ("contact", "", ("text", "Résumé of"), ("name", "Ivo Tan")),
        ("objective", "", ("text", prose)),
        ("skills", "Skills", ("text", "Gears")),
    ]


def test_a_layout_table_holds_a_section_and_its_records():
    assert parts(
        "<table><tr><td><h2>Education</h2></td><td><table><tr><td>1999</td><td>BA, Elm College"
        "</td></tr><tr><td>2001</td><td>MA, Oak University</td></tr></table></td></tr></table>"
    ) == [
        (
            "education",
            "Education",
            entry(date="1999", degree="BA", institution="Elm College"),
            entry(date="2001", degree="MA", institution="Oak University"),
        )
    ]


def test_sections_keep_their_own_heading_text():
    assert parts(
        "<h1>Ivo Tan</h1><h2>Summary</h2><p>Patient Problem Solver</p><h2>Retail Experience</h2>"
        "<p>Cashier, Elm Books</p><h2>Teaching Experience</h2><p>Tutor, Oak School</p>"
    ) == [
        ("contact", "", ("name", "Ivo Tan")),
        ("objective", "Summary", ("text", "Patient Problem Solver")),
        ("experience", "Retail Experience", entry(position="Cashier", organization="Elm Books")),
        ("experience", "Teaching Experience", entry(position="Tutor", organization="Oak School")),
    ]


def test_one_record_teaches_the_slots_of_the_next_and_a_missing_field_shifts_nothing():
    assert parts(
        "<h2>Work</h2><p><i>Senior Editor</i><br><b>Acme, Inc.</b><br>2001-2004"
        "<p><i>Wordsmith</i><br><b>Blue Heron</b><br>1998-2001<p><b>Red Kite</b><br>1997"
    ) == [
        (
            "experience",
            "Work",
            entry(position="Senior Editor", organization="Acme, Inc.", date="2001-2004"),
            entry(position="Wordsmith", organization="Blue Heron", date="1998-2001"),
            entry(organization="Red Kite", date="1997"),
        )
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><th>Role<th>Employer<tr><td>Wordsmith<td>Blue Heron<tr><td>Scribe<td>Kite",
        "<p>Role: Wordsmith<br>Employer: Blue Heron",
        "<div class=jobTitle>Wordsmith</div><div class=company-name>Blue Heron</div>",
    ],
)
def test_column_headers_labels_and_classes_name_values(markup):
    found = {node.val: node.tag for node in convert(f"<h2>Experience</h2>{markup}").walk()}
    assert (found["Wordsmith"], found["Blue Heron"]) == ("position", "organization")


def test_a_joining_word_parts_two_fields_but_not_a_name():
    assert parts("<h2>Work</h2><p>Tutor at University of California at Davis") == [
        (
            "experience",
            "Work",
            entry(position="Tutor", text="at", organization="University of California at Davis"),
        )
    ]


def test_a_heading_styled_like_known_sections_is_a_section():
    assert parts(
        "<b>SKILLS</b><br>Gears<br><b>ODDS AND ENDS</b><br>A boat<br><b>AWARDS</b><br>None"
    ) == [
        ("skills", "SKILLS", ("text", "Gears")),
        ("section", "ODDS AND ENDS", ("text", "A boat")),
        ("awards", "AWARDS", ("text", "None")),
    ]


def test_a_lesser_heading_stays_inside_its_section():
    assert parts("<h2>Skills</h2><p><b>Training:</b> dogs<h2>Awards</h2><p>None") == [
        ("skills", "Skills", ("text", "Training: dogs")),
        ("awards", "Awards", ("text", "None")),
    ]


def test_records_may_be_set_larger_than_the_heading_of_their_section():
    assert parts(
        "<style>h2{font-size:11px} h3{font-size:20px}</style><h2>Skills</h2><p>Gears"
        "<h2>Work</h2><h3>Editor</h3><p>Elm Ltd, 2004<h3>Clerk</h3><p>Oak Bank, 2001"
    )[1:] == [
        (
            "experience",
            "Work",
            entry(position="Editor", organization="Elm Ltd", date="2004"),
            entry(position="Clerk", organization="Oak Bank", date="2001"),
        )
    ]


def test_the_name_may_stand_under_the_heading_of_its_section():
    assert parts("<h2>Contact</h2><p>Name: Ivo Tan<h2>Skills</h2><p>Gears") == [
        ("contact", "Contact", ("text", "Name:"), ("name", "Ivo Tan")),
        ("skills", "Skills", ("text", "Gears")),
    ]


def test_the_lines_of_a_cell_are_items_when_their_heading_shares_the_row():
    assert parts("<table><tr><td><b>Ingredients</b><td>2 eggs<br>1 cup milk</table>", RECIPE) == [
        ("ingredients", "Ingredients", ("ingredient", "2 eggs"), ("ingredient", "1 cup milk"))
    ]


def test_a_heading_may_be_spaced_out_or_wrapped():
    assert parts("<p><b>S K I L L S</b><p>Gears<p><b>VOLUNTEER<br>WORK</b><p>Rowing") == [
        ("skills", "S K I L L S", ("text", "Gears")),
        ("activities", "VOLUNTEER", ("text", "WORK"), ("text", "Rowing")),
    ]


def test_records_make_a_section_where_there_is_no_heading():
    assert parts("<h1>Ivo Tan</h1><p>2004 Editor, Elm Ltd<p>2001 Clerk, Oak Bank")[1:] == [
        (
            "experience",
            "",
            entry(date="2004", position="Editor", organization="Elm Ltd"),
            entry(date="2001", position="Clerk", organization="Oak Bank"),
        )
    ]


def test_a_topic_of_sections_alone_gets_records_from_repeating_partitions():
    course = topic(schedule={"kind": "section"}, grading={"kind": "section"})
    assert parts(
        "<h2>Schedule</h2><h4>Sets</h4><p>Chapter one<h4>Logic</h4><p>Chapter two"
        "<h2>Grading</h2><p>Two exams",
        course,
    ) == [
        (
            "schedule",
            "Schedule",
            ("entry", "", ("text", "Sets"), ("text", "Chapter one")),
            ("entry", "", ("text", "Logic"), ("text", "Chapter two")),
        ),
        ("grading", "Grading", ("text", "Two exams")),
    ]


def test_records_of_one_line_need_no_constraints():
    schools = topic(studies={"kind": "section"}, school={"kind": "field", "instances": "college"})
    assert parts("<h2>Studies</h2><ul><li>Elm College, 1996<li>Oak College, 1998", schools) == [
        (
            "studies",
            "Studies",
            entry(school="Elm College", text="1996"),
            entry(school="Oak College", text="1998"),
        )
    ]


def test_a_label_names_a_field_before_the_sections_and_among_them():
    job = topic(duties={"kind": "section"}, perks={"kind": "section"}, pay={"kind": "field"})
    assert parts(
        "<p><b>Pay:</b> fair<p><b>Duties:</b> bake<p><b>Pay:</b> weekly<p><b>Perks:</b> bread", job
    ) == [
        ("text", "Pay:"),
        ("pay", "fair"),
        ("duties", "Duties:", ("text", "bake"), ("text", "Pay:"), ("pay", "weekly")),
        ("perks", "Perks:", ("text", "bread")),
    ]


def test_a_lesser_heading_that_is_just_the_name_of_a_missing_section_opens_it():
    assert parts("<h2>Skills</h2><p>Gears<p><b>Awards</b><br>A cup<h2>Projects</h2><p>A clock") == [
        ("skills", "Skills", ("text", "Gears")),
        ("awards", "Awards", ("text", "A cup")),
        ("projects", "Projects", ("text", "A clock")),
    ]


def test_a_sentence_is_no_title():
    assert parts("<p>Add 45 g of sugar to the pan.", RECIPE) == [
        ("text", "Add 45 g of sugar to the pan.")
    ]


def test_constraints_keep_a_field_out_of_a_section():
    concepts = {"a": {"kind": "section"}, "b": {"kind": "section"}, "date": {"kind": "field"}}
    assert parts("<h2>A</h2>1999<h2>B</h2>2001", topic(["not parent(b, date)"], **concepts)) == [
        ("a", "A", ("date", "1999")),
        ("b", "B", ("text", "2001")),
    ]


def test_checkboxes_do_not_break_items():
    assert parts(
        '<h1>Flan</h1><h2>Ingredients</h2><ul><li><span><input type="checkbox" id="a">'
        '<label for="a"></label></span>2 eggs</li><li><label><input type="checkbox">1 cup milk'
        "</label></li></ul>",
        RECIPE,
    ) == [
        ("title", "Flan"),
        ("ingredients", "Ingredients", ("ingredient", "2 eggs"), ("ingredient", "1 cup milk")),
    ]


def test_the_list_of_items_is_told_from_talk_about_it():
    assert parts(
        "<h1>Flan</h1><h2>Ingredients</h2><p>Fresh eggs matter most."
        "<h3>Ingredients</h3><ul><li><div>2</div><div>eggs</div><li>1 cup milk</ul>"
        "<h3>Method</h3><h4>Custard</h4><ol><li>Whisk it all.<li>Bake.</ol><p>Share this",
        RECIPE,
    ) == [
        ("title", "Flan"),
        ("section", "Ingredients", ("text", "Fresh eggs matter most.")),
        ("ingredients", "Ingredients", ("ingredient", "2 eggs"), ("ingredient", "1 cup milk")),
        (
            "instructions",
            "Method",
            ("text", "Custard"),
            ("step", "Whisk it all."),
            ("step", "Bake."),
        ),
        ("text", "Share this"),
    ]


def test_hidden_text_is_kept_and_marked():
    page = convert(
        "<style>.off{display:none}</style><h2>Skills</h2><p>Seen <span hidden>ONE</span></p>"
        '<p style="display:none">TWO</p><p class="off">THREE</p>'
    )
    assert [(node.val, "hidden" in node.attrs) for node in page.children[0].children] == [
        ("Seen", False),
        ("ONE", True),
        ("TWO", True),
        ("THREE", True),
    ]


def test_a_page_that_is_all_hidden_is_still_tagged():
    html = "<h2>Education</h2><p>BA, Elm College"
    assert parts(f"<div style='display:none'>{html}</div>") == parts(html)


def test_menus_and_footers_go_under_other():
    assert parts(
        "<nav><a href=#s>Skills</a></nav><h2>Skills</h2><p>Gears, springs and escapements"
        "<footer>© 2020</footer>"
    ) == [
        ("skills", "Skills", ("text", "Gears, springs and escapements")),
        ("other", "", ("text", "Skills"), ("text", "© 2020")),
    ]


def test_elements_carry_source_reason_dates_and_links():
    page = convert("<h2>Studies</h2><p>BA<br><a href=/elm>Elm College</a>, 1992 – June 1996")
    _, school, date = page.children[0].children[0].children
    assert float(school.attrs.pop("confidence")) > 0.5
    assert school.attrs == {
        "href": "/elm",
        "source": "/html/body[1]/p[1]:3-14",
        "why": "instance 'college'",
    }
    assert (date.attrs["start"], date.attrs["end"]) == ("1992", "1996-06")


def test_thousands_of_unclosed_tags_convert_whole():
    page = convert("<h1>Log</h1>" + "<font size=2>entry<br>" * 3000 + "<p>LAST LINE</p>")
    assert page.text().split() == ["Log", *["entry"] * 3000, "LAST", "LINE"]


def test_a_pattern_that_backtracks_without_end_refuses_the_page(monkeypatch):
    monkeypatch.setattr("unrender.tasks.extract.lexicon.PATTERN_SECONDS", 0.05)
    with pytest.raises(PageError, match="nested repetition"):
        convert("<p>" + "a" * 60 + "!", topic(code={"patterns": ["^(a|aa)+$"]}))


def letters(text):
    return Counter(re.findall(r"[^\W_]", text))


@pytest.mark.parametrize("seed", range(20))
def test_any_page_keeps_each_letter_once_and_every_element_has_a_source(seed):
    rng = random.Random(seed)
    pieces = [
        piece
        for sample in rng.sample(SAMPLES, 3)
        for piece in re.findall(r"<[^>]*>|[^<]+", sample.read_text("latin-1"))
    ]
    pieces += ["<h2>Ingredients</h2>", "<li>2 eggs", "<h3>Method</h3>", "<li>Mix", "<p hidden>"] * 6
    for chosen in (RESUME, RECIPE) * 3:
        html = "\ufeff<p>x</p>" + "".join(rng.choices(pieces, k=150))
        page = convert(html, chosen)
        assert letters(page.text()) == letters(shown_text(html))
        assert {node.tag for node in page.walk() if "source" not in node.attrs} <= {
            page.tag,
            "other",
        }


@pytest.mark.parametrize(
    ("body", "concept"),
    [
        ("<p>Lathes: two kinds<p>Saws: all kinds<p>Glues: hide", "skills"),
        ("<p>I have mended old clocks and taught the craft for many years.", "objective"),
    ],
)
def test_the_content_decides_between_a_prose_section_and_another_in_one_heading(body, concept):
    page = f"<h1>Ivo Tan</h1><h2>Software Overview</h2>{body}<h2>Awards</h2><p>Gold medal"
    assert [part[0] for part in parts(page)] == ["contact", concept, "awards"]
