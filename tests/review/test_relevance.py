"""Off-topic pages, in crawls that are made up here."""

import json
import random
import re

import pandas as pd
import pytest
from lxml import etree

from unrender.config.errors import UsageError
from unrender.flows.build import build
from unrender.flows.engine.summary import summarize
from unrender.flows.marks import MARKS, mark
from unrender.flows.train import train

TOPIC = """\
name: course
concepts:
  title: {kind: field, main: true, one: true, extent: line}
  textbook: {kind: section, opening: true}
  grading: {kind: section}
  schedule: {kind: section}
  prerequisites: {kind: section}
"""
HEADINGS = ["Textbook", "Grading", "Schedule", "Prerequisites"]
WORDS = {
    "course": "lecture exam homework student chapter quiz midterm essay seminar tutor week lab",
    "ferry": "harbour deck sailing cabin ticket pier crossing island tide captain luggage fare",
    "pet": "cat kitten basket purr garden mouse whisker nap milk sofa tail paw",
    "office": "clerk form stamp queue counter permit desk folder signature fee hall notice",
}


def page(kind, number, headings):
    draw = random.Random(f"{kind} {number}")
    parts = (
        f"<h2>{heading}</h2><p>{' '.join(draw.sample(WORDS[kind].split(), 6))}.</p>"
        for heading in headings
    )
    return f"<h1>Page {number}</h1>{''.join(parts)}"


class Crawl:
    def __init__(self, folder):
        self.pages, self.topic, self.out = folder / "pages", folder / "t.yaml", folder / "out"
        self.pages.mkdir()
        self.topic.write_text(TOPIC)

    def add(self, kind, count, headings, first=0):
        names = [f"{kind}{number:02}.html" for number in range(first, first + count)]
        for number, name in enumerate(names, first):
            (self.pages / name).write_text(page(kind, number, headings))
        return names

    def build(self, **more):
        return build.here([self.pages], self.topic, self.out, workers=1, **more)

    def train(self, *labels):
        train.here(self.out / "model.json", labels, [self.pages], self.topic, workers=1)

    def documents(self):
        return pd.read_parquet(self.out / "tables/documents.parquet").set_index("page")

    def xml(self, name, folder="xml"):
        return etree.parse(self.out / folder / name.replace(".html", ".xml")).getroot()


@pytest.fixture
def crawl(tmp_path):
    crawl = Crawl(tmp_path)
    crawl.add("course", 8, HEADINGS)
    return crawl


def says_train(record):
    return any("show little of the topic" in line for line in record.summary)


def test_a_clear_case_keeps_its_row_and_text_but_no_tag_and_no_say_in_the_schema(crawl):
    crawl.build()
    schema = (crawl.out / "schema.dtd").read_text()
    pets = crawl.add("pet", 30, ["Habits", "Food"])
    printed = summarize(crawl.build())[0]
    assert "30 off topic" in printed
    assert json.loads((crawl.out / "run.json").read_bytes())["off_topic"] == pets
    assert (crawl.out / "schema.dtd").read_text() == schema
    rows = crawl.documents()
    assert list(rows.index[~rows["on_topic"]]) == pets
    assert rows["relevance"][pets].max() == 0 < rows["relevance"].drop(pets).min() < 1
    said = re.sub("<.*?>", " ", (crawl.pages / pets[0]).read_text()).split()
    assert {node.tag for node in crawl.xml(pets[0])} == {"text"}
    assert rows["text"][pets[0]].split() == said
    conformed = crawl.xml(pets[0], "conformed")
    assert " ".join(conformed.xpath("//@val")).split() == said
    assert etree.DTD(crawl.out / "schema.dtd").validate(conformed)
    assert f'"off_topic":["{pets[0]}"' in (crawl.out / "report.html").read_text()


def test_no_page_is_clearly_off_a_topic_whose_pages_often_show_nothing(crawl):
    crawl.add("course", 8, ["Marks", "Books"])
    for number, heading in enumerate(HEADINGS):
        crawl.add("course", 3, [heading, "Books"], 10 * (number + 1))
    assert crawl.build().off_topic == []


def test_questions_never_count_against_a_page(crawl):
    crawl.topic.write_text(re.sub(r"\{kind: section.*", "{ask: What is it?}", TOPIC))
    crawl.add("pet", 20, ["Habits"])
    crawl.train()
    assert crawl.build().off_topic == []


def test_training_finds_near_neighbours_and_keeps_thin_pages(crawl):
    thin = crawl.add("course", 1, ["Marks", "Books", "Weeks"], 20)
    others = crawl.add("ferry", 15, ["Schedule", "Fares"]) + crawl.add("pet", 15, ["Habits"])
    plain = crawl.build()
    assert says_train(plain) and plain.off_topic == thin + others[15:]
    crawl.train()
    trained = crawl.build()
    assert not says_train(trained) and trained.off_topic == others

    new = crawl.add("course", 1, HEADINGS[1:], 50) + crawl.add("ferry", 1, ["Schedule"], 50)
    record = crawl.build()
    assert [name in record.off_topic for name in new] == [False, True]
    assert [record.steps[step].computed for step in ("relevance", "untagged")] == [2, 1]


def test_a_clean_corpus_of_two_unlike_sites_stays_whole(crawl):
    crawl.add("office", 12, HEADINGS[:3])
    assert not says_train(crawl.build())
    crawl.train()
    assert crawl.build().off_topic == []


def test_a_mark_wins_and_can_be_taken_away(crawl):
    crawl.add("pet", 1, ["Habits"])
    mark(crawl.out / "corrections", "pet00.html", True)
    mark(crawl.out / "corrections", "course00.html", False)
    mark(crawl.out / "corrections", "gone.html", False)
    record = crawl.build()
    assert record.off_topic == ["course00.html"]
    assert f"Unused mark in {MARKS}: there is no page gone.html" in record.summary
    assert [
        len(crawl.xml(name).findall(".//title")) for name in ("pet00.html", "course00.html")
    ] == [
        1,
        0,
    ]
    for name in ("pet00.html", "course00.html", "gone.html"):
        mark(crawl.out / "corrections", name, None)
    assert crawl.build().off_topic == ["pet00.html"]


def test_a_corrected_page_is_on_the_topic(crawl):
    crawl.add("pet", 1, ["Habits"])
    crawl.build()
    (crawl.out / "corrections").mkdir()
    xml = (crawl.out / "xml/pet00.xml").read_text().replace("<text", "<title", 1)
    (crawl.out / "corrections/pet00.xml").write_text(xml)
    assert crawl.build().off_topic == []
    assert crawl.xml("pet00.html").find(".//title").get("val") == "Page 0"


def test_marks_teach_what_the_concepts_cannot_tell(crawl):
    courses, ferries = crawl.add("course", 12, HEADINGS), crawl.add("ferry", 12, HEADINGS)
    for name in courses[:5] + ferries[:5]:
        mark(crawl.out / "corrections", name, name in courses)
    crawl.train(crawl.out / "corrections")
    assert crawl.build().off_topic == ferries


def test_a_crawl_that_is_all_marked_off_still_builds_and_trains(crawl):
    for file in crawl.pages.iterdir():
        mark(crawl.out / "corrections", file.name, False)
    crawl.train(crawl.out / "corrections")
    assert len(crawl.build().off_topic) == len(crawl.documents()) == 8


def test_a_bad_file_of_marks_is_named(crawl):
    (crawl.out / "corrections").mkdir(parents=True)
    (crawl.out / "corrections" / MARKS).write_text('{"a.html": "no"}', "utf-16")
    with pytest.raises(UsageError, match=f"{MARKS}: Expected `bool`, got `str`.*write it as"):
        crawl.build()


def test_a_concept_keeps_a_name_that_a_column_of_ours_wants(crawl):
    crawl.topic.write_text(f"{TOPIC}  relevance: {{kind: field, one: true}}\n")
    crawl.build()
    rows = crawl.documents()
    assert rows["relevance"].isna().all() and rows["relevance_"].notna().all()
