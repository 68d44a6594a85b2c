"""Pouring a document into a design."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from ..tree import Node
from .align import Match, assign
from .content import text
from .inline import dressed, joined
from .model import Block, Design, Document, Entry, Form, Mold, Part, Path, Shell, Slot, Unit
from .writer import Writer

_MOST_MENU_LINES = 8
_HOLDS_NO_FOOTER = frozenset("article blockquote dl li ol p pre section table ul".split())


def fill(page: Document, design: Design, matches: list[Match]) -> Node:
    """The `body`. Things go in the order of the lines whose place they take."""
    filler = _Filler(page, design)
    jobs: list[tuple[int, Callable[[], None]]] = []
    if page.photo:
        first = min(form.slots[0].line for form in [design.title, *design.lead])
        after = design.photo and design.photo.path > design.title.slots[0].path
        jobs.append((design.lead[-1].slots[0].line if after else first, filler.photo))
    for block, form in _lead(page, design):
        jobs.append((form.slots[0].line, partial(filler.line, block, form)))
    lead_end = max((line for line, _ in jobs), default=-1)
    for match in matches:
        jobs.append(
            (
                match.line if match.place else max(match.line, lead_end),
                partial(filler.section, match),
            )
        )
    rest = []
    for kind, group in groupby(sorted(page.apart, key=lambda b: b.kind), key=lambda b: b.kind):
        blocks, place = list(group), design.apart.get(kind)
        if place and len(blocks) <= _MOST_MENU_LINES:
            jobs += [(place.slots[0].line, partial(filler.line, b, place)) for b in blocks]
        else:
            rest += blocks
    for _, job in sorted(jobs, key=lambda job: job[0]):
        job()
    filler.footer(rest, matches[-1].frame.column if matches else (0,))
    return filler.writer.body


def _lead(page: Document, design: Design) -> list[tuple[Block, Form]]:
    by_role = {
        form.slots[0].role: form for form in reversed(design.lead[:-1]) if form.slots[0].role
    }
    return [
        (b, design.title if b.kind == "title" else by_role.get(b.parts[0].role, design.lead[-1]))
        for b in page.lead
    ]


class _Filler:
    def __init__(self, page: Document, design: Design) -> None:
        self._page, self._design, self._shells = page, design, list(design.shells)
        self.writer = Writer(self._shells)
        self._last: Form | None = None
        self._stress = "b"

    def photo(self) -> None:
        photo, place = self._page.photo, self._design.photo
        assert photo
        if place:
            image = self.writer.put(place.path, [])
            sized = image.attrs.keys() & {"class", "id", "style", "width"}
            kept = {
                k: v for k, v in photo.attrs.items() if k in ("src", "alt", "title") or not sized
            }
            image.attrs = {"style": "max-height:16em"} | kept | image.attrs
        else:
            self.line(Block("text", [Part(0, 0, 0, nodes=[photo])]), self._design.lead[-1])

    def line(self, block: Block, form: Form) -> None:
        """A line of the lead, a menu or a footer. Short ones share a line if the design's do."""
        slot, nodes = form.slots[0], joined(block.parts)
        if block.kind == "hidden":
            self.writer.body.children.append(Node("div", "", nodes, {"hidden": ""}))
        elif (
            slot.glue
            and self._last
            and self._last.slots[0].path == slot.path
            and block.kind != "title"
        ):
            self.writer.mark(slot.glue)
            self.writer.put(slot.path, nodes)
        else:
            self._form(form, {0: block.parts})

    def section(self, match: Match) -> None:
        section, frame, writer = match.section, match.frame, self.writer
        writer.close(frame.unit.owned)
        writer.mark(frame.unit.gap + frame.unit.opening)
        entries = section.entries
        if section.heading and match.minor:
            entries = [[replace(section.heading, kind="subheading")], *entries]
        elif section.heading:
            self._form(frame.heading, {0: section.heading.parts})
        elif name := section.concept.replace("_", " ").capitalize():
            # Without a heading it would read as part of the section that it now follows.
            self._form(frame.heading, {0: [Part(0, 0, 0, text=name, nodes=[text(name)])]})
        self._stress = frame.stress
        for number, entry in enumerate(entries):
            is_record = entry[0].kind == "head" and frame.record
            self._entry(entry, frame.record if is_record and frame.record else frame.plain, number)
        writer.mark(frame.unit.closing)
        writer.close(frame.unit.owned)

    def footer(self, blocks: list[Block], column: Path) -> None:
        """What the design has no place for goes in small print at the end."""
        tags = [self._shells[index].tag for index in column]
        depth = next((i for i, tag in enumerate(tags) if tag in _HOLDS_NO_FOOTER), len(tags))
        self._shells.append(
            Shell("footer", {"style": "clear:both;margin-top:2em;font-size:smaller"})
        )
        for block in blocks:
            hidden = {"hidden": ""} if block.kind == "hidden" else {}
            tag = "div" if block.kind == "footer" else "span"
            node = Node(tag, "", [*joined(block.parts), text(" \xa0 ")], hidden)
            self.writer.put((*column[:depth], len(self._shells) - 1), [node])

    def _entry(self, entry: Entry, mold: Mold, number: int) -> None:
        self._start(mold.unit, again=number > 0)
        self._last = None
        for block in entry:
            self._block(block, mold)
        self.writer.mark(mold.unit.closing)
        self.writer.close(mold.unit.owned)

    def _block(self, block: Block, mold: Mold) -> None:
        form, parts = mold.forms.get(block.kind), block.parts
        if form and block.kind == "head":
            filled, below = assign(block, form, self._design.peers)
            self._form(form, filled)
            for _, line in groupby(below, key=lambda part: part.line):
                self._form(mold.forms["text"], {0: list(line)})
        elif form and block.kind == "pair":
            self._form(form, {0: parts[:1], 1: parts[1:]})
        elif form:
            self._form(form, {0: parts})
        else:  # a label, a subheading or a record that the design has no form for
            stressed = replace(parts[0], nodes=[Node(self._stress, "", parts[0].nodes)])
            self._form(mold.forms["text"], {0: [stressed, *parts[1:]]})

    def _start(self, unit: Unit, again: bool) -> None:
        self.writer.close(unit.owned)
        self.writer.mark(unit.gap * again + unit.opening)

    def _form(self, form: Form, filled: dict[int, list[Part]]) -> None:
        self._start(form.unit, again=form is self._last)
        writer, self._last = self.writer, form
        for _, line in groupby(enumerate(form.slots), key=lambda pair: pair[1].line):
            slots, before = list(line), None
            for slot, parts in ((slot, filled[i]) for i, slot in slots if filled.get(i)):
                if before is None:
                    opening = slots[0][1].opening
                    if not opening or opening[0].text:
                        writer.end_line(opening[0].path if opening else slot.path)
                    writer.mark(opening)
                else:
                    self._part(before, slot)
                writer.put(slot.path, dressed(parts, slot), before is None and not opening)
                before = slot
        writer.mark(form.unit.closing)

    def _part(self, left: Slot, right: Slot) -> None:
        """Two slots in a line never run together, whatever stood between them."""
        glue = "".join(mark.text for mark in right.glue)
        bare = glue in ("", " ") and not (left.around[1] or right.around[0])
        if bare and left.path == right.path:
            self.writer.put(left.path, [text(",")])
        self.writer.mark(right.glue)
        if not glue:
            self.writer.put(left.path, [text(" ")])
