"""Looking up a language's phrases at a place in a text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Generic, TypeVar

import regex

from ...config.language import DEFAULT, language, languages
from .words import UNSPACED, fold

T = TypeVar("T")

LETTERS = re.compile(r"[^\W\d_]+")

_SIGNS = dict.fromkeys("‐‑‒–—―−－", "-") | dict.fromkeys("’‘`´", "'") | {"〜": "~"}
_SIGNS |= {"٫": ".", "٬": ",", "⁄": "/", "º": "°", "˚": "°"} | dict.fromkeys(
    "\u200e\u200f\u061c\u2066\u2069", " "
)
_SPACED_LETTER = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}\p{{Hangul}}]]", regex.V1)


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


def within_word(text: str, at: int) -> bool:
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
        self._by_first: dict[str, list[int]] = {}
        self._by_last: dict[str, list[int]] = {}
        for phrase in sorted(self.meanings, key=len, reverse=True):
            for lengths, letter in (self._by_first, phrase[0]), (self._by_last, phrase[-1]):
                if len(phrase) not in lengths.setdefault(letter, []):
                    lengths[letter].append(len(phrase))

    @staticmethod
    def of(code: str, key: str) -> "Vocabulary[str]":
        """The phrases under a key of every language's file. Each means its language."""
        return Vocabulary((p, each) for each in spoken(code) for p in getattr(language(each), key))

    def starting(self, text: str, at: int, whole: bool = True) -> tuple[int, T] | None:
        """The end and meaning of the longest phrase that starts here. Unless it must be `whole`,
        it may end within a word."""
        for length in self._by_first.get(text[at : at + 1], ()):
            if (phrase := text[at : at + length]) in self.meanings:
                end = at + len(phrase)
                if not (whole and within_word(text, end)):
                    return end, self.meanings[phrase]
        return None

    def ending(self, text: str, at: int) -> tuple[int, T] | None:
        """The start and meaning of the longest phrase that ends here."""
        for length in self._by_last.get(text[at - 1 : at], ()):
            start = at - length
            if start >= 0 and text[start:at] in self.meanings and not within_word(text, start):
                return start, self.meanings[text[start:at]]
        return None

    @property
    def pattern(self) -> str:
        """A regular expression for any of the phrases."""
        longest_first = sorted(self.meanings, key=len, reverse=True)
        return f"(?:{'|'.join(map(regex.escape, longest_first)) or '(?!)'})"


@cache
def phrases(key: str, code: str) -> Vocabulary[str]:
    """Those under a key of the language's file, and of the English one."""
    return Vocabulary((p, each) for each in (code, DEFAULT) for p in getattr(language(each), key))


def past_space(text: str, at: int) -> int:
    while text.startswith(" ", at):
        at += 1
    return at


def before_space(text: str, at: int) -> int:
    while text.endswith(" ", 0, at):
        at -= 1
    return at
