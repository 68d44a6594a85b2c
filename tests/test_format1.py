"""Files that release 0.1.0 wrote, or that were written for it, still open whole."""

import csv
import json
from pathlib import Path

import pytest
from lxml import etree

from unrender.flows import api
from unrender.tasks.train.examples import read_labels

KEPT = Path(__file__).parent / "fixtures/format1"
BUILT = KEPT / "repository"
PAGES = [Path(__file__).parents[1] / f"data/resumes/{n}.html" for n in ("abara", "eze", "novak")]


def table(file):
    with file.open(encoding="utf-8", newline="") as text:
        return list(csv.DictReader(text))


def words(root):
    return sorted(" ".join(root.xpath("//@val")).split())


@pytest.mark.parametrize("name", ["resume", "recipe"])
def test_a_topic_opens_with_all_that_it_lists(name):
    from ruamel.yaml import YAML

    written = YAML(typ="base").load(KEPT / f"{name}.yaml")
    topic = api.load_topic(KEPT / f"{name}.yaml")
    assert list(topic.concepts) == list(written["concepts"])
    assert list(topic.constraints) == written["constraints"]
    for concept, keys in written["concepts"].items():
        for key in "instances", "patterns", "labels", "record":
            assert list(getattr(topic.concepts[concept], key)) == keys.get(key, [])


def test_a_concept_called_section_is_renamed_with_all_that_names_it(tmp_path, unrender):
    topic = api.load_topic(KEPT / "course.yaml")
    assert [*topic.concepts] == "section-item grading about title room part date contact".split()
    assert topic.concepts["section-item"].instances == ("section", "class meetings", "lectures")
    assert topic.constraints[0] == "parent(section-item, room)"
    assert (topic.max_depth, topic.delimiters, topic.list_tags) == (4, (",", ";"), ("body", "ul"))

    (labels := tmp_path / "labels.csv").write_text("text,concept\nTutorials,section\n")
    assert [label.concept for label in read_labels(labels, topic.concepts)] == ["section-item"]

    (copy := tmp_path / "course.yaml").write_bytes((KEPT / "course.yaml").read_bytes())
    result = unrender("convert", KEPT / "course.html", "--topic", copy)
    assert "course.yaml, line 4: 'section' is reserved" in result.stderr
    rooms = etree.XML(result.stdout_bytes).xpath("section-item/entry/room/@val")
    assert rooms == ["Hall 4", "Hall 9"]


def test_labels_open():
    written = [(row["text"], row["concept"]) for row in table(KEPT / "labels.csv")]
    concepts = api.load_topic(KEPT / "resume.yaml").concepts
    assert [tuple(label) for label in read_labels(KEPT / "labels.csv", concepts)] == written


@pytest.mark.parametrize("rules", ["full", "paper"])
def test_a_model_opens_and_converts(rules):
    xml = api.convert(PAGES[0], KEPT / "resume.yaml", rules=rules, model=KEPT / "model.json")
    assert "Systems Engineer" in "".join(etree.XML(xml.encode()).xpath("//position/@val"))


def test_a_repository_opens_with_every_row():
    repository = api.open_repository(BUILT)
    written = {file.stem: table(file) for file in BUILT.glob("tables/*.csv")}
    assert sorted(repository) == sorted(written)
    for name, rows in written.items():
        assert (list(repository[name]), len(repository[name])) == (list(rows[0]), len(rows))
    since = repository.sql("SELECT position FROM experience WHERE date_start >= '2015'")
    assert since["position"].tolist() == ["Foreman"]
    assert len(repository.xpath("//experience/entry/position", extracted=True)) == 7


def test_a_frozen_dtd_maps_new_documents_and_keeps_its_columns(tmp_path, unrender):
    (xml := tmp_path / "xml").mkdir()
    for page in PAGES:
        root = etree.XML(api.convert(page, "resume").encode())
        for element in root.iterdescendants():
            element.set("confidence", "0.90")
        etree.ElementTree(root).write(xml / f"{page.stem}.xml")
    out, frozen = tmp_path / "out", BUILT / "schema.dtd"
    assert (
        unrender("schema", xml, "--topic", "resume", "--schema", frozen, "--out", out).exit_code
        == 0
    )
    for page in PAGES:
        conformed = etree.parse(out / f"conformed/{page.stem}.xml")
        assert etree.DTD(frozen).validate(conformed)
        assert etree.XMLSchema(file=BUILT / "schema.xsd").validate(conformed)
        assert words(conformed) == words(etree.parse(xml / f"{page.stem}.xml"))
    for name, before in api.open_repository(BUILT).items():
        assert set(before) <= set(api.open_repository(out)[name])


def test_the_same_xml_gives_the_same_cells(tmp_path, unrender):
    unrender("schema", BUILT / "xml", "--topic", KEPT / "resume.yaml", "--out", tmp_path)
    for file in BUILT.glob("tables/*.csv"):
        before = [row | {"page": row["page"].replace(".html", ".xml")} for row in table(file)]
        now = table(tmp_path / "tables" / file.name)
        assert [{column: row[column] for column in before[0]} for row in now] == before
    joined = "SELECT email, position FROM experience JOIN contact USING (page) ORDER BY ALL"
    answers = [api.open_repository(out).sql(joined) for out in (BUILT, tmp_path)]
    assert answers[0].equals(answers[1])
    lines = (tmp_path / "tables/documents.jsonl").read_text("utf-8").splitlines()
    before = (BUILT / "tables/documents.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["document"] for line in lines] == [
        json.loads(line)["document"] for line in before
    ]
