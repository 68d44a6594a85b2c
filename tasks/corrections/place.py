"""Finding a list of texts on a page, mostly in order, as patience diff finds lines.

Texts are compared by their letters and digits alone, so spaces, line ends, case and punctuation
may differ. Those that the page has exactly as often as the list are anchors. The others are sought
between their anchors, and at last anywhere that is still free.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

# A word, a number, or one sign of a script that is written without spaces.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"\d+|[^\W\d_{_UNSPACED}]+|[^\W_]")
_HEAD = 8  # letters by which texts are indexed
_TRIED = 12  # occurrences weighed for one text, which keeps the time linear


class Place(NamedTuple):
    """Offsets in the page's text."""

    start: int
    end: int
    moved: bool = False
    """It stands elsewhere than the order of the list says."""


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", chr(code)).casefold() if chr(code).isalnum() else ""
        self[code] = "".join(filter(str.isalnum, plain))
        return self[code]


_FOLDED = _Folded()


def key_of(text: str) -> str:
    return text.translate(_FOLDED)


def place(page: str, texts: Sequence[str], ordered: int) -> list[Place | None]:
    """Where each text stands. Only the first `ordered` claim to be in reading order."""
    search = _Search(page, [key_of(text) for text in texts])
    search.in_order(ordered)
    in_order = set(search.found)
    search.anywhere()
    places: list[Place | None] = [None] * len(texts)
    for index, at in search.found.items():
        start, last = search.offsets[at], search.offsets[at + len(search.keys[index]) - 1]
        places[index] = Place(*_widened(page, texts[index], start, last + 1), index not in in_order)
    _place_signs(page, texts[:ordered], places)
    return places


class _Search:
    """Works on `letters`, the page without its spaces and punctuation."""

    def __init__(self, page: str, keys: list[str]) -> None:
        self.page, self.keys, self.letters = page, keys, key_of(page)
        self.offsets = [at for at, sign in enumerate(page) for _ in _FOLDED[ord(sign)]]
        starts = (bisect_left(self.offsets, word.start()) for word in WORD.finditer(page))
        self.edges = {*starts, len(self.letters)}
        self.occurrences = self._occurrences()
        self.found: dict[int, int] = {}

    def _occurrences(self) -> dict[str, list[int]]:
        """Where each key stands as whole words."""
        found: dict[str, list[int]] = {key: [] for key in self.keys}
        lengths = defaultdict(set)
        for key in filter(None, found):
            lengths[key[:_HEAD]].add(len(key))
        sizes = {len(head) for head in lengths}
        for at in sorted(self.edges):
            for head in {self.letters[at : at + size] for size in sizes} & lengths.keys():
                for length in lengths[head]:
                    if (
                        at + length in self.edges
                        and (key := self.letters[at : at + length]) in found
                    ):
                        found[key].append(at)
        return found

    def in_order(self, ordered: int) -> None:
        edges = [(-1, 0), *self._anchors(ordered), (ordered, len(self.letters))]
        for (before, cursor), (after, stop) in pairwise(edges):
            if before >= 0:
                self.found[before] = cursor
                cursor += len(self.keys[before])
            between = [index for index in range(before + 1, after) if self.keys[index]]
            for index, following in pairwise([*between, after]):
                then = self.keys[following] if following < ordered else ""
                if (at := self._next(self.keys[index], then, cursor, stop)) is not None:
                    self.found[index], cursor = at, at + len(self.keys[index])

    def _anchors(self, ordered: int) -> Iterator[tuple[int, int]]:
        counts = Counter(self.keys[:ordered])
        turns = {
            key: iter(places)
            for key, places in self.occurrences.items()
            if len(places) == counts[key]
        }
        pairs = [(n, next(turns[key])) for n, key in enumerate(self.keys[:ordered]) if key in turns]
        end = 0
        for index, at in _longest_rising(pairs):
            if at >= end:
                end = at + len(self.keys[index])
                yield index, at

    def _next(self, key: str, then: str, cursor: int, stop: int) -> int | None:
        """Best is where the next text follows at once, then where the last ended."""
        places = self.occurrences[key]
        first = bisect_left(places, cursor)
        tried = places[first : first + _TRIED]
        if self.letters.startswith(key, cursor) and (
            cursor + len(key) in self.edges or self._follows(then, cursor + len(key))
        ):
            tried = [cursor, *tried]  # It may be a part of a word.

        def fit(at: int) -> tuple[bool, bool, bool]:
            end = at + len(key)
            whole = self._parts_lines(at) and self._parts_lines(end)
            return self._follows(then, end), at == cursor, whole

        return max((at for at in tried if at + len(key) <= stop), key=fit, default=None)

    def _follows(self, key: str, at: int) -> bool:
        return bool(key) and self.letters.startswith(key, at)

    def _parts_lines(self, at: int) -> bool:
        if not 0 < at < len(self.offsets):
            return True
        return self.page.find("\n", self.offsets[at - 1], self.offsets[at]) >= 0

    def anywhere(self) -> None:
        """Each text that is left takes the next free occurrence after the text before it."""
        taken = bytearray(len(self.letters))
        for index, at in self.found.items():
            taken[at : at + len(self.keys[index])] = b"\1" * len(self.keys[index])
        cursor = 0
        for index, key in enumerate(self.keys):
            places = self.occurrences[key]
            while places and index not in self.found:
                at = places.pop(bisect_left(places, cursor) % len(places))
                if taken.find(1, at, at + len(key)) < 0:
                    taken[at : at + len(key)] = b"\1" * len(key)
                    self.found[index] = at
            if index in self.found:
                cursor = self.found[index] + len(key)


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest subsequence whose second members rise."""
    ends: list[int] = []
    ranks = []
    for _, value in pairs:
        ranks.append(rank := bisect_left(ends, value))
        ends[rank : rank + 1] = [value]
    chain: list[tuple[int, int]] = []
    for pair, rank in zip(reversed(pairs), reversed(ranks), strict=True):
        if rank == len(ends) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]


def _widened(page: str, text: str, start: int, end: int) -> tuple[int, int]:
    """Take in the punctuation around the letters, as far as the page has it too."""
    lead = next(n for n, sign in enumerate(text) if _FOLDED[ord(sign)])
    trail = next(n for n, sign in enumerate(reversed(text)) if _FOLDED[ord(sign)])
    before = _shared(text[:lead][::-1], page[max(0, start - 2 * lead) : start][::-1])
    return start - before, end + _shared(text[len(text) - trail :], page[end : end + 2 * trail])


def _shared(signs: str, page: str) -> int:
    """How far the page begins with these signs, whatever the spaces."""
    wanted, length = iter("".join(signs.split())), 0
    for at, sign in enumerate(page, 1):
        if not sign.isspace():
            if sign != next(wanted, None):
                break
            length = at
    return length


def _place_signs(page: str, texts: Sequence[str], places: list[Place | None]) -> None:
    """A text without letters, such as '★★★', must stand literally between its neighbours."""
    stops, stop = [], len(page)
    for found in reversed(places[: len(texts)]):
        stops.append(stop := found.start if found and not found.moved else stop)
    cursor = 0
    for index, (text, stop) in enumerate(zip(texts, reversed(stops), strict=True)):
        if not key_of(text) and (at := page.find(text.strip(), cursor, stop)) >= 0:
            places[index] = Place(at, at + len(text.strip()))
        if (found := places[index]) and not found.moved:
            cursor = found.end
