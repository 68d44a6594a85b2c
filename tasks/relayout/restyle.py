"""One article in one design, as a whole page."""

from collections.abc import Iterator

from msgspec import Struct

from ..tree import Node
from .align import Placement, align, assign
from .content import text
from .fill import Filler
from .legible import RULES, make_legible
from .model import Article, Design
from .writer import to_html

_VIEWPORT = {"name": "viewport", "content": "width=device-width, initial-scale=1"}


class Restyled(Struct):
    html: str
    """Its relative addresses wait for `urls.locate`."""
    alignment: str
    notes: list[str]
    """Why the result is plainer than was asked for."""


def restyle(page: Article, design: Design) -> Restyled:
    """Align, fill, check and write."""
    placements = align(page, design)
    notes = list(_notes(page, design))
    head = [Node("meta", "", [], {"charset": "utf-8"}), Node("meta", "", [], _VIEWPORT), *page.head]
    if all(node.tag != "title" for node in head):
        head.append(Node("title", "", [text(page.title.text if page.title else "")]))
    head += [Node("meta", "", [], {"name": "unrender", "content": note}) for note in notes]
    head += [Node("style", RULES), *design.sheets]
    children = [Node("head", "", head), Filler(page, design, placements).body]
    root = Node("html", "", children, design.root.attrs | page.language)
    make_legible(root)
    return Restyled(to_html(root), "\n".join(_explain(page, design, placements)) + "\n", notes)


def _notes(page: Article, design: Design) -> Iterator[str]:
    if design.plain:
        yield "the result is plain, as no sections were found in the page to imitate"
    if not any(section.heading for section in page.sections):
        yield "the result is plain, as no sections were found in the page"


def _explain(page: Article, design: Design, placements: list[Placement]) -> Iterator[str]:
    if page.sections[1:] and all(section.place == "follows" for section in page.sections):
        yield "the page keeps its order, as its headings leave the bounds of its sections in doubt"
    for section, same, template, _ in placements:
        why = "same concept" if same and same.concept == section.concept != "" else "like heading"
        target = f"{same.name} ({why})" if same else "new section"
        form = f", in the form of {template.name}" * (template is not same and not design.plain)
        yield f"{section.name or '(no heading)'} -> {target}{form}"
        firsts = sorted({paragraph.record for paragraph in section.paragraphs if paragraph.fields})
        if firsts and template.record:
            yield f"  {len(firsts)} record{'s' * (len(firsts) > 1)}; the first:"
            record = [p for p in section.paragraphs if p.record == firsts[0]]
            filled, _ = assign(record, template.record.slots, design.peers)
            yield from (f"    {field.text} -> {slot.concept}" for slot, field in filled)
    for template in design.sections if not design.plain else ():
        if all(placement.counterpart is not template for placement in placements):
            yield f"removed: {template.name}"
