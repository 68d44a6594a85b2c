"""Putting an article into a design's templates."""

from collections.abc import Callable
from functools import partial

from ..tree import Node
from .align import Placement, assign
from .content import text
from .markup import OWN, Markup, add_style
from .model import (
    Article,
    Body,
    Design,
    Entry,
    Excerpt,
    Paragraph,
    Path,
    RecordTemplate,
    SectionTemplate,
    Slot,
)
from .paragraphs import LABEL
from .writer import Writer

_HOLDS_NO_FOOTER = frozenset("article blockquote dl li ol p pre section table ul".split())


def fill(page: Article, design: Design, placements: list[Placement]) -> Node:
    """The `body`. Things go in the order of the lines whose place they take."""
    filler = _Filler(page, design)
    jobs: list[tuple[int, Callable[[], None]]] = [
        (design.title.line, filler.title),
        (design.byline_line, filler.byline),
    ]
    for placement in placements:
        line = placement.line if placement.counterpart else max(placement.line, design.byline_line)
        jobs.append((line, partial(filler.section, placement)))
    for _, job in sorted(jobs, key=lambda job: job[0]):
        job()
    filler.footer(placements[-1].template.column if placements else (0,))
    return filler.writer.body


class _Filler:
    def __init__(self, page: Article, design: Design) -> None:
        self._page, self._design = page, design
        self.writer = Writer(design.tags)
        self._level, self._ranks, self._label = 1, set[int](), ""

    def title(self) -> None:
        page, design = self._page, self._design
        if design.photo < design.title.path:
            self._photo()
        if page.title:
            self._slot(design.title, page.title.nodes, new_line=True)

    def byline(self) -> None:
        page, design = self._page, self._design
        late = design.photo > design.byline.path
        if design.photo > design.title.path and not late:
            self._photo()
        figure = (
            [Paragraph("figure", 0, "", [page.photo])] if page.photo and not design.photo else []
        )
        self._level, self._ranks = 2, set()
        self._body(design.byline, page.above + page.byline + figure)
        if design.photo > design.title.path and late:
            self._photo()

    def section(self, placement: Placement) -> None:
        chapter, template = placement.chapter, placement.template
        self._level, self._label = template.level, template.label
        self._ranks = {p.rank for p in chapter.paragraphs() if p.kind == "heading"}
        self.writer.close(template.repeated)
        if chapter.run_in:
            self._rule(template.rules[0])
        elif chapter.heading:
            self._heading(template, chapter.heading.nodes)
        elif chapter.concept:
            # Without a heading it would read as part of the section that it now follows.
            self._heading(template, [text(chapter.concept.replace("_", " ").capitalize())])
        heads = [_head(entry, template.record) for entry in chapter.entries]
        loose: list[Paragraph] = []
        again = False
        for entry, head in zip(chapter.entries, heads, strict=True):
            # An item with no head would get the bullet of the design's records and its own.
            fits = head or entry.paragraphs[0].kind != "item"
            if template.record and entry.record and any(heads) and fits:
                self._body(template.body, loose)
                self._record(template.record, head, entry.paragraphs[len(head) :], again)
                loose, again = [], True
            else:
                loose += entry.paragraphs
        self._body(template.body, loose)
        self.writer.close(template.repeated)

    def footer(self, column: Path) -> None:
        """Boilerplate goes in small print at the end."""
        if not self._page.boilerplate:
            return
        names = [self._design.tags[index].name for index in column]
        depth = next((i for i, name in enumerate(names) if name in _HOLDS_NO_FOOTER), len(names))
        nodes = Markup({}).blocks(self._page.boilerplate)
        self.writer.put(column[:depth], [Node("footer", "", nodes, {OWN: "boilerplate"})])

    def _photo(self) -> None:
        if self._page.photo and self._design.photo:
            image = self.writer.put(self._design.photo, [])
            given = self._page.photo.attrs
            if image.attrs.keys() & {"class", "id", "style", "width"}:
                given = {name: given[name] for name in ("src", "alt", "title") if name in given}
            image.attrs = {"style": "max-height:16em"} | given | image.attrs
            self.writer.close(self._design.photo[-1:])

    def _heading(self, template: SectionTemplate, nodes: list[Node]) -> None:
        self._rule(template.rules[0])
        self._slot(template.heading, nodes, new_line=True)
        self._rule(template.rules[1])

    def _rule(self, path: Path) -> None:
        if path:
            self.writer.put(path, [])
            self.writer.close(path[-1:])

    def _slot(self, slot: Slot, nodes: list[Node], new_line: bool) -> None:
        if slot.capitals:
            nodes = [Node("span", "", nodes, {"style": "text-transform:uppercase"})]
        self.writer.put(slot.path, nodes, new_line)

    def _record(
        self, record: RecordTemplate, head: list[list[Excerpt]], rest: list[Paragraph], again: bool
    ) -> None:
        """Two fields share a line only if they did in both pages."""
        filled, below = assign(head, record.slots, self._design.peers)
        self.writer.close(record.repeated)
        last: tuple[Slot, Excerpt] | None = None
        for slot, field in ((record.slots[i], filled[i]) for i in sorted(filled)):
            beside = bool(last and (last[0].line, last[1].line) == (slot.line, field.line))
            if last and beside:
                self.writer.separate(slot.path, _separator(slot, field))
            self._slot(slot, field.nodes, new_line=not beside)
            last = slot, field
        extra = [Paragraph("text", field.line, field.text, field.nodes) for field in below]
        self._body(record.body, extra + rest)
        if again and (root := self.writer.outermost(record.repeated)):
            root.attrs[OWN] = "record"
        self.writer.close(record.repeated)

    def _body(self, body: Body, paragraphs: list[Paragraph]) -> None:
        nodes = Markup(body.tags, self._level, self._ranks).blocks(paragraphs)
        for holder in (inner for node in nodes for inner in node.walk()):
            if holder.children and holder.children[0].tag == LABEL:
                holder.children[0] = Node(
                    "span", "", holder.children[0].children, {"style": self._label}
                )
                add_style(nodes[0], "margin-top:1em")
        if nodes:
            self.writer.put(body.path, nodes)


def _head(entry: Entry, record: RecordTemplate | None) -> list[list[Excerpt]]:
    """Its sure fields or else, if the design's records start alike, its heading."""
    first = entry.paragraphs[0]
    if entry.head or not (record and entry.record and first.kind == "heading"):
        return entry.head
    whole = Excerpt(first.line, 0, len(first.text), first.text, first.nodes)
    return [[whole]] * any(slot.concept != "date" for slot in record.slots)


def _separator(slot: Slot, field: Excerpt) -> str:
    return " " if field.text.startswith("(") else slot.separator or ", "
