"""The command, for a page and for a folder."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from relayout.pages import NEW, OLD


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "old pages/ivo.html": OLD,
        "old pages/more/ada.html": OLD.replace("Ivo", "Ada") + "<img src=../shared.png>",
        "new/like.html": "<link rel=stylesheet href=css/look.css>" + NEW,
        "new/css/look.css": "@font-face {src: url(../fonts/a.woff)} h2 {color: teal}",
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


ONE = ("relayout", "old pages/ivo.html", "--like", "new/like.html")
ALL = ("relayout", "old pages", "--like", "new/like.html", "-o", "out", "--workers=1")


def test_addresses_and_saved_sheets_follow_the_result(unrender):
    printed = unrender(*ONE).stdout
    assert 'href="work/a.html"' in printed
    assert "h2 {color: teal;}" in printed
    assert unrender(*ONE, "-o", "a/b/ivo.html").exit_code == 0
    written = Path("a/b/ivo.html").read_text()
    assert 'href="../../old%20pages/work/a.html"' in written
    assert 'url("../../new/fonts/a.woff")' in written


def test_explain_stays_out_of_the_page(unrender):
    result = unrender(*ONE, "--topic", "resume", "--explain")
    assert result.stdout == unrender(*ONE, "--topic", "resume").stdout
    assert result.stderr.splitlines()[:6] == [
        "Experience -> Experience (same concept)",
        "  3 records; the first:",
        "    2001 - 2004 -> date",
        "    Editor -> position",
        "    Acme Ltd -> organization",
        "Hobbies -> new section, in the form of Skills",
    ]
    assert result.stderr.endswith("removed: Skills\n")


@pytest.mark.parametrize("old", ["", "<head><style>@layer unrender {\n}</style>"])
def test_an_empty_file_or_an_earlier_result_is_replaced(unrender, old):
    Path("ivo.html").write_text(old)
    for _ in range(2):
        assert unrender(*ONE, "-o", "ivo.html").exit_code == 0
    assert "Ivo Tan" in Path("ivo.html").read_text()


def test_a_saved_import_is_copied_with_the_sheet(unrender):
    Path("new/css/look.css").write_text("@import 'dark.css';")
    Path("new/css/dark.css").write_text("body {background: black}")
    printed = unrender(*ONE).stdout
    assert "<style>body {background: black;}" in printed
    assert '<h2 style="color:#808080!important;">' in printed


def test_one_page_needs_no_prefect():
    code = "from unrender.flows.cli import main; import sys; main(standalone_mode=False)\n"
    code += "assert 'prefect' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, *ONE], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ((*ONE, "-o", "old pages/ivo.html"), 2, "is one of the inputs"),
        ((*ONE, "-o", "new/like.html"), 2, "is one of the inputs"),
        ((*ONE, "-o", "new/css/look.css"), 2, "unrender did not write it"),
        ((*ONE, "-o", "new"), 2, "is a folder"),
        (ALL[:4], 2, "give a folder"),
        ((*ALL, "-o", "old pages"), 2, "is one of the inputs"),
        (("relayout", "blank.html", *ONE[2:]), 3, "blank.html: has no text"),
        ((*ONE[:3], "blank.html"), 3, "blank.html: has no text"),
    ],
)
def test_wrong_calls_say_why_and_change_nothing(unrender, arguments, status, message):
    Path("blank.html").write_text("<script>document.write('Hello')</script>")
    result = unrender(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
    assert Path("old pages/ivo.html").read_text() == OLD


@pytest.mark.usefixtures("server")
def test_a_folder_recomputes_only_what_changed(unrender):
    def computed(status=0):
        result = unrender(*ALL, "--topic", "resume")
        assert result.exit_code == status, result.output
        steps = json.loads(Path("out/run.json").read_text())["steps"]
        return [steps[name]["computed"] for name in ("parse", "document", "restyle")]

    assert computed() == [2, 2, 2]
    assert 'src="../../old%20pages/shared.png"' in Path("out/more/ada.html").read_text()
    unrender(*ONE, "--topic", "resume", "-o", "alone/ivo.html")
    assert Path("out/ivo.html").read_text() == Path("alone/ivo.html").read_text()
    assert computed() == [0, 0, 0]
    Path("new/css/look.css").write_text("h2 {color: plum}")
    assert computed() == [0, 0, 2]
    Path("old pages/blank.html").write_text("<p></p>")
    assert computed(status=3) == [1, 1, 0]
    assert "plum" in Path("out/ivo.html").read_text()
