"""The tutorial's commands print what it says that they do."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]


def edit_by_hand(topic):
    text = topic.read_text("utf-8").replace(
        "  schedule:\n", "  week:\n    kind: field\n  schedule:\n    items: week\n"
    )
    topic.write_text(f"{text}  - not parent(prerequisites, instructor)\n", "utf-8")


def test_the_tutorial(server, unrender, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").symlink_to(ROOT / "data")
    for step in (ROOT / "docs/tutorial.md").read_text("utf-8").split("\n## "):
        if step.startswith("4. Edit by hand"):
            edit_by_hand(tmp_path / "course.yaml")
        for command, shown in re.findall(r"^\$ unrender (.*)\n([^$`]*)", step, re.MULTILINE):
            result = unrender(*shlex.split(command))
            assert result.exit_code == 0, result.output
            for line in shown.splitlines():
                assert " ".join(line.removesuffix("...").split()) in " ".join(result.stdout.split())
    assert '<instructor val="or' not in (tmp_path / "out/xml/algebra.xml").read_text("utf-8")
