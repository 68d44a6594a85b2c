"""Blocks: the stretches of text between separators, each with the way it looks."""

from msgspec import Struct

from .features import MOST_LINES_IN_A_HEADING, face_of, main_run
from .model import LEVELS, Face, Layout, Line

_ROLES = frozenset([*LEVELS, "dt", "summary", "legend", "caption"])
_WRAPPERS = frozenset(["html", "body", "div", "center", "section"])
CONTINUED = "continued"
"""The role of the further lines of such an element."""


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
            if box.last - box.first <= MOST_LINES_IN_A_HEADING:
                roles |= dict.fromkeys(range(box.first, box.last), CONTINUED)
            roles[box.first] = box.tag
    found = []
    box_above = -1
    for number, line in enumerate(layout.lines):
        if line.lifted:
            continue
        edge = edges.get(number, "br" if line.box == box_above else "p")
        start, role, box_above = line.start, roles.get(number, ""), line.box
        if cut := line.label:
            found.append(_block(number, line, start, cut, role, edge))
            start, edge = cut + (line.text[cut] == " "), ""
        found.append(_block(number, line, start, len(line.text), role, edge))
    return found


def join(left: Block, right: Block) -> Block:
    return _block(left.number, left.line, left.start, right.end, left.role, left.edge)


def _block(number: int, line: Line, start: int, end: int, role: str, edge: str) -> Block:
    text, linked = line.text[start:end], bool(main_run(line, start, end).href)
    opening = edge and end == (line.label or len(line.text))
    face = line.face if opening else face_of(line, start, end)
    return Block(number, line, start, end, text, text.count(" ") + 1, face, linked, role, edge)
