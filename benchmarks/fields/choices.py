"""A labelled page as choices: rows of features, of which some are right."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from labelled import Labelled, Record, letters
from msgspec.structs import replace

from unrender.tasks.extract.candidate import Candidate
from unrender.tasks.extract.document import Document
from unrender.tasks.extract.fields.choose import Taken
from unrender.tasks.extract.fields.context import Context
from unrender.tasks.extract.fields.extents import extended
from unrender.tasks.extract.fields.group import Grouping
from unrender.tasks.extract.fields.score import Group, Scorer
from unrender.tasks.extract.fields.title import title_group
from unrender.tasks.extract.linear import Features
from unrender.tasks.extract.records import find
from unrender.tasks.extract.span import Span
from unrender.tasks.layout.stated import stated_attributes
from unrender.tasks.text.values import attributes
from unrender.tasks.tree import ENTRY

_GOOD_LIST = 0.5
_MOST_RECORDS = 12  # of one list


class Choice(NamedTuple):
    """At most one row is taken. If none is right, it is right to take none."""

    page: Labelled
    concept: str
    traits: tuple[str, ...]
    rows: list[Features]
    right: list[bool]
    candidates: Group
    """Those of the rows, if they are fields."""
    listing: int = 0
    """The same for the choices of one list."""
    qualities: Sequence[float] = ()
    """Those of the rows, if they are lists."""


def _choice(page: Labelled, c: Context, group: Group, true: list[str], listing: int = 0) -> Choice:
    group = [one for one in group if not one.lost] or group[:1]
    role, locale = c.roles.of[group[0].concept], c.document.layout.locale
    right = []
    texts = [_grown(c, one) for one in group]
    for one, text in zip(group, texts, strict=True):
        typed = attributes(one.text, role.type, locale)
        if one.statement and not one.is_shown:
            typed = stated_attributes(one.statement, role.type, locale)
        right.append(page.is_right(one.concept, text, typed, true))
    if page.corpus not in ("product", "article", "blog"):  # of near misses, the exact one is best
        exact = [letters(text) in map(letters, [*true, "".join(true)]) for text in texts]
        right = exact if any(exact) else right
    rows = [one.features for one in group]
    return Choice(page, role.concept, group[0].traits, rows, right, group, listing)


def _grown(c: Context, one: Candidate) -> str:
    is_list = "all_its_items" in one.features
    if not (is_list or (one.is_shown and c.roles.of[one.concept].extent == "phrase")):
        return one.text
    field = Span.field(one.concept, "", one.at)
    parts = extended(c, field, Taken(), field.lines if is_list else None)
    return " ".join(part.text(c.document.layout) for part in parts)


def of_the_title(page: Labelled) -> list[Choice]:
    main = next((name for name, concept in page.topic.concepts.items() if concept.main), "")
    if main not in page.concepts:
        return []
    found = page.through("identify")
    c = Context(
        found["tokenize"], found["identify"], page.topic.structure, page.topic.signs, page.sites
    )
    group = title_group(Scorer(c), c.roles.of[main])
    choices = [_choice(page, c, group, page.values(main))] if group else []
    return [one for one in choices if any(one.right) or not page.values(main)]


def anchors(document: Document, records: Sequence[Record]) -> list[list[int]]:
    """The lines of each labelled record's fields. Its rarest text places it, after the last."""
    texts, found, reached = [letters(line.text) for line in document.lines], [], -1
    for record in records:
        keys = [key for key in (letters(text)[:24] for _, text in record[:6]) if key]
        places = [
            [
                n
                for n, text in enumerate(texts)
                if key in text or (len(text) > 12 and key.startswith(text))
            ]
            for key in keys
        ]
        places = [[n for n in own if not document.lines[n].hidden] or own for own in places if own]
        if not places:
            found.append([])
            continue
        rarest = min(places, key=len)
        reached = next((n for n in rarest if n > reached), rarest[0])
        near = (
            min(own, key=lambda n: abs(n - reached) + 0.1 * (n > reached))
            for own in places
            if len(own) < 3 or own is rarest
        )
        found.append(sorted({reached, *(n for n in near if abs(n - reached) < 40)}))
    return found


def quality(
    records: Sequence[range], true: list[list[int]], lines: Sequence[str], texts: list[list[str]]
) -> float:
    """F1 of the records that hold one labelled record, whole."""
    owner = {n: at for at, record in enumerate(records) for n in record}
    held = [{owner.get(n) for n in own} for own in true]
    shared = [at for own in held for at in own]
    right = 0.0
    for own, wanted in zip(held, texts, strict=True):
        if len(own) == 1 and (at := next(iter(own))) is not None and shared.count(at) == 1:
            text = "".join(lines[n] for n in records[at])
            right += 0.3 + 0.7 * all(key in text for key in wanted)
    return 2 * right / (len(records) + len(true))


class Listed:
    """A page's labelled records of one section, placed on its lines."""

    def __init__(self, page: Labelled, document: Document, section: str, within: range) -> None:
        records = [record for name, record in page.records if name == section]
        key = f"anchors {section}"
        if key not in document.__dict__:
            document.__dict__[key] = anchors(document, records)
        placed = zip(records, document.__dict__[key], strict=True)
        kept = [(record, lines) for record, lines in placed if lines and lines[0] in within]
        self.records, self.lines = [record for record, _ in kept], [lines for _, lines in kept]
        self._texts = [letters(line.text) for line in document.lines]
        whole = "".join(self._texts)
        keys = (
            [key for _, text in r for key in (letters(text)[:16], letters(text)[-16:])]
            for r in self.records
        )
        self._keys = [[key for key in own[:8] + own[-2:] if key in whole] for own in keys]

    def quality(self, records: Sequence[range]) -> float:
        if not 0.2 < len(records) / max(len(self.records), 0.1) < 5:
            return 0
        return quality(records, self.lines, self._texts, self._keys)

    def record(self, lines: range) -> Record | None:
        own = [
            record for record, at in zip(self.records, self.lines, strict=True) if at[0] in lines
        ]
        return own[0] if len(own) == 1 else None


def _list(
    page: Labelled, document: Document, choice: find.Choice, lines: range
) -> tuple[Choice | None, list[range]]:
    """With the best of its proposals. Where none is good, the labels or the proposals are at fault,
    and there is nothing to learn."""
    listed = Listed(page, document, choice.concept, lines)
    scores = [listed.quality(records) for records, _ in choice.proposals]
    if not scores or ((top := max(scores)) < _GOOD_LIST and page.records):
        return None, []
    rows = [features for _, features in choice.proposals]
    right = [score >= max(top - 0.02, _GOOD_LIST) for score in scores]
    best = list(choice.proposals[scores.index(top)][0]) if top else []
    return Choice(page, choice.concept, choice.traits, rows, right, [], 0, scores), best


def _lists(
    page: Labelled, found: dict, parts: bool
) -> Iterator[tuple[Choice, Span | None, list[range]]]:
    """Each choice of a list, with its section unless it is made on the whole page, and its best
    proposal. With `parts`, a few records of each list are a section too."""
    document, sections = found["tokenize"], found["decode"]
    finder = find.RecordFinder(
        document, found["identify"], found["title"], page.topic.structure, page.topic.signs
    )
    if on_the_page := finder.on_the_page(sections):
        asked = [(None, on_the_page, range(len(document.lines)))]
    else:
        own = (
            s
            for s in sections
            if s.concept in page.topic.concepts and page.topic.concepts[s.concept].record
        )
        asked = [(s, finder.in_section(s, s.lines), s.lines) for s in own]
    for section, proposals, lines in asked:
        choice, best = _list(page, document, proposals, lines)
        if choice:
            yield choice, section, best
        for some in (
            dict.fromkeys([tuple(best[:1]), tuple(best[-2:]), tuple(best[:4])])
            if parts and best
            else ()
        ):
            part = Span(proposals.concept, "", some[0].start, some[-1].stop)
            lighter = page._replace(weight=page.weight * (0.6 if section else 0.15))
            if choice := _list(lighter, document, finder.in_section(part, part.lines), part.lines)[
                0
            ]:
                yield choice, part, []


def of_lists(page: Labelled) -> list[Choice]:
    return [one for one, _, _ in _lists(page, page.through("decode"), True)] if page.listing else []


def of_fields(page: Labelled) -> list[Choice]:
    """In records that are as nearly right as any proposal is."""
    if not page.concepts:
        return []
    found = page.through("decode")
    sections = found["decode"]
    for choice, section, best in _lists(page, found, False) if page.listing else ():
        entries = [Span(ENTRY, "", lines.start, lines.stop) for lines in best]
        if section and section in sections:
            sections = [replace(s, children=entries) if s is section else s for s in sections]
        elif entries and not section:
            sections = [Span(choice.concept, "", entries[0].first, entries[-1].last, 0, entries)]
    run = Grouping(
        found["tokenize"],
        found["identify"],
        found["title"],
        sections,
        page.topic.structure,
        page.topic.signs,
        page.sites,
    )
    return [*_on_the_page(page, run, sections), *_in_records(page, run)]


def _on_the_page(page: Labelled, run: Grouping, sections: list[Span]) -> Iterator[Choice]:
    listed = {name for concept in page.topic.concepts.values() for name in concept.record}
    has_entries = any(section.entries for section in sections)
    for group in run.page_groups():
        concept = group[0].concept if group else ""
        if concept not in page.concepts or all(one.lost for one in group):
            continue
        if concept not in listed:
            yield _choice(page, run.c, group, page.values(concept))
        elif page.corpus != "resume" and has_entries:
            yield _choice(page, run.c, group, [])


def _in_records(page: Labelled, run: Grouping) -> Iterator[Choice]:
    for section, groups, _ in run.record_groups():
        listed = Listed(page, run.c.document, section.concept, section.lines)
        entries = section.entries[:: -(-len(section.entries) // _MOST_RECORDS)]
        owners = {n: record for e in entries if (record := listed.record(e.lines)) for n in e.lines}
        for group in groups:
            if (record := owners.get(group[0].at.line)) and group[0].concept in page.concepts:
                true = [text for name, text in record if name == group[0].concept]
                yield _choice(page, run.c, group, true, section.first + 1)
