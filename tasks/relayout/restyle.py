"""One document in one design, as a whole page."""

from collections.abc import Iterator

from msgspec import Struct

from ..tree import Node
from .align import Match, align, assign
from .content import text
from .fill import fill
from .inline import joined
from .model import Design, Document
from .writer import to_html

_VIEWPORT = {"name": "viewport", "content": "width=device-width, initial-scale=1"}
_BASE_STYLE = (
    "img{max-width:100%}pre{white-space:pre-wrap}[hidden]{display:none!important}"
    "body{visibility:visible!important}"
)


class Restyled(Struct):
    html: str
    """Its relative addresses wait for `urls.locate`."""
    alignment: str
    notes: list[str]
    """Why the result is plainer than was asked for."""


def restyle(page: Document, design: Design) -> Restyled:
    """Align, fill and write."""
    matches = align(page, design)
    notes = list(_notes(page, design))
    head = [Node("meta", "", [], {"charset": "utf-8"}), Node("meta", "", [], _VIEWPORT), *page.head]
    if all(node.tag != "title" for node in head):
        titles = (block.text for block in page.lead if block.kind == "title")
        head.append(Node("title", "", [text(next(titles, ""))]))
    head += [Node("meta", "", [], {"name": "unrender", "content": note}) for note in notes]
    head += [Node("style", _BASE_STYLE), *design.sheets]
    children = [Node("head", "", head), fill(page, design, matches)]
    root = Node("html", "", children, design.root.attrs | page.language)
    return Restyled(to_html(root), "\n".join(_explain(matches, design)) + "\n", notes)


def _notes(page: Document, design: Design) -> Iterator[str]:
    if design.plain:
        yield "the result is plain, as no sections were found in the page to imitate"
    if not any(section.heading or section.concept for section in page.sections):
        yield "the result is plain, as no sections were found in the page"


def _explain(matches: list[Match], design: Design) -> Iterator[str]:
    for section, place, frame, why, *_ in matches:
        name = section.name or f"({section.concept or 'no heading'})"
        target = f"{place.name} ({why})" if place else "new section"
        yield f"{name} -> {target}" + f", in the form of {frame.name}" * (frame is not place)
        heads = [block for block in section.blocks() if block.kind == "head"]
        if heads and frame.record:
            form = frame.record.forms["head"]
            filled, below = assign(heads[0], form, design.peers)
            yield f"  {len(heads)} record{'s' * (len(heads) > 1)}; the first:"
            for number, slot in enumerate(form.slots):
                nodes = joined(filled[number]) if number in filled else [text("(removed)")]
                parts = "".join(node.text() for node in nodes)
                yield f"    {parts} -> {slot.role or f'slot {number + 1}'}"
            yield from (f"    {part.text} -> a line below" for part in below)
    used = [match.place for match in matches]
    for frame in design.frames if not design.plain else ():
        if not any(frame is place for place in used):
            yield f"removed: {frame.name}"
