"""`train` with a reader, and builds without one."""

import json
import re

import pytest
from lxml import etree

from unrender.flows import api
from unrender.flows.build import build
from unrender.flows.train import train

MAKERS = "Alder Birch Cedar Elder Hazel Larch".split()
TOPIC = {"name": "tool", "concepts": {"maker": {"one": True}, "care": {"kind": "section"}}}


def teacher(asked):
    def read(lines, questions):
        asked.append(questions)
        return {"maker": [line for line in lines if line.endswith("Works")], "care": ["Upkeep"]}

    return read


@pytest.fixture
def shop(tmp_path):
    """The rules cannot know which of its lines is the maker."""
    (folder := tmp_path / "pages").mkdir()
    for number, maker in enumerate(MAKERS):
        (folder / f"{maker}.html").write_text(
            f"<div class=top>Tool shop</div><h1 class=a>Saw {number}</h1>"
            f"<p class=b>{maker} Works</p>"
            f"<p class=c>{maker} Yard</p><h2>Upkeep</h2><p class=d>Oil it every {number + 2} weeks."
        )
    return folder


@pytest.fixture
def makers(shop, tmp_path):
    """Trains and builds. Returns each page's maker with its `why`."""

    def run(reader=None, labels=()):
        train.here(tmp_path / "out/model.json", labels, [shop], TOPIC, reader=reader, workers=1)
        build.here([shop], TOPIC, tmp_path / "out", workers=1)
        query = "SELECT text, why FROM elements WHERE concept = 'maker' ORDER BY page"
        return api.open_repository(tmp_path / "out").sql(query).values.tolist()

    return run


def test_two_labelled_pages_teach_their_site_and_are_not_asked_again(makers, tmp_path):
    found = makers(reader := teacher(asked := []))
    assert [text for text, _ in found] == [f"{maker} Works" for maker in MAKERS]
    assert [list(questions) for questions in asked] == [["maker", "care"]] * 2
    labels = list((tmp_path / "out/model-labels").glob("*.xml"))
    assert [etree.parse(file).xpath("/tool/care/@val") for file in labels] == [["Upkeep"]] * 2
    names = json.loads(
        re.search(r'"labelled":(.*?])', (tmp_path / "out/report.html").read_text())[1]
    )
    assert names == sorted(file.stem for file in labels)
    assert makers(reader) == found and len(asked) == 2


def test_a_label_that_a_person_edits_is_kept_and_replaces_the_others(makers, tmp_path):
    makers(reader := teacher([]))
    file = min((tmp_path / "out/model-labels").glob("*.xml"))
    label = etree.parse(file)
    for element in label.xpath("//*[starts-with(@val, $maker)]", maker=file.stem):
        element.tag = "maker" if element.get("val").endswith("Yard") else "text"
    label.write(file)
    edited = file.read_bytes()
    assert [text for text, _ in makers(reader)] == [f"{maker} Yard" for maker in MAKERS]
    assert file.read_bytes() == edited


def test_one_stray_answer_does_not_spread(makers):
    strays = [["Tool shop"], []]
    found = makers(lambda lines, questions: {"maker": strays.pop()})
    assert [text for text, _ in found] == ["Tool shop"]


def test_a_page_on_which_the_reader_fails_gets_no_label(shop, tmp_path):
    record = train.here(
        tmp_path / "model.json", [], [shop], TOPIC, reader=lambda *_: 1 / 0, workers=1
    )
    assert record.reader.failed == 2 and not (tmp_path / "model-labels").exists()
