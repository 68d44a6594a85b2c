"""What each heading says of each concept: instances, and words that resemble one."""

import re
from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple, get_args

from ...text.words import WORD, conjunctions, fold, lemmas
from ..mention import Mention
from .evidence import Candidate, Evidence, Likeness, Match
from .wording import is_stop_word

LIKENESSES = ("instance", *get_args(Likeness))
_FAINT = LIKENESSES.index("word")
_TRUST = (1, 0.9, 0.8, 0.8, 0.7, 0.4, 0.4)
"""For comparing the headings of one page. What a likeness adds to a score is fitted."""
_PARTING = re.compile(r"[&/,+–—:(]| - ")


class Said(NamedTuple):
    concept: str
    likeness: int
    """An index into `LIKENESSES`."""
    share: float
    """Of the heading's words."""
    why: str
    rank: tuple[object, ...]
    """In 'Awards and Activities' the first concept leads, in 'Project Skills' the last."""


class Naming(NamedTuple):
    """All that one heading says, the leading concept first."""

    said: list[Said]

    @property
    def concept(self) -> str:
        return self.said[0].concept

    @property
    def is_sure(self) -> bool:
        """The leading concept is named by an instance, or by another spelling of one."""
        return self.said[0].likeness <= LIKENESSES.index("spelling")

    def fit(self, concept: str) -> float:
        """How much of the heading names the concept, from 0 to 1."""
        return min(sum(_TRUST[s.likeness] * s.share for s in self.said if s.concept == concept), 1)

    def why(self, concept: str) -> str:
        return next((said.why for said in self.said if said.concept == concept), "")


def namings(page: Evidence, concepts: Container[str]) -> dict[int, Naming]:
    """By line, for the candidates that say anything of these concepts."""
    matches = defaultdict(list)
    for match in page.matches:
        if match.concept in concepts:
            matches[match.line].append(match)
    found = {}
    for heading in page.candidates.headings:
        hits = [
            hit
            for hit in page.mentions.lines[heading.line]
            if hit.start < len(heading.text) and hit.concept in concepts
        ]
        if hits or heading.line in matches:
            found[heading.line] = _read(heading, hits, matches[heading.line], page.layout.language)
    return found


def _read(heading: Candidate, hits: list[Mention], matches: list[Match], language: str) -> Naming:
    text = heading.text
    found = [(hit, 0) for hit in hits] + [
        (
            Mention(m.start, m.end, m.concept, "resemblance", m.instance),
            LIKENESSES.index(m.likeness),
        )
        for m in matches
        if not any(hit.start <= m.start < hit.end for hit in hits)
    ]
    telling = _telling(text, language)
    parting = _parting(text, min(found)[0].end, language)
    # 'For example:' leads in to what follows, within its section.
    leads_in = text[-1] in ":：" and is_stop_word(fold(text.split()[0]), language) and " " in text
    said: dict[tuple[str, int], Said] = {}
    for mention, likeness in found:
        start, end, concept, why = *mention[:3], mention.why
        covered = sum(start <= at < end for at in telling)
        share = max(covered, 1) / (len(telling) + (not covered) + leads_in)
        phrase = lemmas(text[start:end], language)
        own_name = phrase == lemmas(concept, language)
        rank: tuple[object, ...]
        rank = likeness < _FAINT, start < parting, -likeness, len(phrase), own_name, start
        if before := said.get((concept, likeness)):
            share, rank = min(share + before.share, 1), max(rank, before.rank)
        whole = end - start >= len(text.rstrip(" :："))
        said[concept, likeness] = Said(concept, likeness, 1 if whole else share, why, rank)
    return Naming(sorted(said.values(), key=lambda one: one.rank, reverse=True))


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
