"""Where a value begins and ends, when only the words around it can tell."""

from functools import cache

import regex

from ....config.language import DEFAULT, language
from ...text.words import conjunctions, fold, stop_words, words

_WORD = regex.compile(r"[\p{L}\p{N}]+(?:[-'’&.+#]+[\p{L}\p{N}]+)*[+#]*|\S")
_POSSESSIVE = regex.compile(r"['’]s?(?=\s|$)")
_WINDOW = 120
_MOST_MODIFIERS = 2


class Sentence:
    """The words around a place in a text."""

    def __init__(self, text: str, start: int, end: int, code: str) -> None:
        found = list(_WORD.finditer(text, max(start - _WINDOW, 0), end + _WINDOW))
        self._said, self._spans = [m[0] for m in found], [m.span() for m in found]
        held = [i for i, (a, b) in enumerate(self._spans) if a < end and start < b]
        self._first, self._last = (held[0], held[-1]) if held else (0, -1)
        self._given, self._code = (start, end), code
        self._small = stop_words(code) | conjunctions(code)

    def name(self, taken: list[tuple[int, int]]) -> tuple[int, int]:
        """The name that the place is part of. It stops short of the places that are `taken`.

        I am an [Associate Professor] in the [Department of Arts and Crafts] at [Elm University].
        """
        first, last = self._first, self._last
        if last < first:
            return self._given
        free = [not any(a < d and c < b for c, d in taken) for a, b in self._spans]
        proper = self._is_proper(first)
        while first and free[first - 1] and self._is_proper(first - 1):
            first -= 1
        first = first if proper else self._modified(first, free)
        linked = any(word in language(self._code).of for word in self._said[first : last + 1])
        while step := self._goes_on(last, free, proper, linked):
            last, linked = last + step, linked or step > 1
        return self._spans[first][0], self._spans[last][1]

    def _is_proper(self, at: int) -> bool:
        word = self._said[at] if at < len(self._said) else ""
        return word[:1].isupper() and (fold(word) not in self._small or word[1:].isupper())

    def _modified(self, first: int, free: list[bool]) -> int:
        """'an assistant professor': the words back to a small one, if that is near."""
        for at in range(first - 1, max(first - _MOST_MODIFIERS - 2, -1), -1):
            if fold(self._said[at]) in self._small:
                return at + 1
            if not (free[at] and self._said[at][0].isalpha()):
                break
        return first

    def _goes_on(self, last: int, free: list[bool], proper: bool, linked: bool) -> int:
        """How many more words belong to the name."""
        said, at = self._said, last + 1
        if at >= len(said):
            return 0
        if self._is_proper(at) or (proper and said[at][0].isdigit()):
            return int(free[at])
        joins = said[at] in language(self._code).of or said[at] == "&"
        joins |= linked and said[at] in conjunctions(self._code)
        joins |= said[at] == "." and len(said[last]) == 1  # an initial
        stop = at + 1
        while self._is_proper(stop):
            stop += 1
        return stop - at if joins and stop > at + 1 and all(free[at:stop]) else 0


def subject(text: str, start: int, end: int, code: str) -> tuple[int, int]:
    """Without the words by which a page speaks of itself.

    Welcome to [Ivo Tan]'s Home Page
    """
    page_name = _page_name(code)
    if not page_name.search(text, start, end):
        return start, end
    start = lead.end() if (lead := _fillers(code).match(text, start, end)) else start
    end = tail.start() if (tail := page_name.search(text, start, end)) else end
    return start, owner.start() if (owner := _POSSESSIVE.search(text, start, end)) else end


def _page_names(code: str) -> str:
    names = (name for each in (code, DEFAULT) for name in language(each).page_names)
    return "|".join(map(regex.escape, names))


@cache
def _page_name(code: str) -> regex.Pattern[str]:
    """A name such as 'home page'."""
    return regex.compile(rf"(?i)\W{{0,4}}\b(?:{_page_names(code)})\b")


@cache
def _fillers(code: str) -> regex.Pattern[str]:
    """A run of such names, greetings and small words. It is slow to compile, and seldom needed."""
    greetings = [greeting for each in (code, DEFAULT) for greeting in language(each).greetings]
    small = "|".join(map(regex.escape, sorted({*greetings, *stop_words(code)}, key=len)[::-1]))
    return regex.compile(rf"(?i)(?:\W|\b(?:{_page_names(code)}|{small})\b(?!\.))*+")


@cache
def _filler_words(code: str) -> frozenset[str]:
    own = [language(each) for each in (code, DEFAULT)]
    phrases = (phrase for one in own for phrase in (*one.page_names, *one.greetings))
    return stop_words(code).union(*map(words, phrases))


def is_filler(text: str, code: str) -> bool:
    """Whether it has only small words and those by which a page speaks of itself: 'About me'."""
    return _filler_words(code).issuperset(words(text))


def bare_name(text: str, start: int, end: int, code: str) -> tuple[int, int]:
    """Without the signs and the small words before it, and an ending of the possessive.

    of [Ivo Tan]'s
    """
    end = owner.start() if (owner := _POSSESSIVE.search(text, start, end)) else end
    found = [m for m in _WORD.finditer(text, start, end) if m[0][0].isalnum()]
    small = {*language(code).of, *language(code).joiners}
    if not (found := found[bool(found) and fold(found[0][0]) in small :]):
        return start, start
    return found[0].start(), found[-1].end() + text.startswith(".", found[-1].end(), end)
