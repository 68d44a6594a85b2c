"""The tokenization rule, guided by style as well as by punctuation."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import regex

from ...config.language import Locale, language, languages
from ..layout.model import Heading, Layout, Line, Style
from ..text.values import Value, attributes, values
from ..tree import Node
from .document import Document, Token

# A sign that leans on a word is part of it: --all, -5, /usr, @ann, std::map, 3,75, open().
_DELIMITER = r"""(?!\w|[ ]\w)  # spares trying each form at most places
(?: [|•·▪●◦♦◆;；｜。] | [ ]@[ ] | (?<=\p{{Ll}}{{5}})\.[ ](?=\p{{Lu}})
  | (?P<colon> (?<!:):(?![\d:]|//) (?:(?<=\S:)|(?!\S)) | ： )
  | (?P<weak> ,(?!(?<=\d,)\d|\d{{3}}\b|[ ]?(?i:{legal_forms})\b) | [，、（）—]
      | \((?!\)) | (?<!\()\) | \[(?!\]) | (?<!\[)\] | [ ]/[ ]
      | [ ][-–]+[ ] | [ ]–(?!\d) | [-–]+[ ]
      | (?<=[\w.)])--+ ) )"""
_NUMBERING = regex.compile(r"(?:\d\d?(?:\.\d\d?)*[.)] ?|[IVX]+[.)] |[A-H]\) )(?=\p{Lu}\p{L})")
_ISO_DATE = re.compile(r"\d{4}-\d\d")
_LEADING = re.compile(r"(?:[ ,;|—]|[-–/:@]+(?= |$))*")
_TIED = re.compile(r"[-–/:@]*")
_TRAILING = " ,;:|–—-"
_LONGEST_TOKENIZED_LINE = 2000
_LONGEST_BYLINE = 100


def tokenize(layout: Layout, headings: list[Heading], partition: Node) -> Document:
    """Cut each line at delimiters, wide gaps and changes of style.

    "**Acme, Inc.** Editor, May 2001 - 2004"  →  "Acme, Inc."  "Editor"  "May 2001 - 2004"

    Unlike in the paper, a date, an address or a phone number is never cut.
    """
    tokens = [
        _tokens(line, layout.locale, layout.machine_values.get(number, []))
        for number, line in enumerate(layout.lines)
    ]
    return Document(layout, headings, partition, tokens)


@cache
def _delimiter() -> regex.Pattern[str]:
    """A comma does not part a name from its legal form, in whatever language."""
    forms = (form for own in languages().values() for form in own.legal_forms)
    either = "|".join(map(regex.escape, dict.fromkeys(forms)))
    return regex.compile(_DELIMITER.format(legal_forms=either), regex.VERBOSE)


def _tokens(line: Line, locale: Locale, machine: list[tuple[int, int, str]]) -> list[Token]:
    text = line.text
    if line.code or len(text) > _LONGEST_TOKENIZED_LINE:
        return [Token(line.marker, len(text))]
    breaks = sorted({*line.tabs, *_style_changes(line)}) if len(line.runs) > 1 else line.tabs
    tokens: list[Token] = []
    reached = number.end() if (number := _NUMBERING.match(text)) else line.marker
    for start, end, kind in _with_times(text, locale, machine):
        tokens += _split(text, reached, start, breaks)
        tokens.append(Token(start, end, kind))
        reached = end
    return tokens + list(_split(text, reached, len(text), breaks))


def _with_times(text: str, locale: Locale, machine: list[tuple[int, int, str]]) -> list[Value]:
    """A `time` element is a date whatever its text, and so is '3 days ago' outside prose."""
    found = values(text, locale)
    times = [
        (a, b) for a, b, value in machine if _ISO_DATE.match(value) and attributes(value, "date")
    ]
    if len(text) < _LONGEST_BYLINE:
        times += (match.span() for match in _time_ago(locale.language).finditer(text))
    for start, end in times:
        if all(other.end <= start or end <= other.start for other in found):
            found = sorted([*found, Value(start, end, "date")])
    return found


@cache
def _time_ago(code: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{language(code).time_ago or '(?!)'})(?![a-z])")


def _style_changes(line: Line) -> Iterator[int]:
    def seen(style: Style) -> tuple[object, ...]:
        return style.bold, style.italic, style.hidden, style.struck

    for left, right in pairwise(line.runs):
        between_words = not line.text[right.start - 1 : right.start + 1].isalnum()
        initial = min(left.end - left.start, right.end - right.start) == 1
        resized = left.style.size != right.style.size and not initial
        renamed = left.names != right.names and left.names and right.names
        if between_words and (seen(left.style) != seen(right.style) or resized or renamed):
            yield right.start


def _split(text: str, start: int, end: int, breaks: list[int]) -> Iterator[Token]:
    cuts = [(m.start(), m.end(), m.lastgroup) for m in _delimiter().finditer(text, start, end)]
    if breaks:
        cuts += [(at, at, None) for at in breaks if start < at < end]
        cuts.sort(key=lambda cut: cut[:2])
    joined = False
    for stop, resume, kind in [*cuts, (end, end, None)]:
        if any(map(str.isalnum, text[start:stop])):
            first, last = _trimmed(text, start, stop)
            label = text[last : last + 2].lstrip()[:1] in (":", "：")
            yield Token(first, last, None, label, joined)
            joined = True
        joined = joined and kind is not None
        start = max(start, resume)


def _trimmed(text: str, start: int, stop: int) -> tuple[int, int]:
    """Without the signs that stand loose, or that tie it to a neighbour: '2001-Editor'."""
    if start and text[start - 1].isalnum():
        start += len(_prefix(_TIED, text, start, stop))
    start += len(_prefix(_LEADING, text, start, stop))
    piece = text[start:stop].rstrip(_TRAILING)
    if piece.endswith((" /", " @")) or (piece[-1] in "/@" and text[stop : stop + 1].isalnum()):
        piece = piece[:-1].rstrip(_TRAILING)
    return start, start + len(piece)


def _prefix(pattern: re.Pattern[str], text: str, start: int, stop: int) -> str:
    return match[0] if (match := pattern.match(text, start, stop)) else ""
