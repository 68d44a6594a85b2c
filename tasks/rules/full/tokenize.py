"""The tokenization rule, guided by style as well as by punctuation."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...layout.model import Layout, Line, Style
from ..values import values
from .model import Token

# A comma does not part a name from its legal form or a number from its thousands.
_NAME_GOES_ON = r"\d{3}\b| ?(?i:inc|incorporated|ltd|llc|l\.l\.c|llp|plc|gmbh|corp|s\.a|jr|sr)\b"
_DELIMITER = re.compile(
    r"(?!\w| \w)"  # spares trying each form at most places
    rf"(?:[|•·▪●◦♦◆;]| @ |(?<=[a-z]{{5}})\. (?=[A-Z])|(?P<colon>:(?!\d|//)|：)"
    rf"|(?P<weak>,(?!{_NAME_GOES_ON})|[，、()（）\[\]—]| / | [-–]+ ?|[-–]+ |--+))"
)
_NUMBERING = re.compile(r"(?:\d\d?(?:\.\d\d?)*[.)] ?|[IVX]+[.)] |[A-H]\) )(?=[A-Z][A-Za-z])")
_EDGE = ' ,;:|/-–—@"'
_LONGEST_TOKENIZED_LINE = 2000


def tokenize(layout: Layout) -> list[list[Token]]:
    """Cut each line at delimiters, wide gaps and changes of style.

    "**Acme, Inc.** Editor, May 2001 - 2004"  →  "Acme, Inc."  "Editor"  "May 2001 - 2004"

    Unlike in the paper, a date, an address or a phone number is never cut.
    """
    return [_tokens(line) for line in layout.lines]


def _tokens(line: Line) -> list[Token]:
    text = line.text
    if line.code or len(text) > _LONGEST_TOKENIZED_LINE:
        return [Token(line.marker, len(text))]
    breaks = sorted({*line.tabs, *_style_changes(line)}) if len(line.runs) > 1 else line.tabs
    tokens: list[Token] = []
    reached = number.end() if (number := _NUMBERING.match(text)) else line.marker
    for start, end, kind in values(text):
        tokens += _split(text, reached, start, breaks)
        tokens.append(Token(start, end, kind))
        reached = end
    return tokens + list(_split(text, reached, len(text), breaks))


def _style_changes(line: Line) -> Iterator[int]:
    def seen(style: Style) -> tuple[object, ...]:
        return style.bold, style.italic, style.hidden

    for left, right in pairwise(line.runs):
        between_words = not line.text[right.start - 1 : right.start + 1].isalnum()
        initial = min(left.end - left.start, right.end - right.start) == 1
        resized = left.style.size != right.style.size and not initial
        renamed = left.names != right.names and left.names and right.names
        if between_words and (seen(left.style) != seen(right.style) or resized or renamed):
            yield right.start


def _split(text: str, start: int, end: int, breaks: list[int]) -> Iterator[Token]:
    cuts = [(m.start(), m.end(), m.lastgroup) for m in _DELIMITER.finditer(text, start, end)]
    if breaks:
        cuts += [(at, at, None) for at in breaks if start < at < end]
        cuts.sort(key=lambda cut: cut[:2])
    joined = False
    for stop, resume, kind in [*cuts, (end, end, None)]:
        piece = text[start:stop]
        if any(map(str.isalnum, piece)):
            first = stop - len(piece.lstrip(_EDGE))
            last = start + len(piece.rstrip(_EDGE))
            yield Token(
                first, last, None, text[last : last + 2].lstrip()[:1] in (":", "："), joined
            )
            joined = True
        joined = joined and kind is not None
        start = max(start, resume)
