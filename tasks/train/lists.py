"""What the mended records of a corrected page teach about the other records of their list."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import sqrt

from msgspec.structs import replace

from ..corrections.mends import Mends
from ..extract.fields.context import Context
from ..extract.fields.lists import RecordPlaces, RecordSlot, TemplateList, has_digit
from ..extract.fields.places import TemplateSlot
from ..extract.records.proposals import SAMPLE, sample
from ..extract.span import Span
from ..text.words import words

_NEARLY_ALL = 0.8
_SEEDS = 3
_BOX_BONUS = 1.5  # a run may also cut a record at a quotation in it, and so seem to find more


class ListTeacher:
    """One list of a corrected page."""

    def __init__(
        self, c: Context, sections: list[Span], page: Span, mends: Mends, changed: set[int]
    ) -> None:
        """`sections` are those of the list's concept, and `page` is as corrected."""
        self._c, self._concept, self._mends = c, sections[0].concept, mends
        self._fields = [f for f in page.fields if f.concept in c.roles.record[self._concept]]
        self._fields = [f for f in self._fields if not c.roles.of[f.concept].one]
        self._starts = [field.first for field in self._fields]
        self._places = RecordPlaces(c.document, c.cells)
        self._within = cache(self._places.within)
        is_listing = c.roles.listing == self._concept
        self._rooms = [page.lines] if is_listing else [section.lines for section in sections]
        self._entries = [entry.lines for section in sections for entry in section.entries]
        self._cut = [one for one in self._entries if mends.edges & {*one, one.stop}]
        self._slot, found = self._record_slot()
        records = [self._twin(entry, found) or entry for entry in self._entries]
        records = [one for one in records if changed.isdisjoint(one)]
        self._mended = [one for one in records if not mends.fields.isdisjoint(one)]
        self._others = [one for one in records if one not in self._mended]

    def lesson(self, untaught: list[Span], ruled: list[Span]) -> TemplateList:
        """`untaught` are the fields of the rules' first run, and `ruled` those of all runs."""
        fields, refused = tuple(self._taught_fields(untaught)), dict.fromkeys(self._refused(ruled))
        return TemplateList(self._concept, self._slot, bool(self._cut), fields, tuple(refused))

    def _record_slot(self) -> tuple[RecordSlot | None, list[range]]:
        """With the records that it finds. It must find one whose edges were mended, or else nearly
        all. Lines that a mend left over seem records too, so those with fields are tried first."""
        if not self._cut:
            return self._best_slot(self._entries, _NEARLY_ALL * len(self._entries))
        best = self._best_slot([one for one in self._cut if self._in(one)], 1)
        return best if best[0] else self._best_slot(self._cut, 1)

    def _best_slot(
        self, wanted: list[range], least: float
    ) -> tuple[RecordSlot | None, list[range]]:
        """That which finds most of the wanted records, and then most lines in records like them."""
        seeds = [one for one in wanted if not self._mends.fields.isdisjoint(one)] or wanted
        best: tuple[tuple[float, float], RecordSlot | None, list[range]] = (least, 0), None, []
        for seed in seeds[:_SEEDS]:
            for slot, share in self._record_slots(seed):
                found, bonus = self._find(slot), 1 if slot.way == "line" else _BOX_BONUS
                agreed = sum(self._twin(entry, found) is not None for entry in wanted)
                merit = agreed, len(found) * len(seed) * sqrt(share) * bonus
                if len(found) > 1 and merit > best[0] and not self._fills_gaps(found):
                    best = merit, slot, found
        return best[1:]

    def _fills_gaps(self, found: list[range]) -> bool:
        """What the user left standing between records, such as an advert, is none."""
        gaps = [] if self._cut else [range(a.stop, b.start) for a, b in pairwise(self._entries)]
        lines = {line for gap in gaps for line in gap}
        return any(lines.issuperset(record) for record in found)

    def _record_slots(self, seed: range) -> Iterator[tuple[RecordSlot, float]]:
        """Each with the share of the record that the seed fills. Two records that were joined are
        an exception if they repeat a field, and set no period."""
        own = self._in(seed)
        repeats = len({field.concept for field in own}) < len(own)
        for slot in dict.fromkeys(self._places.slots(seed)):
            record = self._twin(seed, self._find(slot))
            if record and not (slot.period > 1 and repeats):
                paths = self._within(record).paths
                needed = {paths[line] for line in [field.first for field in own] or record}
                yield replace(slot, paths=tuple(sorted(needed))), min(len(seed) / len(record), 1)

    def _find(self, slot: RecordSlot) -> list[range]:
        return [record for room in self._rooms for record in self._places.find(slot, room)]

    def _twin(self, entry: range, records: list[range]) -> range | None:
        """The record that differs from the entry only by lines without a field."""
        own = self._in(entry)
        first, last = (own[0].first, own[-1].last - 1) if own else (entry.start, entry.start)
        at = bisect_left(records, first + 1, key=lambda record: record.start)
        return next((r for r in records[at - 1 : at] if last in r and self._in(r) == own), None)

    def _taught_fields(self, untaught: list[Span]) -> Iterator[tuple[str, TemplateSlot]]:
        """Where the rules are right in the mended records and agree in most others, they stay in
        charge, as they cope better with odd records than a slot does."""
        layout, examples = self._c.document.layout, self._mended[:SAMPLE]
        others = sample(self._others) if self._others else []
        found = {(one.concept, one.first, *words(one.text(layout))) for one in untaught}
        given = [field for record in examples for field in self._in(record)]
        missed = {
            f.concept for f in given if (f.concept, f.first, *words(f.text(layout))) not in found
        }
        for concept in sorted({field.concept for field in given}):
            slots = list(self._field_slots(concept, examples, others))
            differ = self._misses(concept, slots[0], others) if slots else 0
            if concept in missed or 2 * differ > len(others):
                yield from ((concept, slot) for slot in slots)

    def _in(self, record: range) -> list[Span]:
        start, stop = (bisect_left(self._starts, line) for line in (record.start, record.stop))
        return self._fields[start:stop]

    def _field_slots(
        self, concept: str, examples: list[range], others: Sequence[range]
    ) -> Iterator[TemplateSlot]:
        """A mended record may be an exception. So a slot in which most other records have the field
        comes first, if it gives nothing wrong in the mended ones."""
        for slot, hits in self._hits(concept, others).items():
            if 2 * hits > len(others) and not self._misses(concept, slot, examples):
                yield slot
        for slot, hits in self._hits(concept, examples).items():
            if self._misses(concept, slot, examples) <= (1 - _NEARLY_ALL) * hits:
                yield slot

    def _hits(self, concept: str, records: Sequence[range]) -> dict[TemplateSlot, int]:
        """The slots that these records have the field in, the commonest first."""
        found: Counter[TemplateSlot] = Counter()
        is_long = self._c.is_long(self._c.roles.of[concept])
        for record in records:
            own = [f.text_range for f in self._in(record) if f.concept == concept]
            if own and own[-1].last_line in record:
                places = self._within(record)
                found.update(
                    places.slots_of_all(own) if own[1:] else places.slots(own[0], (), is_long)
                )
        return dict(found.most_common())

    def _misses(self, concept: str, slot: TemplateSlot, records: Sequence[range]) -> int:
        def is_wrong(record: range) -> bool:
            places, own = (
                self._within(record),
                (f for f in self._in(record) if f.concept == concept),
            )
            return any(places.find(slot)) and not places.finds(slot, [f.text_range for f in own])

        return sum(map(is_wrong, records))

    def _refused(self, ruled: list[Span]) -> Iterator[tuple[str, TemplateSlot, bool]]:
        listed = [field for field in ruled if field.concept in self._c.roles.record[self._concept]]
        for record in self._mended:
            own, places = self._in(record), self._within(record)
            for field in (one for one in listed if one.first in record):
                is_right = any(one.concept == field.concept and one.overlaps(field) for one in own)
                if not is_right and (slot := places.slot(at := field.text_range)):
                    yield field.concept, slot, has_digit(self._c.document.layout, at)


def taught_lists(lessons: Iterable[TemplateList]) -> Iterator[TemplateList]:
    """Those of one template's corrected pages, joined by concept."""
    by_concept = defaultdict(list)
    for lesson in sorted(lessons, key=lambda one: (not one.record, not one.is_recut)):
        by_concept[lesson.concept].append(lesson)
    for _, own in sorted(by_concept.items()):
        fields = Counter(pair for one in own for pair in dict.fromkeys(one.fields))
        refused = dict.fromkeys(refusal for one in own for refusal in one.refused)
        order = tuple(pair for pair, _ in fields.most_common())
        yield replace(own[0], fields=order, refused=tuple(refused))
