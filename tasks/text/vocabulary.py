"""Looking up a language's phrases at a place in a text."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from typing import Generic, TypeVar

import regex

from ...config.language import languages
from .words import UNSPACED, fold

T = TypeVar("T")

_SIGNS = dict.fromkeys("‐‑‒–—―−－", "-") | dict.fromkeys("’‘`´", "'") | {"〜": "~"}
_SPACED_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]", regex.V1)


class _Plain(dict[int, str]):
    def __missing__(self, point: int) -> str:
        sign = chr(point)
        if sign.isdecimal():
            self[point] = str(int(sign))
        elif unicodedata.category(sign) == "No" or len(folded := fold(sign)) != 1:
            self[point] = _SIGNS.get(sign, sign)  # ² and ½ are no digits
        else:
            self[point] = _SIGNS.get(sign, folded)
        return self[point]


_PLAIN = _Plain()


def plain(text: str) -> str:
    """The text folded letter by letter, with one kind of digit, dash and apostrophe. Its offsets
    are those of the original."""
    return text.lower() if text.isascii() else text.translate(_PLAIN)


def _within_word(text: str, at: int) -> bool:
    return at > 0 and is_spaced_letter(text[at - 1]) and is_spaced_letter(text[at : at + 1])


@cache
def is_spaced_letter(sign: str) -> bool:
    return bool(_SPACED_LETTER.match(sign))


def spoken(code: str) -> list[str]:
    """The languages to expect on a page: its own, then all others, as pages mix them."""
    return list(dict.fromkeys([code, *languages()]))


class Vocabulary(Generic[T]):
    """Phrases with their meanings, for `plain` text. A phrase keeps its first meaning."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self.meanings: dict[str, T] = {}
        for phrase, meaning in entries:
            for form in ("NFC", "NFD") if phrase else ():
                self.meanings.setdefault(plain(unicodedata.normalize(form, phrase)), meaning)
        self._lengths = sorted(set(map(len, self.meanings)), reverse=True)

    @staticmethod
    def of(code: str, phrases: Callable[[str], Iterable[str]]) -> "Vocabulary[str]":
        """The phrases of every language. Each means the language that it belongs to."""
        return Vocabulary((phrase, each) for each in spoken(code) for phrase in phrases(each))

    def starting(self, text: str, at: int) -> tuple[int, T] | None:
        """The end and meaning of the longest phrase that starts here."""
        for end in (at + length for length in self._lengths if at + length <= len(text)):
            if text[at:end] in self.meanings and not _within_word(text, end):
                return end, self.meanings[text[at:end]]
        return None

    def ending(self, text: str, at: int) -> tuple[int, T] | None:
        """The start and meaning of the longest phrase that ends here."""
        for start in (at - length for length in self._lengths if length <= at):
            if text[start:at] in self.meanings and not _within_word(text, start):
                return start, self.meanings[text[start:at]]
        return None

    @property
    def pattern(self) -> str:
        """A regular expression for any of the phrases."""
        longest_first = sorted(self.meanings, key=len, reverse=True)
        return f"(?:{'|'.join(map(regex.escape, longest_first)) or '(?!)'})"


def past_space(text: str, at: int) -> int:
    return at + text.startswith(" ", at)


def before_space(text: str, at: int) -> int:
    return at - text.endswith(" ", 0, at)
