"""The commands and functions that need no server."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from unrender.flows import api

HTML = "<h1>Ada Quill</h1><h2>Education</h2><p>Elm University</p><h2>Skills</h2><p>Juggling</p>"


@pytest.fixture
def page(tmp_path):
    (tmp_path / "ada.html").write_text(HTML)
    return tmp_path / "ada.html"


@pytest.mark.parametrize("parser", ["lexbor", "html5lib"])
def test_convert_prints_what_the_api_returns(unrender, page, parser):
    xml = unrender("convert", page, "--topic", "resume", "--parser", parser).stdout
    assert '<institution val="Elm University"' in xml
    assert xml == api.convert(HTML.encode(), api.load_topic("resume"))


def test_convert_reads_standard_input_and_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", shutil.which("unrender")]
    result = subprocess.run(
        [*command, "convert", "-", "--topic", "resume"], input=HTML, capture_output=True, text=True
    )
    imported = {line.split()[-1] for line in result.stderr.splitlines()}
    assert "<education" in result.stdout and "lxml" in imported
    assert not imported & {"prefect", "pandas", "sklearn", "duckdb", "joblib", "scipy"}


def test_pages_that_lack_text_are_named_whether_computed_or_cached(unrender, page, tmp_path):
    for folder in "ab":
        (tmp_path / folder / "f_files").mkdir(parents=True)
        (tmp_path / folder / "f.html").write_text("<frameset><frame src=f_files/main.html>")
    (tmp_path / "a/f_files/main.html").write_text(HTML)
    for _ in range(2):
        result = unrender("outline", tmp_path, "--out", tmp_path / "out")
        assert result.exit_code == 0
        assert [line for line in result.stderr.splitlines() if "Incomplete" in line] == [
            "Incomplete b/f.html: no text: frames were not saved with it (f_files/main.html)"
        ]
        assert "1 incomplete" in result.stdout and "duplicate" not in result.stdout
    assert (tmp_path / "out/a/f.md").read_text() == (tmp_path / "out/ada.md").read_text()


def test_a_single_page_without_text_is_warned_of(caplog):
    assert api.outline(b"<script src=app.js></script>")["outline"] == []
    assert "no text: it is probably drawn by a script" in caplog.text


def test_outline_writes_json_and_markdown(unrender, page, tmp_path):
    page = page.rename(tmp_path / "run.html")
    assert unrender("outline", page, "--out", tmp_path / "out").exit_code == 0
    outline = json.loads((tmp_path / "out/run.json").read_text())
    assert outline["outline"] == [[1, "Ada Quill"], [2, "Education"], [2, "Skills"]]
    assert outline == api.outline(page)
    assert "## Education\n\nElm University" in (tmp_path / "out/run.md").read_text()


def test_partition_prints_the_tree(unrender, page):
    assert "  Elm University\n" in unrender("partition", page).stdout


@pytest.mark.parametrize(
    ("call", "status", "message"),
    [
        ("build nowhere --topic resume --out out", 2, "nowhere: no such file"),
        ("build ada.html --topic none.yaml --out out", 2, "none.yaml"),
        ("build ada.html --topic resume --out out --support 2", 2, "--support"),
        ("build ada.html --topic resume --out out --support nan", 2, "support"),
        ("build ada.html --topic resume --out ada.html", 2, "is a file"),
        ("build ada.html --topic resume --out out --model ada.html", 2, "is not a model"),
        ("train --out model.json", 2, "nothing to learn from"),
        ("outline empty --out out", 2, "no HTML pages in empty"),
        ("outline ada.html --out ada.html/out", 1, "Not a directory"),
        ("convert blank.html --topic resume", 3, "blank.html: "),
    ],
)
def test_a_wrong_call_gets_its_cause(unrender, page, monkeypatch, call, status, message):
    monkeypatch.chdir(page.parent)
    page.with_name("empty").mkdir()
    page.with_name("blank.html").touch()
    result = unrender(*call.split())
    assert result.exit_code == status and message in result.stderr


def test_the_api_names_a_wrong_choice(page):
    with pytest.raises(api.UsageError, match="rules must be one of full, paper"):
        api.convert(page, "resume", rules="all")


def test_cache_shows_sizes_and_prunes_only_what_is_old_and_ours(unrender, page, cache):
    outline = ("outline", page, "--out", page.parent / "out")
    unrender(*outline)
    page.write_text(f"{HTML}<p>Unicycling")
    unrender(*outline)
    (cache / "steps/mine.txt").write_text("mine")
    for file in cache.rglob("*"):
        os.utime(file, (0, 0))
    unrender(*outline)
    assert " parse\n" in unrender("cache").stdout

    unrender("cache", "--prune")
    assert len(list(cache.glob("steps/parse-*/*"))) == 1
    assert "0 computed" in unrender(*outline).stdout
    unrender("cache", "--prune", "0")
    assert [path.name for path in cache.glob("*/*")] == ["mine.txt"]


def test_a_model_trained_on_labels_xml_and_pages_names_new_text(unrender, page, monkeypatch):
    monkeypatch.chdir(page.parent)
    page.write_text(HTML.replace("Elm University", "Elm University, Zorbing"))
    Path("labels.csv").write_text("text,concept\nJuggling,unknown\n")
    Path("fixed").mkdir()
    Path("fixed/a.xml").write_text(
        '<resume><education><degree val="Zorbing"/></education></resume>'
    )
    result = unrender("train", "labels.csv", page, "--labels", "fixed", "--out", "model.json")
    assert result.exit_code == 0, result.output
    model = json.loads(Path("model.json").read_text())
    assert model["format"] == 3 and model["separators"]
    assert model["bayes"]["classes"] == ["degree", "unknown"]
    convert = ("convert", page, "--topic", "resume", "--rules", "paper")
    assert '<degree val="Zorbing"' not in unrender(*convert).stdout
    assert '<degree val="Zorbing"' in unrender(*convert, "--model", "model.json").stdout
