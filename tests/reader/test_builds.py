"""A reader in a run: its cache, its limit, its key, and the user's corrections."""

import json
import re
import sys
from functools import partial

import httpx
import pytest
from lxml import etree

from unrender.flows import api
from unrender.flows.build import build
from unrender.flows.reader import Reader

SCHOOLS = ["Elm College", "Oak Institute", "Fir Academy"]


@pytest.fixture
def run(chat, people, topic, tmp_path):
    """Builds, and returns the record with the column `school`."""

    def run(**options):
        chat.requests.clear()
        reader = {"reader": chat.url, "reader_model": "m"} | options
        record = build.here([people], topic, tmp_path / "out", workers=1, **reader)
        return record, list(api.open_repository(tmp_path / "out")["pages"].school.fillna(""))

    return run


def test_nothing_is_asked_twice(run, chat, people, topic, caplog):
    topic["concepts"]["before"] = {"ask": "Where did they work?"}
    record, schools = run()
    assert schools == SCHOOLS
    assert caplog.messages == [f"Sending 3 pages to m at {chat.url}/chat/completions"]
    assert "Asked m about 3 pages, 300 tokens" in record.summary

    topic["concepts"]["school"]["instances"] = ["college"]
    (page := people / "ada.html").write_text(page.read_text().replace("<p>", "<p class=new>"))
    assert run()[1] == SCHOOLS and not chat.requests

    topic["concepts"]["before"]["ask"] = "Where did they teach?"
    assert run()[1] == SCHOOLS
    assert [one["questions"] for one in chat.requests] == [{"before": "Where did they teach?"}] * 3
    assert run(reader_model="another")[0].steps["ask"].computed == 3


def test_the_next_run_goes_on_after_a_failure_or_the_limit(run, chat):
    chat.script += [{"content": "?"}] * 2
    record, schools = run(reader_limit=2)
    assert schools == ["", "Oak Institute", ""]
    assert [(gap.page, gap.cause) for gap in record.incomplete] == [
        ("ada.html", "the reader failed: its answer is not the JSON that was asked for"),
        ("cyd.html", "not asked, as the reader's limit is 2 pages"),
    ]
    assert run()[1] == SCHOOLS and len(chat.requests) == 2


def test_a_page_that_is_off_the_topic_is_not_sent(run, chat, people, topic):
    topic["concepts"] |= {name: {"kind": "section"} for name in ("awards", "teaching", "talks")}
    for page in people.iterdir():
        page.write_text(
            f"{page.read_text()}<h2>Awards</h2>Two<h2>Teaching</h2>Logic<h2>Talks</h2>Six"
        )
    (people / "shop.html").write_text("<h1>Mugs</h1><p>We sell mugs near Elm College.")
    record, schools = run()
    assert (record.off_topic, schools, len(chat.requests)) == (["shop.html"], [*SCHOOLS, ""], 3)


def test_a_correction_overrules_the_reader_and_keeps_its_other_answers(run, topic, tmp_path):
    topic["concepts"]["thesis"] = {"ask": "Where did they write?"}
    run()
    xml = (tmp_path / "out/xml/ada.xml").read_text()
    (folder := tmp_path / "out/corrections").mkdir()
    (folder / "ada.xml").write_text(xml.replace("<school ", "<text "))
    assert run()[1] == ["", *SCHOOLS[1:]]
    assert etree.parse(tmp_path / "out/xml/ada.xml").xpath("//thesis/@val") == ["Elm College"]


def test_a_function_is_known_by_its_code_and_data_but_not_by_its_calls():
    def made(answers):
        calls = []
        return lambda lines, questions: calls.append(lines) or answers

    def keyed(prompt, lines, questions):
        return {}

    first = Reader(function := made({"a": ["b"]}))
    first(["b"], {"a": "?"})
    assert first.key == Reader(function).key == Reader(made({"a": ["b"]})).key
    others = made({"a": ["c"]}), lambda *_: {}, partial(keyed, "one"), partial(keyed, "two")
    assert len({first.key, *(Reader(other).key for other in others)}) == 5


def test_convert_imports_a_function_from_the_working_folder(unrender, people, topic, monkeypatch):
    monkeypatch.chdir(people)
    monkeypatch.setattr("sys.path", [*sys.path])
    (people / "topic.yaml").write_text(json.dumps(topic))
    (people / "own_reader.py").write_text("def read(lines, questions): return {'school': 'Elm'}")
    result = unrender("convert", "ada.html", "--topic", "topic.yaml", "--reader", "own_reader:read")
    assert re.search('<school val="Elm" .*reader own_reader:read"', result.stdout)


def test_asking_is_a_prefect_task_and_the_key_is_kept_nowhere(
    server, unrender, chat, people, topic, cache, tmp_path, monkeypatch
):
    monkeypatch.setenv("UNRENDER_READER_KEY", key := "sk-never-shown")
    (file := tmp_path / "topic.yaml").write_text(json.dumps(topic))
    chat.script += [
        {"status": 400, "error": {"message": key}},
        {"content": f'{{"school": "{key}"}}'},
    ]
    reader = "--reader", chat.url, "--reader-model", "m", "--workers", 1
    result = unrender("build", people, "--topic", file, "--out", tmp_path / "out", *reader)
    assert result.exit_code == 3
    assert "Incomplete ada.html: the reader failed: HTTP 400 [key]" in result.stderr
    assert "ask" in json.loads((tmp_path / "out/run.json").read_bytes())["steps"]
    runs = httpx.post(f"{server.rstrip('/')}/api/flow_runs/filter", trust_env=False).text
    assert chat.url in runs
    files = (file for folder in (cache, tmp_path) for file in folder.rglob("*") if file.is_file())
    assert key not in "".join([result.output, runs, *(file.read_text("latin-1") for file in files)])
