"""What the user can do to a page in the review, one change at a time."""

from bisect import bisect_right
from collections.abc import Iterator, Set
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...config.errors import UsageError
from ...config.parts import ROOT, Structure
from ..extract.roles import roles_of
from ..extract.span import Span, page_span
from ..layout.model import Heading, Layout, TextRange
from ..tree import ENTRY, OTHER, SECTION
from .align import WHY, Aligned

_DELIMITERS = " ,;:|/•·–—-"
_QUOTED = 40  # characters of a value in a note


class UserEdit(Struct, forbid_unknown_fields=True):
    """`start` and `end` are offsets in the page's text. `tag` is that of the element there."""

    action: Literal["name", "rename", "remove", "clear", "split", "join", "confirm"]
    start: int = 0
    end: int = 0
    tag: str = ""
    concept: str = ""
    stated: bool = False
    """The element is a value that the page states for machines, and so has no offsets."""

    @property
    def label(self) -> str:
        """Completes 'Undo …'."""
        return {
            "name": f"tagging {self.concept}",
            "rename": f"renaming {self.tag} to {self.concept}",
            "remove": f"removing {self.tag}",
            "clear": "clearing fields",
            "split": f"splitting {self.tag}",
            "join": f"joining {self.tag}",
            "confirm": "saving the page as right",
        }[self.action]


def edited(
    page: Aligned, edit: UserEdit, layout: Layout, headings: list[Heading], structure: Structure
) -> Aligned:
    """Raises UsageError, with words for the user, if the edit cannot be made."""
    editor = _Editor(page, layout, headings, structure)
    if edit.action != "confirm":
        editor.apply(edit)
    return editor.result()


def side_effects(before: Span, after: Span, edit: UserEdit, layout: Layout) -> str:
    """What naming a text did to the page's other fields, in words for the user."""
    if edit.action not in ("name", "rename"):
        return ""
    kept = {(field.concept, field.text_range) for field in after.below() if field.is_field}
    told = []
    for old in (span for span in before.below() if span.is_field):
        is_renamed = edit.action == "rename" and old.concept == edit.tag
        if (old.concept, old.text_range) not in kept and not is_renamed:
            left = [f for f in after.fields if f.concept == old.concept and f.overlaps(old)]
            now = " and ".join(_quoted(field, layout) for field in left)
            fate = f"is now {now}" if left else "was removed"
            told.append(f"The {old.concept} {_quoted(old, layout)} {fate}.")
    return " ".join(told[:3]) + f" {len(told) - 3} more fields changed." * (len(told) > 3)


def unlisted_fields(page: Span, lines: Set[int], structure: Structure) -> list[tuple[str, str]]:
    """What the topic's `record` lists need for the records with these lines, as section and field.
    Training spreads only the fields that are listed."""
    roles, needed = roles_of(structure), []
    for section in (one for one in page.below() if one.concept in roles.sections):
        mended = (entry for entry in section.entries if not lines.isdisjoint(entry.lines))
        fields = [f.concept for entry in mended for f in entry.fields if f.first in lines]
        known = roles.record[section.concept]
        if new := [name for name in fields if name not in known and not structure.role(name).one]:
            listed = structure.role(section.concept).record
            needed += [(section.concept, name) for name in (*known, *new) if name not in listed]
    return list(dict.fromkeys(needed))


def _quoted(field: Span, layout: Layout) -> str:
    text = field.text(layout)
    return f"“{text if len(text) <= _QUOTED else f'{text[: _QUOTED - 1]}…'}”"


class _Editor:
    """Sections and entries are edited alike, as blocks of lines within blocks."""

    def __init__(
        self, page: Aligned, layout: Layout, headings: list[Heading], structure: Structure
    ) -> None:
        self._lines, self._structure = layout.lines, structure
        self._headings = {heading.line: heading for heading in headings}
        self._layout, self._page = layout, " ".join(line.text for line in layout.lines)
        self._root, self._fields = page.page.without_fields(), page.page.fields
        self._stated = [span for span in page.page.children if span.statement]
        self._apart = {*page.apart, *(n for n in page.unseen if layout.lines[n].zone)}

    def apply(self, edit: UserEdit) -> None:
        known = [role.concept for role in self._structure.roles]
        if edit.action in ("name", "rename") and edit.concept not in [*known, ENTRY, OTHER]:
            raise UsageError(f"{edit.concept!r} is not a concept of the topic")
        if edit.stated:
            self._remove_stated(edit)
            return
        at = self._text(edit.start, max(edit.end, edit.start + 1), edit.concept)
        if edit.action == "name":
            self._name(at)
        elif edit.action == "clear":
            self._clear(at)
        elif held := [f for f in self._fields if f.concept == edit.tag and f.overlaps(at)]:
            self._change_field(edit, held[0])
        else:
            self._change_block(edit, at.first)

    def result(self) -> Aligned:
        edges = {line for block in self._root.below() for line in (block.first, block.last)}
        fields = sorted(self._fields, key=lambda field: (field.first, field.start))
        whole = [*self._stated, *(self._cut(field, edges) for field in fields)]
        return Aligned(
            page_span(self._layout, self._root.sections, whole), sorted(self._apart), [], [], 1
        )

    def _text(self, start: int, end: int, concept: str) -> Span:
        """The text between two offsets, without the spaces at its ends."""
        if start < 0 or not (text := self._page[start:end]).strip():
            raise UsageError("Select some text first")
        start, end = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        offsets = [line.offset for line in self._lines]
        first, last = bisect_right(offsets, start) - 1, bisect_right(offsets, end - 1) - 1
        return Span.field(
            concept, WHY, TextRange(first, start - offsets[first], end - offsets[last], last)
        )

    def _name(self, at: Span) -> None:
        lines = range(at.first, at.last)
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

    def _is_section(self, concept: str, at: Span) -> bool:
        kind = self._structure.role(concept).kind
        return kind == "section" if kind else at.first < at.last - 1

    def _add_field(self, at: Span) -> None:
        first, last = self._lines[at.first], self._lines[at.last - 1]
        if (first.code and first.text[: at.start].strip()) or (last.code and last.text[at.end :]):
            raise UsageError("A block of code stays whole: select all of it")
        is_single = self._structure.role(at.concept).one
        others = (
            f for f in self._fields if f.concept != at.concept or not (is_single or f.overlaps(at))
        )
        self._fields = [rest for field in others for rest in self._without(field, at)]
        self._stated = [one for one in self._stated if one.concept != at.concept]
        self._fields += [at] if is_single else self._items(at)
        for block in self._root.below():
            if at.first <= block.first < at.last and (
                block.first > at.first or at.start < block.heading
            ):
                block.heading = 0

    def _without(self, field: Span, taken: Span) -> list[Span]:
        """A field keeps its text on either side of a new one; a `one` field, the longer side.

        author "Ann Lee, 2005" + date "2005"   →   author "Ann Lee", date "2005"
        """
        if field.repeated or not field.overlaps(taken):
            return [field]
        (start, end), cut = self._offsets(field), self._offsets(taken)
        before = self._page[start : cut[0]].rstrip(f"{_DELIMITERS}([")
        after = self._page[cut[1] : end].lstrip(f"{_DELIMITERS}.)]")
        sides = [(before, start), (after, end - len(after))]
        if self._structure.role(field.concept).one:
            sides = [max(sides, key=lambda side: len(side[0]))]
        worded = ((text, at) for text, at in sides if any(map(str.isalnum, text)))
        return [self._text(at, at + len(text), field.concept) for text, at in worded]

    def _items(self, at: Span) -> Iterator[Span]:
        """A field for each item of a list, without its bullet. Other text is one field."""
        lines, (start, end) = self._lines[at.first : at.last], self._offsets(at)
        is_item = any(role.items == at.concept for role in self._structure.roles)
        opening = [line for line in lines[1:] if line.bullet]
        if is_item and not (opening or lines[0].bullet):
            opening = lines[1:]
        is_list = lines[0].bullet and all(line.depth >= lines[0].depth for line in lines)
        if not (opening and (is_item or is_list)):
            yield at
            return
        starts = [max(start, line.offset + line.start) for line in (lines[0], *opening)]
        ends = [*(line.offset - 1 for line in opening), end]
        yield from (
            self._text(a, b, at.concept) for a, b in zip(starts, ends, strict=True) if a < b
        )

    def _offsets(self, field: Span) -> tuple[int, int]:
        first, last = self._lines[field.first], self._lines[field.last - 1]
        return first.offset + field.start, last.offset + field.end

    def _add_section(self, at: Span) -> None:
        """A heading that is selected alone brings what stands under it."""
        new = Span(at.concept, WHY, at.first, at.last)
        around = self._around(at.first)
        if at.first == at.last - 1 and (heading := self._headings.get(at.first)):
            starts = (b.first for b in self._root.below() if b.concept != ENTRY)
            new.last = max(new.last, min([heading.until, *(n for n in starts if n > at.first)]))
        self._head(new)
        outers = self._structure.outers(at.concept)
        holders = [b for b in around if b.concept in outers and b.first < at.first <= b.last]
        parent = next((b for b in reversed(holders) if new.last <= b.last), self._root)
        new.children = [
            replace(inner)
            for inner in parent.below()
            if inner.concept == ENTRY and new.first <= inner.first and inner.last <= new.last
        ]
        _insert(parent, new)

    def _add_entry(self, lines: range) -> None:
        parent = [block for block in self._around(lines.start) if block.concept != ENTRY][-1]
        lists = [role.concept for role in self._structure.roles if role.record]
        if len(lists) == 1 and (parent.concept in (ROOT, SECTION) or lines.stop > parent.last):
            parent = self._widen_list(lists[0], lines)
        first, last = max(lines.start, parent.first + self._has_title(parent)), lines.stop
        if parent is self._root or not first < last <= parent.last:
            raise UsageError("A record stands within one section, below its heading")
        _insert(parent, Span(ENTRY, WHY, first, last))

    def _widen_list(self, concept: str, lines: range) -> Span:
        """A record can only be of the topic's one list, so that is made to hold its lines."""
        own = (section for section in self._root.sections if section.concept == concept)
        met = [one for one in own if one.first <= lines.stop and lines.start <= one.last]
        first = min([lines.start, *(one.first for one in met)])
        last = max([lines.stop, *(one.last for one in met)])
        heading = met[0].heading if met and met[0].first == first else 0
        inner = [child for one in met for child in one.children]
        _insert(self._root, section := Span(concept, WHY, first, last, heading, inner))
        return section

    def _clear(self, at: Span) -> None:
        self._fields = [field for field in self._fields if not field.overlaps(at)]

    def _remove_stated(self, edit: UserEdit) -> None:
        if edit.action != "remove":
            raise UsageError("A value from the markup can only be removed, or replaced by a text")
        self._stated = [one for one in self._stated if one.concept != edit.tag]

    def _change_field(self, edit: UserEdit, field: Span) -> None:
        if edit.action in ("split", "join"):
            raise UsageError("Only sections and records can be split or joined")
        self._fields.remove(field)
        if edit.action == "rename":
            self._name(replace(field, concept=edit.concept))

    def _change_block(self, edit: UserEdit, line: int) -> None:
        around = self._around(line)
        depth = max((n for n, b in enumerate(around) if n and b.concept == edit.tag), default=0)
        if not depth:
            raise UsageError(f"There is no {edit.tag} here any more")
        parent, block = around[depth - 1 : depth + 1]
        if edit.action == "split":
            self._split(around[: depth + 1], line)
        elif edit.action == "join":
            _join(parent, block)
        elif edit.action == "remove":
            parent.children.remove(block)
            parent.children += [inner for inner in block.children if inner.concept != ENTRY]
            parent.children.sort(key=lambda inner: inner.first)
        else:
            self._rename(parent, block, edit.concept)

    def _rename(self, parent: Span, block: Span, concept: str) -> None:
        """A block that is given a field's name becomes that field, less its heading."""
        if block.concept != ENTRY and concept not in (ENTRY, OTHER):
            if self._structure.role(concept).kind != "field":
                block.concept = concept
                return
            parent.children.remove(block)
        elif concept == OTHER:
            parent.children.remove(block)
            block.heading = 0
        last = self._lines[block.last - 1]
        start = self._lines[block.first].offset + block.heading
        self._name(self._text(start, last.offset + len(last.text), concept))

    def _split(self, around: list[Span], line: int) -> None:
        """Split the innermost block that begins above the line. A subheading begins a block of
        its own, so there it is the section around that one, whose second part it then heads."""
        depth = max((n for n, block in enumerate(around) if n and block.first < line), default=0)
        if not depth:
            raise UsageError("Click in the line where the second part begins")
        parent, block = around[depth - 1 : depth + 1]
        second = _clipped(block, line, block.last)
        inner = next((one for one in second.sections if one.first == line), None)
        if inner and inner.concept == SECTION:
            second.children[:1], second.heading = inner.children, inner.heading
        elif block.concept != ENTRY and not inner:
            self._head(second)
        _insert(parent, second)

    def _head(self, section: Span) -> None:
        """Its first line is its heading, if the layout takes it for one and it holds no field."""
        heading = self._headings.get(section.first)
        held = (f for f in self._fields if f.first <= section.first < f.last)
        if heading and all(f.first == section.first and f.start >= heading.end for f in held):
            section.heading = heading.end

    def _has_title(self, section: Span) -> bool:
        return section.heading >= len(self._lines[section.first].text)

    def _around(self, line: int) -> list[Span]:
        """The blocks that hold the line, from the root down."""
        return [self._root, *(b for b in self._root.below() if b.first <= line < b.last)]

    def _cut(self, field: Span, edges: set[int]) -> Span:
        """A field ends with the block in which it begins."""
        for line in range(field.first, field.last - 1):
            if line + 1 in edges:
                return replace(field, last=line + 1, end=len(self._lines[line].text))
        return field


def _clipped(block: Span, first: int, last: int) -> Span:
    """What lies between two lines of a block and of those in it."""
    first, last = max(first, block.first), min(last, block.last)
    inner = [_clipped(one, first, last) for one in block.children]
    heading = block.heading if first == block.first else 0
    kept = [one for one in inner if one.first < one.last]
    return replace(block, first=first, last=last, heading=heading, children=kept)


def _insert(parent: Span, new: Span) -> None:
    """Its lines are taken from the blocks that had them. An unnamed rest is no section."""
    before = [_clipped(block, block.first, new.first) for block in parent.children]
    after = [_clipped(block, new.last, block.last) for block in parent.children]
    after = [block for block in after if block.heading or block.concept != SECTION]
    parent.children = [block for block in [*before, new, *after] if block.first < block.last]


def _join(parent: Span, block: Span) -> None:
    """The block before it takes it in, with any lines between them."""
    earlier = parent.children[: parent.children.index(block)]
    if not earlier or (earlier[-1].concept == ENTRY) != (block.concept == ENTRY):
        raise UsageError("Nothing of its kind stands before it")
    parent.children.remove(block)
    earlier[-1].last = block.last
    earlier[-1].children += block.children
