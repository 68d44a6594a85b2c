"""Finding the records of a list, and their fields, as a corrected page of the site has them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from ....config.parts import AMOUNTS, Role
from ...layout.model import Layout, TextRange
from ...tree import ENTRY
from ..document import Document
from ..markup import classes
from ..records.find import with_listing
from ..roles import Roles
from ..span import Span
from .labels import Cells
from .places import Places, TemplateSlot

TAUGHT = "as on a corrected page"
SURE = 0.95
_NEARLY_ALL = 0.8

Way = Literal["box", "sibling", "class", "line"]


class RecordSlot(Struct, frozen=True, order=True):
    way: Way
    """A record is a box of one class in one place, any box in that place, or one of that class
    anywhere. Or it runs from a line of one kind to the next."""
    key: int
    period: int = 1
    """Only every so many of those lines open a record."""
    paths: tuple[int, ...] = ()
    """A record has lines with half of these, which an advert or a table's head has not."""


class TemplateList(Struct, frozen=True, omit_defaults=True):
    concept: str
    record: RecordSlot | None = None
    """Without one, the rules find the records."""
    is_recut: bool = False
    """The user changed a record's edges. If not, the rules' records stand where most agree."""
    fields: tuple[tuple[str, TemplateSlot], ...] = ()
    """A field is in the first of its slots that a record has."""
    refused: tuple[tuple[str, TemplateSlot, bool], ...] = ()
    """Where a correction took a field away, and whether that had a digit."""


class RecordPlaces:
    """Finds records by their markup."""

    def __init__(self, document: Document, cells: Cells) -> None:
        self._document, self._layout, self._cells = document, document.layout, cells

    def within(self, record: range) -> Places:
        return Places(self._document, self._cells, record)

    def slots(self, record: range) -> Iterator[RecordSlot]:
        """Those that may find this record, the narrowest first."""
        boxes, index = self._layout.boxes, self._layout.lines[record.start].box
        around: list[int] = []
        while index >= 0:
            around += [index] * (boxes[index].last >= record.stop)
            index = boxes[index].parent
        sizes = sorted({boxes[index].last - boxes[index].first for index in around})[:2]
        for way in "box", "sibling", "class":
            for index in (i for i in around if boxes[i].last - boxes[i].first in sizes):
                if way != "class" or boxes[index].names:
                    yield RecordSlot(way, self._key(way, index))
        opening = self._line_key(record.start)
        yield RecordSlot("line", opening, sum(self._line_key(n) == opening for n in record))

    def find(self, slot: RecordSlot, room: range) -> list[range]:
        found = self._runs(slot, room) if slot.way == "line" else self._boxes(slot, room)
        return [one for one in found if self._has(one, slot.paths)]

    def _has(self, record: range, paths: tuple[int, ...]) -> bool:
        own = set(self.within(record).paths.values()) if paths else set()
        return 2 * len(own.intersection(paths)) >= len(paths)

    def _boxes(self, slot: RecordSlot, room: range) -> list[range]:
        """A post ends where the first reply within it begins."""
        found = [
            range(box.first, box.last)
            for index, box in enumerate(self._layout.boxes)
            if room.start <= box.first < box.last <= room.stop
            if self._key(slot.way, index) == slot.key
        ]
        cut = (range(a.start, min(a.stop, b.start)) for a, b in pairwise(found))
        return [*filter(None, cut), *found[-1:]]

    def _runs(self, slot: RecordSlot, room: range) -> list[range]:
        """The last ends before the first line of a kind that no other has."""
        starts = [n for n in room if self._line_key(n) == slot.key][:: slot.period]
        if len(starts) < 2:
            return []
        kinds = {self._line_key(n) for n in range(starts[0], starts[-1])}
        odd = (n for n in range(starts[-1], room.stop) if self._line_key(n) not in kinds)
        return [range(*pair) for pair in pairwise([*starts, next(odd, room.stop)])]

    def _key(self, way: Way, index: int) -> int:
        box = self._layout.boxes[index]
        own = "" if way == "sibling" else classes(box.names)[:1]
        outer = "" if way == "class" else classes(self._layout.boxes[box.parent].names)[:1]
        return crc32(f"{box.tag}{own}{outer}".encode(), 0 if way == "class" else self._tags[index])

    def _line_key(self, number: int) -> int:
        line = self._layout.lines[number]
        return crc32(line.runs[0].tags.encode(), self._key("box", line.box))

    @cached_property
    def _tags(self) -> list[int]:
        """For each box, a checksum of the tags from the root down."""
        found: list[int] = []
        for box in self._layout.boxes:
            found.append(crc32(f"{box.tag}/".encode(), found[box.parent] if found else 0))
        return found


def with_taught_records(
    places: RecordPlaces, taught: TemplateList, page: Span, roles: Roles, title: int
) -> Span:
    """The page with the records that a correction shows, in place of those that the rules found.

    page                               page
    └ section posts                 →  └ section posts
      └ entry: two posts as one          ├ entry
                                         └ entry
    """

    def entries(room: range) -> list[Span]:
        found = places.find(taught.record, room) if taught.record else []
        sections = (one for one in page.below() if one.concept == taught.concept)
        ruled = [entry for one in sections for entry in one.entries if entry.first in room]
        starts = {entry.first for entry in ruled}
        agreed = sum(len(starts.intersection(one)) == 1 for one in found)
        if not taught.is_recut and agreed >= _NEARLY_ALL * len(found):
            return []
        return [Span(ENTRY, TAUGHT, one.start, one.stop, confidence=SURE) for one in found]

    def filled(block: Span) -> Span:
        children = [filled(child) for child in block.children]
        if block.concept == taught.concept and not block.sections:
            body = block.lines[bool(block.heading) :]
            children = [replace(one, why=TAUGHT) for one in entries(body) or children]
        return replace(block, children=children)

    if roles.listing == taught.concept and (found := entries(page.lines)):
        return replace(page, children=with_listing(page.children, taught.concept, found, title))
    return filled(page)


def taught_fields(places: Places, taught: TemplateList) -> Iterator[tuple[str, TextRange]]:
    done = set()
    for concept, slot in taught.fields:
        if concept not in done and (found := list(places.find(slot))):
            done.add(concept)
            yield from ((concept, at) for at in found)


def refused_fields(
    layout: Layout, places: Places, taught: TemplateList
) -> Iterator[tuple[str, TextRange]]:
    """That 'Sold out' is no price says nothing against '$30' in its place."""
    for concept, slot, digits in taught.refused:
        yield from ((concept, at) for at in places.find(slot) if has_digit(layout, at) == digits)


def can_hold(layout: Layout, role: Role, at: TextRange) -> bool:
    """A slot that no label marks may hold something else on another page."""
    return role.type not in (*AMOUNTS, "phone") or has_digit(layout, at)


def has_digit(layout: Layout, at: TextRange) -> bool:
    return any(map(str.isdigit, layout.text(at)))
