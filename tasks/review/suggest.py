"""Suggested instances, which Chung et al. leave as future work."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from ...config.parts import Term
from ..publish.cells import as_text
from ..rules.lexicon import Lexicon, words
from .headings import heading_offers
from .offer import Offer
from .survey import Survey
from .tokens import token_offers

SAMPLE = 500  # pages to learn from, which bounds time and memory; all pages are counted
MOST = 100
_EXAMPLE = 90  # characters


class Suggestion(NamedTuple):
    concept: str
    instance: str
    pages: int
    """Those with a heading or a token that it would identify anew."""
    example: str


class Suggestions(Struct):
    instances: list[Suggestion]
    """The best first."""
    unplaced: list[Suggestion]
    """Recurring headings that resemble no concept enough. Each may deserve its own."""
    where: dict[str, list[str]] = {}
    """For each instance of both lists, the names of a few pages that have it."""


class Offers(Struct):
    ranked: list[Offer]
    for_fields: list[Offer]


def learn_offers(surveys: Iterable[Survey], terms: tuple[Term, ...]) -> Offers:
    """A step of its own, as a page that is added to a large corpus is seldom in the sample."""
    sample = list(surveys)
    sections, fields = list(heading_offers(sample)), list(token_offers(sample))
    offers = _new(sorted(sections + fields, reverse=True), terms)
    offers += _new(_unplaced(sample, _finder(offers)), terms)
    return Offers(offers, [offer for offer in offers if offer in fields])


def suggest(surveys: Iterable[Survey], learnt: Offers) -> Suggestions:
    offers, for_fields = learnt.ranked, learnt.for_fields
    pages = _count(surveys, [offer for offer in offers if offer not in for_fields], for_fields)
    rows = [
        Suggestion(o.concept, o.instance, pages[o.instance], excerpt(o.example)) for o in offers
    ]
    return Suggestions(
        [row for row in rows if row.concept and row.pages],
        sorted((row for row in rows if not row.concept), key=lambda row: -row.pages),
    )


def _new(offers: Iterable[Offer], terms: tuple[Term, ...]) -> list[Offer]:
    """The first offer of each instance that the topic does not have."""
    known = {tuple(words(instance)) for term in terms for instance in term.instances}
    first: dict[tuple[str, ...], Offer] = {}
    for offer in offers:
        first.setdefault(tuple(words(offer.instance)), offer)
    return [offer for phrase, offer in first.items() if phrase not in known][:MOST]


def _unplaced(sample: list[Survey], offered: Lexicon) -> Iterator[Offer]:
    left = [
        {tuple(words(s.heading)): s for s in page.sections if s.unknown and not s.concept}
        for page in sample
    ]
    example = {said: section for page in left for said, section in page.items()}
    for said, pages in Counter(said for page in left for said in page).most_common():
        if pages > 1 and not offered.instances(example[said].heading):
            yield Offer(0, "", example[said].heading.lower(), example[said].text)


def _count(surveys: Iterable[Survey], sections: list[Offer], fields: list[Offer]) -> Counter[str]:
    in_headings, in_tokens = _finder(sections), _finder(fields)
    concepts = {offer.instance: offer.concept for offer in sections}
    pages: Counter[str] = Counter()
    for page in surveys:
        hits = [
            hit
            for section in page.sections
            for hit in in_headings.instances(section.heading)
            if not section.concept or section.concept != concepts[hit.concept]
        ]
        hits += in_tokens.instances(" ".join(token.text for token in page.tokens if token.open))
        pages.update({hit.concept for hit in hits})
    return pages


def _finder(offers: list[Offer]) -> Lexicon:
    """Its hits have the instance for their concept."""
    return Lexicon(tuple(Term(offer.instance, (offer.instance,)) for offer in offers))


def excerpt(text: str) -> str:
    """One short line, with no control codes."""
    line = "".join(filter(str.isprintable, " ".join(text.replace("\n", " · ").split())))
    return line if len(line) <= _EXAMPLE else line[: _EXAMPLE - 1].rstrip() + "…"


def suggestions_csv(suggestions: Suggestions) -> str:
    file = io.StringIO()
    rows = [Suggestion._fields, *suggestions.instances]
    csv.writer(file, lineterminator="\n").writerows(map(as_text, row) for row in rows)
    return file.getvalue()
