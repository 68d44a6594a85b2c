"""How well each heading names each concept, by instances and by words that resemble one."""

import re
from collections.abc import Container, Mapping
from typing import NamedTuple

from ...text.words import WORD, conjunctions, fold, lemmas
from ..mention import NEAR_MATCHES, Mention, Mentions
from .headings import NUMBERED_PART, Headings
from .near_matches import is_stop_word

MATCH_KINDS = ("instance", *NEAR_MATCHES)
"""A pattern counts as an instance."""
_FAINT = MATCH_KINDS.index("word")
_TRUST = (1, 0.9, 0.8, 0.8, 0.7, 0.4, 0.4)
"""For comparing the headings of one page. What a kind of match adds to a score is fitted."""
_PARTING = re.compile(r"[&/,+–—:(]| - ")


class Match(NamedTuple):
    """All the words of a heading that match one concept in one way."""

    mention: Mention
    distance: int
    """An index into `MATCH_KINDS`."""
    share: float
    """Of the heading's words."""
    rank: tuple[object, ...]
    """In 'Awards and Activities' the first concept leads, in 'Project Skills' the last."""

    @property
    def concept(self) -> str:
        return self.mention.concept


class Naming(NamedTuple):
    """The matches of one heading, the leading concept first."""

    matches: list[Match]

    @property
    def concept(self) -> str:
        return self.matches[0].concept

    @property
    def is_sure(self) -> bool:
        """The leading concept is named by an instance, or by another spelling of one."""
        return self.matches[0].distance <= MATCH_KINDS.index("spelling")

    def fit(self, concept: str) -> float:
        """How much of the heading names the concept, from 0 to 1."""
        own = (match for match in self.matches if match.concept == concept)
        return min(sum(_TRUST[match.distance] * match.share for match in own), 1)

    def why(self, concept: str) -> str:
        return next((m.mention.why for m in self.matches if m.concept == concept), "")


def namings(
    headings: Headings,
    mentions: Mentions,
    near: Mapping[int, list[Mention]],
    concepts: Container[str],
) -> dict[int, Naming]:
    """By line, for the headings that match any of these concepts."""
    found = {}
    for heading in headings.candidates:
        exact = [
            mention
            for mention in mentions.lines[heading.line]
            if mention.start < len(heading.text) and mention.concept in concepts
        ]
        resembling = [
            mention
            for mention in near.get(heading.line, ())
            if mention.concept in concepts
            and not any(other.start <= mention.start < other.end for other in exact)
        ]
        if exact or resembling:
            found[heading.line] = _naming(heading.text, exact + resembling, headings.language)
    return found


def _naming(text: str, mentions: list[Mention], language: str) -> Naming:
    numbered = NUMBERED_PART.match(text)
    begins = numbered.end() if numbered and numbered.end() <= min(mentions).start else 0
    telling = [at for at in _telling(text, language) if at >= begins]
    parting = _parting(text, min(mentions).end, language)
    # 'For example:' leads in to what follows, within its section.
    leads_in = text[-1] in ":：" and is_stop_word(fold(text.split()[0]), language) and " " in text
    matches: dict[tuple[str, int], Match] = {}
    for mention in mentions:
        start, end, concept, kind, _ = mention
        distance = MATCH_KINDS.index(kind) if kind in NEAR_MATCHES else 0
        covered = sum(start <= at < end for at in telling)
        share = max(covered, 1) / (len(telling) + (not covered) + leads_in)
        phrase = lemmas(text[start:end], language)
        own_name = phrase == lemmas(concept, language)
        rank: tuple[object, ...]
        rank = distance < _FAINT, start < parting, -distance, len(phrase), own_name, start
        if before := matches.get((concept, distance)):
            share, rank = min(share + before.share, 1), max(rank, before.rank)
        whole = end - start >= len(text.rstrip(" :：")) - begins
        matches[concept, distance] = Match(mention, distance, 1 if whole else share, rank)
    return Naming(sorted(matches.values(), key=lambda match: match.rank, reverse=True))


def _telling(text: str, language: str) -> list[int]:
    """Where the words start that say something: no numbering, and no stop words."""
    return [
        word.start()
        for word in WORD.finditer(text)
        if not (word[0].isdigit() or is_stop_word(fold(word[0]), language))
        if len(word[0]) > 2 or not word[0].isascii()
    ]


def _parting(text: str, start: int, language: str) -> int:
    """Where the first part of a heading ends."""
    joiners = conjunctions(language) | conjunctions("en")
    at_word = (word.start() for word in WORD.finditer(text, start) if fold(word[0]) in joiners)
    sign = _PARTING.search(text, start)
    return min(next(at_word, len(text)), sign.start() if sign else len(text))
