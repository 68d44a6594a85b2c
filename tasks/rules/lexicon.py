"""Finding concept instances in text: the paper's identification by synonyms."""

import re
import unicodedata
from bisect import bisect
from functools import lru_cache
from itertools import accumulate, chain, filterfalse, islice, pairwise
from typing import NamedTuple

import regex

from ...config.errors import PageError
from ...config.parts import Term

# A pattern that backtracks without end costs a page this many seconds, then the page is refused.
PATTERN_SECONDS = 2
_LINES_AT_ONCE = 200
PATTERN = "pattern"  # the reason that a hit by a pattern gives

_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*(?:(?:\+\+|#)(?!\w))?")  # C++ is not C
_ENDING = re.compile(r"(?<=\w{4})(?:ing|i?ed|e)$")
_PLURAL = re.compile(r"(?<=\w{2})(?:(?<=[^aeiou])(?:ies|ie|y)|(?:(?<=[sxzho])es?|(?<!s)s))$")


class Hit(NamedTuple):
    start: int
    end: int
    concept: str
    why: str


@lru_cache(maxsize=1 << 15)
def fold(word: str) -> str:
    """One spelling for a word whatever its case, accents and number: Activités, activite."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    bare = "".join(filterfalse(unicodedata.combining, letters))
    for _ in range(2):  # courses, course and cours must meet, as must statuses and status
        bare = _PLURAL.sub("", bare)
    return bare


def words(text: str) -> list[str]:
    return list(chain.from_iterable(map(_words_between_spaces, text.split())))


@lru_cache(maxsize=1 << 15)
def _words_between_spaces(text: str) -> list[str]:
    return list(map(fold, _WORD.findall(text)))


@lru_cache(maxsize=1 << 12)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


@lru_cache(maxsize=1 << 15)
def analysed(instance: str) -> tuple[list[str], list[str]]:
    """Its words, and the stems of those that are long enough for a text to resemble it by."""
    phrase = words(instance)
    return phrase, [_stem(word) for word in phrase if len(word) > 3]


def hints(text: str) -> list[str]:
    """The stems of each two words joined, then of each word from the last."""
    said = words(text)
    return list(map(_stem, [*map("".join, pairwise(said)), *reversed(said)]))


class Lexicon:
    def __init__(self, terms: tuple[Term, ...]) -> None:
        self._phrases: dict[str, list[tuple[list[str], str, str]]] = {}
        self._stems: dict[str, set[str]] = {}
        for term in terms:
            for instance in term.instances:
                phrase, stems = analysed(instance)
                for stem in stems:
                    self._stems.setdefault(stem, set()).add(term.concept)
                if phrase:
                    self._phrases.setdefault(phrase[0], []).append((phrase, term.concept, instance))
        self._patterns = [
            (term.concept, regex.compile(pattern, regex.MULTILINE))
            for term in terms
            for pattern in term.patterns
        ]

    def instances(self, text: str) -> list[Hit]:
        """Whole-word matches in order. One inside a longer match does not count."""
        folded = words(text)
        if self._phrases.keys().isdisjoint(folded):
            return []
        unread, read = _WORD.finditer(text), list[re.Match[str]]()
        hits: list[Hit] = []
        for i in [i for i, word in enumerate(folded) if word in self._phrases]:
            found = [p for p in self._phrases[folded[i]] if folded[i : i + len(p[0])] == p[0]]
            if found and (stop := i + max(len(phrase) for phrase, _, _ in found)) > len(read):
                read += islice(unread, stop - len(read))
                hits += [
                    Hit(read[i].start(), read[-1].end(), concept, f"instance '{instance}'")
                    for phrase, concept, instance in found
                    if i + len(phrase) == stop
                ]
        return hits

    def resembling(self, text: str) -> list[str]:
        """The concepts that a text hints at, though it holds no instance: by a word that is part
        of the instances of one concept alone, in whatever form, or by two words that make one."""
        return [
            concept
            for stem in hints(text)
            if len(own := self._stems.get(stem, ())) == 1
            for concept in own
        ]

    def patterns(self, text: str) -> list[Hit]:
        return [
            Hit(start, end, concept, PATTERN)
            for concept, pattern in self._patterns
            for start, end in _spans(concept, pattern, text)
        ]

    def in_lines(self, lines: list[str]) -> list[list[Hit]]:
        """The instances and patterns in each line. A search with a time limit is slow to start,
        so each pattern first scans many lines at once for those that are worth a search."""
        hits = [self.instances(line) for line in lines]
        for first in range(0, len(lines), _LINES_AT_ONCE):
            some = lines[first : first + _LINES_AT_ONCE]
            text, ends = "\n".join(some), list(accumulate(len(line) + 1 for line in some))
            for concept, pattern in self._patterns:
                touched = {
                    number
                    for start, end in _spans(concept, pattern, text)
                    for number in range(bisect(ends, start), bisect(ends, end - 1) + 1)
                }
                for number in touched:
                    spans = _spans(concept, pattern, some[number])
                    hits[first + number] += [Hit(*span, concept, PATTERN) for span in spans]
        return hits


def _spans(concept: str, pattern: regex.Pattern[str], text: str) -> list[tuple[int, int]]:
    try:
        return [m.span() for m in pattern.finditer(text, timeout=PATTERN_SECONDS) if m[0]]
    except TimeoutError:
        raise PageError(
            f"the pattern '{pattern.pattern}' of {concept} ran for over {PATTERN_SECONDS} s; "
            "remove its nested repetition"
        ) from None


@lru_cache(maxsize=8)
def lexicon(terms: tuple[Term, ...]) -> Lexicon:
    return Lexicon(terms)
