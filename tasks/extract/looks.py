"""When two lines look alike to the section decoder. Each function gives values that are equal for
like lines."""

from collections.abc import Hashable

from ..layout.features import first_run, kind_of
from ..layout.model import Face, Layout, Line

MOST_LINES_IN_AN_ITEM = 8
COLONS = ":："


def families(layout: Layout) -> list[Hashable]:
    """For each line. Those of one family are marked up as the items of one list are, and all
    lines of a short list item or table row are of one family."""
    boxes = layout.boxes
    kinds = [(box.tag, kind_of(box)) for box in boxes]
    found: list[Hashable] = [(kinds[n.box], n.bullet, n.runs[-1].style.size) for n in layout.lines]
    for box in boxes:
        if box.tag in ("li", "tr") and (held := box.last - box.first) <= MOST_LINES_IN_AN_ITEM:
            found[box.first : box.last] = [(box.tag, kinds[box.parent])] * held
    return found


def heading_look(line: Line, heading: str) -> Hashable:
    """What a reader sees of the `heading` that opens a line. A colon matters only in plain type."""
    face = line.face
    label = heading[-1] in COLONS and not (line.level or is_marked(face))
    return (
        face.size,
        face.bold,
        face.italic,
        face.underline,
        face.capitals,
        face.color,
        line.level,
        label,
    )


def heading_markup(layout: Layout, line: Line, heading: str) -> Hashable:
    """Finer than the look: style that was not saved with the page still shows in the markup."""
    box, style = layout.boxes[line.box], first_run(line).style
    written = len(heading) < len(line.text), heading[-1] in COLONS and not line.level, line.bullet
    element = box.tag, kind_of(box), layout.boxes[box.parent].tag
    return heading_look(line, heading), written, element, style.align, style.background


def is_marked(face: Face) -> bool:
    return face.bold or face.capitals or face.underline


def prominence(face: Face) -> float:
    """The size in pixels of plain text that would stand out as much."""
    return face.size + 2 * face.bold + 1.5 * face.capitals + 0.5 * face.underline
