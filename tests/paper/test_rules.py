import random
import re
from collections import Counter
from copy import deepcopy
from pathlib import Path

import pytest
from trees import shape, tree

from unrender.config.load import load_topic
from unrender.config.topic import Topic
from unrender.tasks.extract.bayes import LabelledText, fit
from unrender.tasks.paper.consolidate import consolidate
from unrender.tasks.paper.group import GROUP, group
from unrender.tasks.paper.identify import identify
from unrender.tasks.paper.tokenize import tokenize
from unrender.tasks.read.page import Page
from unrender.tasks.read.parse import parse
from unrender.tasks.review.coverage import coverage
from unrender.tasks.tree import TEXT_NODE

SAMPLES = sorted((Path(__file__).parents[2] / "data" / "resumes").glob("*.html"))

RESUME = Topic(
    name="resume",
    concepts={
        "education": {"kind": "section"},
        "experience": {"kind": "section", "instances": ["teaching"]},
        "institution": {"kind": "field", "instances": ["university", "college"]},
        "degree": {"kind": "field", "instances": ["B.S.", "BA", "MA"]},
        "date": {"kind": "field"},
        "gpa": {"kind": "field"},
        "position": {"kind": "field", "instances": ["assistant", "clerk"]},
    },
    constraints=["parent(education, degree)", "parent(experience, position)"],
)


def plain(**settings):
    return Topic(name="doc", concepts={"c1": ["text2"], "c2": ["text4"], "title": []}, **settings)


def tokenized(html, topic=RESUME):
    return tokenize(parse(Page(html.encode())), topic.delimiters)


def identified(html, topic=RESUME, bayes=None):
    return identify(tokenized(html, topic), topic.terms, topic.paper_structure, bayes)


def converted(html, topic=RESUME):
    grouped = group(identified(html, topic), topic.weights)
    return consolidate(grouped, topic.paper_structure, topic.list_tags)


def leaves(node):
    return [(leaf.tag, leaf.val) for leaf in node.walk() if leaf.val]


def test_the_papers_topic_sentence():
    sentence = "University of California at Davis, B.S.(Computer Science), June 1996, GPA 3.8/4.0"
    assert leaves(identified(sentence)) == [
        ("institution", "University of California at Davis"),
        ("degree", "B.S.(Computer Science)"),
        ("date", "June 1996"),
        ("gpa", "GPA 3.8/4.0"),
    ]


def test_the_papers_token_with_two_instances():
    assert shape(converted("text1 text2 text3 text4 text5", plain())) == (
        "doc", "text1", ("c1", "text2 text3"), ("c2", "text4 text5"),
    )  # fmt: skip


def test_the_papers_figure_1():
    def record(year):
        return (GROUP, "", ("date", year), ("institution", "Elm"), ("degree", "BA"))

    def date(year):
        return ("date", year, ("institution", "Elm"), ("degree", "BA"))

    h2 = ("h2", "", ("education", "Education"), ("ul", "", record("1996"), record("1998")))
    assert shape(consolidate(tree(("html", "", h2)), RESUME.paper_structure, RESUME.list_tags)) == (
        "resume", "", ("education", "Education", date("1996"), date("1998")),
    )  # fmt: skip


@pytest.mark.parametrize(
    ("html", "tokens"),
    [
        ("a, b;c : d/e,, ", ["a", "b", "c", "d", "e"]),
        ("1,200 at 10:30; June 5, 1996", ["1,200 at 10:30", "June 5, 1996"]),
        ("Web: http://example.org/a/b", ["Web", "http://example.org/a/b"]),
        ("one\n line<br>two<pre>three\nfour</pre>", ["one line", "two", "three", "four"]),
        ("<big>E</big>du<b>cation</b> now<p>then", ["Education", "now", "then"]),
        ("<style>p{}</style><script>go()</script>seen", ["seen"]),
    ],
)
def test_tokens(html, tokens):
    assert [text for _, text in leaves(tokenized(html))] == tokens


@pytest.mark.parametrize(("delimiters", "tokens"), [([], ["a, b|c"]), (["|"], ["a, b", "c"])])
def test_delimiters_are_a_setting(delimiters, tokens):
    assert [t for _, t in leaves(tokenized("a, b|c", plain(delimiters=delimiters)))] == tokens


@pytest.mark.parametrize(
    ("token", "elements"),
    [
        ("two UNIVERSITIES", [("institution", "two UNIVERSITIES")]),
        ("collegiate", [(TEXT_NODE, "collegiate")]),
        ("University College Elm", [("institution", "University College Elm")]),
        ("Teaching Assistant", [("position", "Teaching Assistant")]),
        ("Education 1999", [("education", "Education 1999")]),
        ("BA Law (1999)", [("degree", "BA Law"), ("date", "(1999)")]),
    ],
)
def test_instances(token, elements):
    assert leaves(identified(token)) == elements


def test_concepts_that_may_not_be_siblings_do_not_split_a_token():
    topic = plain(constraints=["not sibling(c1, c2)"])
    assert leaves(identified("text2 text3 text4", topic)) == [("c1", "text2 text3 text4")]


def test_the_classifier_names_what_synonyms_leave():
    labels = {"head baker": "position", "college baker": "position", "rye": "loaf", "a": "unknown"}
    bayes = fit(LabelledText(*label) for label in labels.items())
    assert leaves(identified("Baker, Baker College, rye, a", bayes=bayes)) == [
        ("position", "Baker"),
        ("institution", "Baker College"),
        (TEXT_NODE, "rye"),
        (TEXT_NODE, "a"),
    ]


def test_the_heavier_tag_groups_first():
    body = tree(("body", "", ("i", ""), ("p", ""), ("h2", ""), ("p", ""), ("ul", ""), ("h2", "")))
    sunk = ("p", "", (GROUP, "", ("ul", "")))
    assert shape(group(body, (("h2", 2), ("p", 1)))) == (
        "body", "", ("i", ""), ("p", ""), ("h2", "", (GROUP, "", sunk)), ("h2", ""),
    )  # fmt: skip
    assert [child.tag for child in group(body, (("h2", 1), ("p", 2))).children] == ["i", "p", "p"]


def test_a_concept_named_like_a_tag_is_not_markup():
    assert shape(converted("title, text2", plain())) == (
        "doc", "", ("title", "title"), ("c1", "text2"),
    )  # fmt: skip


@pytest.mark.parametrize(
    "html",
    [
        "<h2>Education</h2><p>BA, 1999<h2>Experience</h2><p>Clerk, 2001",
        "<b>Education</b><p>BA, 1999</p><b>Experience</b><p>Clerk, 2001</p>",
        "<table><tr><td>Education<td>BA, 1999<tr><td>Experience<td>Clerk, 2001</table>",
        "<dl><dt>Education<dd>BA, 1999<dt>Experience<dd>Clerk, 2001</dl>",
    ],
)
def test_different_markup_gives_the_same_sections(html):
    found = [leaves(section) for section in converted(html).children]
    assert found == [
        [("education", "Education"), ("degree", "BA"), ("date", "1999")],
        [("experience", "Experience"), ("position", "Clerk"), ("date", "2001")],
    ]


def test_unidentified_text_goes_to_the_concept_above_it():
    html = "Ivo Tan<br><b>Education</b><br>art, law<br><b>Experience</b>: none"
    assert shape(converted(html)) == (
        "resume", "Ivo Tan", ("education", "Education art, law"), ("experience", "Experience none"),
    )  # fmt: skip


def test_a_concept_that_its_section_refuses_is_text():
    html = "<h2>Experience</h2><ul><li>BA<li>sold books on education to shops</ul>"
    assert shape(converted(html)) == (
        "resume", "", ("experience", "Experience BA sold books on education to shops"),
    )  # fmt: skip


def test_a_concept_that_is_too_deep_moves_up():
    html = "<h1>Education</h1><h2>1999</h2><h3>Elm College</h3><p>BA"
    date = ("date", "1999", ("institution", "Elm College"), ("degree", "BA"))
    assert shape(converted(html)) == ("resume", "", ("education", "Education", date))


def test_fields_with_no_section_are_kept_under_the_root():
    assert shape(converted("<p>Elm College, BA")) == (
        "resume", "", ("institution", "Elm College"), ("degree", "BA"),
    )  # fmt: skip


def test_coverage_of_either_kind_of_tree():
    assert coverage(converted("<h2>Education</h2>BA, art, law, music")) == (2, 5)
    entry = ("entry", "", ("degree", "BA"), ("text", "art"))
    full = ("resume", "", ("education", "Education", entry), ("other", "", ("text", "Home")))
    assert coverage(tree(full)) == (2, 3)


def test_groups_within_unclosed_tags_convert_whole():
    html = "<font><h1>a</h1><h2>b</h2><p>c</p><u>d</u> <b>e</b> " * 300
    assert len(converted(html).text().split()) == 1500


def random_page(rng):
    tags = ["h1", "h3", "p", "div", "ul", "li", "table", "td", "b", "i", "font", "br", "pre", "dd"]
    words = ["Education", "teaching", "College", "BA", "1999", "GPA", "clerk", "oak", "é", ",", "/"]
    pieces = [
        rng.choice([f"<{rng.choice(tags)}>", f"</{rng.choice(tags)}>", *rng.choices(words, k=2)])
        for _ in range(rng.randint(1, 80))
    ]
    return " ".join(pieces), Counter(piece for piece in pieces if piece.isalnum())


def paths(node, above=()):
    for child in node.children:
        yield (*above, child.tag)
        yield from paths(child, (*above, child.tag))


def test_random_pages_lose_no_word_and_keep_the_constraints():
    rng = random.Random(3)
    for _ in range(300):
        html, words = random_page(rng)
        result = converted(html)
        assert Counter(re.findall(r"\w+", result.text())) == words, html
        assert all(RESUME.paper_structure.allows_path(p) for p in paths(result) if len(p) > 1), html


def test_no_rule_changes_its_input():
    rules = [
        lambda node: tokenize(node, RESUME.delimiters),
        lambda node: identify(node, RESUME.terms, RESUME.paper_structure),
        lambda node: group(node, RESUME.weights),
        lambda node: consolidate(node, RESUME.paper_structure, RESUME.list_tags),
    ]
    node = parse(Page(b"<b>E</b>ducation<p>BA, art, 1999<p>Elm College"))
    for rule in rules:
        before, result = deepcopy(node), rule(node)
        assert node == before
        node = result


@pytest.mark.parametrize("page", SAMPLES, ids=lambda page: page.stem)
def test_every_sample_resume_has_an_education_section(page):
    result = converted(page.read_text("utf-8"), load_topic("resume"))
    assert "education" in {section.tag for section in result.children}
