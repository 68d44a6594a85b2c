"""Cutting the head of a record into the parts that can move to different slots."""

import re
from itertools import pairwise

from ..layout.model import Line
from ..text.values import values

Span = tuple[int, int, str]
"""A start, an end and a role."""

DELIMITERS = " ,;:|•·▪●◦♦/–—-"
_BREAK = re.compile(r" [|•·▪●◦♦/–—-]+ |(?<=\w)[|—](?=\w)")
_ONE_WORD = re.compile(r"\w+ ")
_LEADS_ON = re.compile(r"(?:[a-z]{1,4}|[\w .]{1,20}:) ?")


def spans(line: Line, start: int, fields: list[Span]) -> list[Span]:
    """Spans that hold every word of the line from `start` on. Without fields it is cut at dates,
    wide gaps, bars, dashes and changes of emphasis.

    "**Editor** at Acme (2001)"  →  "Editor"  "at Acme"  date "2001"
    """
    text = line.text
    known = fields or [(a, b, kind) for a, b, kind in values(text) if kind == "date"]
    known = [(a, _closed(text, a, b), role) for a, b, role in known if a >= start]
    breaks = sorted({*line.tabs, *_changes(line), *(m.start() for m in _BREAK.finditer(text))})
    found: list[Span] = []
    for a, b, role in [*known, (len(text), len(text), "")]:
        cuts = [start, *(at for at in breaks if start < at < a), a] if start < a else []
        for left, right in pairwise(cuts):
            words = text[left:right].lstrip(DELIMITERS)
            label = (
                role != "date"
                and _ONE_WORD.fullmatch(words)
                and a - 1 not in breaks
                and a not in breaks
            )
            if role and right == a and (label or _LEADS_ON.fullmatch(words)):
                a -= len(words)
            elif any(map(str.isalnum, text[left:right])):
                found.append((*trimmed(text, left, right), ""))
        if max(a, start) < b:
            found.append((max(a, start), b, role))
        start = max(start, b)
    return found or [(0, len(text), "")]


def is_sentence(line: Line) -> bool:
    """Prose may name an employer and a year, but it would not survive their being moved."""
    words = line.text.split()
    flowing = sum(word[0].islower() for word in words) > max(len(words) / 3, 6)
    return flowing and line.text.endswith(".") and not line.tabs and ":" not in line.text[:30]


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Without the delimiters at its ends, and the brackets that belong to its neighbours."""
    piece = text[start:end]
    start, end = end - len(piece.lstrip(DELIMITERS + ").]")), end
    start -= text[start - 1 : start] == "." and text[start - 2 : start - 1] in " " and start > 0
    piece = text[start:end].rstrip(DELIMITERS + "([")
    if piece.count("(") != piece.count(")"):
        start += piece.startswith("(")
        piece = piece.removeprefix("(").removesuffix(")")
    return start, start + len(piece)


def _closed(text: str, start: int, end: int) -> int:
    unclosed = text.count("(", start, end) > text.count(")", start, end)
    return end + (unclosed and text.startswith(")", end))


def _changes(line: Line) -> list[int]:
    return [
        right.start
        for left, right in pairwise(line.runs)
        if (left.style.bold, left.style.italic) != (right.style.bold, right.style.italic)
        if not line.text[right.start - 1 : right.start + 1].isalnum()
    ]
