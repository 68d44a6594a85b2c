"""Corrected pages in a build, and the review's edits of a topic."""

import pandas as pd
import pytest
from ruamel.yaml import YAML

from unrender.config.errors import UsageError
from unrender.config.load import load_topic
from unrender.tasks.suggest.accept import add_concept, dismiss
from unrender.tasks.xml import from_xml

PAGE = "<h1>Pottery</h1><h2>Kit</h2><p>A wheel and some clay<h2>Grading</h2><p>One bowl"
XML = """<course><title>Pottery</title><textbook val="Kit">A wheel and some clay</textbook>
<description val="Grading"><text val="One bowl"/></description></course>"""


def tags(courses):
    tree = from_xml((courses.out / "xml/pottery.xml").read_bytes())
    return [(node.tag, node.text()) for node in tree.children]


def test_a_correction_wins_and_outlasts_a_change_of_its_page(courses, tmp_path):
    (page := courses.pages / "pottery.html").write_text(PAGE)
    (folder := tmp_path / "mine").mkdir()
    (folder / "renamed.xml").write_text(XML, "utf-16")
    (folder / "stray.xml").write_text("<course>Of no page at all</course>")
    record = courses.build(corrections=folder)
    kept = [("title", "Pottery"), ("textbook", "Kit A wheel and some clay")]
    assert tags(courses) == [*kept, ("description", "Grading One bowl")]
    assert [line for line in record.summary if "stray.xml: it matches no page" in line]
    assert "A wheel" in pd.read_csv(courses.out / "tables/elements.csv").to_string()

    (folder / "renamed.xml").rename(folder / "Pottery.html.xml")
    folder.rename(courses.out / "corrections")
    page.write_text(PAGE.replace("One bowl", "Two jugs"))
    record = courses.build()
    assert tags(courses) == [*kept, ("description", "Grading Two jugs")]
    assert [line for line in record.summary if "<text> 'One bowl' is not on the page" in line]
    assert (record.steps["parse"].computed, record.steps["align"].computed) == (1, 1)

    page.write_text("<h1>Closed</h1><h2>Grading</h2><p>None this year")
    assert [line for line in courses.build().summary if "not used" in line]
    assert tags(courses) == [("title", "Closed"), ("grading", "Grading None this year")]


def test_a_broken_correction_is_named_before_any_work(courses, tmp_path):
    (tmp_path / "logic.xml").write_text("<course><title></course>")
    with pytest.raises(UsageError, match=r"logic\.xml: not well-formed XML"):
        courses.build(corrections=tmp_path)


@pytest.mark.parametrize(
    "concepts",
    [
        "\n  a: {kind: field}  # why\n",
        "\n    a:\n      instances:\n        - x\n\n# The rest\nconstraints: []\n",
        "\n  a:\nlanguage: en",
        "\n  a:",
        " {a: [x]}\n",
    ],
)
def test_a_concept_is_added_last_and_nothing_else_changes(concepts):
    text, load = f"name: t\nconcepts:{concepts}", YAML(typ="safe", pure=True).load
    wanted, new = load(text), dismiss(add_concept(text, "b", "section"), "odd\nwords")
    wanted["concepts"]["b"] = {"kind": "section"}
    assert (load(new), list(load(new)["concepts"])) == (wanted, ["a", "b"])
    assert new.count("#") == text.count("#") + 1
    assert load_topic("recipe").model_copy().with_comments(new).dismissed == ("odd words",)
