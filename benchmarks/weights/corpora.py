"""Labelled pages, each read under several topics."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from synthetic import GUIDE, Part, synthetic_corpora, synthetic_pages

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import OBSERVED, full_rules
from unrender.tasks.extract.columns import Array
from unrender.tasks.extract.roles import roles_of
from unrender.tasks.extract.sections.candidates import Evidence, SectionCandidates

UNSEEN = ["resume", "recipe", "rezept", "readme", "weiterbildung"]
CORPORA = [*UNSEEN, "trial"]
SHIPPED = ["resume", "recipe"]
_LISTS = ["recipe", "rezept"]  # whose sections are lists of items
_OFF_TOPIC_PAGES = 20
_WITHOUT_TOPIC = ("style", "headers", "partition", "tokenize", "candidates")
_EVIDENCE = *OBSERVED, "title"


class LabelledPage(NamedTuple):
    name: str
    results: dict[str, Any]
    """Those of the steps that read no topic."""
    sections: list[str]
    """For each line."""
    concepts: set[str]
    """Those that the corpus labels at all."""
    gold: Mapping[str, Counter[str]]
    """The words of each section, as the corpus's scorer counts them."""
    words: list[Counter[str]]
    """The same for each line."""

    def under(self, topic: Topic, weight: float = 1) -> "Case":
        results = dict(self.results)
        for name, (rule, inputs, parts, _) in full_rules(topic, "lexbor", Model()).items():
            if name in _EVIDENCE and name not in results:
                results[name] = rule(*(results[earlier] for earlier in inputs), *parts)
        return Case(self, topic, Evidence(*(results[name] for name in _EVIDENCE)), weight)


class Case(NamedTuple):
    """A page under one topic."""

    page: LabelledPage
    topic: Topic
    evidence: Evidence
    weight: float

    def candidates(self) -> SectionCandidates:
        return SectionCandidates(self.evidence, roles_of(self.topic.structure).within(()))

    def labels(self, candidates: SectionCandidates) -> Array:
        concepts = [role.concept for role in candidates.roles]
        return np.equal.outer([*self.page.sections, ""], concepts).astype(float)

    def unlabelled(self, candidates: SectionCandidates) -> list[int]:
        """The columns of the concepts of which the labels say nothing."""
        return [i for name, i in candidates.index.items() if name not in self.page.concepts]


def all_cases(folder: Path) -> dict[str, list[Case]]:
    found = {}
    for corpus in CORPORA:
        topic = api.load_topic(folder / "corpora" / corpus / "topic.yaml")
        found[corpus] = _cases(corpus, _pages(folder / "corpora" / corpus, topic), topic)
    return found | {"synthetic": _synthetic_cases()}


def _cases(corpus: str, pages: list[LabelledPage], topic: Topic) -> list[Case]:
    """The pages under their own topic come first. Each corpus weighs the same under each topic,
    however many pages it has."""
    random, weight = Random(0), (25 if corpus == "trial" else 60) / len(pages)
    found = [page.under(topic, weight) for page in pages]
    found += (page.under(_varied(topic, page, random), weight) for page in pages)
    if corpus in SHIPPED:
        shipped = api.load_topic(corpus)
        found += (page.under(shipped, weight) for page in pages)
        for _ in range(1 + (corpus == "resume")):
            found += (page.under(_thinned(shipped, random), weight) for page in pages)
    if corpus in _LISTS:
        listing = _with_items(topic)
        found += (page.under(listing, weight / 2) for page in pages)
    others = [GUIDE] if corpus in _LISTS else [GUIDE, api.load_topic("recipe")]
    strays = random.sample(pages, _OFF_TOPIC_PAGES)
    return found + [_off_topic(page).under(random.choice(others), 0.5) for page in strays]


def _synthetic_cases() -> list[Case]:
    found = [synthetic_case(parts, topic, 0.7) for topic, parts in synthetic_pages(200)]
    for topic, pages in synthetic_corpora(synonyms=False):
        found += (synthetic_case(parts, topic, 1) for parts in pages)
    return found


def _pages(corpus: Path, topic: Topic) -> list[LabelledPage]:
    words, pages = import_module("score").words, []
    for file in sorted(corpus.glob("*.html")):
        results = _read(file, topic)
        gold = json.loads(file.with_suffix(".gold.json").read_text("utf-8"))["sections"]
        texts = [line.text for line in results["style"].lines]
        sections = list(import_module("corrected").sections_of(texts, gold))
        wanted = {concept: words(*own) for concept, own in gold.items()}
        counted = wanted, list(map(words, texts))
        pages.append(LabelledPage(file.stem, results, sections, set(topic.concepts), *counted))
    return pages


def synthetic_case(parts: list[Part], topic: Topic, weight: float = 1) -> Case:
    results = _read("".join(markup for _, markup in parts).encode(), topic)
    lines = (1 + ("<dd>" in markup or "<br>" in markup) for _, markup in parts)
    sections = [part[0] for part, count in zip(parts, lines, strict=True) for _ in range(count)]
    return LabelledPage("", results, sections, set(topic.concepts), {}, []).under(topic, weight)


def _read(page: Path | bytes, topic: Topic) -> dict[str, Any]:
    steps = full_rules(topic, "lexbor", Model())
    results = apply({name: steps[name] for name in ("parse", *_WITHOUT_TOPIC)}, page)
    return {name: results[name] for name in _WITHOUT_TOPIC}


def _off_topic(page: LabelledPage) -> LabelledPage:
    """For the topic of another corpus: none of its text is a section, unless a heading says so."""
    return page._replace(sections=[""] * len(page.sections), concepts=set())


def _varied(topic: Topic, page: LabelledPage, random: Random) -> Topic:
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


def _with_items(topic: Topic) -> Topic:
    """A new topic asks for the items of its lists, and knows no word of them."""
    concepts = {}
    for name, concept in topic.concepts.items():
        concepts[name] = concept.model_dump(exclude_unset=True) | {"items": f"{name}_item"}
        concepts[f"{name}_item"] = {"kind": "field"}
    return Topic.model_validate({"name": topic.name, "concepts": concepts})


def _thinned(topic: Topic, random: Random) -> Topic:
    """A shipped topic knows these pages better than it will know others."""
    concepts = {
        name: concept.model_copy(
            update={"instances": tuple(i for i in concept.instances if random.random() < 0.75)}
        )
        for name, concept in topic.concepts.items()
    }
    return Topic.model_construct(**dict(topic) | {"concepts": concepts})


def _headings(page: LabelledPage) -> Iterator[tuple[str, str]]:
    """The short headings at which a labelled section opens."""
    lines, sections = page.results["style"].lines, [*page.sections, ""]
    for heading in page.results["headers"]:
        number, text = heading.line, lines[heading.line].text[heading.start : heading.end]
        concept, text = sections[number] or sections[number + 1], text.strip(" :")
        opens = sections[number - 1] != concept or lines[number].level in (1, 2)
        if number and concept and opens and text.count(" ") < 4 and text.replace(" ", "").isalpha():
            yield concept, text
