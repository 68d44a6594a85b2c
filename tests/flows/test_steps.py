"""Declaring steps, shown on toy rules. None of this needs Prefect."""

import re
import shutil
import sys
from importlib import metadata
from pathlib import Path

import pytest
from toy_rules import describe, length, listing, tabulate, total

from unrender.config.settings import Resources
from unrender.flows.engine import keys
from unrender.flows.engine.execute import execute
from unrender.flows.read import read
from unrender.tasks.read.parse import parse
from unrender.tasks.schema.majority import paths_file

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run_on(tmp_path):
    def run_on(**documents):
        def steps(run):
            found = [(name, name, lambda d=data: d) for name, data in documents.items()]
            pages = read(run, found, bytes)
            lengths = run.each(length, pages)
            whole = run.once(total, run.once(tabulate, lengths.distinct()))
            run.write_each("{}.txt", run.each(describe, pages, lengths, whole, "of"))
            run.write_all("all", run.files(listing, lengths.named()))

        return execute(steps, tmp_path, Resources(workers=2))

    return run_on


def computed(record):
    return {name for name, tally in record.steps.items() if tally.computed}


def test_steps_over_pages_and_over_the_corpus_feed_each_other(run_on, tmp_path):
    run_on(b=b"xxx", a=b"xx", c=b"xx")
    files = {file.name: file.read_text() for file in tmp_path.rglob("*.txt")}
    assert files == {
        "a.txt": "xx: 6 of 10",
        "b.txt": "xxx: 4 of 10",
        "c.txt": "xx: 6 of 10",
        "names.txt": "a b c",
    }


def test_a_result_that_did_not_change_stops_the_rerun(run_on):
    run_on(a=b"xx", b=b"xxx")
    assert computed(run_on(a=b"yy", b=b"xxx")) == {"read", "length", "describe"}
    assert computed(run_on(z=b"yy", b=b"xxx")) == {"listing"}


def test_any_exception_in_a_rule_refuses_only_its_page(run_on):
    record = run_on(a=b"xx", b=b"", c=b"refuse")
    assert [(failure.page, failure.error) for failure in record.failed] == [
        ("b", "length failed on it with ZeroDivisionError: integer division or modulo by zero"),
        ("c", "it asked for it"),
    ]
    assert record.steps["describe"].computed == 1


@pytest.mark.parametrize("page", [b"hog", b"slow"])
def test_a_page_that_ran_out_of_memory_or_time_is_tried_again(run_on, page):
    run_on(a=page, b=b"refuse")
    assert run_on(a=page, b=b"refuse").steps["length"].computed == 1


@pytest.mark.parametrize(
    ("step", "library", "matters"),
    [
        (parse, "selectolax", True),
        (parse, "pandas", False),
        (parse, "webencodings", True),  # which only html5lib and tinycss2 require
        (paths_file, "pyarrow", True),
    ],
)
def test_a_librarys_version_is_part_of_the_code(monkeypatch, step, library, matters):
    before, installed = keys.code_digest(step), keys._metadata
    monkeypatch.setattr(keys, "_metadata", lambda name: installed(name) + "2" * (name == library))
    monkeypatch.setattr(keys, "_libraries", keys._libraries.__wrapped__)
    assert (keys.code_digest.__wrapped__(step) != before) == matters


def test_every_library_that_a_step_can_import_is_found():
    files = [*(ROOT / "tasks").rglob("*.py"), *(ROOT / "config").rglob("*.py")]
    imports = (
        re.findall(r"(?m)^ *(?:from (\w+)\S* import|import (\w+))", f.read_text()) for f in files
    )
    names = {"".join(match) for matches in imports for match in matches} - sys.stdlib_module_names
    packages = [one for name in names for one in keys._DISTRIBUTIONS.get(name, [name])]
    assert "lxml" in packages and all(map(metadata.version, packages))


def test_a_page_that_kills_its_worker_is_refused_by_name(run_on, monkeypatch):
    monkeypatch.setattr("unrender.flows.engine.workers.FEW", 0)
    record = run_on(a=b"x", b=b"crash", c=b"xx", d=b"xxx")
    assert [(failure.page, failure.error) for failure in record.failed] == [
        ("b", "length killed its process, perhaps for want of memory")
    ]
    assert record.steps["describe"].computed == 3


def test_the_cache_may_be_deleted_during_a_run(tmp_path, cache):
    once = [cache]

    def steps(run):
        pages = read(run, [("a", "a", lambda: b"xx")], bytes)
        if once:
            shutil.rmtree(once.pop())
        run.write_all("", run.files(listing, run.each(length, pages).named()))

    assert not execute(steps, tmp_path, Resources()).failed
    assert (tmp_path / "names.txt").read_text() == "a"
