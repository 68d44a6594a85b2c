"""Text within a line as Markdown. Whatever the page says stays text."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from .model import Line

_MARKUP = re.compile(r"[\\`*\[\]<>|~#$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=]|:-))")
_BACKTICKS = re.compile(r"`+")
_NOT_IN_A_TARGET = re.compile(r"[\x00-\x20\x7f<>\\|`]")
_RUNS_CODE = re.compile(r"(?:javascript|vbscript|data):", re.IGNORECASE)


class _Span(NamedTuple):
    text: str
    href: str
    struck: bool
    code: bool


def fence(code: str, language: str) -> str:
    ticks = "`" * max(3, _most_backticks(code) + 1)
    return f"{ticks}{language}\n{code.replace(chr(13), chr(10))}\n{ticks}"


def paragraph(text: str) -> str:
    """Text from `spans` that opens a block, where more signs have a meaning."""
    return _BLOCK_START.sub(r"\g<0>\\", text)


def spans(line: Line, start: int, end: int, *, links: bool = True, in_cell: bool = False) -> str:
    """The visible text from `start` to `end`, with its links, its code and what is struck out."""
    written = ""
    for href, group in groupby(_spans(line, start, end, links), lambda span: span.href):
        text = _struck(list(group), in_cell)
        if href:
            written = written[:-1] + "\\!" if written.endswith("!") else written
            text = f"[{text}]({href})"
        written += text
    return written


def _spans(line: Line, start: int, end: int, links: bool) -> Iterator[_Span]:
    """A space belongs to a link or to code only if the text on both sides does."""
    before: _Span | None = None
    spaced, reached = False, start
    for run in line.runs_in(start, end):
        spaced, reached = spaced or run.start > reached, run.end
        text = " ".join(line.text[max(run.start, start) : min(run.end, end)].split())
        if text and not run.style.hidden:
            href = _target(run.href) if links else ""
            span = _Span(text, href, run.style.struck, run.is_code)
            if before and spaced:
                same = before.href == href
                struck, code = before.struck and span.struck, before.code and span.code
                yield _Span(" ", href if same else "", same and struck, same and code)
            yield span
            before, spaced = span, False


def _struck(held: list[_Span], in_cell: bool) -> str:
    parts = [(struck, _coded(list(g), in_cell)) for struck, g in groupby(held, lambda s: s.struck)]
    written = ""
    for index, (struck, text) in enumerate(parts):
        if struck:
            after = parts[index + 1][1][0] if parts[index + 1 :] else " "
            # Tildes count only between a word and what is no word.
            flanked = (text[0].isalnum() or not written[-1:].strip()) and (
                text[-1].isalnum() or after == " "
            )
            text = f"~~{text}~~" if flanked and written[-1:] != "~" else f"<del>{text}</del>"
        written += text
    return written


def _coded(held: list[_Span], in_cell: bool) -> str:
    written = ""
    for code, group in groupby(held, lambda span: span.code):
        text = "".join(span.text for span in group)
        if code:
            ticks, pad = "`" * (_most_backticks(text) + 1), " " * ("`" in (text[0], text[-1]))
            text = text.replace("|", "\\|") if in_cell else text
            written += f"{ticks}{pad}{text}{pad}{ticks}"
        else:
            written += _MARKUP.sub(r"\\\g<0>", text)
    return written


def _most_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)


def _target(href: str) -> str:
    """As Markdown takes it. A link that would run code has no target."""
    href = re.sub(r"[\t\r\n]", "", href).strip()
    if not href or _RUNS_CODE.match(href):
        return ""
    href = _NOT_IN_A_TARGET.sub(lambda found: quote(found[0]), href)
    return re.sub(r"[()]|&(?=#?\w+;)", r"\\\g<0>", href)
