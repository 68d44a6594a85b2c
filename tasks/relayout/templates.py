"""The template of a section: the places of its heading, its records and its other lines."""

from itertools import takewhile

from msgspec.structs import replace

from ..layout.model import LEVELS, Layout
from .align import profile
from .model import (
    Body,
    Chapter,
    Entry,
    Excerpt,
    Paragraph,
    Path,
    RecordTemplate,
    SectionTemplate,
    Slot,
)
from .skeleton import CELLS, Skeleton, common
from .typography import Typography

_SPACED = "margin-top:1em"
_MOST_HEAD_LINES = 5


def is_usable(layout: Layout, chapter: Chapter) -> bool:
    """Only text that a reader meets as content can lend its look."""
    return bool(chapter.heading and _shown(layout, chapter))


def _shown(layout: Layout, chapter: Chapter) -> list[Paragraph]:
    def is_content(paragraph: Paragraph) -> bool:
        line = layout.lines[paragraph.line]
        control = "button" in (layout.boxes[line.box].tag, *line.runs[0].tags.split("/"))
        return bool(paragraph.text) and paragraph.kind != "hidden" and not control

    return [p for p in chapter.paragraphs() if p.line < chapter.last and is_content(p)]


class Templates:
    def __init__(self, skeleton: Skeleton, chapters: list[Chapter]) -> None:
        self._skeleton, self._scan = skeleton, skeleton.scan
        self._layout, self._lines = self._scan.layout, self._scan.layout.lines
        shown = [paragraph for chapter in chapters for paragraph in _shown(self._layout, chapter)]
        heads = {
            field.line
            for c in chapters
            for entry in c.entries
            if entry.head
            for field in entry.fields
        }
        self.typography = Typography(skeleton, shown, heads)

    def section(self, chapter: Chapter) -> SectionTemplate:
        assert chapter.heading
        skeleton, heading = self._skeleton, self.heading(chapter.heading, chapter.run_in)
        shown = self._near(heading, _shown(self._layout, chapter))
        lines = range(heading.line, shown[-1].line + 1)
        body = self.typography.body(
            skeleton.container([p.line for p in shown], heading.line), shown
        )
        record = self._record(chapter, shown, body)
        rules = self._rule(heading.line, heading.line), self._rule(heading.line + 1, heading.line)
        paths = [heading.path, body.path, *filter(None, rules)]
        paths += [record.body.path, *(slot.path for slot in record.slots)] if record else []
        repeated = skeleton.repeated(lines, paths)
        column = tuple(takewhile(lambda index: index not in repeated, common(paths)))
        line = self._lines[heading.line]
        style = replace(line.run_at(chapter.heading.start).style, capitals=line.face.capitals)
        return SectionTemplate(
            chapter.name,
            chapter.concept,
            heading,
            body,
            record,
            repeated,
            column,
            skeleton.track(column),
            rules,
            skeleton.css(style),
            line.level or 2,
            profile(chapter),
            sum(len(paragraph.text) for paragraph in shown),
            chapter.listing,
        )

    def heading(self, excerpt: Excerpt, run_in: bool = False) -> Slot:
        """One that shares its block with other lines is given a block of its own."""
        slot = self._slot(excerpt)
        slot.capitals = excerpt.text.isupper() and len(excerpt.text) > 3
        box = self._scan.elements[self._scan.box(slot.path)[-1]]
        shares = run_in and not box.look.floats and box.node.tag not in LEVELS
        if box.last - box.first > 1 or shares or not box.path[1:]:
            flow = self._skeleton.flow(box.path, excerpt.line)
            block = (box.path[-1],) if box.node.tag == "p" else (self._spacer(),)
            inline = (i for i in slot.path if i not in flow and not self._skeleton.tags[i].block)
            slot.path = (*flow, *block, *inline)
        return slot

    def _near(self, heading: Slot, shown: list[Paragraph]) -> list[Paragraph]:
        """Those that have not run over into another column."""
        path = self._skeleton.innermost(common([heading.path, self._scan.path(shown[0].line)])).path
        while self._scan.tag(path[-1]) in ("tr", "p") or self._is_one_line(path):
            path = path[:-1]
        return [p for p in shown if self._scan.elements[path[-1]].holds(p.line)] or shown

    def _is_one_line(self, path: Path) -> bool:
        element = self._scan.elements[path[-1]]
        return bool(path[1:]) and element.last - element.first == 1

    def _spacer(self) -> int:
        return self._skeleton.add("div", style=_SPACED)

    def _slot(self, excerpt: Excerpt) -> Slot:
        path = self._scan.path(excerpt.line, excerpt.start, excerpt.end)
        return Slot(path, excerpt.line, excerpt.concept)

    def _rule(self, above: int, heading: int) -> Path:
        rules = self._scan.empties(above, "hr")
        return next((path for path in rules if self._scan.host(path).holds(heading)), ())

    def _record(
        self, chapter: Chapter, shown: list[Paragraph], body: Body
    ) -> RecordTemplate | None:
        """The record with the most to show is the model for all."""
        near = {paragraph.line for paragraph in shown}
        records = [e for e in chapter.entries if e.record and self._fields(e)]
        records = [e for e in records if self._fields(e)[-1].line in near]
        records = [e for e in records if not (chapter.run_in and e is chapter.entries[0])]
        if not records:
            return None
        model = max(records, key=self._richness)
        fields = self._fields(model)
        slots = [self._slot(field) for field in fields]
        for slot, before, field in zip(slots[1:], fields, fields[1:], strict=False):
            slot.separator = self._separator(before, field)
        own = [p for p in model.paragraphs if p.line in near]
        lines = range(own[0].line, own[-1].line + 1)
        rest = [paragraph for paragraph in own if paragraph.line > slots[-1].line]
        path = self._skeleton.container([p.line for p in rest], lines.start) if rest else ()
        inner = self.typography.body(path or self._under(slots), rest)
        inner.tags = body.tags | self.typography.tags(rest, inner.path)
        paths = [inner.path, *(slot.path for slot in slots)]
        repeated = self._skeleton.repeated(lines, paths)
        shared = common(paths)
        self._skeleton.keep_columns(shared, paths)
        if not set(shared).intersection(repeated) and self._skeleton.flow(shared) == shared:
            # Nothing is around it, so a new element keeps it together and sets it off.
            around, depth = (*shared, self._spacer()), len(shared)
            inner.path, repeated = around + inner.path[depth:], [*repeated, around[-1]]
            slots = [replace(slot, path=around + slot.path[depth:]) for slot in slots]
        return RecordTemplate(slots, inner, repeated)

    def _fields(self, record: Entry) -> list[Excerpt]:
        """One of each concept or, if it does not open with several, its heading."""
        first = record.paragraphs[0]
        found = [field for field in record.fields if field.line < first.line + _MOST_HEAD_LINES]
        earliest = {field.concept: field for field in reversed(found)}
        if len(earliest) < 2 or found[0].line > first.line:
            return [Excerpt(first.line, 0, len(first.text), "", [])] * (first.kind == "heading")
        return [field for field in found if earliest[field.concept] is field]

    def _richness(self, record: Entry) -> float:
        fields = self._fields(record)
        kinds = {p.kind for p in record.paragraphs if p.line > fields[-1].line} & {"text", "item"}
        return len(fields) + 2 * bool(record.head) + 0.7 * len(kinds)

    def _separator(self, before: Excerpt, field: Excerpt) -> str:
        line = self._lines[field.line]
        between = line.text[before.end : field.start]
        if before.line != field.line:
            return ""
        if any(before.end <= at < field.start for at in line.tabs):
            return " \u2003"
        return between if between.strip() and not between.strip(" ,;:|•·▪●◦♦/–—-") else ", "

    def _under(self, slots: list[Slot]) -> Path:
        """Room for the body of a record that has none. Under many cells it takes a whole row."""
        skeleton = self._skeleton
        named = [slot for slot in slots if slot.concept != "date"] or slots
        path = skeleton.flow(named[-1].path, named[-1].line)
        if skeleton.tags[path[-1]].name not in CELLS:
            held = named if named[0].line < named[-1].line else slots
            around = [named[-1].path[:-1] or (0,), *(slot.path for slot in held)]
            return skeleton.flow(common(around), named[-1].line)
        if len(skeleton.tags[path[-2]].fixed) < 3 and path == skeleton.flow(slots[-1].path):
            return path
        return skeleton.row(path[:-2])
