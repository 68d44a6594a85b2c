"""What `train` learns of fields: the templates that pages share, and what corrections teach."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Signs, Structure
from ..corrections.align import Aligned
from ..corrections.mends import Mends, mends
from ..extract.document import Document
from ..extract.fields.context import Context
from ..extract.fields.group import Grouping
from ..extract.fields.lists import TemplateList
from ..extract.fields.places import ANY_LABEL, EVERY, Places, TemplateSlot
from ..extract.fields.score import Scorer
from ..extract.fields.templates import Outline, Sites, Template
from ..extract.fields.title import find_title
from ..extract.mention import Mentions
from ..extract.span import Span, page_span
from ..layout.model import Layout, TextRange
from ..text.words import words
from .lists import ListTeacher, taught_lists

Placed = tuple[str, TemplateSlot]
"""A concept in a slot."""

_FEWEST_PAGES = 3  # two pages may agree by chance
_NEARLY_ALL = 0.8
_USUAL = 0.3
_NEAREST = 5
_FAINT = 0.02
_ROUNDS = 3


class Ballot(Struct, gc=False):
    """The probability of each field being in each slot, by one page of a template."""

    template: int | None
    votes: list[tuple[str, TemplateSlot, float]]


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


def outline(layout: Layout) -> Outline:
    return Outline.of(layout)


def find_templates(outlines: Iterable[Outline]) -> Sites:
    groups = grouped(outlines)
    return Sites(tuple(_template(pages) for pages in groups if len(pages) >= _FEWEST_PAGES))


def grouped(outlines: Iterable[Outline]) -> list[list[Outline]]:
    """Each page joins the likest of the groups so far, or else founds one."""
    groups: list[list[Outline]] = []
    sharing: dict[int, list[int]] = defaultdict(list)
    for page in sorted(set(outlines), key=lambda page: sorted(page.texts)):
        signs = page.classed | page.texts
        near = Counter(at for sign in signs for at in sharing.get(sign, ())[-50:])
        nearest = sorted(near, key=lambda at: (-near[at], at))[:_NEAREST]
        likeness = [page.likeness(groups[at][0]) for at in nearest]
        if any(likeness):
            groups[nearest[likeness.index(max(likeness))]].append(page)
            continue
        for sign in signs:
            sharing[sign].append(len(groups))
        groups.append([page])
    return groups


def _template(pages: Sequence[Outline]) -> Template:
    def common(sets: Iterable[frozenset[int]], share: float) -> tuple[int, ...]:
        counts = Counter(one for own in sets for one in own)
        return tuple(sorted(one for one, n in counts.items() if n >= share * len(pages)))

    return Template(
        len(pages),
        common((page.paths for page in pages), 0.5),
        common((page.classed for page in pages), 0.5),
        common((page.texts for page in pages), 0.5),
        common((page.texts for page in pages), _NEARLY_ALL) if len(pages) > 1 else (),
    )


def vote(
    document: Document,
    mentions: Mentions,
    title: Span | None,
    sections: list[Span],
    structure: Structure,
    signs: tuple[Signs, ...],
    sites: Sites,
) -> Ballot:
    if (template := sites.place_of(Outline.of(document.layout))) is None:
        return Ballot(None, [])
    run = Grouping(document, mentions, title, sections, structure, signs, sites)
    titles, places = Scorer(Context(document, mentions, structure, signs, sites)), run.c.places
    find_title(titles)
    run.page()
    votes: dict[Placed, list[float]] = defaultdict(list)
    for one in (*titles.candidates, *run.scorer.candidates):
        is_listed = "record" in one.traits
        is_likely = one.is_shown and one.probability > _FAINT
        if (one.value or is_listed) and is_likely and (slot := places.slot(one.at)):
            placed = one.concept, replace(slot, nth=EVERY) if is_listed else slot
            votes[placed].append(one.support)
    return Ballot(
        template, [(*placed, _share(places, placed[1], own)) for placed, own in votes.items()]
    )


def _share(places: Places, slot: TemplateSlot, probabilities: list[float]) -> float:
    """Of the page's lines in this slot, the share that have the field."""
    return min(sum(probabilities) / max(len(list(places.find(slot))), 1), 1)


def agree(ballots: Iterable[Ballot], sites: Sites) -> Sites:
    """A slot that has a field on many of a template's pages likely has it on the others."""
    pages: Counter[int | None] = Counter()
    sums: dict[int | None, dict[Placed, float]] = defaultdict(lambda: defaultdict(float))
    for ballot in ballots:
        pages[ballot.template] += 1
        for concept, slot, probability in ballot.votes:
            sums[ballot.template][concept, slot] += probability

    def usual(at: int) -> tuple[tuple[str, TemplateSlot, float], ...]:
        means = ((*placed, round(total / pages[at], 2)) for placed, total in sums[at].items())
        return tuple(sorted(mean for mean in means if mean[-1] >= _USUAL))

    return Sites(tuple(replace(one, usual=usual(at)) for at, one in enumerate(sites.templates)))


def compare(
    document: Document,
    mentions: Mentions,
    title: Span | None,
    sections: list[Span],
    corrected: Aligned,
    structure: Structure,
    signs: tuple[Signs, ...],
    sites: Sites,
) -> FieldLesson:
    """Where a wrong value is refused, the rules may take another. So they are run again with what
    has been learnt, until they add nothing."""
    given = document, mentions, title, sections, structure, signs
    run = Grouping(*given, sites)
    teacher = _Teacher(run.c, structure, corrected, ruled := run.page(), sites)
    lesson = teacher.lesson(fields := ruled.fields)
    for _ in range(_ROUNDS - 1):
        if not lesson.wrong and not any(one.refused or one.is_recut for one in lesson.lists):
            break
        fields += Grouping(*given, learn([lesson], sites)).page().fields
        if lesson == (lesson := teacher.lesson(fields)):
            break
    return lesson


class _Teacher:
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
        """By concept. Typed XML may have put a value on another line that says the same."""
        found = defaultdict(list)
        for field in self._corrected.page.fields:
            if field.concept not in self._listed and self._changed.isdisjoint(field.lines):
                found[field.concept].append(field)
        return {
            concept: own if own[1:] else [self._found.get(self._said(own[0]), own[0])]
            for concept, own in found.items()
        }

    def _slots(self, concept: str, fields: list[Span]) -> Iterator[tuple[Placed, bool]]:
        """Each with whether it is firm. The rules may be right here and wrong on other pages, so
        that is also one in which they found the value, unless it only counts lines."""
        c, role = self._c, self._c.roles.of[concept]
        is_missed = any(self._said(field) not in self._found for field in fields)
        spans, is_single = [field.text_range for field in fields], role.one or role.main
        if is_single:
            slots = c.places.slots(spans[0], self._usual, c.is_long(role))
        else:
            slots = c.places.slots_of_all(spans) if spans[1:] else self._of_one_value(spans[0])
        for slot in slots:
            is_marked = slot.label not in ("", ANY_LABEL) or c.places.is_alone(slot)
            yield (concept, slot), is_missed or bool(is_single and self._usual and is_marked)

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
            if not any(map(field.overlaps, own)) and (
                slot := self._c.places.slot(field.text_range)
            ):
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


def learn(lessons: Iterable[FieldLesson], sites: Sites) -> Sites:
    """A correction holds for its template, unless as many corrected pages speak against it."""
    templates, by_template = list(sites.templates), defaultdict(list)
    labels: Counter[tuple[str, str]] = Counter()
    for lesson in sorted(lessons, key=lambda lesson: sorted(lesson.outline.texts)):
        if (at := Sites(tuple(templates)).place_of(lesson.outline)) is None:
            at = len(templates)
            templates.append(_template([lesson.outline]))
        by_template[at].append(lesson)
        labels.update(lesson.labels)
    for at, own in by_template.items():
        templates[at] = _taught(templates[at], own)
    uses = Counter(label for label, _ in labels.elements())
    sure = (pair for pair, n in labels.items() if pair[1] and 2 * n > uses[pair[0]])
    return Sites(tuple(templates), tuple(sorted(sure)))


def _taught(template: Template, lessons: list[FieldLesson]) -> Template:
    firm = Counter(placed for lesson in lessons for placed in lesson.firm)
    wrong = Counter(placed for lesson in lessons for placed in lesson.wrong)

    def is_right(placed: Placed, lesson: FieldLesson) -> bool:
        concept, slot = placed
        like = ((name, one) for name, one in lesson.right if one.nth in (EVERY, slot.nth))
        return (concept, slot.path, slot.label) in {(n, one.path, one.label) for n, one in like}

    def against(placed: Placed) -> int:
        """Pages that have such a line and the field in another place."""
        has = (one for one in lessons if placed[1].path in one.outline.paths)
        return sum(placed not in one.right and placed[0] in dict(one.right) for one in has)

    refused = {p for p, n in wrong.items() if n > sum(is_right(p, one) for one in lessons)}
    return replace(
        template,
        constant=tuple(sorted({*template.constant, *(t for one in lessons for t in one.apart)})),
        usual=tuple(one for one in template.usual if one[:2] not in refused),
        corrected=tuple(placed for placed, n in firm.most_common() if n > against(placed)),
        refused=tuple(sorted(refused)),
        lists=tuple(taught_lists(lesson for one in lessons for lesson in one.lists)),
    )
