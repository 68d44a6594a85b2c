"""A page's lines as paragraphs, one for one and in order."""

from collections.abc import Iterator

from ..extract.span import Span
from ..layout.model import Heading, Layout
from ..layout.structure import is_term
from ..tree import Node
from .content import Content, text
from .model import Kind, Paragraph


def paragraphs(
    layout: Layout,
    content: Content,
    headings: list[Heading],
    items: list[Span],
    small: set[int],
    title: int,
) -> Iterator[Paragraph]:
    """`items` are list items whatever their markup, and the lines `small` are small print. Images
    that stand alone get a paragraph too, in the item or cell of the line above."""
    lines = layout.lines
    ranks = {h.line: h.depth for h in headings if h.end == len(lines[h.line].text)}
    starts, listed = {item.first for item in items}, {n for item in items for n in item.lines}
    mostly_bold = 2 * sum(line.face.bold and not line.label for line in lines) > len(lines)
    above = Paragraph("small" if 0 in small else "text", -1, "", [])
    for number, line in enumerate(lines):
        yield from _figure(content, above)
        kind = "small" if number in small else _kind(layout, number, number in starts, ranks)
        if line.hidden or layout.boxes[line.box].tag in ("select", "option"):
            kind = "hidden"
        kind = "title" if number == title else kind
        header = line.cell.endswith("header")
        emphasis = kind in ("text", "item") and not (header or mostly_bold)
        nodes = content.nodes(number, line.start, len(line.text), emphasis)
        one = Paragraph(kind, number, line.text[line.start :], nodes, number=line.number)
        one.depth = line.depth or int(kind == "item" or number in listed)
        one.depth -= kind == "heading" and line.bullet and line.depth > 0  # it is no item now
        if lines[above.line].marker and not (one.depth or line.blank) and line.text[0].islower():
            one.depth = above.depth  # the rest of an item that was typed and wrapped by hand
        one.rank, one.spaced = ranks.get(number, 0), line.blank or line.ruled
        if line.position and not (number in listed or number in small):
            cell = next(box for box in layout.around(line.box) if box.tag in ("td", "th"))
            one.position, one.span, one.header = line.position, cell.span, header
        one.nodes = [Node("code", "", nodes)] if line.code else nodes
        yield (above := one)
    yield from _figure(content, above)


def _figure(content: Content, above: Paragraph) -> Iterator[Paragraph]:
    if nodes := [part for node in content.below.get(above.line, ()) for part in (node, text(" "))]:
        kind: Kind = "small" if above.kind == "small" else "text"
        yield Paragraph(kind, above.line, "", nodes, above.depth, position=above.position)


def _kind(layout: Layout, number: int, is_item: bool, ranks: dict[int, int]) -> Kind:
    line = layout.lines[number]
    if line.code:
        return "code"
    if is_item or ((line.number or line.bullet) and not line.level):
        return "item"
    if is_term(layout, line):
        return "term"
    if (line.level or number in ranks) and not line.position:
        return "heading"
    return "description" if line.term >= 0 else "text"
