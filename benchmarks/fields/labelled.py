"""The labelled pages that the weights of titles, records and fields are fitted on."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree
from msgspec.structs import replace

from unrender.config.topic import Topic
from unrender.flows import api
from unrender.flows.apply import apply
from unrender.flows.model import Model
from unrender.flows.rules import full_rules
from unrender.tasks.extract.document import Document
from unrender.tasks.extract.fields.templates import Sites

Record = list[tuple[str, str]]

SINGLE = ("product", "article", "blog")
LISTINGS = ("shop", "articles", "directory", "publications", "jobs", "changelog", "options")
# Corpora of one topic are left out of a fit together.
TOPICS = {"blog": "article", "changelog-held-out": "changelog"}
# The fields that pages of another corpus surely lack.
LACKING = {
    "product": (("price", "sku", "brand"), ("article", "blog", "contact")),
    "article": (("author", "date"), ("product", "contact")),
    "sites/book": (("isbn_13", "publisher"), ("contact", "product")),
    "sites/nbaplayer": (("team", "height", "weight"), ("blog", "sites/auto", "sites/job")),
    "sites/auto": (("engine", "fuel_economy"), ("blog", "sites/book")),
    "sites/restaurant": (("cuisine",), ("blog", "sites/job")),
    "sites/job": (("company", "location"), ("blog", "sites/book")),
}

load_topic = cache(api.load_topic)


class Labelled(NamedTuple):
    corpus: str
    site: str
    source: Path | bytes
    topic: Topic
    records: list[tuple[str, Record]]
    """Each with its section."""
    concepts: frozenset[str]
    """Those that are labelled, so that a value which is not listed is wrong."""
    weight: float = 1
    silent: bool = False
    """It is read without what it states for machines, so that its text must teach."""
    listing: bool = False
    """Its records are labelled, and the page has no others."""

    sites: Sites | None = None
    """What `train` has learnt from the pages of its site, with no label."""

    @property
    def held_out_as(self) -> str:
        return TOPICS.get(self.corpus, self.corpus)

    def document(self) -> Document:
        document = read(self.source)
        return (
            replace(document, layout=replace(document.layout, stated=[]))
            if self.silent
            else document
        )

    def through(self, until: str) -> dict[str, Any]:
        """The results of the stages up to this one, by the weights that are now shipped."""
        document = self.document()
        results = {"tokenize": document, "style": document.layout, "headers": document.headings}
        for name, (rule, inputs, parts, _) in full_rules(self.topic, "lexbor", Model(1)).items():
            if name not in results and all(earlier in results for earlier in inputs):
                results[name] = rule(*(results[earlier] for earlier in inputs), *parts)
            if name == until:
                break
        return results

    def values(self, concept: str) -> list[str]:
        return [text for _, record in self.records for name, text in record if name == concept]

    def is_right(self, concept: str, text: str, typed: dict[str, str], true: list[str]) -> bool:
        """As the corpus's own scorer has it."""
        if self.corpus in SINGLE:
            element = etree.Element(
                "value", typed | {"val": "".join(filter(str.isprintable, text))}
            )
            return bool(import_module("score_values").one(concept, element, true)[0])
        if self.corpus in ("contact", "forum") or (self.corpus in LISTINGS and concept != "change"):
            name = "message" if concept in ("summary", "description") else concept
            return any(import_module("score_values").agree(name, text, one) for one in true)
        if concept == "change":
            return import_module("score_fields").alike(text, " ".join(true))
        exact = self.corpus != "resume" or concept == "date"
        agree = getattr(import_module("score_fields"), "same" if exact else "alike")
        return any(agree(text, one) for one in true)


def read(source: Path | bytes) -> Document:
    steps = full_rules(load_topic("resume"), "lexbor", Model(1))
    needed = ("parse", "style", "headers", "partition", "tokenize")
    document: Document = apply({name: steps[name] for name in needed}, source)["tokenize"]
    return document


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def corpus(name: str, folder: Path, topic: Topic | None = None) -> list[Labelled]:
    topic = topic or load_topic(folder / "topic.yaml")
    golds = {
        p: json.loads(p.with_suffix(".gold.json").read_bytes())
        for p in sorted(folder.rglob("*.html"))
    }
    labelled = {name for gold in golds.values() for r in gold["records"] for name, _ in r["fields"]}
    listing = any(concept.record for concept in topic.concepts.values())
    found = []
    for page, gold in golds.items():
        site = page.parent.name if page.parent != folder else page.stem
        unknown = {"availability", *gold.get("unlabelled", ()), *gold.get("unseen", ())}
        records = [(r["section"], [tuple(field) for field in r["fields"]]) for r in gold["records"]]
        site = site.rpartition("-")[0] if name == "product" else site
        found.append(
            Labelled(
                name, site, page, topic, records, frozenset(labelled - unknown), listing=listing
            )
        )
    return found


def real_pages(shared: Path, listings: Path) -> Iterator[Labelled]:
    corpora = shared / "corpora"
    verticals = [
        f"sites/{folder.name}"
        for folder in sorted((corpora / "sites").iterdir())
        if folder.is_dir()
    ]
    own = {name: corpus(name, corpora / name) for name in (*SINGLE, "contact", "forum", *verticals)}
    own |= {name: corpus(name, corpora / name, load_topic(name)) for name in ("resume", "recipe")}
    own["resume"] = [page._replace(weight=7) for page in own["resume"]]  # a shipped topic
    own |= {name: corpus(name, listings / name) for name in LISTINGS if (listings / name).exists()}
    for pages in own.values():
        yield from pages
    for name in SINGLE:
        yield from (page._replace(silent=True, weight=0.5) for page in own[name])
    for name, (concepts, others) in LACKING.items():
        for page in (page for other in others for page in own[other][::4]):
            yield Labelled(
                name,
                f"other {page.site}",
                page.source,
                own[name][0].topic,
                [],
                frozenset(concepts),
                0.3,
            )
    for folder in sorted((listings / "none").iterdir()):
        yield from (page._replace(weight=0.3) for page in corpus(folder.name, folder))
    for page in own["blog"][::3] + own["contact"][::5]:
        yield Labelled(
            "forum",
            page.site,
            page.source,
            own["forum"][0].topic,
            [],
            frozenset(),
            0.2,
            listing=page.corpus == "contact",
        )
