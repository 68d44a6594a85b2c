"""`train` on a made-up corpus of tool reviews, in which some headings name no concept."""

import random

import pytest

from unrender.flows import api
from unrender.flows.build import build
from unrender.flows.train import train
from unrender.tasks.xml import from_xml

TOPIC = "name: review\nconcepts:\n  price: {kind: section}\n  safety: {kind: section}\n"
WORDS = {
    "price": "costs pounds cheaper discount shop pay bargain sale dear budget refund",
    "safety": "guard gloves injury goggles blade switch hazard fingers sharp warning unplug",
    "history": "founded century factory brothers village grandson patent war moved forge",
}


def section(heading, concept, rng):
    said = [" ".join(rng.sample(WORDS[concept].split(), 7)) for _ in range(6)]
    lines = [f"It is said that the {words}." for words in said]
    return [("h2", heading), *(("p", line) for line in lines)]


def page(number, safety="Safety", history="Origins"):
    rng = random.Random(number)
    named = {"price": "Price", "safety": safety, "history": history}
    order = rng.sample(list(named), 3)
    return [(concept, section(named[concept], concept, rng)) for concept in order]


def html(parts):
    return "".join(f"<{tag}>{text}</{tag}>" for _, lines in parts for tag, text in lines)


class Corpus:
    def __init__(self, folder):
        self.pages, self.topic, self.model = folder / "pages", folder / "t.yaml", folder / "m.json"
        self.pages.mkdir()
        self.topic.write_text(TOPIC)
        for n in range(24):
            (self.pages / f"{n}.html").write_text(html(page(n, "Safety" if n % 3 else "Take care")))

    def train(self, *labels):
        return train.here(self.model, list(labels), [self.pages], self.topic, workers=1)

    def names(self, parts, model=True):
        xml = api.convert(html(parts).encode(), self.topic, model=self.model if model else None)
        return {child.val: child.tag for child in from_xml(xml.encode()).children}


@pytest.fixture
def corpus(tmp_path):
    return Corpus(tmp_path)


def test_unlabelled_pages_teach_a_heading_that_holds_no_instance(corpus):
    new = page(99, "Take care")
    assert corpus.names(new, model=False)["Take care"] != "safety"
    corpus.train()
    assert corpus.names(new) == {"Price": "price", "Take care": "safety", "Origins": "section"}


def test_corrections_teach_a_concept_that_no_heading_names(corpus, tmp_path):
    corpus.topic.write_text(f"{TOPIC}  history: {{kind: section}}\n")
    (fixed := tmp_path / "fixed").mkdir()
    for n in (1, 2, 4, 5):
        body = "".join(
            f"<{concept}>{''.join(f'<text>{text}</text>' for _, text in lines)}</{concept}>"
            for concept, lines in page(n)
        )
        (fixed / f"{n}.xml").write_text(f"<review>{body}</review>")
    assert "4 of them corrected" in " ".join(corpus.train(fixed).summary)
    assert corpus.names(page(99)) == {"Price": "price", "Safety": "safety", "Origins": "history"}


def test_a_model_outlasts_edits_of_its_topic(corpus):
    corpus.train()
    corpus.topic.write_text(
        "name: review\nconcepts:\n  origins: {kind: section}\n"
        "  safety: {kind: section, instances: [price]}\n"
    )
    expected = {"Price": "safety", "Take care": "safety", "Origins": "origins"}
    assert corpus.names(page(99, "Take care")) == expected


def test_the_names_of_the_pages_do_not_change_the_model(corpus):
    corpus.train()
    before = corpus.model.read_bytes()
    for file in list(corpus.pages.iterdir()):
        file.rename(file.with_name(f"{99 - int(file.stem)}.html"))
    train.here(corpus.model, [], [corpus.pages], corpus.topic, cache=corpus.model.with_name("c"))
    assert corpus.model.read_bytes() == before


def test_a_build_says_when_training_would_help(corpus, tmp_path):
    def advice(**more):
        record = build.here([corpus.pages], corpus.topic, tmp_path / "out", workers=1, **more)
        assert "fit-sections" not in record.steps
        return [line.partition(":")[0] for line in record.summary if "unrender train" in line]

    assert advice() == ["Training would help"]
    corpus.train()
    assert advice(model=corpus.model) == []
    corpus.topic.write_text(f"{TOPIC}  origins: {{kind: section}}\n")
    assert advice(model=corpus.model) == ["The model has not learnt origins"]


def test_corrections_move_no_heading_that_the_topic_names_outright(corpus, tmp_path):
    (fixed := tmp_path / "fixed").mkdir()
    for n in (1, 2, 4, 5, 7, 8):
        lines = (f"<text>{text}</text>" for _, lines in page(n) for _, text in lines)
        (fixed / f"{n}.xml").write_text(f"<review><price>{''.join(lines)}</price></review>")
    corpus.train(fixed)
    names = corpus.names(page(99))
    assert (names["Price"], names["Safety"]) == ("price", "safety")


def test_a_concept_that_no_heading_names_takes_nothing_after_training(corpus):
    concepts = (
        "concepts:\n  title: {main: true}\n  maker: {one: true}\n  verdict: {kind: section}\n"
    )
    corpus.topic.write_text(TOPIC.replace("concepts:\n", concepts))

    def review(n):
        top = [("h1", f"The {n} inch saw"), ("p", f"Maker: Oak Works {n}"), ("p", "Tested in May")]
        return [("", top), *page(n)]

    for n in range(24):
        (corpus.pages / f"{n}.html").write_text(html(review(n)))
    corpus.train()
    assert corpus.names(review(99)) == corpus.names(review(99), model=False)
    assert {"title", "maker"} <= set(corpus.names(review(99)).values())
