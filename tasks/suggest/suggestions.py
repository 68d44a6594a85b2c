"""Suggested instances, which Chung et al. leave as future work."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from ...config.parts import Structure, Term
from ..extract.lexicon import lexicon
from ..extract.roles import roles_of
from ..publish.cells import as_text
from ..text.words import lemmas
from .proposal import Proposal
from .survey import Survey
from .values import is_unnamed, value_proposals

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


def propose(
    of_headings: list[Proposal], surveys: Iterable[Survey], terms: tuple[Term, ...]
) -> list[Proposal]:
    """The best of a sample's proposals, each instance once."""
    found = [*of_headings, *value_proposals(list(surveys), terms)]
    taken = {tuple(lemmas(instance)) for term in terms for instance in term.instances}
    placed, unplaced = list[Proposal](), list[Proposal]()
    for proposal in sorted(found, key=lambda one: (bool(one.concept), one), reverse=True):
        if (phrase := tuple(lemmas(proposal.instance))) not in taken:
            taken.add(phrase)
            (placed if proposal.concept else unplaced).append(proposal)
    return placed[:MOST] + unplaced[:MOST]


def sightings(
    surveys: Iterable[tuple[str, Survey]],
    proposals: list[Proposal],
    terms: tuple[Term, ...],
    structure: Structure,
) -> dict[str, Sighting]:
    """Where each proposal would identify something anew. A duplicate page has no name."""
    in_headings, in_values = (
        tuple(Term(p.instance, (p.instance,)) for p in proposals if p.in_values == kind)
        for kind in (False, True)
    )
    sections = tuple(term for term in terms if term.concept in roles_of(structure).sections)
    names = defaultdict(list)
    for name, page in (pair for pair in surveys if pair[0]):
        found = {
            instance
            for text, instance in _held(in_headings, page.headings, page.language)
            if not lexicon(sections, page.language).instances(text)
        }
        values = {value.text: value for value in page.values if value.is_open}
        found |= {
            instance
            for text, instance in _held(in_values, values, page.language)
            if is_unnamed(values[text], terms, page.language)
        }
        for instance in found:
            names[instance].append(name)
    return {text: Sighting(len(names[text]), names[text][:_NAMED_PAGES]) for text in sorted(names)}


def _held(terms: tuple[Term, ...], texts: Iterable[str], language: str) -> set[tuple[str, str]]:
    finder = lexicon(terms, language)
    return {(text, one.concept) for text in texts if terms for one in finder.instances(text)}


def suggest(
    groups: Iterable[dict[str, Sighting]], proposals: list[Proposal], dismissed: tuple[str, ...]
) -> Suggestions:
    pages, where = Counter[str](), defaultdict[str, list[str]](list)
    for group in groups:
        for instance, seen in group.items():
            pages[instance] += seen.pages
            where[instance] += seen.names[: _NAMED_PAGES - len(where[instance])]
    rows = [Suggestion(p.concept, p.instance, pages[p.instance], p.example) for p in proposals]
    unwanted = {tuple(lemmas(instance)) for instance in dismissed}
    rows = [row for row in rows if tuple(lemmas(row.instance)) not in unwanted]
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
