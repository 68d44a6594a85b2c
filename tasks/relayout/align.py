"""Aligning two trees: which template each chapter takes, and which slot each field."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz

from .content import text
from .model import Article, Chapter, Design, Excerpt, Path, SectionTemplate, Slot

_SAME_WORD = 85


class Placement(NamedTuple):
    chapter: Chapter
    counterpart: SectionTemplate | None
    """The section of the other page that says the same, if there is one."""
    template: SectionTemplate
    why: str
    line: int
    """The line of the other page at which it goes."""


def profile(chapter: Chapter) -> dict[str, float]:
    """What it is made of: the share of each kind of paragraph, and whether it has records."""
    shown = [paragraph for paragraph in chapter.paragraphs() if paragraph.kind != "hidden"]
    kinds = Counter(paragraph.kind for paragraph in shown)
    shares: dict[str, float] = {kind: count / len(shown) for kind, count in kinds.items()}
    length = sum(len(paragraph.text) for paragraph in shown) / max(len(shown), 1)
    records = any(entry.head for entry in chapter.entries)
    return shares | {"records": 2 * records, "long": min(length / 150, 1)}


def align(page: Article, design: Design) -> list[Placement]:
    """The chapters in their new order. One that the design lacks follows the chapter that it
    followed, within the main column, in the template of the section most like it. What follows
    the last concept stays last."""
    column = _main_column(design.sections)
    track = [section for section in design.sections if section.track == column[0].track]
    line = next((s for s in track if s.line > design.title.line), track[0]).line - 1
    named = [n for n, chapter in enumerate(page.chapters) if chapter.concept or chapter.run_in]
    end = named[-1] + 1 if any(chapter.concept for chapter in page.chapters) else None
    placements: list[Placement] = []
    for number, chapter in enumerate(page.chapters):
        same, why = _counterpart(chapter, design.sections)
        if number == end:
            line = max([line, *(p.line for p in placements if p.chapter.listing), track[-1].line])
        # A second of its kind may belong with what it follows, as a sauce's steps do.
        again = any(placement.counterpart is same for placement in placements)
        in_track = not same or same.track == column[0].track
        at = same.line if same and not (again and in_track) else line
        beside = [s for s in design.sections if same and s.column == same.column] or column
        placements.append(Placement(chapter, same, _template(chapter, same, beside), why, at))
        line = at if in_track or chapter.listing else line
    return sorted(placements, key=lambda placement: placement.line)


def _main_column(sections: list[SectionTemplate]) -> list[SectionTemplate]:
    sizes: Counter[Path] = Counter()
    for section in sections:
        sizes[section.column] += section.size
    main = max(sizes, key=sizes.__getitem__)
    return [section for section in sections if section.column == main]


def _template(
    chapter: Chapter, same: SectionTemplate | None, column: list[SectionTemplate]
) -> SectionTemplate:
    """Its counterpart's, unless that has an odd heading or no place for its records."""
    shape = profile(chapter)
    if same and same.regular and (same.record or not shape["records"]):
        return same
    return min(
        (section for section in column if section.regular),
        key=lambda s: (s.listing > chapter.listing, _distance(shape, s.profile), s is not same),
    )


def _counterpart(
    chapter: Chapter, sections: list[SectionTemplate]
) -> tuple[SectionTemplate | None, str]:
    same = [section for section in sections if chapter.concept == section.concept != ""]
    rivals = same or [
        section
        for section in sections
        if not (section.concept and chapter.concept) and not (section.listing or chapter.listing)
    ]
    best = max(rivals, key=lambda section: _likeness(chapter.name, section.name), default=None)
    if best and (same or _likeness(chapter.name, best.name) >= 0.5):
        return best, "same concept" if same else "like heading"
    return None, ""


def _likeness(one: str, other: str) -> float:
    """The share of the shorter heading's words that the longer has, and a little for the rest."""
    few, many = sorted(
        (re.findall(r"[^\W\d]{4,}", x.lower()) or [x.lower()] for x in (one, other)), key=len
    )
    shared = sum(any(a and fuzz.ratio(a, b) >= _SAME_WORD for b in many) for a in few)
    return 0.7 * shared / len(few) + 0.3 * shared / len(many)


def _distance(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(abs(one.get(key, 0) - other.get(key, 0)) for key in sorted({*one, *other}))


def assign(
    head: list[list[Excerpt]], slots: list[Slot], peers: dict[str, int]
) -> tuple[dict[int, Excerpt], list[Excerpt]]:
    """The field for each slot of a record, and those that go on lines below.

    The best suited are placed first. What is left stays with its neighbour in the line.
    """
    fields = [field for line in head for field in line]
    offers = sorted(
        (-suit, i, j)
        for i, field in enumerate(fields)
        for j, slot in enumerate(slots)
        if (suit := _suit(field.concept, slot.concept, peers))
    )
    taken: dict[int, int] = {}
    for _, i, j in offers:
        if i not in taken and j not in taken.values():
            taken[i] = j
    groups: dict[int, list[Excerpt]] = defaultdict(list)
    leader = 0
    for i, field in enumerate(fields):
        dated = leader in taken and slots[taken[leader]].concept == "date"
        if i in taken or dated or field.line != fields[leader].line:
            leader = i
        groups[leader].append(field)
    joined = {i: _joined(group) for i, group in groups.items()}
    return {j: joined[i] for i, j in taken.items()}, [joined[i] for i in joined if i not in taken]


def _suit(field: str, slot: str, peers: dict[str, int]) -> int:
    """Its own concept, then a peer's, then any. Dates and other text never change places."""
    if field == slot:
        return 3
    if "date" in (field, slot) or (field and field not in peers):
        return 0
    if field and slot and slot not in peers:
        return 0
    return 2 if peers.get(field) == peers.get(slot) else 1


def _joined(fields: list[Excerpt]) -> Excerpt:
    first, *rest = fields
    return replace(
        first,
        text=first.text + "".join(field.separator + field.text for field in rest),
        nodes=first.nodes + [n for field in rest for n in (text(field.separator), *field.nodes)],
    )
