"""`unrender schema` and `unrender query`, from a folder of XML to answers."""

import csv
import json
import zipfile

import pytest
from lxml import etree

from unrender.tasks.publish.repository import Repository

PAGES = {
    "ivo": """<resume title="CV"><contact><name val="Ivo"/><phone val="+1 555 0100"/></contact>
      <experience val="Work"><text val="Recent"/>
        <entry><position val="Cook"/><date val="2014 - now" start="2014"/>
          <text val="Soups" href="https://example.org/"/><text val="Stews"/></entry>
        <entry><date val="2001" start="2001" end="2001"/><position val="=1+1"/></entry>
      </experience><other><text val="Menu"/></other></resume>""",
    "team/zoe": """<resume><contact><name val="Zoë"/><phone val="555 0101"/></contact>
      <experience val="Jobs"><entry><position val="Pilot"/>
        <date val="2003-10" start="2003" end="2010"/></entry></experience></resume>""",
}


def write(folder, pages):
    for name, xml in pages.items():
        (file := folder / f"{name}.xml").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(xml, "utf-8")


@pytest.fixture
def build(tmp_path, unrender):
    def run(pages, *options, status=0):
        write(tmp_path / "in", pages)
        result = unrender("schema", tmp_path / "in", "--out", tmp_path / "out[1]", *options)
        assert result.exit_code == status, result.output
        return tmp_path / "out[1]"

    return run


def rows(frame):
    return [{k: v for k, v in row.items() if v == v} for row in frame.to_dict("records")]


def computed(out):
    steps = json.loads((out / "run.json").read_text())["steps"]
    return {name: step["computed"] for name, step in steps.items() if step["computed"]}


def test_every_conformed_file_is_valid(build):
    out = build(PAGES)
    files = [etree.parse(file) for file in (out / "conformed").rglob("*.xml")]
    assert len(files) == 2
    for checker in etree.DTD(out / "schema.dtd"), etree.XMLSchema(file=out / "schema.xsd"):
        assert all(map(checker.validate, files))


def test_a_row_for_each_record(build):
    assert Repository(build(PAGES))["experience"]["text"][0] == "Recent"
    repository = Repository(build(PAGES, "--topic", "resume"))
    assert {"contact", "documents", "edits", "experience", "awards"} < set(repository)
    assert rows(repository["experience"])[0] == {
        "page": "ivo.xml",
        "n": 1,
        "heading": "Work",
        "text_before": "Recent",
        "position": "Cook",
        "date": "2014 - now",
        "date_start": "2014",
        "text": "Soups\nStews",
        "links": "https://example.org/",
    }
    assert repository["experience"]["position"].tolist() == ["Cook", "=1+1", "Pilot"]
    assert repository["contact"]["name"].tolist() == ["Ivo", "Zoë"]
    assert repository["documents"]["cost"].tolist() == [1, 0]
    assert rows(repository["edits"]) == [
        {"page": "ivo.xml", "edit": "move", "path": "resume/experience/entry/date", "cost": 1}
    ]


def test_a_row_for_each_item_of_a_list(build):
    items = '<text val="Dough"/><ingredient val="flour"/><ingredient val="water"/>'
    page = f'<recipe><title val="Bread"/><ingredients>{items}</ingredients></recipe>'
    repository = Repository(build({"bread": page}, "--topic", "recipe"))
    assert repository["ingredients"]["ingredient"].tolist() == ["flour", "water"]
    assert repository["documents"]["title"].tolist() == ["Bread"]


def test_foreign_xml_keeps_its_text_and_attributes(build):
    book = '<book id="{0}"><title>T{0}</title><page>{0}</page><text>x</text></book>'
    out = build({"shelf": f"<library>{book.format(1)}{book.format(2)}</library>"})
    assert rows(Repository(out)["book"])[1] == {
        "page": "shelf.xml",
        "n": 2,
        "book_id": "2",
        "title": "T2",
        "page_": "2",
        "text-block": "x",
    }


def test_names_from_two_namespaces_stay_apart_under_one_prefix(build):
    feed = (
        '<feed xmlns="urn:feed" xmlns:{0}="urn:media"><link>home</link>'
        '<{0}:link id="1" {0}:id="2">logo</{0}:link><{0}:credit>Ana</{0}:credit></feed>'
    )
    lone = '<feed><link xmlns="urn:media">icon</link></feed>'
    out = build({"a": feed.format("m"), "b": feed.format("m"), "c": feed.format("x"), "d": lone})
    documents = Repository(out)["documents"].fillna("")
    assert documents["link"].tolist() == ["home"] * 3 + [""]
    assert documents["m-link"].tolist() == ["logo"] * 3 + ["icon"]
    assert documents.loc[2, ["m-link_id", "m-link_m-id", "credit"]].tolist() == ["1", "2", "Ana"]


def test_a_topic_gives_records_numbers_and_a_summary_in_its_words(build, tmp_path):
    (topic := tmp_path / "shop.yaml").write_text(
        "name: shop\nconcepts:\n  price: {one: true}\n  fax: {kind: field}\n  page: {kind: field}"
    )
    price = '<price val="4,50 €" value="4.5" unit="EUR" confidence="0.90"/>'
    pages = {"a": f'<shop>{price}<fax val="555"/></shop>', "b": f"<shop>{price}</shop>"}
    out = build(pages, "--topic", topic, "--support", "0.6")
    row = Repository(out)["documents"].iloc[0]
    assert row[["price_value", "price_confidence", "fax"]].tolist() == [4.5, 0.9, "555"]
    assert json.loads((out / "tables/records.jsonl").read_bytes().splitlines()[0]) == {
        **{"page_": "a.xml", "price": "4,50 €", "price_value": 4.5, "price_unit": "EUR"},
        **{"fax": ["555"], "page": [], "section": [], "text": []},
        **{"price_confidence": 0.9, "fax_confidence": [None], "page_confidence": []},
    }
    assert json.loads((out / "run.json").read_text())["summary"][:5] == [
        "price: 2 of 2 pages",
        "fax: 1 of 2 pages",
        "page: 0 of 2 pages",
        "Dropped from the schema, but still in the tables: fax",
        "On no page, so dropped from the schema and empty in the tables: page",
    ]


def test_a_workbook_has_every_table_with_its_text_as_text(build, unrender, tmp_path):
    out, book = build(PAGES), tmp_path / "all.xlsx"
    assert unrender("query", out, "--excel", book).exit_code == 0
    with zipfile.ZipFile(book) as parts:
        sheets = etree.XML(parts.read("xl/workbook.xml")).xpath("//@name")
        texts = set(etree.XML(parts.read("xl/sharedStrings.xml")).itertext())
    assert sheets == ["contact", "documents", "edits", "experience"]
    assert {"Zoë", "=1+1", "2003-10"} < texts
    assert "exists" in unrender("query", out, "--excel", book).stderr
    long = unrender("query", out, "select repeat('a', 40000) a", "--excel", tmp_path / "b.xlsx")
    assert "a in row 1 of answer is past Excel's limit" in long.stderr


def test_a_name_that_needs_quotes_is_said_to(build, unrender):
    out = build({"a": '<r><work-history><order val="1"/><job-title val="x"/></work-history></r>'})
    for query, name in [
        ("select * from work-history", "work-history"),
        ('select job-title from "work-history"', "job-title"),
        ('select order from "work-history"', "order"),
    ]:
        _, mend = unrender("query", out, query).stderr.splitlines()
        assert mend == f'Put the name {name} in double quotes: "{name}"'
    assert "quotes" not in unrender("query", out, "select page from edits order by,").stderr


def test_formulas_stay_text_in_csv(build):
    with (build(PAGES) / "tables/experience.csv").open(encoding="utf-8", newline="") as file:
        assert [row["position"] for row in csv.DictReader(file)] == ["", "Cook", "'=1+1", "Pilot"]


def test_json_lines_hold_whole_documents(build):
    lines = (build(PAGES) / "tables/documents.jsonl").read_bytes().splitlines()
    first = json.loads(lines[0])
    assert (len(lines), first["page"]) == (2, "ivo.xml")
    assert first["document"]["children"][-1] == {
        "element": "other",
        "children": [{"element": "text", "val": "Menu"}],
    }


def test_a_frozen_schema_keeps_the_columns_as_the_corpus_grows(build, tmp_path):
    out = build(PAGES)
    (frozen := tmp_path / "frozen.dtd").write_bytes((out / "schema.dtd").read_bytes())
    columns = {name: list(table) for name, table in Repository(out).items()}
    build({"new": '<resume><awards val="Prizes"/></resume>'}, "--schema", frozen)
    assert (out / "schema.dtd").read_bytes() == frozen.read_bytes()
    assert {name: list(table) for name, table in Repository(out).items()} == columns
    assert Repository(out).xpath("//text[@was='resume/awards']")["value"].tolist() == ["Prizes"]


def test_only_what_changed_is_computed(build):
    build(PAGES)
    assert computed(build(PAGES)) == {}
    assert "map" not in computed(build(PAGES, "--support", "0.2"))
    assert computed(build({"eva": PAGES["team/zoe"].replace("Zoë", "Eva")}))["map"] == 1


def test_a_broken_file_is_refused_by_name(build):
    out = build(PAGES | {"bad": "<resume>"}, status=3)
    (failure,) = json.loads((out / "run.json").read_text())["failed"]
    assert failure["page"] == "bad.xml"
    assert len(Repository(out)["documents"]) == 2


def test_the_comparison_has_each_target_in_each_form(build):
    with (build(PAGES, "--compare", "--support", "0.6") / "comparison.csv").open() as file:
        found = {(row["form"], row["target"]): row for row in csv.DictReader(file)}
    assert len(found) == 6
    assert found["rich", "dataguide"]["delete"] == "0.0"
    assert float(found["paper", "dataguide"]["insert"]) > float(
        found["paper", "majority"]["insert"]
    )


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        (
            "select name, position from experience join contact using (page) "
            "where date_start is not null and date_end is null",
            "name,position\nIvo,Cook\n",
        ),
        ("FROM contact SELECT phone ORDER BY name", "phone\n'+1 555 0100\n555 0101\n"),
        ("//entry[date/@end > 2005]", "page,value\nteam/zoe.xml,Pilot 2003-10\n"),
        ("count(//entry)", "page,value\nivo.xml,2\nteam/zoe.xml,1\n"),
        ("select 1 a, [2] a", "a,a_1\n1,[2]\n"),
        ("select [sum(n)] a from contact", "a\n[2]\n"),
        ("//nothing", "page,value\n"),
    ],
)
def test_query(build, unrender, query, answer):
    assert unrender("query", build(PAGES), query, "--format", "csv").stdout == answer


def test_numbers_are_numbers_in_json_lines(build, unrender):
    answers = {
        "sum(3)": "6",
        "sum(0.25)": "0.50",
        "-99999999999999999999999::HUGEINT": "-99999999999999999999999",
        f"{2**128 - 1}::UHUGEINT": str(2**128 - 1),
        "12::VARINT": "12",
        "[sum(1), NULL]": "[2,null]",
        "{'a': {'b': [1.5]}}": '{"a":{"b":[1.5]}}',
        "map(['a'], [sum(1)])": '[["a",2]]',
        "['nan'::DOUBLE, '-inf'::DOUBLE]": "[null,null]",
        "'nan'::DOUBLE": "null",
        "'12'": '"12"',
    }
    out = build(PAGES)
    for asked, answer in answers.items():
        result = unrender(
            "query", out, f"SELECT {asked} a FROM documents LIMIT 1", "--format=jsonl"
        )
        assert result.stdout == f'{{"a":{answer}}}\n'


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select * from jobs", "Tables: contact, documents, edits, experience"),
        ("selec * from contact", "syntax error"),
        ("select salary from experience", "Columns of experience: page, n, heading"),
        ("", "asks nothing"),
        ("select repeat('9', 99)::VARINT", "Cast it to VARCHAR"),
        ("//entry[", "not valid XPath"),
        ("//entry[nothing()]", "not valid XPath"),
    ],
)
def test_a_wrong_query_gets_its_cause(build, unrender, query, message):
    result = unrender("query", build(PAGES), query)
    assert result.exit_code == 2
    assert message in result.stderr


def test_an_xpath_with_no_match_says_which_names_count(build, unrender):
    out = build(PAGES)
    assert "--extracted" in unrender("query", out, "//job").stderr
    assert "--extracted" not in unrender("query", out, "experience/entry").stderr


def test_a_threshold_that_is_no_number_is_a_wrong_call(build):
    assert not build(PAGES, "--support", "nan", status=2).exists()


def test_a_folder_that_is_no_repository(tmp_path, unrender):
    assert "holds no repository" in unrender("query", tmp_path, "//a").stderr
