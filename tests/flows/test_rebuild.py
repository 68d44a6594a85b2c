"""What a rebuild computes, proved by counting."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from unrender.flows import api

LAYOUT = {"parse", "style", "headers", "partition", "tokenize", "wording"}
RULES = LAYOUT | {"identify", "group", "consolidate"}


def of_rules(computed):
    return {name: pages for name, pages in computed.items() if name in RULES}


@pytest.mark.parametrize("rules", ["full", "paper"])
def test_no_change_computes_nothing_and_rewrites_nothing(project, rules):
    assert project.build("--rules", rules)["consolidate"] == 3
    times = {name: (project.out / name).stat().st_mtime_ns for name in project.files()}
    assert project.build("--rules", rules) == {}
    assert project.record()["steps"]["parse"]["cached"] == 3
    outputs = [name for name in times if not name.startswith(".")]
    assert all((project.out / name).stat().st_mtime_ns == times[name] for name in outputs)


@pytest.mark.parametrize(("rules", "searched"), [("full", 1), ("paper", 3)])
def test_an_edited_instance_goes_past_identify_only_where_it_shows(project, rules, searched):
    project.build("--rules", rules)
    project.teach_polytechnic()
    computed = project.build("--rules", rules)
    assert of_rules(computed) == {"identify": searched, "group": 1, "consolidate": 1}
    assert project.files() == project.cold("--rules", rules)


def test_an_edited_instance_keeps_the_surveys_of_pages_that_it_misses(project):
    project.build()
    project.teach_polytechnic()
    computed = project.build()
    assert computed.keys().isdisjoint(["sample", "heading-proposals"]) and computed["survey"] == 1


def test_a_comment_in_the_topic_computes_nothing(project):
    project.build()
    project.topic.write_text(f"# Mine\n{project.topic.read_text()}")
    assert project.build() == {}


def test_a_threshold_reruns_no_rule(project):
    project.build()
    computed = project.build("--support", "0.9")
    assert computed and not of_rules(computed)
    assert project.files() == project.cold("--support", "0.9")


def test_an_added_page_is_the_only_one_computed(project):
    project.build()
    project.add("0.html", 4)
    assert of_rules(project.build()) == dict.fromkeys(RULES, 1)
    assert project.files() == project.cold()


def test_an_added_page_costs_one_slice_of_the_tables(project, monkeypatch):
    monkeypatch.setattr("unrender.flows.engine.results.GROUP", 3)
    project.grow(20)
    assert project.build()["table-slice"] == 23
    project.add("many/15b.html", 99)
    assert project.build()["table-slice"] < 12
    pages = pd.read_parquet(project.out / "tables/documents.parquet")["page"]
    files = [file.relative_to(project.pages).as_posix() for file in project.pages.rglob("*.html")]
    assert list(pages) == sorted(files)
    assert project.files() == project.cold()


def test_a_touched_or_moved_file_reruns_no_rule(project):
    project.build()
    os.utime(project.pages / "a.html", (0, 0))
    assert project.build() == {}
    (project.pages / "more/c.html").rename(project.pages / "0.html")
    assert of_rules(project.build()) == {}
    assert project.files() == project.cold()


def test_an_edit_that_keeps_a_files_size_and_time_is_seen(project):
    project.build()
    stat = (project.pages / "a.html").stat()
    project.add("a.html", 7, "Elm University")
    os.utime(project.pages / "a.html", ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert project.build()["parse"] == 1


def test_workers_give_the_bytes_of_one_process(project):
    project.grow(65)
    project.build("--workers", "2")
    assert project.files() == project.cold()


@pytest.mark.parametrize("rules", ["full", "paper"])
def test_a_build_gives_what_convert_gives(project, rules):
    pages = sorted(Path(__file__).parents[2].glob("data/resumes/*.html"))[::2]
    record = api.build(pages, "resume", project.out, rules=rules)
    assert record.pages == len(pages) and not record.failed
    for page in pages:
        built = (project.out / f"xml/{page.stem}.xml").read_text()
        assert built == api.convert(page, "resume", rules=rules)


def test_a_changed_helper_or_data_file_reruns_its_step_alone(project):
    copy = project.folder / "copy/unrender"
    for package in ("config", "flows", "tasks"):
        shutil.copytree(Path(__file__).parents[2] / package, copy / package)
    project.build()

    def computed_after_appending(file, text):
        with (copy / file).open("a") as code:
            code.write(text)
        build = project.start(env=os.environ | {"PYTHONPATH": str(copy.parent)})
        assert build.wait() == 0, build.stdout.read()
        return project.computed()

    assert computed_after_appending("tasks/layout/css/cascade.py", "\nHELPER = 1\n") == {"style": 3}
    assert "headers" in (computed := computed_after_appending("tasks/layout/separators.json", " "))
    assert not computed.keys() & {"parse", "style", "consolidate"}
