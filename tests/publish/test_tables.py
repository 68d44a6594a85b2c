"""From concept trees and a topic to rows, with no file between."""

import random

import pytest
from schemas import doc, is_valid, mined, models, validators

from unrender.config.topic import Topic
from unrender.tasks.mapping.conform import conform
from unrender.tasks.publish.plan import plan_tables
from unrender.tasks.publish.records import as_records
from unrender.tasks.publish.rows import rows
from unrender.tasks.tree import Node

SECTION, FIELD = {"kind": "section"}, {"kind": "field"}
CV = Topic(
    name="r",
    concepts={
        "career": SECTION,
        "teaching": SECTION | {"record": ["course", "date"]},
        "tools": SECTION | {"items": "tool"},
        "prizes": SECTION,
        "tool": FIELD,
        "date": FIELD,
        "room": FIELD | {"one": True},
        "source": FIELD | {"patterns": [r"(?P<work>\w+) \((?P<year>\d+)\)"]},
    },
    constraints=["parent(career, teaching)"],
).structure


def tables(page, corpus=None, topic=CV, **thresholds):
    """The page's rows by table and column, under the schema of the corpus."""
    page = doc(page) if isinstance(page, str) else page
    schema = mined(corpus or [page], topic, **thresholds)
    mapped, plan = conform(page, schema, topic), plan_tables(schema, topic)
    assert is_valid(mapped.tree, validators(schema))
    made = rows(page, mapped, plan)
    found = [(plan.documents, [made.document]), (plan.elements, made.elements)]
    found += [(plan.sections[section], held) for section, held in made.sections.items()]
    return {
        table.name: [{n: row[k] for k, n in table.columns.items() if k in row} for row in held]
        for table, held in found
    }


def columns(concepts, *corpus):
    topic = Topic(name="r", concepts=concepts).structure
    plan = plan_tables(mined(corpus, topic), topic)
    return {t.name: [*t.columns.values()] for t in [plan.documents, *plan.sections.values()]}


NESTED = "r(career=Career(text=Since teaching=Taught(entry(course=Logic date=1999)) text=Also))"


def test_an_inner_section_keeps_its_place_in_the_schema_and_has_its_own_table():
    schema = mined([NESTED], CV)
    assert models(schema)["career"] == "(teaching | text)*"
    assert conform(doc(NESTED), schema, CV).edits == []
    found = tables(NESTED)
    assert found["career"] == [{"heading": "Career", "text": "Since\nAlso"}]
    where = {"parent": "career", "parent_heading": "Career", "heading": "Taught"}
    assert found["teaching"] == [where | {"course": "Logic", "date": "1999"}]


def test_no_inner_section_is_invented_for_a_stray_record():
    mapped = conform(doc("r(career(entry(date=2001)))"), mined([NESTED], CV), CV)
    assert "teaching" not in [node.tag for node in mapped.tree.walk()]


def test_text_between_items_is_no_item_and_is_kept():
    found = tables("r(tools(text=Hand tool=saw tool=awl text=Power tool=drill text=More))")
    assert found["tools"] == [
        {"text_before": "Hand", "tool": "saw"},
        {"tool": "awl"},
        {"text_before": "Power", "tool": "drill", "text_after": "More"},
    ]


def test_what_the_schema_left_out_has_its_table_and_column():
    page = "r(tools(tool=saw date=1990) prizes=Won(entry(date=2001 text=Gold) entry(date=2002)))"
    found = tables(page, ["r(tools(tool=awl))"])
    assert found["tools"] == [{"tool": "saw"}, {"date": "1990"}]
    assert found["prizes"] == [
        {"heading": "Won", "date": "2001", "text": "Gold"},
        {"heading": "Won", "date": "2002"},
    ]
    assert found["documents"] == [{}]


def test_every_concept_has_a_column_though_no_page_holds_it():
    concepts = {"jobs": SECTION | {"record": ["post"]}, "when": {"type": "date"}, "bare": {}}
    found = columns(concepts, "r(text=x)")
    assert {"post", "when", "when_start", "when_end", "confidence"} < set(found["jobs"])
    assert {"when", "when_start", "bare"} < set(found["documents"])


def test_a_field_that_has_its_table_makes_no_join_ambiguous():
    concepts = {"contact": SECTION, "jobs": SECTION, "email": FIELD}
    found = columns(concepts, "r(contact(email=a) jobs(text=b))")
    assert [table for table, names in found.items() if "email" in names] == ["contact"]


def test_a_one_field_is_a_column_of_documents_wherever_it_stood():
    page = doc("r(room=A1 prizes(entry(room=B2)))")
    page.children[0].attrs["confidence"] = "0.40"
    page.children[1].children[0].children[0].attrs["confidence"] = "0.90"
    assert tables(page)["documents"] == [{"room": "B2", "room_confidence": "0.90", "text": "A1"}]
    assert as_records(page, CV)["room"] == "B2"


def test_a_row_has_the_confidence_of_its_record_section_and_fields():
    page = doc("r(prizes(entry(date=2001)))")
    for node, sure in zip([*page.walk()][1:], ["0.70", "0.80", "0.90"], strict=True):
        node.attrs["confidence"] = sure
    sure = {"prizes_confidence": "0.70", "confidence": "0.80", "date_confidence": "0.90"}
    assert tables(page, ["r(prizes(entry(date=1)))"])["prizes"] == [{"date": "2001"} | sure]


def cited():
    texts = [("work", "Kilns", "0-5"), ("text", "(", "6-7"), ("year", "1990", "7-11")]
    parts = [Node(tag, val, [], {"source": f"/p:{at}"}) for tag, val, at in texts]
    parts.append(Node("text", ")", [], {"source": "/p:11-12"}))
    return Node("r", "", [Node("source", "", parts)])


def test_a_field_with_parts_is_whole_in_its_column_and_each_part_has_one():
    whole = {"source": "Kilns (1990)", "work": "Kilns", "year": "1990"}
    assert tables(cited(), [cited(), *["r(source=x)"] * 30])["documents"] == [whole]
    assert as_records(cited(), CV).items() >= {k: [v] for k, v in whole.items()}.items()


def test_a_schema_without_parts_gets_the_whole_field():
    mapped = conform(cited(), mined(["r(source=x)"], CV), CV)
    assert (mapped.tree.children, mapped.edits) == ([Node("source", "Kilns (1990)")], [])


def test_names_collide_with_nothing():
    fields = ["date", "date_start", "Text", "confidence", "page"]
    concepts = {"Item": SECTION, "item": SECTION, "elements": SECTION} | dict.fromkeys(
        fields, FIELD
    )
    found = columns(concepts, "r(text=x)")
    assert list(found) == ["documents", "Item", "item_", "elements"]
    assert found["item_"][:9] == [
        *["heading", "date", "date_start_", "date_end", "date_months"],
        *["date_start", "Text_", "confidence", "page_"],
    ]
    assert all(len({*map(str.lower, names)}) == len(names) for names in found.values())


def test_elements_holds_the_tree_in_reading_order():
    assert tables("r(text=Hi prizes=Won(entry(date=2001)) other(text=Menu))")["elements"] == [
        {"concept": "text", "text": "Hi"},
        {"section": "prizes", "concept": "prizes", "text": "Won"},
        {"parent": "2", "section": "prizes", "concept": "entry"},
        {"parent": "3", "section": "prizes", "concept": "date", "text": "2001"},
    ]


def test_the_json_form_has_the_topics_shape():
    page = doc(NESTED)
    [*page.walk()][-2].attrs["start"] = "1999"
    dates = {"date": ["1999"], "date_start": ["1999"], "date_end": [None], "date_months": [None]}
    where = {"heading": "Taught", "parent": "career", "parent_heading": "Career"}
    assert as_records(page, CV) == dates | {
        "career": [{"heading": "Career", "text": ["Since", "Also"], "confidence": None}],
        "teaching": [where | {"course": ["Logic"], **dates, "text": [], "confidence": None}],
        "course": ["Logic"],
        "room": None,
        **{"course_confidence": [None], "date_confidence": [None], "room_confidence": None},
        **{"tool_confidence": [], "source_confidence": []},
        **{key: [] for key in "tools prizes tool source work year section text".split()},
    }


def random_page(rng):
    """Each text is a number, which counts up in reading order."""

    def some(names, depth):
        return [node(rng.choice(names), depth + 1) for _ in range(rng.randint(0, 5))]

    def node(tag, depth):
        leaves = ["text", "text", "date", "room", "tool", "course"]
        if tag in leaves:
            return Node(tag)
        inner = [] if tag == "entry" else ["entry", "entry", *["teaching"] * (tag == "career")]
        return Node(tag, "", some(leaves + inner, depth))

    page = Node("r", "", some(["career", "tools", "prizes", "section", "text", "date"], 0))
    for number, held in enumerate([*page.walk()][1:]):
        held.val = "" if held.tag == "entry" else f"{number:03}"
    return page


@pytest.mark.parametrize("seed", range(6))
def test_no_text_is_missing_or_out_of_order(seed):
    rng = random.Random(seed)
    corpus = [random_page(rng) for _ in range(8)]
    thresholds = {"support": rng.choice([0, 0.2, 0.5]), "form": rng.choice(["rich", "paper"])}
    schema = mined(corpus, CV, **thresholds)
    plan = plan_tables(schema, CV)
    for page in [*corpus, *(random_page(rng) for _ in range(20))]:
        made, texts = rows(page, conform(page, schema, CV), plan), page.text().split()
        assert [row["@text"] for row in made.elements if "@text" in row] == texts
        shown = set()
        for section, held in [("", [made.document]), *made.sections.items()]:
            known = (plan.sections[section] if section else plan.documents).columns
            cells = [{k: row[k].split() for k in known if k in row} for row in held]
            shown.update(text for row in cells for cell in row.values() for text in cell)
            for key in known.keys() - {"@parent"}:
                column = [text for row in cells for text in row.get(key, [])]
                assert column == sorted(column), (section, key)
        assert shown - {"career"} == set(texts)
