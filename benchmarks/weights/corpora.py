"""Labelled pages, each read under several topics."""

import importlib
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from made import Part

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.flows.convert import apply
from unrender.flows.model import Model
from unrender.flows.rules import OBSERVED, full_rules
from unrender.tasks.extract.columns import Array
from unrender.tasks.extract.roles import roles_of
from unrender.tasks.extract.sections.candidates import Evidence, SectionCandidates

UNSEEN = ["resume", "recipe", "rezept", "readme", "weiterbildung"]
CORPORA = [*UNSEEN, "trial"]
SHIPPED = ["resume", "recipe"]


class Labelled(NamedTuple):
    name: str
    results: dict[str, Any]
    """Those of the steps that read no topic."""
    sections: list[str]
    """For each line."""
    concepts: set[str]
    """Those that the corpus labels at all."""

    def through(self, topic: Topic, model: Model, until: str) -> dict[str, Any]:
        results = dict(self.results)
        for name, (rule, inputs, parts, _) in full_rules(topic, "lexbor", model).items():
            if name not in results and all(earlier in results for earlier in inputs):
                results[name] = rule(*(results[earlier] for earlier in inputs), *parts)
            if name == until:
                break
        return results

    def observed(self, topic: Topic) -> Evidence:
        results = self.through(topic, Model(1), until="match")
        return Evidence(*(results[name] for name in OBSERVED))

    def candidates(self, topic: Topic) -> SectionCandidates:
        return SectionCandidates(self.observed(topic), roles_of(topic.structure).within(()))

    def labels(self, candidates: SectionCandidates) -> Array:
        lines = [*self.sections, ""]
        return np.array(
            [[one == role.concept for role in candidates.roles] for one in lines], float
        )

    def unlabelled(self, candidates: SectionCandidates) -> list[int]:
        return [i for i, role in enumerate(candidates.roles) if role.concept not in self.concepts]


def own_topic(folder: Path, corpus: str) -> Topic:
    return api.load_topic(folder / "corpora" / corpus / "topic.yaml")


def read_corpus(folder: Path, corpus: str) -> list[Labelled]:
    topic = own_topic(folder, corpus)
    pages = []
    for page in sorted((folder / "corpora" / corpus).glob("*.html")):
        results = read(page, topic)
        gold = json.loads(page.with_suffix(".gold.json").read_text("utf-8"))["sections"]
        texts = [line.text for line in results["style"].lines]
        sections = importlib.import_module("corrected").sections_of(texts, gold)
        pages.append(Labelled(page.stem, results, list(sections), set(topic.concepts)))
    return pages


def made_page(parts: list[Part], topic: Topic) -> Labelled:
    results = read("".join(markup for _, markup in parts).encode(), topic)
    lines = (1 + ("<dd>" in markup or "<br>" in markup) for _, markup in parts)
    sections = [part[0] for part, count in zip(parts, lines, strict=True) for _ in range(count)]
    return Labelled("", results, sections, set(topic.concepts))


def read(page: Path | bytes, topic: Topic) -> dict[str, Any]:
    steps = full_rules(topic, "lexbor", Model(1))
    kept = ("style", "headers", "partition", "tokenize", "candidates")
    results = apply({name: steps[name] for name in ("parse", *kept)}, page)
    return {name: results[name] for name in kept}


def varied(topic: Topic, page: Labelled, random: Random) -> Topic:
    """Some of the topic's concepts, with most of the page's own headings as instances. Few real
    topics name all that a page holds, and a mature one knows most headings."""
    names = list(topic.concepts)
    kept = random.sample(names, max(round(len(names) * random.uniform(0.3, 0.9)), 1))
    instances = defaultdict(list, {name: [*topic.concepts[name].instances] for name in kept})
    for concept, heading in _headings(page):
        if random.random() < 0.8:
            instances[concept].append(heading)
    concepts = {n: {"kind": "section", "instances": instances[n]} for n in names if n in kept}
    return Topic.model_validate({"name": topic.name, "concepts": concepts})


def thinned(topic: Topic, random: Random) -> Topic:
    """A shipped topic knows these pages better than it will know others."""
    concepts = {
        name: concept.model_copy(
            update={"instances": tuple(i for i in concept.instances if random.random() < 0.75)}
        )
        for name, concept in topic.concepts.items()
    }
    return Topic.model_construct(**dict(topic) | {"concepts": concepts})


def _headings(page: Labelled) -> Iterator[tuple[str, str]]:
    """The short headings at which a labelled section opens."""
    lines, sections = page.results["style"].lines, [*page.sections, ""]
    for heading in page.results["headers"]:
        number, text = heading.line, lines[heading.line].text[heading.start : heading.end]
        concept, text = sections[number] or sections[number + 1], text.strip(" :")
        opens = sections[number - 1] != concept or lines[number].level in (1, 2)
        if number and concept and opens and text.count(" ") < 4 and text.replace(" ", "").isalpha():
            yield concept, text
