import csv
from pathlib import Path

import pytest

from unrender.config.errors import UsageError
from unrender.config.load import load_topic
from unrender.tasks.suggest.accept import accept, add_concept, dismiss
from unrender.tasks.suggest.suggestions import Suggestion, Suggestions, suggestions_csv


def suggested(courses):
    courses.build()
    with (courses.out / "suggestions.csv").open(encoding="utf-8") as file:
        return {row["instance"]: row for row in csv.DictReader(file)}


def write_pages(courses, bodies):
    for page in courses.pages.iterdir():
        page.unlink()
    for number, body in enumerate(bodies):
        (courses.pages / f"{number}.html").write_text(f"<h1>Course {number}</h1>{body}")


def test_unmatched_headings_get_the_concept_that_their_content_resembles(courses):
    rows = suggested(courses)
    assert {instance: row["concept"] for instance, row in rows.items()}.items() >= {
        "overview": "description",
        "about this course": "description",
        "before you enrol": "prerequisites",
        "required reading": "textbook",
        "set books": "textbook",
        "evaluation": "grading",
        "how you will be marked": "grading",
        "calendar": "schedule",
        "course outline": "schedule",
        "lecture plan": "schedule",
    }.items()
    assert rows["calendar"]["pages"] == "1"
    assert rows["calendar"]["example"].startswith("CALENDAR: Week 1: Parts of a flower")


def test_a_word_that_headings_share_is_offered_for_all_and_counted_past_the_sample(
    courses, monkeypatch
):
    monkeypatch.setattr("unrender.tasks.suggest.suggestions.SAMPLE", 20)
    headings = ["Grading", "Marks", "Final marks"] * 8
    rest = "<h2>Description</h2><p>Students learn a great deal in this long course.</p>"
    write_pages(courses, [f"{rest}<h2>{text}</h2><p>Exam 60%<p>Essay 40%" for text in headings])
    rows = suggested(courses).values()
    assert [(r["concept"], r["instance"], r["pages"]) for r in rows] == [("grading", "marks", "16")]


def test_a_word_of_a_field_is_offered_for_the_tokens_that_have_no_label(courses):
    courses.topic.write_text(
        "name: course\nconcepts: {venue: {kind: section}, room: {kind: field}}"
    )
    labels = ["Room: "] * 8 + [""] * 2
    write_pages(courses, [f"<h2>Venue</h2><p>{text}Annex {n}" for n, text in enumerate(labels)])
    rows = suggested(courses).values()
    assert [(r["concept"], r["instance"], r["pages"]) for r in rows] == [("room", "annex", "2")]


def test_unlike_sections_are_not_forced_on_the_only_concept(courses):
    courses.topic.write_text("name: course\nconcepts: {grading: {kind: section}}")
    assert suggested(courses).keys() & {"assessment", "description", "textbook"} == {"assessment"}


def test_a_topic_that_matches_nothing_has_its_recurring_headings_listed(courses, unrender):
    courses.topic.write_text("name: course\nconcepts: {ballast: {kind: section}}")
    assert suggested(courses) == {}
    output = unrender("suggest", courses.pages, "--topic", courses.topic).stdout
    assert output.startswith("No instance to suggest.")
    assert "\ngrading " in output


def test_cells_are_never_formulas():
    rows = [Suggestion("grading", "marks", 2, "=1+1")]
    assert suggestions_csv(Suggestions(rows, [])).endswith("\ngrading,marks,2,'=1+1\n")


def test_accepting_names_the_sections_and_keeps_the_comments(courses, unrender):
    arguments = ["suggest", courses.pages, "--topic", courses.topic, "--top", 50]
    assert unrender(*arguments, "--skip", "Overview", "--accept").exit_code == 0
    text = courses.topic.read_text()
    assert "# Courses.\n" in text
    assert "    kind: section  # one book or several\n" in text
    assert "overview" not in text
    assert "calendar" not in suggested(courses)
    assert '<schedule val="CALENDAR"' in (courses.out / "xml/botany.xml").read_text()


def test_a_dismissed_instance_is_neither_accepted_nor_reported(courses, unrender):
    courses.build()
    first = (courses.out / "suggestions.csv").read_text().splitlines()[1].split(",")[1]
    courses.topic.write_text(dismiss(courses.topic.read_text(), first))
    courses.build()
    assert f'"{first}",' not in (courses.out / "report.html").read_text().partition('"where"')[0]
    assert (
        "Added" in unrender("suggest", courses.pages, "--topic", courses.topic, "--accept").stdout
    )
    assert all(first not in term.instances for term in load_topic(courses.topic).terms)


def test_a_shipped_topic_is_never_changed(courses, unrender):
    result = unrender("suggest", courses.pages, "--topic", "resume", "--accept")
    assert (result.exit_code, "is a shipped topic" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a:", "a: [new]"),
        ("a:  # why\n  b:", "a: [new]  # why\n  b:"),
        ("a: ~", "a: [new]"),
        ("a: {}", "a: {instances: [new]}"),
        ("a: [old]  # why", "a: [old, new]  # why"),
        ("a: {kind: field}", "a: {instances: [new], kind: field}"),
        ("a:\n    kind: field", "a:\n    instances: [new]\n    kind: field"),
        ("a:\n    Instances: []", "a:\n    Instances: [new]"),
        ("a:\n    instances:\n    kind: field", "a:\n    instances: [new]\n    kind: field"),
        ("a:\n    instances: old, no  # why", 'a:\n    instances: [old, "no", new]  # why'),
        ("a:\n    instances: [é,\n      b,]", "a:\n    instances: [é,\n      b, new,]"),
        ("a:\n  - old  # why\n  b:", "a:\n  - old  # why\n  - new\n  b:"),
        ("a: &x\n    kind: field", "a: &x\n    instances: [new]\n    kind: field"),
        (
            "b: &x {instances: [old]}\n  a: {<<: *x}",
            "b: &x {instances: [old]}\n  a: {instances: [old, new], <<: *x}",
        ),
    ],
)
def test_an_instance_is_added_in_the_form_that_the_list_has(before, after, tmp_path):
    text = accept(f"name: t\nconcepts:\n  {before}", [("a", "new")])
    assert text == f"name: t\nconcepts:\n  {after}"
    (tmp_path / "t.yaml").write_text(text, "utf-8")
    assert load_topic(tmp_path / "t.yaml").concepts["a"].instances[-1] == "new"


@pytest.mark.parametrize(
    "concepts",
    [
        "{a: &x {kind: field}, b: {<<: *x}}",
        "{b: &x [old], a: *x}",
        "{a: {instances: &x old}, b: {labels: *x}}",
    ],
)
def test_an_instance_is_not_added_to_a_list_that_concepts_share(concepts):
    with pytest.raises(UsageError, match="'a' shares its instances"):
        accept(f"name: t\nconcepts: {concepts}", [("a", "new")])


def test_a_concept_is_added_after_one_that_ends_in_an_alias():
    text = "name: t\nconcepts:\n  a: &x\n    kind: field\n  b:\n    <<: *x"
    assert add_concept(f"{text}\n", "c", "field") == f"{text}\n  c: {{kind: field}}\n"


def test_any_text_survives_as_an_instance(tmp_path):
    odd = [
        "null",
        "a: b",
        "q & a",
        "[x]",
        "# y",
        'say "x"',
        "it's",
        "a, b",
        "c\\d",
        "*e",
        "f " * 60,
    ]
    odd = [text.strip() for text in odd]
    shipped = (Path(__file__).parents[2] / "config/resume.yaml").read_text("utf-8")
    (tmp_path / "t.yaml").write_text(accept(shipped, [("skills", text) for text in odd]), "utf-8")
    before = load_topic("resume").concepts["skills"].instances
    assert load_topic(tmp_path / "t.yaml").concepts["skills"].instances == (*before, *odd)


def test_a_heading_that_opens_no_section_and_is_on_one_page_is_not_offered(courses):
    topic = "name: course\nconcepts: {staff: {kind: section, opening: true}, grading: {}, fees: {}}"
    courses.topic.write_text(topic.replace("{}", "{kind: section}"))
    staff, rest = "<p>Office hours on Monday", "<h2>Grading</h2><p>Exam 60%<h2>Fees</h2><p>None"
    bodies = [f"<h2>Staff</h2>{staff}{rest}"] * 6
    write_pages(
        courses, [*bodies, f"<h2>Mara Lind</h2>{staff}{rest}", f"{rest}<h2>Team</h2>{staff}"]
    )
    assert list(suggested(courses)) == ["team"]
