"""Blocks: the stretches of text between separators, each with the way it looks."""

import re
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from .model import Layout, Line, Run, Style

LEVELS = {f"h{level}": level for level in range(1, 7)}
_ROLES = frozenset([*LEVELS, "dt", "summary", "legend", "caption"])
_WRAPPERS = frozenset(["html", "body", "div", "center", "section"])
CONTINUED = "continued"
"""The role of the further lines of such an element."""
_MOST_LINES_IN_A_HEADING = 4
_LONGEST_LABEL = 80
# Not the colon of a time, a URL or a namespace.
_COLON = re.compile(r"(:)(?: |(?<=[^\W\d]:)(?=[A-Z]))")
_CAPITALS = re.compile(r"([\d. ]{0,8}[A-Z]{5}[A-Z ,&/]{0,60}(?:\.| [-–—])) (?=.{0,20}[a-z])")
WORD = re.compile(r"[^\W\d_]{2}")
_TRAILING_MARKS = re.compile(r" ?[:.,|–—-]* ?")


class Face(NamedTuple):
    """What sets a block apart at a glance."""

    size: float
    bold: bool
    italic: bool
    underline: bool
    capitals: bool
    color: str
    background: str
    centered: bool


class Block(Struct, gc=False):
    """The text `start` to `end` of the line with this number."""

    number: int
    line: Line
    start: int
    end: int
    text: str
    words: int
    face: Face
    linked: bool
    role: str
    """The element around it that HTML means for headings, such as h2 or dt."""
    edge: str
    """What comes before it: the tag of the outermost box that opens there, wrappers aside; else
    'br' at the start of a line; else nothing."""

    @property
    def run_in(self) -> bool:
        return self.end < len(self.line.text)

    @property
    def colon(self) -> bool:
        return self.text[-1] == ":"


def blocks(layout: Layout) -> list[Block]:
    """Each line as one block, or as two where it may begin with a label.

    line "Office: Room 12"    →    block "Office:", block "Room 12"

    Yoshida and Nakagawa cut at every space, and join most of the pieces again. Only the first
    boundary in a line can end a header, so no other is looked for.
    """
    roles: dict[int, str] = {}
    edges: dict[int, str] = {}
    for box in layout.boxes:
        if box.last > box.first and edges.get(box.first, "div") in _WRAPPERS:
            edges[box.first] = box.tag
        if box.tag in _ROLES:
            # An element that is left open holds far more than its heading.
            if box.last - box.first <= _MOST_LINES_IN_A_HEADING:
                roles |= dict.fromkeys(range(box.first, box.last), CONTINUED)
            roles[box.first] = box.tag
    found = []
    box_above = -1
    for number, line in enumerate(layout.lines):
        edge = edges.get(number, "br" if line.box == box_above else "p")
        start, role, box_above = line.marker % len(line.text), roles.get(number, ""), line.box
        if cut := _cut(line, start):
            found.append(_block(number, line, start, cut, role, edge))
            start, edge = cut + (line.text[cut] == " "), ""
        found.append(_block(number, line, start, len(line.text), role, edge))
    return found


def join(left: Block, right: Block) -> Block:
    return _block(left.number, left.line, left.start, right.end, left.role, left.edge)


def _cut(line: Line, start: int) -> int:
    """Where a label would end: at a colon, or where its opening capitals or emphasis do."""
    text = line.text
    mark = _CAPITALS.match(text, start) or _COLON.search(text, start + 1, start + _LONGEST_LABEL)
    cut = mark.end(1) if mark else 0
    if len(line.runs) > 1 and (end := _end_of_emphasis(line, start)):
        marks = _TRAILING_MARKS.match(text, end)
        # In "<b>Re: rent:</b> due" the label runs on to its second colon.
        if marks and marks[0] and (not cut or end < cut - 2 or ":" in text[end - 1 : end + 2]):
            cut = end + len(marks[0].rstrip())
    return cut if start < cut < len(text) else 0


def _worded(line: Line, start: int, end: int) -> list[Run]:
    """The runs that show how a text looks. Numbers and punctuation often stand outside the
    emphasis that they belong to."""
    runs = [run for run in line.runs if run.end > start and run.start < end]
    return [r for r in runs if WORD.search(line.text, max(r.start, start), min(r.end, end))] or runs


def _end_of_emphasis(line: Line, start: int) -> int:
    opening = _worded(line, start, len(line.text))[0]
    for before, run in pairwise(line.runs):
        if run.start > opening.start and _falls(opening.style, run.style):
            return before.end
    return 0


def _falls(a: Style, b: Style) -> bool:
    if a.size > 1.1 * b.size:
        return True
    return not b.bold if a.bold else a.italic > b.italic or a.underline > b.underline


def _block(number: int, line: Line, start: int, end: int, role: str, edge: str) -> Block:
    text, runs = line.text[start:end], line.runs
    run, bold = runs[0], runs[0].style.bold
    if len(runs) > 1:
        runs = _worded(line, start, end)
        run = max(runs, key=lambda r: min(r.end, end) - max(r.start, start))
        bold = all(r.style.bold for r in runs)
    size = run.style.size
    if len(line.runs) > 1 and text.isupper():  # small capitals, made with a smaller font
        size = max(r.style.size for r in line.runs if r.end > start and r.start < end)
    style, linked = run.style, bool(run.href)
    face = Face(
        size,
        bold,
        style.italic,
        style.underline and not linked,
        style.capitals or (len(text) > 4 and text.isupper()),
        "" if linked else style.color,
        style.background,
        style.align == "center",
    )
    return Block(number, line, start, end, text, text.count(" ") + 1, face, linked, role, edge)
