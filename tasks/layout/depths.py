"""Giving each header a depth, and the lines that it owns."""

import re
from itertools import islice

from msgspec import Struct

from .blocks import Block
from .clusters import Header, numbering
from .model import LEVELS, Heading, Layout
from .title import TITLE

# A header inside one of these does not reach past it. Only the first kind holds h1 to h6 in.
_ASIDES = frozenset(["aside", "details", "fieldset"])
_CONTAINERS = _ASIDES | {"article", "blockquote", "dd", "dl", "li", "ol", "section", "ul"}
_DEEPEST = 10
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class _Open(Struct, gc=False):
    """A header that still takes content."""

    header: Header
    heading: Heading
    clusters: set[int]
    """Its own, and those of the equal siblings before it."""
    summary: bool


def nest(layout: Layout, found: list[Header]) -> list[Heading]:
    """Go forwards with a stack. A header is the sibling of an open header of its cluster, or else
    the child of the nearest one that outranks it."""
    headings: list[Heading] = []
    stack: list[_Open] = []
    for header in found:
        block = header.block
        while stack and stack[-1].heading.until <= block.number:
            stack.pop()
        depth = min(_depth(layout, stack, header), _DEEPEST - 1)
        mates = stack[depth].clusters if depth < len(stack) else set()
        if mates and header.cluster not in mates and _rank(stack[depth].header, header):
            mates = set()
        mates.add(header.cluster)
        for closed in stack[depth:]:
            closed.heading.until = block.number
        del stack[depth:]
        until = len(layout.lines) if header.cluster == TITLE else _reach(layout, block)
        until = min(until, stack[-1].heading.until) if stack else until
        headings.append(Heading(block.number, block.start, block.end, depth + 1, until))
        stack.append(_Open(header, headings[-1], mates, _in_summary(layout, block)))
    return headings


def _depth(layout: Layout, stack: list[_Open], header: Header) -> int:
    """How many of the open headers stay open."""
    if header.cluster == TITLE:
        return 0
    # All that is in a `details` is under its summary, which closes with it.
    floor = max((i + 1 for i, o in enumerate(stack) if o.summary), default=0)
    for depth in reversed(range(floor, len(stack))):
        if header.cluster in stack[depth].clusters:
            return depth
    depth = len(stack)
    while depth > floor:
        above = stack[depth - 1].header
        rank = _rank(above, header)
        if rank > 0 or (rank > -2 and _relates(layout, above.block, header.block)):
            break
        depth -= 1
        if rank == 0:
            break
    return depth


def _relates(layout: Layout, above: Block, block: Block) -> bool:
    """Nothing but a date stands between the two, so the first has no other content."""
    if above.run_in or block.number > above.number + 2:
        return False
    between = layout.lines[above.number + 1 : block.number]
    return all(len(line.text) < 30 and _YEAR.search(line.text) for line in between)


def _rank(first: Header, second: Header) -> int:
    """Positive where the first outranks the second, else negative: 2 if plainly, 1 if narrowly."""
    if first.cluster == TITLE:
        return 2
    a, b = first.block, second.block
    x, y = a.face, b.face
    if a.role in LEVELS and b.role in LEVELS and a.role != b.role:
        return 2 * _sign(LEVELS[b.role] - LEVELS[a.role])
    m, n = numbering(a), numbering(b)
    if m != n and m[:1] == n[:1] == "1":
        return 2 * _sign(len(n) - len(m))
    if a.run_in != b.run_in and not (a.colon and b.colon):
        return _sign(b.run_in - a.run_in)
    if abs(x.size - y.size) > 0.1 * x.size:
        return 2 * _sign(x.size - y.size)
    indent = 0 if x.centered or y.centered else b.line.indent - a.line.indent
    return _sign(
        3 * ((a.role in LEVELS) - (b.role in LEVELS))
        + 2.5 * (_sign(indent) if abs(indent) > 12 else b.line.bullet - a.line.bullet)
        + 2 * (x.bold - y.bold)
        + 2 * (x.capitals - y.capitals)
        + (first.leads - second.leads)
        + (x.centered - y.centered)
        + (x.underline - y.underline)
        + 0.5 * (bool(x.color) - bool(y.color))
        + 0.5 * (bool(x.background) - bool(y.background))
        + 0.5 * (b.run_in - a.run_in)
        - 0.5 * (x.italic - y.italic)
    )


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


def _in_summary(layout: Layout, block: Block) -> bool:
    tags = [box.tag for box in islice(layout.around(block.line.box), 4)]
    return "summary" in tags and "details" in tags


def _reach(layout: Layout, block: Block) -> int:
    """The end of the nearest container that holds both the header and some content."""
    containers = _ASIDES if block.role in LEVELS else _CONTAINERS
    for box in layout.around(block.line.box):
        # A nested list often stands after its item, where it should stand in it.
        filled = box.tag == "details" or (block.run_in and box.tag not in ("li", "dd"))
        if box.tag in containers and (filled or box.last > block.number + 1):
            return box.last
    return len(layout.lines)
