"""What a reader returns, and finding those words on the page."""

import unicodedata

import regex

from ...config.errors import PageError
from ..text.words import SPACED

Quotations = dict[str, list[str]]
"""By concept."""

_ALIKE = {sign: f"[{signs}]" for signs in ("'‘’", '"“”„', "-‐‑–—") for sign in signs}
_UNSEEN = "\u00ad\u200b\u200c\u200d\u2060"
_AROUND = " \"'‘’“”„«».,;…"
# Within a word or a number: 'MIT' is not in 'SUBMIT', nor '500' in '1,500'.
_EDGE = rf"(?!(?<={SPACED})[{SPACED}\p{{M}}]|(?<=\d[.,])\d|(?<=\d)[.,]\d)"


class BusyError(PageError):
    """The reader failed through no fault of the page."""


def as_quotations(reply: object, questions: dict[str, str]) -> Quotations:
    """A lone text stands for a list of one, and None or a missing key for an empty list."""
    if not isinstance(reply, dict):
        raise PageError(f"it returned {type(reply).__name__}, not a dict of lists of quotations")
    found = {}
    for name in questions:
        given = reply.get(name)
        items = [
            one
            for one in (given if isinstance(given, list | tuple) else [given])
            if one is not None
        ]
        if not all(isinstance(one, str | int | float) for one in items):
            raise PageError(f"its answer for {name} is not a list of quotations")
        found[name] = [str(one) for one in items if one != ""]
    return found


def occurrences(quotation: str, text: str) -> list[tuple[int, int]]:
    """Where each starts and ends: as it was written, else in any case, else without end signs.

    Spacing and the style of quotes and dashes may differ.
    """
    bare = quotation.strip(_AROUND)
    for words, flags in (quotation, 0), (quotation, regex.I), (bare, regex.I):
        if bare and len(words) <= 2 * len(text):
            pattern = regex.compile(_pattern(words), flags | regex.V1, cache_pattern=False)
            if found := [match.span() for match in pattern.finditer(text)]:
                return found
    return []


def _pattern(quotation: str) -> str:
    words = (regex.findall(r"\X", word) for word in quotation.split())
    body = r"\s+".join(f"[{_UNSEEN}]*".join(map(_letter, letters)) for letters in words)
    return f"{_EDGE}{body}{_EDGE}"


def _letter(letter: str) -> str:
    forms = {letter, *(unicodedata.normalize(form, letter) for form in ("NFC", "NFD"))}
    return _ALIKE.get(letter) or f"(?:{'|'.join(map(regex.escape, sorted(forms)))})"
