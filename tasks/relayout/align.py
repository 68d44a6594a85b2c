"""Aligning two trees: which template each section takes, and which slot each field."""

import re
from itertools import product
from math import inf
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz

from .content import text
from .model import Article, Design, Field, Paragraph, Section, SectionTemplate, Slot

_SAME_WORD = 85
_Group = list[tuple[Section, SectionTemplate | None]]


class Placement(NamedTuple):
    section: Section
    counterpart: SectionTemplate | None
    """The section of the other page that says the same, if there is one."""
    template: SectionTemplate
    line: float
    """The line of the other page at which it goes."""


def align(page: Article, design: Design) -> list[Placement]:
    """The sections in their new order. A group goes where the counterpart of its first section
    stands, or else after the last group in the main column. A side column takes single sections."""
    main = [section for section in design.sections if section.column == design.main]
    title = design.lead.slots[0].line
    line: float = next((s.line for s in main if s.line >= title), title) - 0.5
    column, earliest, placements = design.main, -inf, []
    for group in _groups(page.sections, design.sections):
        first, same = group[0]
        at = line, column
        if first.place == "follows":
            earliest = line  # nothing comes between it and the title
        elif first.place == "last":
            at = inf, design.main
        elif same and same.line > earliest and not (same.beside and group[1:]):
            at = same.line, same.column
            line, column = (line, column) if same.beside else at
        own = [section for section in design.sections if section.column == at[1]]
        placements += [Placement(*pair, _template(*pair, own), at[0]) for pair in group]
    return sorted(placements, key=lambda placement: placement.line)


def _groups(sections: list[Section], templates: list[SectionTemplate]) -> list[_Group]:
    """Sections that move as one. A section that nothing names may be a part of the one before it,
    as an employer is, and so may a second of one concept, or one with a like heading."""
    groups: list[_Group] = []
    for section in sections:
        same = _counterpart(section, templates)
        held = groups[-1] if groups else []
        is_new = (section.concept or same) not in (None, *(s.concept or t for s, t in held))
        if held and not section.concept and _likeness(section.name, held[-1][0].name):
            is_new = False
        if not groups and section.place == "free" and not is_new:
            section = replace(section, place="follows")
        if not groups or section.place == "last" or (section.place == "free" and is_new):
            groups.append([])
        groups[-1].append((section, same))
    return groups


def _template(
    section: Section, same: SectionTemplate | None, column: list[SectionTemplate]
) -> SectionTemplate:
    """Its counterpart's, unless that has an odd heading or no place for its records."""
    has_records = any(paragraph.fields for paragraph in section.paragraphs)
    return max(
        column,
        key=lambda s: (s.alike, has_records and bool(s.record), s is same, not s.record, s.size),
    )


def _counterpart(section: Section, templates: list[SectionTemplate]) -> SectionTemplate | None:
    same = [template for template in templates if section.concept == template.concept != ""]
    rivals = same or [t for t in templates if not (t.concept and section.concept)]
    best = max(rivals, key=lambda template: _likeness(section.name, template.name), default=None)
    return best if best and (same or _likeness(section.name, best.name) >= 0.5) else None


def _likeness(one: str, other: str) -> float:
    """The share of the longer heading's words that the shorter has."""
    words = (re.findall(r"[^\W\d]{4,}", name.lower()) or [name.lower()] for name in (one, other))
    few, many = sorted(words, key=len)
    return sum(any(a and fuzz.ratio(a, b) >= _SAME_WORD for b in many) for a in few) / len(many)


def assign(
    record: list[Paragraph], slots: list[Slot], peers: dict[str, int]
) -> tuple[list[tuple[Slot, Field]], list[Paragraph]]:
    """The filled slots in order, and the paragraphs that are left for the body. A line takes only
    slots that come after those of the line above, so lines keep their order.

    "Editor, Acme"      ▢ date                 ▢ position "Editor"
    "2001"          +   ▢ position        →    ▢ organization "Acme"
                        ▢ organization         body "2001"
    """
    filled: list[tuple[Slot, Field]] = []
    for number, paragraph in enumerate(record):
        taken = _take(paragraph.fields, slots, peers)
        if not taken:
            return filled, record[number:]
        filled += [(slots[place], field) for place, field in sorted(taken.items())]
        slots = slots[max(taken) + 1 :]
        if left := [field for field in paragraph.fields if field not in taken.values()]:
            nodes = [node for field in left for node in (text(field.separator), *field.nodes)]
            return filled, [Paragraph("text", left[0].line, "", nodes[1:]), *record[number + 1 :]]
    return filled, []


def _take(fields: list[Field], slots: list[Slot], peers: dict[str, int]) -> dict[int, Field]:
    """The field for each slot: one of its concept, or else of its peer's."""
    taken: dict[int, Field] = {}
    for exact, field, (place, slot) in product((True, False), fields, enumerate(slots)):
        pair = {field.concept, slot.concept}
        is_peer = "heading" in pair or peers.get(field.concept, -1) == peers.get(slot.concept)
        fits = len(pair) == 1 if exact else is_peer and "date" not in pair
        if fits and place not in taken and field not in taken.values():
            taken[place] = field
    return taken
