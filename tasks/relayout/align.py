"""Aligning two header trees: which frame each section takes, and which slot each part."""

import re
from collections import Counter, defaultdict
from itertools import takewhile
from typing import NamedTuple

from rapidfuzz import fuzz

from .model import Block, Design, Document, Form, Frame, Part, Path, Section, Slot

_SAME_WORD = 85
_LONGEST_IN_SLOT = 90


class Match(NamedTuple):
    section: Section
    place: Frame | None
    """The section of the other page that says the same, if there is one."""
    frame: Frame
    why: str
    line: int
    """The line of the other page at which it goes."""
    minor: bool = False
    """It is chatter before the page's lists, and its heading must not pass for theirs."""


def profile(section: Section) -> dict[str, float]:
    """What a section is made of: the share of each kind of block, and whether it has records."""
    blocks = [block for block in section.blocks() if block.kind != "hidden"]
    kinds = Counter(block.kind for block in blocks)
    shares: dict[str, float] = {kind: count / len(blocks) for kind, count in kinds.items()}
    dated = any(part.role == "date" for block in blocks for part in block.parts)
    length = sum(len(block.text) for block in blocks) / max(len(blocks), 1)
    return shares | {"head": 1.5 * ("head" in kinds), "date": dated, "long": min(length / 150, 1)}


def align(page: Document, design: Design) -> list[Match]:
    """The sections in their new order. One that the design lacks follows the section that it
    followed, within the main column, in the form of the section most like it."""
    places, column = _places(page.sections, design.frames), _main_column(design.frames)
    at = next((frame for frame in column if frame.line > design.title.slots[0].line), column[0])
    line = at.line - 1
    lists = [number for number, section in enumerate(page.sections) if section.listing] or [0]
    intro = len(list(takewhile(lambda s: not (s.name or s.concept), page.sections)))
    matches: list[Match] = []
    for number, section in enumerate(page.sections):
        place, why = places.get(number, (None, ""))
        if design.intro and number < intro:
            matches.append(
                Match(section, design.intro, design.intro, "same place", design.intro.line)
            )
        elif place:
            frame = _frame(section, place, [f for f in design.frames if f.column == place.column])
            matches.append(Match(section, place, frame, why, place.line))
            if place.column == at.column:
                at, line = place, place.line
            elif number >= lists[-1]:
                at, line = column[-1], column[-1].line
        else:
            frame = _frame(section, None, column)
            minor = frame.listing and not section.concept and number < lists[0]
            matches.append(Match(section, None, frame, why, line, minor))
    return sorted(matches, key=lambda match: match.line)


def _main_column(frames: list[Frame]) -> list[Frame]:
    sizes: Counter[Path] = Counter()
    for frame in frames:
        sizes[frame.column] += frame.size
    main = max(sizes, key=sizes.__getitem__)
    return [frame for frame in frames if frame.column == main]


def _frame(section: Section, place: Frame | None, column: list[Frame]) -> Frame:
    """Its counterpart's, unless that has an odd heading or no place for its dated records."""
    shape = profile(section)
    if place and place.regular and (place.record or not shape["date"]):
        return place
    return min(
        (frame for frame in column if frame.regular),
        key=lambda f: (f.listing > section.listing, _distance(shape, f.profile), f is not place),
    )


def _places(sections: list[Section], frames: list[Frame]) -> dict[int, tuple[Frame, str]]:
    places = {}
    for number, section in enumerate(sections):
        same = [f for f in frames if section.concept and f.concept == section.concept]
        rivals = same or [
            f
            for f in frames
            if not (f.concept and section.concept) and not f.listing and not section.listing
        ]
        best = max(rivals, key=lambda frame: _likeness(section.name, frame.name), default=None)
        if best and (same or _likeness(section.name, best.name) >= 0.5):
            places[number] = best, "same concept" if same else "like heading"
    return places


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
    head: Block, form: Form, peers: dict[str, int]
) -> tuple[dict[int, list[Part]], list[Part]]:
    """The parts for each slot of a record's head, and those that go below it.

    The best suited are placed first. What is left stays with its neighbour in the line.
    """
    offers = sorted(
        (-suit, i, j)
        for i, part in enumerate(head.parts)
        for j, slot in enumerate(form.slots)
        if (suit := _suit(part, slot, peers))
    )
    taken: dict[int, int] = {}
    for _, i, j in offers:
        if i not in taken and j not in taken.values():
            taken[i] = j
    filled: dict[int, list[Part]] = defaultdict(list)
    below: list[Part] = []
    for i, part in enumerate(head.parts):
        left = taken.get(i - 1) if part.glue != "\n" and len(part.text) < _LONGEST_IN_SLOT else None
        if left is not None and form.slots[left].role != "date":
            taken.setdefault(i, left)
        (filled[taken[i]] if i in taken else below).append(part)
    return filled, below


def _suit(part: Part, slot: Slot, peers: dict[str, int]) -> int:
    """Its own role, then a peer's, then any. Dates and other text never change places."""
    if part.role and part.role == slot.role:
        return 5
    if "date" in (part.role, slot.role) or len(part.text) >= _LONGEST_IN_SLOT:
        return 0
    if part.role in peers:
        return 4 if peers[part.role] == peers.get(slot.role) else 3
    if part.glue != "\n" and (part.text[0].islower() or part.text[0] == "("):
        return 0
    return 2 if part.glue == "\n" or slot.role not in peers else 1
