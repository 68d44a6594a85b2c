"""Blocks: the stretches of text between separators, each with the way it looks."""

import re
from typing import NamedTuple

from msgspec import Struct

from .model import Layout, Line, Run

LEVELS = {f"h{level}": level for level in range(1, 7)}
_ROLES = frozenset([*LEVELS, "dt", "summary", "legend", "caption"])
_WRAPPERS = frozenset(["html", "body", "div", "center", "section"])
CONTINUED = "continued"
"""The role of the further lines of such an element."""
_MOST_LINES_IN_A_HEADING = 4
_LONGEST_LABEL = 80
# Not the colon of a time, a URL or a namespace.
_COLON = re.compile(r":(?: |(?<=[^\W\d]:)(?=[A-Z]))")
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
    """Where a label would end: at a colon, or where the line's opening emphasis does."""
    text = line.text
    colon = _COLON.search(text, start + 1, start + _LONGEST_LABEL)
    cut = colon.start() + 1 if colon else 0
    if len(line.runs) > 1 and (end := _end_of_emphasis(line.runs, start)):
        marks = _TRAILING_MARKS.match(text, end)
        # In "<b>Re: rent:</b> due" the label runs on to its second colon.
        if marks and marks[0] and (not cut or end < cut - 2 or ":" in text[end - 1 : end + 2]):
            cut = end + len(marks[0].rstrip())
    return cut if start < cut < len(text) else 0


def _end_of_emphasis(runs: list[Run], start: int) -> int:
    opening, end = None, 0
    for run in runs:
        style = run.style
        if opening and (
            opening.bold > style.bold
            or opening.size > style.size * 1.1
            or (not opening.bold and opening.italic > style.italic)
            or (not opening.bold and opening.underline > style.underline)
        ):
            return end
        if run.end > start + 1:
            opening, end = opening or style, run.end
    return 0


def _block(number: int, line: Line, start: int, end: int, role: str, edge: str) -> Block:
    text, runs = line.text[start:end], line.runs
    run, bold = runs[0], runs[0].style.bold
    if len(runs) > 1:
        # Numbers and punctuation often stand outside the emphasis that they belong to.
        runs = [r for r in runs if min(r.end, end) - max(r.start, start) > 2] or [
            r for r in runs if r.end > start
        ][:1]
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
