"""Models, corrections and a repository of format 2 still open whole. Only public names are used."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from lxml import etree

from unrender.flows import api

KEPT = Path(__file__).parent / "fixtures/format2"
BUILT, TOPIC = KEPT / "repository", KEPT / "tool.yaml"
SAME_SHOP, OTHER_SHOP = KEPT / "new/axe.html", KEPT / "new/other-shop.html"
CORRECTED_MODELS = [BUILT / "model.json", KEPT / "labelled.json"]


def tagged(xml):
    """Each concept under the root with its `val`, and `other` with all its text."""
    return [
        (e.tag, e.get("val") or " ".join(e.xpath(".//@val")))
        for e in etree.XML(xml.encode())
        if e.tag not in ("text", "section")
    ]


def table(file):
    with file.open(encoding="utf-8", newline="") as text:
        return list(csv.DictReader(text))


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_model_without_labels_gives_a_slot_a_section_and_boilerplate():
    topic = KEPT / "unlabelled.yaml"
    learnt = {("brand", "Larkfield"), ("safety", "Take care"), ("other", "Tools for every bench")}
    assert learnt <= set(tagged(api.convert(SAME_SHOP, topic, model=KEPT / "unlabelled.json")))
    assert not learnt <= set(tagged(api.convert(SAME_SHOP, topic)))


@pytest.mark.parametrize("model", CORRECTED_MODELS, ids=lambda path: path.name)
def test_a_model_with_corrections_gets_a_new_page_of_its_site_right(model):
    right = [
        ("title", "Hickory Axe"),
        ("brand", "Larkfield"),
        ("maker", "Tove Dahl"),
        ("price", "£48.50"),
        ("sku", "K13-124"),
        ("safety", "Take care"),
        ("history", "Origins"),
        ("delivery", "Delivery"),
        ("other", "Tools for every bench"),
    ]
    assert tagged(api.convert(SAME_SHOP, TOPIC, model=model)) == right
    assert tagged(api.convert(SAME_SHOP, TOPIC)) != right


def test_learnt_labels_and_classifiers_hold_on_another_site():
    right = [
        ("title", "Garden Spade"),
        ("sku", "M4-17"),
        ("finish", "Oiled and waxed"),
        ("safety", "Be careful"),
        ("history", "Origins"),
    ]
    assert tagged(api.convert(OTHER_SHOP, TOPIC, model=KEPT / "labelled.json")) == right
    assert tagged(api.convert(OTHER_SHOP, TOPIC)) != right


def test_the_papers_rules_learn_from_the_corrections():
    def finds_history(model):
        return "<history" in api.convert(OTHER_SHOP, TOPIC, rules="paper", model=model)

    assert (finds_history(BUILT / "model.json"), finds_history(None)) == (True, False)


@pytest.mark.parametrize("part", ["corrections", "weights"])
def test_what_corrections_taught_of_sections_counts(part, tmp_path):
    """A model could pass over these and still name the sections, by its other classifiers."""
    stored = json.loads((BUILT / "model.json").read_bytes())
    del stored["sections"][0][part]
    (without := tmp_path / "model.json").write_text(json.dumps(stored))
    whole = api.convert(OTHER_SHOP, TOPIC, model=BUILT / "model.json")
    assert api.convert(OTHER_SHOP, TOPIC, model=without) != whole


def test_a_repository_opens_with_every_row(unrender):
    repository = api.open_repository(BUILT)
    written = {file.stem: table(file) for file in BUILT.glob("tables/*.csv")}
    assert sorted(repository) == sorted(written)
    for name, rows in written.items():
        assert (list(repository[name]), len(repository[name])) == (list(rows[0]), len(rows))
    cheap = "SELECT maker FROM documents WHERE price_value < 16 ORDER BY maker"
    answer = unrender("query", BUILT, cheap, "--format", "csv").stdout
    assert answer.splitlines() == ["maker", "Ivo Tan", "Mara Lind"]
    assert len(repository.xpath("/tool/history/text")) == 36


def test_corrections_apply_without_a_model(tmp_path, server):
    api.build(KEPT / "pages", TOPIC, tmp_path, corrections=BUILT / "corrections", workers=1)
    for name, correction in files(BUILT / "corrections").items():
        assert tagged((tmp_path / "xml" / name).read_text("utf-8")) == tagged(correction.decode())


def test_a_repository_is_rebuilt_in_place(tmp_path, unrender, server):
    out = shutil.copytree(BUILT, tmp_path / "out")
    options = "--topic", TOPIC, "--model", out / "model.json", "--workers", 1
    result = unrender("build", KEPT / "pages", SAME_SHOP, *options, "--out", out)
    assert result.exit_code == 0
    assert "Corrected: 4 pages" in result.stdout
    for folder in "corrections", ".unrender/history":
        assert files(BUILT / folder).items() <= files(out / folder).items()
    assert (out / "model.json").read_bytes() == (BUILT / "model.json").read_bytes()
    fields = "SELECT title, brand, maker, price_value, sku FROM documents ORDER BY price_value"
    before, now = (api.open_repository(f).sql(fields).values.tolist() for f in (BUILT, out))
    assert now == [*before, ["Hickory Axe", "Larkfield", "Tove Dahl", 48.5, "K13-124"]]
