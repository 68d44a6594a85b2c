"""Given the title, the decoder leaves no section for a later stage to edit."""

from unrender.config.topic import Topic
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import full_rules
from unrender.tasks.extract.span import Span

SKILLS = {"skills": {"kind": "section"}, "awards": {"kind": "section"}}
CONTACT = {"contact": {"kind": "section", "opening": True}}
PAGE = "<h2>Skills</h2><p>Joinery<p>Ivo Tan<h2>Awards</h2><p>A cup"


def sections(html, concepts, title_line):
    topic = Topic.model_validate({"name": "t", "concepts": concepts})
    steps = full_rules(topic, "lexbor", Model())
    found, (decode, inputs, parts, _) = apply(steps, html.encode()), steps["decode"]
    title = Span("name", "", title_line, title_line + 1, end=7)
    decoded = decode(*((found | {"title": title})[name] for name in inputs), *parts)
    return [(one.concept, one.first, one.last, bool(one.heading)) for one in decoded]


def test_the_title_stands_in_no_section_where_none_opens_the_page():
    assert sections(PAGE, SKILLS, 2) == [("skills", 0, 2, True), ("awards", 3, 5, True)]


def test_the_first_opening_section_exists_for_the_title():
    assert sections(PAGE, CONTACT | SKILLS, 2) == [
        ("skills", 0, 2, True),
        ("contact", 2, 3, False),
        ("awards", 3, 5, True),
    ]


def test_the_title_is_no_heading():
    html = "<h2>Contact</h2><p>ivo@example.org<h2>Awards</h2><p>A cup"
    assert sections(html, CONTACT | SKILLS, 0) == [("contact", 0, 2, False), ("awards", 2, 4, True)]
