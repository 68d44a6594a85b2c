"""The words of headings that resemble an instance of a section, short of being one."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ....config.parts import Term
from ....config.topic import Topic
from ...text.words import WORD, fold, stem, stop_words
from ..mention import Mention, NearMatch
from ..roles import roles_of
from .headings import Headings

_SHORTEST_PIECE = 4
_SHORTEST_PART = 6
_LONGEST_WORD = 40


class _Word(NamedTuple):
    """A word of an instance."""

    text: str
    stem: str
    concept: str
    instance: str
    share: float
    """Of the instance."""


def match(headings: Headings, terms: tuple[Term, ...]) -> dict[int, list[Mention]]:
    """By line, for each word of a heading, the nearest instance of each of the sections' `terms`.

    "Zahlungsmethoden"  →  payment: prefix 'Zahlung'
    """
    index = _index(terms, headings.language)
    found = defaultdict(list)
    for heading in headings.candidates:
        for word in WORD.finditer(heading.text):
            for kind, near in index.near(word[0]):
                found[heading.line].append(Mention(*word.span(), near.concept, kind, near.instance))
    return dict(found)


def section_terms(topic: Topic) -> tuple[Term, ...]:
    sections = set(roles_of(topic.structure).sections)
    return tuple(Term(t.concept, t.instances) for t in topic.terms if t.concept in sections)


def is_stop_word(word: str, language: str) -> bool:
    """Topics and pages mix their own language with English."""
    return word in stop_words(language) or word in stop_words("en")


class _Index:
    def __init__(self, terms: tuple[Term, ...], language: str) -> None:
        self._language = language
        self._by_stem: dict[str, list[_Word]] = defaultdict(list)
        self._by_piece: dict[str, list[_Word]] = defaultdict(list)
        self._by_initial: dict[str, dict[_Word, str]] = defaultdict(dict)
        for word in (word for term in terms for word in self._words(term)):
            self._by_stem[word.stem].append(word)
            if word.share == 1:
                self._by_initial[word.text[0]][word] = word.text
                for piece in _pieces(word.text):
                    self._by_piece[piece].append(word)
        self.near = lru_cache(maxsize=1 << 14)(self._near)

    def _words(self, term: Term) -> Iterator[_Word]:
        for instance in term.instances:
            telling = [w for w in WORD.findall(instance) if self._is_telling(fold(w))]
            # 'About me' is more than 'about', though only one of its words tells.
            share = 1 / max(len(telling), min(len(instance.split()), 2), 1)
            for word in telling:
                yield _Word(fold(word), stem(word, self._language), term.concept, instance, share)
            if len(telling) == 2:  # as in 'skill set' and 'Skillset'
                joined = fold("".join(telling))
                yield _Word(joined, joined, term.concept, instance, 0.99)

    def _is_telling(self, word: str) -> bool:
        return 2 < len(word) <= _LONGEST_WORD and not is_stop_word(word, self._language)

    def _near(self, written: str) -> list[tuple[NearMatch, _Word]]:
        """For each concept, the nearest word of its instances."""
        nearest: dict[str, tuple[NearMatch, _Word]] = {}
        if self._is_telling(word := fold(written)):
            for found in self._resembling(word, stem(written, self._language)):
                nearest.setdefault(found[1].concept, found)
        return list(nearest.values())

    def _resembling(self, word: str, root: str) -> Iterator[tuple[NearMatch, _Word]]:
        same = sorted(self._by_stem.get(root, ()), key=lambda other: -other.share)
        yield from (("stem", other) for other in same if other.share > 0.5)
        if len(word) > _SHORTEST_PIECE:
            nearness = 84 if len(word) > 6 else 90  # a short word must be nearer
            others = self._by_initial.get(word[0], {})
            for _, _, other in process.extract(
                word, others, scorer=fuzz.ratio, score_cutoff=nearness
            ):
                yield "spelling", other
        sharing = sorted({o for piece in _pieces(word) for o in self._by_piece.get(piece, ())})
        for other in sharing:
            if word.endswith(other.text) or (_is_long(other) and root.endswith(other.stem)):
                yield "compound", other
        for other in sharing:
            if other.text in word or (_is_long(other) and other.stem in word):
                yield "prefix", other
        yield from (("word", other) for other in same)
        for other in sharing:
            if _common_edge(root, other.stem) >= min(len(root), _SHORTEST_PART):
                yield "part", other


@lru_cache(maxsize=32)
def _index(terms: tuple[Term, ...], language: str) -> _Index:
    return _Index(terms, language)


def _is_long(word: _Word) -> bool:
    """A short stem would be found inside other words by chance."""
    return len(word.stem) >= _SHORTEST_PIECE


def _pieces(word: str) -> set[str]:
    return {word[i : i + _SHORTEST_PIECE] for i in range(len(word) - _SHORTEST_PIECE + 1)}


def _common_edge(one: str, other: str) -> int:
    """The number of letters with which both begin, or both end."""

    def leading(a: str, b: str) -> int:
        pairs = enumerate(zip(a, b, strict=False))
        return next((i for i, (x, y) in pairs if x != y), min(len(a), len(b)))

    return max(leading(one, other), leading(one[::-1], other[::-1]))
