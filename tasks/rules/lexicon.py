"""Finding concept instances in text: the paper's identification by synonyms."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from ...config.errors import PageError
from ...config.parts import Term

# A pattern that backtracks without end costs a page this many seconds, then the page is refused.
PATTERN_SECONDS = 2
PATTERN = "pattern"  # the reason that a hit by a pattern gives

_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*(?:(?:\+\+|#)(?!\w))?")  # C++ is not C
_ENDING = re.compile(r"(?<=\w{4})(?:ing|i?ed|e)$")
_PLURAL = re.compile(r"(?<=\w{2})(?:(?<=[^aeiou])(?:ies|ie|y)|(?:(?<=[sxzho])es?|(?<!s)s))$")


class Hit(NamedTuple):
    start: int
    end: int
    concept: str
    why: str


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """One spelling for a word whatever its case, accents and number: Activités, activite."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    for _ in range(2):  # courses, course and cours must meet, as must statuses and status
        bare = _PLURAL.sub("", bare)
    return bare


def words(text: str) -> list[str]:
    return list(map(fold, _WORD.findall(text)))


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


class Lexicon:
    def __init__(self, terms: tuple[Term, ...]) -> None:
        self._phrases: dict[str, list[tuple[list[str], str, str]]] = {}
        self._stems: dict[str, set[str]] = {}
        for term in terms:
            for word in (word for word in words(" ".join(term.instances)) if len(word) > 3):
                self._stems.setdefault(_stem(word), set()).add(term.concept)
            for instance in term.instances:
                if phrase := words(instance):
                    self._phrases.setdefault(phrase[0], []).append((phrase, term.concept, instance))
        self._patterns = [
            (term.concept, regex.compile(pattern)) for term in terms for pattern in term.patterns
        ]

    def instances(self, text: str) -> list[Hit]:
        """Whole-word matches in order. One inside a longer match does not count."""
        folded = words(text)
        if self._phrases.keys().isdisjoint(folded):
            return []
        spans = [match.span() for match in _WORD.finditer(text)]
        hits: list[Hit] = []
        reached = 0
        for i in [i for i, word in enumerate(folded) if word in self._phrases]:
            found = [p for p in self._phrases[folded[i]] if folded[i : i + len(p[0])] == p[0]]
            stop = i + max((len(phrase) for phrase, _, _ in found), default=0)
            if found and stop > reached:
                reached = stop
                hits += [
                    Hit(spans[i][0], spans[stop - 1][1], concept, f"instance '{instance}'")
                    for phrase, concept, instance in found
                    if i + len(phrase) == stop
                ]
        return hits

    def resembling(self, text: str) -> list[str]:
        """The concepts that a text hints at, though it holds no instance: by a word that is part
        of the instances of one concept alone, in whatever form, or by two words that make one."""
        said = words(text)
        stems = map(_stem, [*map("".join, pairwise(said)), *reversed(said)])
        return [
            concept
            for stem in stems
            if len(own := self._stems.get(stem, ())) == 1
            for concept in own
        ]

    def patterns(self, text: str) -> list[Hit]:
        hits = []
        for concept, pattern in self._patterns:
            try:
                spans = [m.span() for m in pattern.finditer(text, timeout=PATTERN_SECONDS)]
            except TimeoutError:
                raise PageError(
                    f"the pattern '{pattern.pattern}' of {concept} ran for over "
                    f"{PATTERN_SECONDS} s on one line; remove its nested repetition"
                ) from None
            hits += [Hit(start, end, concept, PATTERN) for start, end in spans if start < end]
        return hits


@lru_cache(maxsize=8)
def lexicon(terms: tuple[Term, ...]) -> Lexicon:
    """Compiled once for all the pages of a run."""
    return Lexicon(terms)
