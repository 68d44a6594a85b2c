"""What `train` learns of fields: the templates that pages share, and what corrections teach."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import Signs, Structure
from ..corrections.align import Aligned
from ..extract.document import Document
from ..extract.fields.context import Context
from ..extract.fields.forms import SURE_ENOUGH, form_of, usual_forms
from ..extract.fields.group import Grouping
from ..extract.fields.places import EVERY, Places, TemplateSlot
from ..extract.fields.score import Scorer
from ..extract.fields.templates import Outline, Sites, Template
from ..extract.fields.title import find_title
from ..extract.mention import Mentions
from ..extract.span import Span
from ..layout.model import Layout
from .fields import FieldLesson, FieldTeacher, Placed
from .lists import taught_lists

TEMPLATE_SAMPLE = 2000
"""The review and the teacher find templates among so many pages, so that they stay quick."""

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
    forms: list[tuple[str, str]]
    """The form of each `one` field that it is sure of."""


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
    template = sites.place_of(Outline.of(document.layout))
    run = Grouping(document, mentions, title, sections, structure, signs, sites)
    run.page()
    taken = (one for one in run.scorer.candidates if "one" in one.traits and not one.lost)
    forms = [(one.concept, form_of(one.text)) for one in taken if one.support > SURE_ENOUGH]
    if template is None:
        return Ballot(None, [], forms)
    titles, places = Scorer(Context(document, mentions, structure, signs, sites)), run.c.places
    find_title(titles)
    votes: dict[Placed, list[float]] = defaultdict(list)
    for one in (*titles.candidates, *run.scorer.candidates):
        is_listed = "record" in one.traits
        is_likely = one.is_shown and one.probability > _FAINT
        if (one.value or is_listed) and is_likely and (slot := places.slot(one.at)):
            placed = one.concept, replace(slot, nth=EVERY) if is_listed else slot
            votes[placed].append(one.support)
    return Ballot(
        template,
        [(*placed, _share(places, placed[1], own)) for placed, own in votes.items()],
        forms,
    )


def _share(places: Places, slot: TemplateSlot, probabilities: list[float]) -> float:
    """Of the page's lines in this slot, the share that have the field."""
    return min(sum(probabilities) / max(len(list(places.find(slot))), 1), 1)


def agree(ballots: Iterable[Ballot], sites: Sites) -> Sites:
    """A slot that has a field on many of a template's pages likely has it on the others. A
    field's usual forms hold on any site."""
    pages: Counter[int | None] = Counter()
    sums: dict[int | None, dict[Placed, float]] = defaultdict(lambda: defaultdict(float))
    seen: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for number, ballot in enumerate(ballots):
        pages[ballot.template] += 1
        for concept, form in ballot.forms:
            seen[concept].append((~number if ballot.template is None else ballot.template, form))
        for concept, slot, probability in ballot.votes:
            sums[ballot.template][concept, slot] += probability

    def usual(at: int) -> tuple[tuple[str, TemplateSlot, float], ...]:
        means = ((*placed, round(total / pages[at], 2)) for placed, total in sums[at].items())
        return tuple(sorted(mean for mean in means if mean[-1] >= _USUAL))

    templates = (replace(one, usual=usual(at)) for at, one in enumerate(sites.templates))
    forms = ((name, *one) for name in sorted(seen) for one in usual_forms(seen[name]).items())
    return Sites(tuple(templates), forms=tuple(forms))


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
    teacher = FieldTeacher(run.c, structure, corrected, ruled := run.page(), sites)
    lesson = teacher.lesson(fields := ruled.fields)
    for _ in range(_ROUNDS - 1):
        if not lesson.wrong and not any(one.refused or one.is_recut for one in lesson.lists):
            break
        fields += Grouping(*given, learn([lesson], sites)).page().fields
        if lesson == (lesson := teacher.lesson(fields)):
            break
    return lesson


def learn(lessons: Iterable[FieldLesson], sites: Sites) -> Sites:
    """A correction holds for its template, unless as many corrected pages speak against it."""
    templates, by_template = list(sites.templates), defaultdict(list)
    labels: Counter[tuple[str, str]] = Counter()
    for lesson in sorted(lessons, key=lambda lesson: sorted(lesson.outline.texts)):
        if (at := Sites(tuple(templates)).place_of(lesson.outline)) is None:
            at = len(templates)
            templates.append(_template([lesson.outline]))
        by_template[at].append(lesson)
    for at, given in by_template.items():
        own = [_borne_out(lesson, given) if lesson.by_model else lesson for lesson in given]
        labels.update(pair for lesson in own for pair in lesson.labels)
        templates[at] = _taught(templates[at], own)
    uses = Counter(label for label, _ in labels.elements())
    sure = (pair for pair, n in labels.items() if pair[1] and 2 * n > uses[pair[0]])
    return Sites(tuple(templates), tuple(sorted(sure)), sites.forms)


def _borne_out(lesson: FieldLesson, lessons: list[FieldLesson]) -> FieldLesson:
    """A model errs too often to teach a site from one page. It seldom errs alike on two.

    Two that differ on where a field is do not show that the rules have it wrong.
    """
    others = [one for one in lessons if one is not lesson]
    agreed = [placed for placed in lesson.right if any(placed in one.right for one in others)]
    disputed = {concept for one in lessons for concept, _ in one.right} - dict(agreed).keys()
    wrong = (placed for placed in lesson.wrong if placed[0] not in disputed)
    return replace(
        lesson,
        firm=[placed for placed in lesson.firm if placed in agreed],
        wrong=[placed for placed in wrong if any(placed in one.wrong for one in others)],
        labels=[pair for pair in lesson.labels if any(pair in one.labels for one in others)],
    )


def _taught(template: Template, lessons: list[FieldLesson]) -> Template:
    firm = Counter(placed for lesson in lessons for placed in lesson.firm)
    wrong = Counter(placed for lesson in lessons for placed in lesson.wrong)

    def is_right(placed: Placed, lesson: FieldLesson) -> bool:
        concept, slot = placed
        like = ((name, one) for name, one in lesson.right if one.nth in (EVERY, slot.nth))
        return (concept, slot.path, slot.label) in {(n, one.path, one.label) for n, one in like}

    def finds(placed: Placed, lesson: FieldLesson) -> bool:
        concept, slot = placed
        return any((concept, replace(slot, among=one.among)) == (n, one) for n, one in lesson.right)

    def against(placed: Placed) -> int:
        """Pages that have such a line and the field in another place."""
        has = (one for one in lessons if placed[1].path in one.outline.paths)
        return sum(placed[0] in dict(one.right) and not finds(placed, one) for one in has)

    refused = {p for p, n in wrong.items() if n > sum(is_right(p, one) for one in lessons)}
    return replace(
        template,
        constant=tuple(sorted({*template.constant, *(t for one in lessons for t in one.apart)})),
        usual=tuple(one for one in template.usual if one[:2] not in refused),
        corrected=tuple(placed for placed, n in firm.most_common() if n > against(placed)),
        refused=tuple(sorted(refused)),
        lists=tuple(taught_lists(lesson for one in lessons for lesson in one.lists)),
    )
