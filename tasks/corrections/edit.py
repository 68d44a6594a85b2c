"""What the user can do to a page in the review, one change at a time."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...config.errors import UsageError
from ...config.parts import Structure
from ..layout.model import Heading, Layout
from ..rules.full.model import Field, Grouped, Section
from ..tree import ENTRY, OTHER, SECTION
from .align import WHY, Aligned


class UserEdit(Struct, forbid_unknown_fields=True):
    """`start` and `end` are offsets in the page's text. `tag` is that of the element there."""

    action: Literal["name", "rename", "remove", "clear", "split", "join", "confirm"]
    start: int = 0
    end: int = 0
    tag: str = ""
    concept: str = ""


def edited(
    page: Aligned, edit: UserEdit, layout: Layout, headings: list[Heading], structure: Structure
) -> Aligned:
    """Raises UsageError, with words for the user, if the edit cannot be made."""
    editor = _Editor(page, layout, headings, structure)
    if edit.action != "confirm":
        editor.apply(edit)
    return editor.result()


class _Editor:
    """Sections and entries are edited alike, as blocks of lines within blocks."""

    def __init__(
        self, page: Aligned, layout: Layout, headings: list[Heading], structure: Structure
    ) -> None:
        self._lines, self._structure = layout.lines, structure
        self._headings = {heading.line: heading for heading in headings}
        self._root = Section("", WHY, 0, len(layout.lines))
        self._root.sections = list(map(_as_block, page.grouped.sections))
        self._fields = list(page.grouped.fields)
        self._apart = {*page.apart, *(n for n in page.unseen if layout.lines[n].zone)}

    def apply(self, edit: UserEdit) -> None:
        known = [role.concept for role in self._structure.roles]
        if edit.action in ("name", "rename") and edit.concept not in [*known, ENTRY, OTHER]:
            raise UsageError(f"{edit.concept!r} is not a concept of the topic")
        at = self._text(edit.start, max(edit.end, edit.start + 1), edit.concept)
        if edit.action == "name":
            self._name(at)
        elif edit.action == "clear":
            self._clear(at)
        elif held := [f for f in self._fields if f.concept == edit.tag and f.overlaps(at)]:
            self._change_field(edit, held[0])
        else:
            self._change_block(edit, at.line)

    def result(self) -> Aligned:
        edges = {line for block in _below(self._root) for line in (block.first, block.last)}
        fields = sorted(self._fields, key=lambda field: (field.line, field.start))
        whole = [self._cut(field, edges) for field in fields]
        sections = [_as_section(block) for block in self._root.sections if block.concept != ENTRY]
        return Aligned(Grouped(sections, whole), sorted(self._apart), [], [], 1)

    def _text(self, start: int, end: int, concept: str) -> Field:
        """The text between two offsets, without the spaces at its ends."""
        page = " ".join(line.text for line in self._lines)
        if start < 0 or not (text := page[start:end]).strip():
            raise UsageError("Select some text first")
        start, end = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        offsets = [line.offset for line in self._lines]
        first, last = bisect_right(offsets, start) - 1, bisect_right(offsets, end - 1) - 1
        return Field(concept, WHY, first, start - offsets[first], end - offsets[last], last)

    def _name(self, at: Field) -> None:
        lines = range(at.line, at.last_line + 1)
        if at.concept == OTHER:
            self._clear(at)
            self._apart.update(lines)
            return
        if self._apart.issuperset(lines):
            self._apart.difference_update(lines)
        if at.concept == ENTRY:
            self._add_entry(lines)
        elif self._is_section(at.concept, at):
            self._add_section(at)
        else:
            self._add_field(at)

    def _is_section(self, concept: str, at: Field) -> bool:
        kind = self._structure.role(concept).kind
        return kind == "section" if kind else at.line < at.last_line

    def _add_field(self, at: Field) -> None:
        first, last = self._lines[at.line], self._lines[at.last_line]
        if (first.code and first.text[: at.start].strip()) or (last.code and last.text[at.end :]):
            raise UsageError("A block of code stays whole: select all of it")
        self._clear(at)
        self._fields.append(at)
        for block in _below(self._root):
            if at.line <= block.first <= at.last_line and (
                block.first > at.line or at.start < block.heading
            ):
                block.heading = 0

    def _add_section(self, at: Field) -> None:
        """A heading that is selected alone brings what stands under it."""
        new = Section(at.concept, WHY, at.line, at.last_line + 1)
        around = self._around(at.line)
        if at.line == at.last_line and (heading := self._headings.get(at.line)):
            starts = (b.first for b in _below(self._root) if b.concept != ENTRY)
            new.last = max(new.last, min([heading.until, *(n for n in starts if n > at.line)]))
        self._head(new)
        outers = self._structure.outers(at.concept)
        holders = [b for b in around if b.concept in outers and b.first < at.line <= b.last]
        parent = next((b for b in reversed(holders) if new.last <= b.last), self._root)
        new.sections = [
            replace(inner)
            for inner in _below(parent)
            if inner.concept == ENTRY and new.first <= inner.first and inner.last <= new.last
        ]
        _insert(parent, new)

    def _add_entry(self, lines: range) -> None:
        parent = [block for block in self._around(lines.start) if block.concept != ENTRY][-1]
        first, last = max(lines.start, parent.first + self._has_title(parent)), lines.stop
        if parent is self._root or not first < last <= parent.last:
            raise UsageError("A record stands within one section, below its heading")
        _insert(parent, Section(ENTRY, WHY, first, last))

    def _clear(self, at: Field) -> None:
        self._fields = [field for field in self._fields if not field.overlaps(at)]

    def _change_field(self, edit: UserEdit, field: Field) -> None:
        if edit.action in ("split", "join"):
            raise UsageError("Only sections and records can be split or joined")
        self._clear(field)
        if edit.action == "rename":
            self._name(replace(field, concept=edit.concept))

    def _change_block(self, edit: UserEdit, line: int) -> None:
        around = self._around(line)
        depth = max((n for n, b in enumerate(around) if n and b.concept == edit.tag), default=0)
        if not depth:
            raise UsageError(f"There is no {edit.tag} here any more")
        parent, block = around[depth - 1 : depth + 1]
        if edit.action == "split":
            self._split(parent, block, line)
        elif edit.action == "join":
            _join(parent, block)
        elif edit.action == "remove":
            parent.sections.remove(block)
            parent.sections += [inner for inner in block.sections if inner.concept != ENTRY]
            parent.sections.sort(key=lambda inner: inner.first)
        else:
            self._rename(parent, block, edit.concept)

    def _rename(self, parent: Section, block: Section, concept: str) -> None:
        """A block that is given a field's name becomes that field, less its heading."""
        if block.concept != ENTRY and concept not in (ENTRY, OTHER):
            if self._structure.role(concept).kind != "field":
                block.concept = concept
                return
            parent.sections.remove(block)
        elif concept == OTHER:
            parent.sections.remove(block)
            block.heading = 0
        last = self._lines[block.last - 1]
        start = self._lines[block.first].offset + block.heading
        self._name(self._text(start, last.offset + len(last.text), concept))

    def _split(self, parent: Section, block: Section, line: int) -> None:
        if line == block.first:
            raise UsageError("Click in the line where the second part begins")
        second = _clipped(block, line, block.last)
        if block.concept != ENTRY:
            self._head(second)
        _insert(parent, second)

    def _head(self, section: Section) -> None:
        """Its first line is its heading, if the layout takes it for one and it holds no field."""
        heading = self._headings.get(section.first)
        held = (f for f in self._fields if f.line <= section.first <= f.last_line)
        if heading and all(f.line == section.first and f.start >= heading.end for f in held):
            section.heading = heading.end

    def _has_title(self, section: Section) -> bool:
        return section.heading >= len(self._lines[section.first].text)

    def _around(self, line: int) -> list[Section]:
        """The blocks that hold the line, from the root down."""
        return [self._root, *(b for b in _below(self._root) if b.first <= line < b.last)]

    def _cut(self, field: Field, edges: set[int]) -> Field:
        """A field ends with the block in which it begins."""
        for line in range(field.line, field.last_line):
            if line + 1 in edges:
                return replace(field, last_line=line, end=len(self._lines[line].text))
        return field


def _as_block(section: Section) -> Section:
    entries = [Section(ENTRY, WHY, first, last) for first, last in section.entries]
    inner = sorted([*entries, *map(_as_block, section.sections)], key=lambda block: block.first)
    return replace(section, entries=[], sections=inner)


def _as_section(block: Section) -> Section:
    entries = [(inner.first, inner.last) for inner in block.sections if inner.concept == ENTRY]
    sections = [_as_section(inner) for inner in block.sections if inner.concept != ENTRY]
    return replace(block, entries=entries, sections=sections)


def _below(block: Section) -> Iterator[Section]:
    for inner in block.sections:
        yield inner
        yield from _below(inner)


def _clipped(block: Section, first: int, last: int) -> Section:
    """What lies between two lines of a block and of those in it."""
    first, last = max(first, block.first), min(last, block.last)
    inner = [_clipped(one, first, last) for one in block.sections]
    heading = block.heading if first == block.first else 0
    kept = [one for one in inner if one.first < one.last]
    return replace(block, first=first, last=last, heading=heading, sections=kept)


def _insert(parent: Section, new: Section) -> None:
    """Its lines are taken from the blocks that had them. An unnamed rest is no section."""
    before = [_clipped(block, block.first, new.first) for block in parent.sections]
    after = [_clipped(block, new.last, block.last) for block in parent.sections]
    after = [block for block in after if block.heading or block.concept != SECTION]
    parent.sections = [block for block in [*before, new, *after] if block.first < block.last]


def _join(parent: Section, block: Section) -> None:
    """The block before it takes it in, with any lines between them."""
    earlier = parent.sections[: parent.sections.index(block)]
    if not earlier or (earlier[-1].concept == ENTRY) != (block.concept == ENTRY):
        raise UsageError("Nothing of its kind stands before it")
    parent.sections.remove(block)
    earlier[-1].last = block.last
    earlier[-1].sections += block.sections
