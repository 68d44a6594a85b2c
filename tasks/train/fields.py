"""What one corrected page teaches about the fields of its template."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Structure
from ..corrections.align import Aligned
from ..corrections.mends import Mends, mends
from ..extract.fields.context import Context
from ..extract.fields.lists import TemplateList
from ..extract.fields.places import ANY_LABEL, EVERY, TemplateSlot
from ..extract.fields.templates import Outline, Sites
from ..extract.span import Span, page_span
from ..layout.model import TextRange
from ..text.words import words
from .lists import ListTeacher

Placed = tuple[str, TemplateSlot]
"""A concept in a slot."""

_MOST_COPIES = 20


class FieldLesson(Struct, gc=False):
    """How a corrected page differs from what the rules make of it."""

    outline: Outline
    right: list[Placed]
    """For each field, the slots that find it, in the order in which to try them."""
    firm: list[Placed]
    """Those of `right` that should hold on the other pages."""
    wrong: list[Placed]
    labels: list[tuple[str, str]]
    """Each label on the page with the concept that it names, or with ''."""
    apart: list[int]
    lists: list[TemplateList]
    mends: Mends
    """As they are stored."""
    by_model: bool = False


class FieldTeacher:
    """One corrected page, less the lines that have changed and the concepts that came later."""

    def __init__(
        self, c: Context, structure: Structure, corrected: Aligned, ruled: Span, sites: Sites
    ) -> None:
        self._c, self._layout, self._corrected = c, c.document.layout, corrected
        self._outline, self._changed = Outline.of(self._layout), set(corrected.changed)
        self._unseen = {*corrected.unseen, *corrected.changed}
        # A value that has changed may have moved, too.
        lost = (misfit.tag for misfit in corrected.misfits if corrected.changed)
        self._undecided = {*corrected.undecided, *lost}
        at = sites.place_of(self._outline)
        self._usual = set() if at is None else set(sites.templates[at].texts)
        self._ruled = ruled.fields
        self._found = {self._said(field): field for field in ruled.fields}
        known = page_span(self._layout, ruled.without_fields().children, self._known(ruled.fields))
        self._mends = corrected.mends or mends(
            known, corrected.page, self._layout, structure, self._unseen
        )
        lists = list(self._lists_of(is_templated=at is not None))
        self._lists = [
            ListTeacher(c, own, corrected.page, self._mends, self._changed) for own in lists
        ]
        self._listed = {name for own in lists for name in c.roles.record[own[0].concept]}
        self._listed = {name for name in self._listed if not c.roles.of[name].one}

    def lesson(self, ruled: list[Span]) -> FieldLesson:
        """`ruled` are the fields that the rules find."""
        c, ruled, true = self._c, self._known(ruled), self._true()
        right = [pair for concept, own in true.items() for pair in self._slots(concept, own)]
        labels = _labels(c, [field for own in true.values() for field in own], self._changed)
        seen = [field for field in ruled if field.first not in self._unseen]
        return FieldLesson(
            self._outline,
            [placed for placed, _ in right],
            [placed for placed, is_firm in right if is_firm],
            sorted(set(self._wrong(seen, true))),
            sorted({one for one in labels if one[1] or not self._undecided}),
            [c.places.texts[n] for n in self._corrected.apart if not c.lines[n].zone],
            [teacher.lesson(self._ruled, seen) for teacher in self._lists],
            self._mends.stored(self._layout),
            self._corrected.by_model,
        )

    def _lists_of(self, is_templated: bool) -> Iterator[list[Span]]:
        """The sections with records, by concept. Unless a page is a listing or has a template, its
        records were typed one by one, and are too unlike to teach one another."""
        roles, blocks = self._c.roles, [one for one in self._corrected.page.below() if one.entries]
        for name in roles.sections if is_templated else [roles.listing]:
            own = [block for block in blocks if block.concept == name]
            if own and roles.record[name]:
                yield own

    def _known(self, fields: list[Span]) -> list[Span]:
        own = (field for field in fields if field.concept not in self._undecided)
        return [field for field in own if self._changed.isdisjoint(field.lines)]

    def _said(self, field: Span) -> tuple[str, str]:
        return field.concept, "".join(words(field.text(self._layout)))

    def _true(self) -> dict[str, list[Span]]:
        """By concept."""
        found = defaultdict(list)
        for field in self._corrected.page.fields:
            if field.concept not in self._listed and self._changed.isdisjoint(field.lines):
                found[field.concept].append(field)
        is_typed = self._corrected.mends is None
        return {
            concept: [self._best_copy(own[0])] if is_typed and not own[1:] else own
            for concept, own in found.items()
        }

    def _best_copy(self, field: Span) -> Span:
        """Typed XML may have put a value on any line that says it. Likeliest meant is the one that
        the rules chose, and else one that a label or its markup sets apart, and that varies."""
        if ruled := self._found.get(self._said(field)):
            return ruled
        text, places = field.text(self._layout), self._c.places
        starts = ((n, line.text.find(text)) for n, line in enumerate(self._c.lines))
        others = (TextRange(n, at, at + len(text), n) for n, at in starts if at >= 0 and text[3:])

        def merit(at: TextRange) -> tuple[bool, ...]:
            slots = places.slots(at, self._usual, False)[:1]
            is_whole = any(self._is_marked(one) and not one.before + one.after for one in slots)
            return is_whole, is_whole and places.texts[at.line] not in self._usual

        best = max([field.text_range, *islice(others, _MOST_COPIES)], key=merit)
        return Span.field(field.concept, field.why, best)

    def _is_marked(self, slot: TemplateSlot) -> bool:
        is_counted = slot.nth != EVERY and not self._c.places.is_alone(slot)
        return slot.label not in ("", ANY_LABEL) or not is_counted

    def _slots(self, concept: str, fields: list[Span]) -> Iterator[tuple[Placed, bool]]:
        """Each with whether it is firm. The rules may be right here and wrong on other pages, so
        that is also one in which they found the value, as long as no lines must be counted."""
        c, role = self._c, self._c.roles.of[concept]
        is_missed = any(self._said(field) not in self._found for field in fields)
        spans, is_single = [field.text_range for field in fields], role.one or role.main
        if is_single:
            slots = c.places.slots(spans[0], self._usual, c.is_long(role))
        else:
            slots = c.places.slots_of_all(spans) if spans[1:] else self._of_one_value(spans[0])
        for slot in slots:
            is_firm = is_missed or bool(is_single and self._usual and self._is_marked(slot))
            is_by_path = not is_missed and slot.label in ("", ANY_LABEL) and slot.nth != EVERY
            yield (concept, replace(slot, among=1) if is_by_path and is_firm else slot), is_firm

    def _of_one_value(self, span: TextRange) -> list[TemplateSlot]:
        """A field that may repeat is in every like line, if this page has no other."""
        slots = self._c.places.slots(span, self._usual, False)[-1:]
        every = [replace(slot, nth=EVERY) for slot in slots]
        return [slot for slot in every if self._c.places.finds(slot, [span])] or slots

    def _wrong(self, ruled: list[Span], true: dict[str, list[Span]]) -> Iterator[Placed]:
        """An old price beside the right one is the right one where it stands alone."""
        given = {self._said(field) for field in self._corrected.page.fields}
        for field in ruled:
            own = true.get(field.concept, [])
            is_beside = self._c.roles.of[field.concept].one and own and own[0].first == field.first
            if field.concept in self._listed or self._said(field) in given or is_beside:
                continue
            slot = self._c.places.slot(field.text_range)
            if slot and not any(map(field.overlaps, own)):
                yield field.concept, slot


def _labels(c: Context, true: list[Span], changed: set[int]) -> Iterator[tuple[str, str]]:
    by_line = defaultdict(list)
    for field in true:
        by_line[field.first].append(field)
    for number in (n for n in range(len(c.lines)) if n not in changed):
        for cell in c.cells.of(number):
            if cell.label and not cell.label.is_known:
                held = (f.concept for f in by_line[number] if cell.start <= f.start < cell.end)
                yield " ".join(words(cell.label.text)), next(held, "")
