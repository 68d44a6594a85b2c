"""Suggested instances, which Chung et al. leave as future work."""

import csv
import io
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ...config.parts import Term
from ..publish.cells import as_text
from ..rules.lexicon import Lexicon, words
from .headings import heading_offers
from .survey import Survey
from .tokens import token_offers

SAMPLE = 500  # pages to learn from, which bounds time and memory; all pages are counted
MOST = 100
_EXAMPLE = 90  # characters


class Suggestion(NamedTuple):
    concept: str
    instance: str
    pages: int
    """Those on which it would name a heading or a token that has no instance now."""
    example: str


class Suggestions(Struct):
    instances: list[Suggestion]
    """The best first."""
    unplaced: list[Suggestion]
    """Recurring headings that resemble no concept enough. Each may deserve its own."""


def suggest(surveys: Collection[Survey], terms: tuple[Term, ...]) -> Suggestions:
    sample = list(islice(surveys, SAMPLE))
    known = {tuple(words(instance)) for term in terms for instance in term.instances}
    offers = {}
    for offer in sorted([*heading_offers(sample), *token_offers(sample)], reverse=True):
        if (phrase := tuple(words(offer.instance))) not in known and len(offers) < MOST:
            known.add(phrase)
            offers[offer.instance] = offer.concept, offer.example
    fields = {token.concept for page in sample for token in page.tokens}
    offers |= dict(islice(_unplaced(sample, _finder(offers)).items(), MOST))
    in_tokens = _finder(
        [name for name, (concept, _) in offers.items() if concept and concept in fields]
    )
    in_headings = _finder(offers)
    pages: Counter[str] = Counter()
    for page in surveys:
        hits = [
            hit for s in page.sections if not s.concept for hit in in_headings.instances(s.heading)
        ]
        hits += in_tokens.instances(" 0 ".join(token.text for token in page.tokens if token.open))
        pages.update({hit.concept for hit in hits})
    rows = [Suggestion(c, name, pages[name], excerpt(text)) for name, (c, text) in offers.items()]
    unplaced = [row for row in rows if not row.concept and row.pages > 1]
    return Suggestions(
        [row for row in rows if row.concept and row.pages],
        sorted(unplaced, key=lambda row: -row.pages),
    )


def _finder(instances: Collection[str]) -> Lexicon:
    """Its hits have the instance for their concept."""
    return Lexicon(tuple(Term(instance, (instance,)) for instance in instances))


def _unplaced(sample: list[Survey], offered: Lexicon) -> dict[str, tuple[str, str]]:
    left = [s for page in sample for s in page.sections if not s.concept]
    left = [s for s in left if not offered.instances(s.heading)]
    first = {tuple(words(s.heading)): s for s in reversed(left)}
    common = Counter(tuple(words(s.heading)) for s in left).most_common()
    return {first[said].heading.lower(): ("", first[said].text) for said, n in common if n > 1}


def excerpt(text: str) -> str:
    """One short line, with no control codes."""
    line = "".join(filter(str.isprintable, " ".join(text.replace("\n", " · ").split())))
    return line if len(line) <= _EXAMPLE else line[: _EXAMPLE - 1].rstrip() + "…"


def suggestions_csv(suggestions: Suggestions) -> str:
    file = io.StringIO()
    rows = [Suggestion._fields, *suggestions.instances]
    csv.writer(file, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    return file.getvalue()
