"""One article in one design, as a whole page."""

from collections.abc import Iterator

from msgspec import Struct

from ..tree import Node
from .align import Placement, align, assign
from .content import text
from .fill import fill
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
    children = [Node("head", "", head), fill(page, design, placements)]
    root = Node("html", "", children, design.root.attrs | page.language)
    make_legible(root)
    return Restyled(to_html(root), "\n".join(_explain(placements, design)) + "\n", notes)


def _notes(page: Article, design: Design) -> Iterator[str]:
    if design.plain:
        yield "the result is plain, as no sections were found in the page to imitate"
    if not any(chapter.heading or chapter.concept for chapter in page.chapters):
        yield "the result is plain, as no sections were found in the page"


def _explain(placements: list[Placement], design: Design) -> Iterator[str]:
    for chapter, same, template, why, _ in placements:
        name = chapter.name or f"({chapter.concept or 'no heading'})"
        target = f"{same.name} ({why})" if same else "new section"
        yield f"{name} -> {target}" + f", in the form of {template.name}" * (template is not same)
        heads = [entry.head for entry in chapter.entries if entry.head]
        if heads and template.record:
            filled, below = assign(heads[0], template.record.slots, design.peers)
            yield f"  {len(heads)} record{'s' * (len(heads) > 1)}; the first:"
            for number, slot in enumerate(template.record.slots):
                said = filled[number].text if number in filled else "(removed)"
                yield f"    {said} -> {slot.concept or 'heading'}"
            yield from (f"    {field.text} -> a line below" for field in below)
    used = {placement.counterpart.line for placement in placements if placement.counterpart}
    for section in design.sections if not design.plain else ():
        if section.line not in used:
            yield f"removed: {section.name}"
