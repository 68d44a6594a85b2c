"""The output folder, run.json and the exit status."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest


def test_outputs_of_removed_pages_go_and_nothing_else(project):
    project.build()
    mine = {"notes.txt": b"mine", "xml/mine.xml": b"<mine/>"}
    for name, content in mine.items():
        (project.out / name).write_bytes(content)
    shutil.rmtree(project.pages / "more")
    project.build()
    assert project.files() == project.cold() | mine
    assert not (project.out / "xml/more").exists()


def kept(project):
    return project.files(project.out / ".unrender/kept")


def test_an_edited_or_deleted_output_is_restored_and_each_edit_is_kept(project):
    project.build()
    files = project.files()
    (project.out / "xml/b.xml").unlink()
    for number in (1, 2):
        for name in ("xml/a.xml", "schema.dtd"):
            (project.out / name).write_text(f"edit {number}")
        assert project.build() == {}
        line = "Kept a copy of 2 files edited by hand (schema.dtd, xml/a.xml) in "
        line += str(project.out / f".unrender/kept/{number}")
        assert line in project.result.stdout and line in project.record()["summary"]
    assert kept(project) == {
        f"{n}/{name}": b"edit %d" % n for n in (1, 2) for name in ("xml/a.xml", "schema.dtd")
    }
    shutil.rmtree(project.out / ".unrender/kept")
    assert project.files() == files


def test_only_edits_are_kept_of_what_is_replaced_or_removed(project):
    project.build()
    (project.out / "xml/more/c.xml").write_text("mine")
    (project.out / "xml/b.xml").touch()
    (project.folder / "mine.xsd").write_text("linked")
    (project.out / "schema.xsd").unlink()
    (project.out / "schema.xsd").symlink_to(project.folder / "mine.xsd")
    shutil.rmtree(project.pages / "more")
    project.teach_polytechnic()
    project.build()
    project.unrender("schema", project.out / "xml", "--out", project.out)
    project.build()
    assert kept(project) == {"1/xml/more/c.xml": b"mine", "1/schema.xsd": b"linked"}
    assert (project.folder / "mine.xsd").read_text() == "linked"


def test_a_folder_without_checksums_is_kept_once_whatever_its_times_say(project):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format2/repository", project.out)
    shutil.rmtree(project.out / "corrections")
    for name in ("xml/saw.xml", "schema.dtd"):
        (project.out / name).write_text("mine")
    for file in {*project.out.rglob("*")} - {project.out / "xml/saw.xml"}:
        os.utime(file, (1, 1))
    project.build()
    assert "1 file edited by hand (xml/saw.xml)" in project.result.stdout
    assert kept(project)["1/xml/saw.xml"] == kept(project)["1/schema.dtd"] == b"mine"
    project.teach_polytechnic()
    project.build()
    assert "Kept" not in project.result.stdout


def test_an_output_keeps_the_mode_that_the_user_gave_it(project):
    project.build()
    before = (file := project.out / "xml/b.xml").read_bytes()
    file.chmod(0o600)
    project.teach_polytechnic()
    project.build()
    assert file.read_bytes() != before and file.stat().st_mode & 0o777 == 0o600


def test_output_and_cache_within_the_sources_are_not_read(project):
    project.out = project.pages / "out"
    project.build("--cache", project.pages / "cache")
    (project.out / "stray.html").write_text("<p>Not a source")
    assert project.build("--cache", project.pages / "cache") == {}
    assert (project.record()["pages"], project.record()["skipped"]) == (3, [])


def test_duplicates_get_their_own_xml_and_count_once(project):
    project.build()
    paths = pd.read_parquet(project.out / "paths.parquet")
    shutil.copy(project.pages / "b.html", project.pages / "copy.html")
    project.build()
    assert project.files()["xml/copy.xml"] == project.files()["xml/b.xml"]
    assert (project.record()["pages"], project.record()["duplicates"]) == (4, 1)
    assert pd.read_parquet(project.out / "paths.parquet").equals(paths)


def test_bad_pages_are_refused_by_name_on_every_run_and_the_rest_go_on(project):
    (project.pages / "empty.html").write_bytes(b"")
    (project.pages / "binary.html").write_bytes(bytes(range(256)) * 8)
    (project.pages / "notes.txt").write_text("not a page")
    for _ in range(2):
        project.build(status=3)
        record = project.record()
        assert [failure["page"] for failure in record["failed"]] == ["binary.html", "empty.html"]
        assert [skip["file"] for skip in record["skipped"]] == ["notes.txt"]
        assert "Refused empty.html: " in project.result.stderr
    assert {name for name in project.files() if name.startswith("xml/")} == {
        "xml/a.xml",
        "xml/b.xml",
        "xml/more/c.xml",
    }


def test_a_build_whose_every_page_is_refused_says_why_and_keeps_the_repository(project):
    project.build()
    files = project.files()
    project.pages = project.folder / "empty.html"
    project.pages.touch()
    project.build(status=3)
    assert "Refused empty.html: " in project.result.stderr
    assert "is left as it was" in project.result.stdout
    assert project.files() == files and project.record()["pages"] == 1


@pytest.mark.parametrize(
    ("call", "mine"),
    [
        ("build pages --topic topic.yaml --out pages", "pages/report.html"),
        ("build pages --topic topic.yaml --out out", "out/schema.dtd"),
        ("build pages --topic topic.yaml --out out", "out/run.json"),
        ("build pages --topic topic.yaml --out out", "out/xml/more/c.xml"),
        ("build pages --topic topic.yaml --out out", "out/conformed"),
        ("outline pages --out pages", "pages/a.md"),
        ("relayout pages --like pages/a.html --out out", "out/b.html"),
        ("schema pages --out out", "out/schema.xsd"),
        ("train --labels l.csv --out l.csv", "l.csv"),
        ("train pages --out notes.json", "notes.json"),
    ],
)
def test_a_file_of_the_users_is_refused_before_any_work(project, server, monkeypatch, call, mine):
    monkeypatch.chdir(project.folder)
    (file := project.folder / mine).parent.mkdir(parents=True, exist_ok=True)
    file.write_text("text,concept\nmine,degree\n")
    before = project.files(project.folder)
    result = project.unrender(*call.split())
    assert result.exit_code == 2 and mine in result.stderr
    assert project.files(project.folder) == before and file.read_text().endswith("degree\n")
    assert not any(project.cache.iterdir())


def test_a_new_page_does_not_replace_a_file_that_the_user_has_put_among_ours(project):
    project.build()
    (project.out / "xml/d.xml").write_text("<mine/>")
    project.build()
    project.add("d.html", 4)
    project.build(status=2)
    assert (project.out / "xml/d.xml").read_text() == "<mine/>"


def test_a_table_whose_name_is_known_only_at_the_end_replaces_nothing_either(project):
    (project.out / "tables").mkdir(parents=True)
    (project.out / "tables/education.csv").write_text("mine")
    result = project.unrender(*project.arguments())
    assert result.exit_code == 2 and "education.csv" in result.stderr
    assert (project.out / "tables/education.csv").read_text() == "mine"
    assert not (project.out / "xml").exists()


def test_a_dtd_that_is_edited_in_place_and_given_back_is_kept(project):
    project.build()
    dtd = project.out / "schema.dtd"
    dtd.write_text(edited := f"<!-- mine -->\n{dtd.read_text()}")
    project.build("--schema", dtd)
    assert dtd.read_text() == edited and not kept(project)
    project.build()
    assert kept(project) == {"1/schema.dtd": edited.encode()}


def test_run_json_has_the_stated_shape(project):
    project.build()
    record = project.record()
    assert (record["format"], record["pages"], record["failed"]) == (1, 3, [])
    assert record["seconds"] >= record["steps"]["parse"]["seconds"] > 0
    assert list(record["steps"]["parse"]) == ["computed", "cached", "seconds"]


def test_the_summary_is_short_and_free_of_prefects_logs(project, server):
    build = project.start()
    output = build.communicate()[0]
    assert build.returncode == 0 and "3 pages in " in output
    assert not any(noise in output for noise in ("INFO", "WARNING", "Flow run", "temporary"))
