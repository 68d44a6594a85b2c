"""What `train` learns of fields: the templates that pages share, and what corrections teach."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Signs, Structure
from ..corrections.align import Aligned
from ..extract.document import Document
from ..extract.fields.context import Context
from ..extract.fields.group import Grouping
from ..extract.fields.places import EVERY, Places, TemplateSlot, texts
from ..extract.fields.score import Scorer
from ..extract.fields.templates import Outline, Sites, Template
from ..extract.fields.title import find_title
from ..extract.mention import Mentions
from ..extract.span import Span
from ..layout.model import Layout
from ..text.words import words

Placed = tuple[str, TemplateSlot]
"""A concept in a slot."""

_FEWEST_PAGES = 3  # two pages may agree by chance
_NEARLY_ALL = 0.8
_USUAL = 0.3
_NEAREST = 5
_FAINT = 0.02


class Ballot(Struct, gc=False):
    """The probability of each field being in each slot, by one page of a template."""

    template: int | None
    votes: list[tuple[str, TemplateSlot, float]]


class FieldLesson(Struct, gc=False):
    """How a corrected page differs from what the rules make of it."""

    outline: Outline
    right: list[Placed]
    missed: list[Placed]
    """Those of `right` in which the rules lack a field."""
    wrong: list[Placed]
    labels: list[tuple[str, str]]
    """Each label on the page with the concept that it names, or with ''."""
    apart: list[int]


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
        for concept, slot, chance in ballot.votes:
            sums[ballot.template][concept, slot] += chance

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
    run = Grouping(document, mentions, title, sections, structure, signs, sites)
    layout, places = document.layout, run.c.places
    changed = set(corrected.changed)
    fields, true = (
        [f for f in page.fields if changed.isdisjoint(f.lines)]
        for page in (run.page(), corrected.page)
    )
    # A value that has changed may have moved, too.
    undecided = {*corrected.undecided, *(misfit.tag for misfit in corrected.misfits if changed)}
    fields = [field for field in fields if field.concept not in undecided]
    # XML that was typed may have put a value on another line that says the same.
    ours, given = ({_said(layout, f) for f in own} for own in (fields, true))
    found = {_said(layout, field): field for field in fields}
    true = [found.get(_said(layout, field), field) for field in true]
    right = [(f, placed) for f in true if (placed := _placed(places, structure, f, true))]
    wrong = [
        (field.concept, slot)
        for field in fields
        if _said(layout, field) not in given and field.first not in corrected.unseen
        if not any(field.concept == one.concept and field.overlaps(one) for one in true)
        if (slot := places.slot(field.text_range))
    ]
    said = texts(layout, places.paths)
    return FieldLesson(
        Outline.of(layout),
        sorted({placed for _, placed in right}),
        sorted({placed for field, placed in right if _said(layout, field) not in ours}),
        wrong,
        sorted({one for one in _labels(run.c, true, changed) if one[1] or not undecided}),
        [said[number] for number in corrected.apart if not layout.lines[number].zone],
    )


def _said(layout: Layout, field: Span) -> tuple[str, str]:
    return field.concept, "".join(words(field.text(layout)))


def _placed(places: Places, structure: Structure, field: Span, true: list[Span]) -> Placed | None:
    """A field that repeats has a slot only if the like lines of the page all hold it."""
    if not (slot := places.slot(field.text_range)):
        return None
    role, own = structure.role(field.concept), [f for f in true if f.concept == field.concept]
    if role.one or role.main:
        return (field.concept, slot) if field is own[0] else None
    every = replace(slot, nth=EVERY)
    lines = {one.first for one in own}
    if all(span.line in lines for span in places.find(every)):
        return field.concept, every
    return (field.concept, slot) if len(own) == 1 else None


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
    missed = Counter(placed for lesson in lessons for placed in lesson.missed)
    wrong = Counter(placed for lesson in lessons for placed in set(lesson.wrong))

    def is_right(placed: Placed, lesson: FieldLesson) -> bool:
        return placed in lesson.right or (placed[0], replace(placed[1], nth=EVERY)) in lesson.right

    def against(placed: Placed) -> int:
        """Pages that have such a line and the field in another place."""
        has = (one for one in lessons if placed[1].path in one.outline.paths)
        return sum(placed not in one.right and placed[0] in dict(one.right) for one in has)

    refused = {p for p, n in wrong.items() if n > sum(is_right(p, one) for one in lessons)}
    return replace(
        template,
        constant=tuple(sorted({*template.constant, *(t for one in lessons for t in one.apart)})),
        usual=tuple(one for one in template.usual if one[:2] not in refused),
        corrected=tuple(sorted(placed for placed, n in missed.items() if n > against(placed))),
        refused=tuple(sorted(refused)),
    )
