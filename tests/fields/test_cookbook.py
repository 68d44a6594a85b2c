"""The recipes of docs/cookbook.md give what the page says."""

import json
import re
from pathlib import Path

import pytest

from unrender.flows import api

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
    assert shown(api.extract(RECIPES[name]["html"].encode(), topic), expected) == expected


def test_recipes_under_30_minutes_are_one_query(server, tmp_path):
    (pages := tmp_path / "pages").mkdir()
    for name, cook, total in ("quick", "15 mins", "25 mins"), ("slow", "1 hr", "1 hr 10 mins"):
        (pages / f"{name}.html").write_text(
            f"<h1>A {name} flan</h1><p>Prep: 10 mins Cook: {cook}<dl><dt>Total Time<dd>{total}</dl>"
            "<h2>Ingredients</h2><ul><li>2 eggs<li>1 cup milk</ul>"
        )
    api.build(pages, "recipe", tmp_path / "out", cache=tmp_path / "cache", workers=1)
    rows = api.open_repository(tmp_path / "out").sql(RECIPES["Recipes under 30 minutes"]["sql"])
    assert rows.values.tolist() == [["quick.html", 25]]
