"""How well are off-topic pages found, and how many pages of a clean corpus are lost?

    python benchmarks/relevance.py CORPORA [TOPIC]... [--draws 3] [--marks 10]

CORPORA has a folder of pages for each name below. A crawl has up to 60 pages of a topic, and four
times as many others, of which half are near neighbours. It is rated as a plain build does, as one
does after `train`, and after the user has marked some pages at random.
"""

import argparse
import logging
import random
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from unrender.config.load import load_topic
from unrender.config.topic import Topic
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import full_rules, up_to
from unrender.tasks.extract.document import Document
from unrender.tasks.extract.identify import identify
from unrender.tasks.relevance.classifier import PageFeatures, page_features, probability
from unrender.tasks.relevance.evidence import Evidence, evidence
from unrender.tasks.relevance.untrained import expectation, relevance
from unrender.tasks.train.relevance import fit_relevance

ON_TOPIC = 60


class Crawl(NamedTuple):
    near: str
    """The folders of its near neighbours."""
    unclear: str = ""
    """Those with some pages that are on the topic, which are left out."""
    also: str = ""
    """Further folders that are on it."""


TUNED = {
    "resume": Crawl("contact readme sites/job mixed/service sites/nbaplayer", "outline"),
    "recipe": Crawl("blog sites/restaurant mixed/collection", "rezept"),
    "readme": Crawl("blog forum mixed/service", "mixed/documentation"),
    "product": Crawl("mixed/collection mixed/listing mixed/service", "sites/book", "mixed/product"),
    "contact": Crawl("mixed/service resume", "sites/restaurant outline"),
    "weiterbildung": Crawl("article rezept"),
    "sites/book": Crawl("blog mixed/collection sites/auto", "product mixed/product"),
    "forum": Crawl("blog mixed/listing"),
}
"""The constants of tasks/relevance and tasks/train/relevance.py were chosen on these."""
KEPT_APART = {
    "rezept": Crawl("article weiterbildung", "recipe"),
    "trial": Crawl("blog mixed/documentation readme"),
    "article": Crawl("forum mixed/service mixed/listing", "recipe rezept trial outline", "blog"),
    "sites/auto": Crawl("product mixed/listing"),
    "sites/job": Crawl("resume mixed/listing"),
    "sites/nbaplayer": Crawl("resume sites/auto"),
    "sites/restaurant": Crawl("recipe mixed/service", "contact"),
}


@cache
def stored(page: Path) -> bytes:
    """Encoded, as a thousand documents would fill the memory."""
    steps = up_to(full_rules(load_topic("recipe"), "lexbor", Model()), "tokenize")
    return msgspec.msgpack.encode(apply(steps, page)["tokenize"])


@cache
def topic_of(folder: Path) -> Topic:
    return load_topic(folder / "topic.yaml")


@cache
def read(page: Path, folder: Path) -> tuple[PageFeatures, Evidence]:
    document, topic = msgspec.msgpack.decode(stored(page), type=Document), topic_of(folder)
    mentions = identify(document, topic.terms)
    return page_features(document), evidence(document, mentions, topic.structure, topic.signs)


def pages_in(corpora: Path, folders: str) -> set[Path]:
    return {page for folder in folders.split() for page in (corpora / folder).rglob("*.html")}


def drawn(corpora: Path, name: str, crawl: Crawl, seed: int) -> dict[Path, bool]:
    def some(pages: set[Path], most: int) -> set[Path]:
        return set(random.Random(seed).sample(sorted(pages), min(most, len(pages))))

    own = pages_in(corpora, f"{name} {crawl.also}")
    others = pages_in(corpora, ".") - own - pages_in(corpora, crawl.unclear)
    on = some(own, ON_TOPIC)
    near = some(pages_in(corpora, crawl.near), 2 * len(on))
    far = some(others - near, 4 * len(on) - len(near))
    return {page: page in on for page in sorted(on | near | far)}


def kept(pages: list[Path], folder: Path, marks: dict[Path, bool] | None) -> list[bool]:
    """By a plain build if `marks` is None, else after training."""
    features, found = zip(*(read(page, folder) for page in pages), strict=True)
    if marks is not None:
        model = fit_relevance(features, found, [marks.get(page) for page in pages])
        if model.weights:
            return [probability(*one, model) >= 0.5 for one in zip(features, found, strict=True)]
    least = expectation(found).least
    return [relevance(one) >= least for one in found]


def f1(truth: dict[Path, bool], guessed: list[bool], marks: dict[Path, bool]) -> float:
    """Of the unmarked pages."""
    pairs = [(truth[p], guess) for p, guess in zip(truth, guessed, strict=True) if p not in marks]
    return 2 * sum(map(all, pairs)) / sum(map(sum, pairs))


def measure(corpora: Path, name: str, crawl: Crawl, draws: int, marked: int) -> list[float]:
    folder, rows = corpora / name, []
    for seed in range(draws):
        truth, draw = drawn(corpora, name, crawl, seed), random.Random(seed)
        sides = ([page for page in truth if truth[page] is on] for on in (True, False))
        marks = {page: truth[page] for side in sides for page in draw.sample(side, marked // 2)}
        runs = (None, {}, marks)
        rows.append([f1(truth, kept(list(truth), folder, own), own or {}) for own in runs])
    clean = sorted(pages_in(corpora, f"{name} {crawl.also}"))
    lost = [1 - fmean(kept(clean, folder, marks)) for marks in (None, {})]
    return [*map(fmean, zip(*rows, strict=True)), *lost]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--marks", type=int, default=10)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    print(f"{'':18}F1 plain  trained   marked | clean pages lost: plain, trained")
    for title, crawls in {"tuned": TUNED, "kept apart": KEPT_APART}.items():
        rows = []
        for name in (name for name in crawls if name in (args.topics or crawls)):
            rows.append(measure(args.corpora, name, crawls[name], args.draws, args.marks))
            print(f"{name:17}", *(f"{figure:8.3f}" for figure in rows[-1]), flush=True)
        print(f"{title:17}", *(f"{fmean(one):8.3f}" for one in zip(*rows, strict=True)), "\n")


if __name__ == "__main__":
    main()
