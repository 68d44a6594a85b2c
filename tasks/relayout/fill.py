"""Putting an article into a design's templates. The writer only appends, so order is kept."""

from itertools import groupby

from msgspec.structs import replace

from ..tree import Node
from .align import Placement, assign
from .markup import paths
from .model import LOOK, OWN, Article, Design, Field, Paragraph, Path, Slot, Tag, Template
from .writer import Writer

_MOST_ABOVE = 5
"""So many lines can stand over the title in its own block."""


class Filler:
    def __init__(self, page: Article, design: Design, placements: list[Placement]) -> None:
        """Things go in the order of the lines whose place they take."""
        self._design, self._title = design, design.lead.slots[0]
        self._writer = Writer(design.main[0])
        early = [placement for placement in placements if placement.line < self._title.line - 1]
        for placement in early:
            self._section(placement)
        self._lead(page)
        for placement in placements[len(early) :]:
            self._section(placement)
        self._body(placements[-1].template if placements else design.lead, page.small_print)
        self.body = self._writer.body

    def _lead(self, page: Article) -> None:
        lead = self._design.lead
        if sum(one.kind != "hidden" for one in page.above) > _MOST_ABOVE:
            path = lead.body[0], Tag("div", {OWN: "above"})
            self._body(self._design.sections[0], page.above, path)
        else:
            self._body(lead, page.above, lead.column)
        if page.title:
            self._put(self._title, page.title)
        self._body(lead, page.byline)

    def _section(self, placement: Placement) -> None:
        section, template, own = placement.section, placement.template, placement.section.paragraphs
        self._writer.close(template.column)
        for slot in template.slots if section.heading else ():
            if slot.concept == "rule":
                self._writer.put(slot.path, [])
                self._writer.close(slot.path[:-1])
            elif section.heading and section.run_in:
                label = Node("span", "", section.heading.nodes, {LOOK: slot.look})
                own = [replace(own[0], nodes=[label, *own[0].nodes]), *own[1:]]
                break
            elif section.heading:
                self._put(slot, section.heading)
        if (root := self._writer.below(template.column)) and root.tag in ("tr", "table"):
            root.attrs[OWN] = "spaced"  # the rows that parted the design's sections are gone
        heads = {one.record for one in own if one.fields and template.record}
        for first, group in groupby(own, lambda one: one.record in heads and one.record):
            if template.record and first:
                self._record(template.record, list(group), is_first=first == min(heads))
            else:
                self._body(template, list(group))
        self._writer.close(template.column)

    def _record(self, template: Template, record: list[Paragraph], is_first: bool) -> None:
        """Two fields share a line only if they did in both pages."""
        filled, rest = assign(record, template.slots, self._design.peers)
        self._writer.close(template.column)
        lines, root = None, None
        for slot, field in filled:
            beside = lines == (lines := (slot.line, field.line))
            self._put(slot, field, (" " if field.text[0] == "(" else slot.separator) * beside)
            root = root or self._writer.below(template.column)
        if root and not is_first:
            root.attrs[OWN] = "spaced"
        looks = {slot.concept: slot.look for slot in template.slots}
        self._body(template, [_in_look(one, looks) for one in rest])
        self._writer.close(template.column)

    def _put(self, slot: Slot, field: Field, separator: str = "") -> None:
        self._writer.separate(slot.path, separator)
        holder = self._writer.put(slot.path, field.nodes)
        links = [node for node in holder.walk() if node.tag == "a"]
        for node in [holder, *links * (slot.concept in ("title", "heading"))]:
            node.attrs[LOOK] = slot.look

    def _body(self, template: Template, own: list[Paragraph], path: Path = ()) -> None:
        tags = template.tags | {"title": [Tag("h1", {LOOK: self._title.look})]}
        body = path or template.body
        for one, inner in zip(own, paths(own, tags), strict=True):
            self._writer.put((*body, *inner), one.nodes)
        if own:
            self._writer.close(body)


def _in_look(one: Paragraph, looks: dict[str, str]) -> Paragraph:
    """A line whose slot is behind us keeps its place, and takes only the slot's look."""
    if len(one.fields) != 1 or (field := one.fields[0]).concept not in looks:
        return one
    span = Node("span", "", field.nodes, {LOOK: looks[field.concept]})
    return replace(one, kind="text", nodes=[span])
