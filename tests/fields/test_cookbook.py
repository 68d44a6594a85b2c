"""The recipes of docs/cookbook.md give what the page says."""

import json
import re
from pathlib import Path

import pytest

from unrender.flows import api
from unrender.flows.build import build

COOKBOOK = (Path(__file__).parents[2] / "docs/cookbook.md").read_text("utf-8")
RECIPES = {
    part.partition("\n")[0]: dict(re.findall(r"```(\w+)\n(.*?)```", part, re.DOTALL))
    for part in COOKBOOK.split("\n## ")[1:]
}


def shown(found, expected):
    """What was found, less the keys that the cookbook leaves out."""
    if isinstance(expected, dict):
        return {key: shown(found[key], value) for key, value in expected.items()}
    if isinstance(expected, list) and len(found) == len(expected):
        return list(map(shown, found, expected))
    return found


@pytest.mark.parametrize("name", [name for name, blocks in RECIPES.items() if "json" in blocks])
def test_a_recipe(name, tmp_path):
    (topic := tmp_path / "topic.yaml").write_text(RECIPES[name]["yaml"], "utf-8")
    expected = json.loads(RECIPES[name]["json"])
    exec(RECIPES[name].get("python", ""), names := {})
    found = api.extract(api.Page(RECIPES[name]["html"]), topic, names.get("read"))
    assert shown(found, expected) == expected


def test_recipes_under_30_minutes_are_one_query(tmp_path):
    times = {
        "stated": "<p>Prep: 10 mins Cook: 15 mins<dl><dt>Total Time<dd>25 mins</dl>",
        "slow": "<p>Prep: 10 mins Cook: 1 hr<dl><dt>Total Time<dd>1 hr 10 mins</dl>",
        "summed": "<p>Prep: 10 mins<p>Cook: 10 mins",
        "two-short-times": "<p>Prep: 20 mins<p>Cook: 25 mins",
    }
    for name, shown in times.items():
        (tmp_path / f"{name}.html").write_text(
            f"<h1>A flan</h1>{shown}<h2>Ingredients</h2><ul><li>2 eggs<li>1 cup milk</ul>"
        )
    build.here([tmp_path], "recipe", tmp_path / "out", workers=1)
    rows = api.open_repository(tmp_path / "out").sql(RECIPES["Recipes under 30 minutes"]["sql"])
    assert rows.values.tolist() == [["stated.html", 25], ["summed.html", 20]]


def run(name):
    exec(RECIPES[name]["python"], names := {})
    return names["found"].to_string(index=False)


def test_the_notebook():
    assert run("In a notebook") == RECIPES["In a notebook"]["text"].rstrip()


def test_a_mixed_crawl(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("A mixed crawl") == RECIPES["A mixed crawl"]["text"].rstrip()
