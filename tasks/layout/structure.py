"""A line's part in lists, tables and headings, as the attributes of `attributes.STRUCTURE`."""

from .model import Heading, Layout, Line

_LONGEST_NAME = 200
"""A longer term or column header is not repeated on all that stands under it."""


def structure_of(
    layout: Layout, number: int, start: int, heading: Heading | None
) -> dict[str, str]:
    """For the text from `start` in the line with this number, which may open with `heading`.

    <ol start=3><li>Stir    →    block="item" depth="1" number="3"
    """
    line, found = layout.lines[number], dict[str, object]()
    if heading and start < heading.end:
        found["level"] = heading.depth
    if block := _block(layout, line, "level" in found):
        found["block"] = block
    if line.code and (language := layout.boxes[line.box].language):
        found["syntax"] = language
    if line.depth:
        found["depth"] = line.depth
    if line.number:
        found["number"] = line.number
    if line.term >= 0 and block != "term":
        found |= _named("term", layout.lines[line.term].text)
    if line.position:
        found |= line.position._asdict()
        if line.cell != "column header":
            found |= _named("header", line.column)
    return {name: str(value) for name, value in found.items()}


def _block(layout: Layout, line: Line, heads: bool) -> str:
    if line.code:
        return "code"
    if is_term(layout, line):
        return "term"
    if line.cell.endswith("header"):
        return "header"
    if (line.bullet or line.number) and not line.level:
        return "item"
    return "heading" if heads else "description" if line.term >= 0 else ""


def is_term(layout: Layout, line: Line) -> bool:
    if line.term < 0:
        return False
    return next(box.tag for box in layout.around(line.box) if box.tag in ("dt", "dd")) == "dt"


def _named(name: str, text: str) -> dict[str, str]:
    return {name: text} if 0 < len(text) <= _LONGEST_NAME else {}
