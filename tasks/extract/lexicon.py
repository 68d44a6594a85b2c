"""Finding concept instances in text: the paper's identification by synonyms."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate

import regex

from ...config.errors import PageError
from ...config.language import DEFAULT, Locale
from ...config.parts import AMOUNTS, Signs, Term
from ..text.amounts import amounts
from ..text.words import WORD, lemmas
from .mention import Mention

# A pattern that backtracks without end costs a page this many seconds, then the page is refused.
PATTERN_SECONDS = 2
_LINES_AT_ONCE = 200

_SHORT_KATAKANA = regex.compile(r"[\p{Katakana}ー]{1,3}")

# What may match a line by itself, and yet not among its neighbours.
_SEES_ITS_ENDS = re.compile(r"\\[AZzGK]|\(\?[>(]|\(\?\w*-|\(\*|[*+?}]\+")
_NEGATION = re.compile(r"\(\?<?!")
_MAY_MATCH_NEWLINE = re.compile(r"\\[^bBdwpS\W]|\\p(?!\{[LN])|\[[\^:]|\(\?\w*s|[\t\n]")


class Lexicon:
    """The instances, patterns and amounts of a topic, for pages in the language `code`."""

    def __init__(self, terms: tuple[Term, ...], code: str = DEFAULT) -> None:
        self._code = code
        self._phrases: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of the phrases, by first word
        self._amounts: dict[str, list[str]] = defaultdict(list)
        for term in terms:
            for instance in term.instances:
                if phrase := tuple(lemmas(instance, code)):
                    self._phrases[phrase].append((term.concept, instance))
                    self._lengths[phrase[0]].add(len(phrase))
            if term.type and term.type in AMOUNTS and not term.patterns:  # the user's form wins
                self._amounts[term.type].append(term.concept)
        self._patterns = [(t.concept, _compiled(pattern)) for t in terms for pattern in t.patterns]

    def instances(self, text: str) -> list[Mention]:
        """Whole-word matches in order. One inside a longer match does not count."""
        said = _lemmas(text, self._code)
        if self._lengths.keys().isdisjoint(said):
            return []
        spans: list[tuple[int, int]] = []
        hits: list[Mention] = []
        reached = 0
        for i in [i for i, word in enumerate(said) if word in self._lengths]:
            phrases = (said[i : i + length] for length in self._lengths[said[i]])
            phrase = max(filter(self._phrases.__contains__, phrases), key=len, default=())
            if phrase and i + len(phrase) > reached:
                spans = spans or [word.span() for word in WORD.finditer(text)]
                start, end = spans[i][0], spans[i + len(phrase) - 1][1]
                if not _inside_loanword(text, start, end):
                    reached = i + len(phrase)
                    hits += [
                        Mention(start, end, concept, "instance", term)
                        for concept, term in self._phrases[phrase]
                    ]
        return hits

    def patterns(self, text: str) -> list[Mention]:
        return [
            Mention(start, end, concept, "pattern")
            for concept, pattern in self._patterns
            for start, end in _spans(concept, pattern, text)
        ]

    def amounts(self, text: str, locale: Locale) -> list[Mention]:
        return [
            Mention(amount.start, amount.end, concept, "amount", type)
            for type, concepts in self._amounts.items()
            for amount in amounts(text, type, locale)
            for concept in concepts
        ]

    def in_lines(self, lines: list[str], locale: Locale) -> list[list[Mention]]:
        """The instances, amounts and patterns in each line. A pattern sees one line at a time."""
        hits = [self.instances(line) + self.amounts(line, locale) for line in lines]
        for first in range(0, len(lines), _LINES_AT_ONCE):
            some = lines[first : first + _LINES_AT_ONCE]
            text, ends = "\n".join(some), list(accumulate(len(line) + 1 for line in some))
            for concept, pattern in self._patterns:
                for number in _worth_a_search(concept, pattern, text, ends):
                    spans = _spans(concept, pattern, some[number])
                    hits[first + number] += [Mention(*span, concept, "pattern") for span in spans]
        return hits


@lru_cache(maxsize=1 << 11)
def _lemmas(text: str, code: str) -> tuple[str, ...]:
    """A page's lines are searched for instances, and then for labels."""
    return tuple(lemmas(text, code))


def _inside_loanword(text: str, start: int, end: int) -> bool:
    """Katakana compounds have no spaces, so a long word counts inside one. A short one would be
    found by chance: パス in パスタ."""
    if text.isascii() or not _SHORT_KATAKANA.fullmatch(text, start, end):
        return False
    return any(map(_SHORT_KATAKANA.match, (text[max(start - 1, 0) : start], text[end : end + 1])))


def _worth_a_search(
    concept: str, pattern: regex.Pattern[str], text: str, ends: list[int]
) -> Iterator[int]:
    """A search with a time limit is slow to start, so one scan of many lines picks those that
    may match, if the lines around cannot hinder the pattern. The scan also limits their sum."""
    source, spans = pattern.pattern, _spans(concept, pattern, text)
    if _SEES_ITS_ENDS.search(source) or (
        _NEGATION.search(source) and _MAY_MATCH_NEWLINE.search(source)
    ):
        return iter(range(len(ends)))
    return iter({n for a, b in spans for n in range(bisect(ends, a), bisect(ends, b - 1) + 1)})


def _spans(concept: str, pattern: regex.Pattern[str], text: str) -> list[tuple[int, int]]:
    return [match.span() for match in matches(concept, pattern.pattern, text)]


def rejects(signs: Signs, text: str) -> bool:
    return any(_search(signs.concept, pattern, text) for pattern in signs.reject)


def _search(concept: str, pattern: str, text: str) -> regex.Match[str] | None:
    compiled = _compiled(pattern)
    try:
        return compiled.search(text, timeout=PATTERN_SECONDS)
    except (TimeoutError, MemoryError):
        raise _too_slow(concept, compiled) from None


def matches(concept: str, pattern: str, text: str) -> list[regex.Match[str]]:
    compiled = _compiled(pattern)
    try:
        return [match for match in compiled.finditer(text, timeout=PATTERN_SECONDS) if match[0]]
    except (TimeoutError, MemoryError):
        raise _too_slow(concept, compiled) from None


def _too_slow(concept: str, pattern: regex.Pattern[str]) -> PageError:
    return PageError(
        f"the pattern '{pattern.pattern}' of {concept} ran for over {PATTERN_SECONDS} s; "
        "remove its nested repetition"
    )


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    """The library's own cache holds 500, and a page's lexicon is built anew."""
    return regex.compile(pattern, regex.MULTILINE)


@lru_cache(maxsize=32)
def lexicon(terms: tuple[Term, ...], code: str = DEFAULT) -> Lexicon:
    return Lexicon(terms, code)
