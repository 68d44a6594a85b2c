"""The output folder, run.json and the exit status."""

import shutil

import pandas as pd


def test_outputs_of_removed_pages_go_and_nothing_else(project):
    project.build()
    mine = {"notes.txt": b"mine", "xml/mine.xml": b"<mine/>"}
    for name, content in mine.items():
        (project.out / name).write_bytes(content)
    shutil.rmtree(project.pages / "more")
    project.build()
    assert project.files() == project.cold() | mine
    assert not (project.out / "xml/more").exists()


def test_an_edited_or_deleted_output_is_restored(project):
    project.build()
    files = project.files()
    (project.out / "xml/a.xml").write_text("edited")
    (project.out / "xml/b.xml").unlink()
    assert project.build() == {}
    assert project.files() == files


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


def test_a_build_whose_every_page_is_refused_says_why(project):
    project.pages = project.folder / "empty.html"
    project.pages.touch()
    project.build(status=3)
    assert "Refused empty.html: " in project.result.stderr


def test_run_json_has_the_stated_shape(project):
    project.build()
    record = project.record()
    assert (record["format"], record["pages"], record["failed"]) == (1, 3, [])
    assert record["seconds"] >= record["steps"]["parse"]["seconds"] > 0
    assert list(record["steps"]["parse"]) == ["computed", "cached", "seconds"]


def test_the_summary_is_short_and_free_of_prefects_logs(project):
    build = project.start()
    output = build.communicate()[0]
    assert build.returncode == 0 and "3 pages in " in output
    assert not any(noise in output for noise in ("INFO", "WARNING", "Flow run", "temporary"))
