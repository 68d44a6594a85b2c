"""Suggested instances, which Chung et al. leave as future work."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from ...config.parts import Structure, Term
from ..extract.lexicon import lexicon
from ..publish.cells import as_text
from ..text.words import lemmas
from .offers import Offer, heading_offers, value_offers
from .survey import Survey

SAMPLE = 300  # pages to learn from, which bounds time and memory; all pages are counted
MOST = 100
_NAMED_PAGES = 5


class Suggestion(NamedTuple):
    concept: str
    instance: str
    pages: int
    """Those with a heading, a label or a value that it would identify anew."""
    example: str


class Suggestions(Struct):
    instances: list[Suggestion]
    """The best first."""
    unplaced: list[Suggestion]
    """Recurring headings and labels that resemble no concept enough. Each may deserve its own."""
    where: dict[str, list[str]] = {}
    """For each instance of both lists, the names of a few pages that have it."""


class Sighting(NamedTuple):
    pages: int
    names: list[str]
    """Of the first few."""


def learn_offers(
    surveys: Iterable[Survey], structure: Structure, terms: tuple[Term, ...]
) -> list[Offer]:
    """A step of its own, as a page that is added to a large corpus is seldom in the sample."""
    sample = list(surveys)
    offers = sorted([*heading_offers(sample, structure), *value_offers(sample)], reverse=True)
    taken = {tuple(lemmas(instance)) for term in terms for instance in term.instances}
    kept: dict[bool, list[Offer]] = {True: [], False: []}
    for offer in sorted(offers, key=lambda offer: not offer.concept):
        if (phrase := tuple(lemmas(offer.instance))) not in taken:
            taken.add(phrase)
            kept[bool(offer.concept)].append(offer)
    return kept[True][:MOST] + kept[False][:MOST]


def sightings(surveys: Iterable[tuple[str, Survey]], offers: list[Offer]) -> dict[str, Sighting]:
    """Where each offer would identify something anew. A duplicate page has no name."""
    in_headings, in_values = (
        tuple(Term(o.instance, (o.instance,)) for o in offers if o.in_values == kind and o.concept)
        for kind in (False, True)
    )
    unplaced = {offer.instance for offer in offers if not offer.concept}
    names = defaultdict(list)
    for name, page in (pair for pair in surveys if pair[0]):
        headings = [s.passage.heading for s in page.samples if s.standing in ("open", "lesser")]
        found = _held(in_headings, headings, page.language)
        found |= _held(in_values, [v.text for v in page.values if v.open], page.language)
        whole = {tuple(lemmas(heading, page.language)) for heading in headings}
        found |= {text for text in unplaced if tuple(lemmas(text, page.language)) in whole}
        for instance in found:
            names[instance].append(name)
    return {text: Sighting(len(names[text]), names[text][:_NAMED_PAGES]) for text in sorted(names)}


def _held(terms: tuple[Term, ...], texts: list[str], language: str) -> set[str]:
    finder = lexicon(terms, language)
    return {hit.concept for text in texts for hit in finder.instances(text)} if terms else set()


def suggest(groups: Iterable[dict[str, Sighting]], offers: list[Offer]) -> Suggestions:
    pages, where = Counter[str](), defaultdict[str, list[str]](list)
    for group in groups:
        for instance, seen in group.items():
            pages[instance] += seen.pages
            where[instance] += seen.names[: _NAMED_PAGES - len(where[instance])]
    rows = [Suggestion(o.concept, o.instance, pages[o.instance], o.example) for o in offers]
    return Suggestions(
        [row for row in rows if row.concept and row.pages],
        sorted((row for row in rows if not row.concept and row.pages), key=lambda row: -row.pages),
        dict(sorted(where.items())),
    )


def suggestions_csv(suggestions: Suggestions) -> str:
    file = io.StringIO()
    rows = [Suggestion._fields, *suggestions.instances]
    csv.writer(file, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    return file.getvalue()
