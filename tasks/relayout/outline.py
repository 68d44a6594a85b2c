"""Where a page's title and sections are, by its concepts if it has any, and by its header tree."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from operator import attrgetter
from statistics import fmean
from typing import Any

from ..layout.model import Heading, Layout, Line
from ..layout.title import repeats_title
from ..rules.full.model import Section
from ..tree import SECTION

_MOST_TITLE_WORDS = 16
_MOST_HEADING_WORDS = 6
_LONGEST_LEAD = 15
_line = attrgetter("line")


def look(layout: Layout, line: Line) -> tuple[object, ...]:
    """How a line begins. Lines that play one part in a page begin alike."""
    style = next((run for run in line.runs if run.end > line.marker), line.runs[0]).style
    face = (style.size, style.bold, style.italic, style.underline)
    return (*face, layout.boxes[line.box].tag, line.bullet)


def find_title(layout: Layout, headings: list[Heading]) -> int | None:
    """The line near the top that stands out most, and that the head's title agrees with."""
    tops = {heading.line for heading in headings if heading.depth == 1}
    shown = [n for n, line in enumerate(layout.lines) if not line.zone and not line.hidden]
    peers = defaultdict(list)
    for heading in headings:
        peers[_heading_look(layout, heading)].append(heading.line)
    common = {line for lines in peers.values() if len(lines) > 2 for line in lines}

    def score(rank: int) -> float:
        number = shown[rank]
        line = layout.lines[number]
        return (
            min(line.style.size, 36) / 12
            + 1.5 * (repeats_title(layout, line.text) and " " in line.text)
            + 0.7 * (layout.boxes[line.box].tag == "h1")
            + 0.7 * (number in tops)
            + 0.5 * (rank == 0)
            - 2.5 * (number in common)
            - min(rank, 10) / 10
        )

    ranks = [r for r, n in enumerate(shown) if layout.lines[n].text.count(" ") < _MOST_TITLE_WORDS]
    best = max(ranks, key=score, default=None)
    return shown[best] if best is not None and score(best) > 1.7 else None


def find_sections(
    layout: Layout, header_tree: list[Heading], title: int | None, known: list[Section]
) -> list[Section]:
    """Sections that cover every line. The title's has no heading, and starts with it.

    Those that the rules have named stay as they are, and headings divide the rest.
    """
    count = len(layout.lines)
    # A heading right above the title, such as "Curriculum vitae", opens no section.
    above = -1 if title is None else title - 1
    named = [
        s for s in known if (s.heading or s.first != title) and (s.first, s.last) != (above, title)
    ]
    taken = {n for section in named for n in range(section.first, section.last)}
    starts = {0: Section("", "", 0, 0)} | {s.last: Section("", "", s.last, 0) for s in named}
    headings = [
        heading
        for heading in header_tree
        if heading.line not in (above, title) and not layout.lines[heading.line].zone
        if not layout.lines[heading.line].hidden
    ]
    opening = range(title or 0, min((s.first for s in named), default=0))
    after_known = [h for h in headings if h.line in starts and _is_whole(layout, h) and h.line]
    for heading in _divide(layout, headings, title) + after_known:
        if heading.line not in taken and heading.line not in opening[:8]:
            starts[heading.line] = Section("", "", heading.line, 0, heading.end)
    for section in named:
        concept = "" if section.concept == SECTION else section.concept
        starts[section.first] = Section(
            concept, "", section.first, 0, section.heading, section.entries
        )
    if title is not None and title not in taken:
        starts[title] = Section("", "", title, 0)
    for first, last in pairwise(sorted({*starts, count})):
        starts[first].last = last
    return [starts[first] for first in sorted(starts) if first < count]


def _divide(layout: Layout, headings: list[Heading], title: int | None) -> list[Heading]:
    """The headings of the sections. A long stretch after the title is divided by itself, and so
    is one after a heading that repeats the title, as that of a card does."""
    count = len(layout.lines)
    found = _section_headings(layout, headings, count)
    cards = [
        heading
        for heading in headings
        if " " in (text := layout.lines[heading.line].text) and repeats_title(layout, text)
        if title is not None and heading.line > title + _LONGEST_LEAD
    ]
    tops = {title or 0, *(card.line for card in cards)}
    for top, end in pairwise(sorted({*tops, *(heading.line for heading in found), count})):
        if top in tops and end - top > _LONGEST_LEAD:
            inside = headings[
                bisect_right(headings, top, key=_line) : bisect_left(headings, end, key=_line)
            ]
            card = [heading for heading in cards if heading.line == top]
            lesser = _section_headings(layout, inside, end - top)
            found += card * bool(lesser) + lesser
    return found


def _section_headings(layout: Layout, headings: list[Heading], count: int) -> list[Heading]:
    """The most prominent headings that look alike and divide much of `count` lines, with any
    others that rank as high."""
    groups = defaultdict(list)
    for heading in headings:
        groups[_heading_look(layout, heading)].append(heading)

    def worth(group: list[Heading]) -> float:
        apt = [h for h in group if _is_apt(layout, h)]
        reach = sum(h.until - h.line for h in apt) / count
        return (
            (min(len(apt), 4) / 4 + min(reach, 0.7) * 2 + len(apt) / len(group))
            + 0.6 * fmean(_is_whole(layout, h) for h in group)
            + min(layout.lines[group[0].line].runs[0].style.size, 26) / 10
            - 0.4 * fmean(h.depth for h in group)
            - 2 * (len(apt) < 2)
        )

    ruling = max(groups.values(), key=worth, default=[])
    depths = sorted(heading.depth for heading in ruling if _is_apt(layout, heading))
    if not depths:
        return []
    depth, model = depths[(len(depths) - 1) // 2], _heading_look(layout, ruling[0])

    def belongs(heading: Heading) -> bool:
        key, whole = _heading_look(layout, heading), _is_whole(layout, heading)
        if key == model:
            return whole or (_is_apt(layout, heading) and heading.depth <= depth)
        late = heading.line > ruling[0].line or (heading.line > 2 and heading.depth == depth)
        if model[0] and key[1] <= model[1]:  # where capitals are what tells, nothing else does
            return late and _is_apt(layout, heading) and key[:3] == model[:3]
        return late and _is_apt(layout, heading) and heading.depth <= depth

    return [heading for heading in headings if belongs(heading)]


def _heading_look(layout: Layout, heading: Heading) -> tuple[Any, ...]:
    line = layout.lines[heading.line]
    return (line.text[: heading.end].isupper(), *look(layout, line), line.runs[0].style.color)


def _is_whole(layout: Layout, heading: Heading) -> bool:
    return heading.end >= len(layout.lines[heading.line].text) - 1


def _is_apt(layout: Layout, heading: Heading) -> bool:
    """A section's name is short, and tells of no time or place."""
    words = layout.lines[heading.line].text[heading.start : heading.end].lstrip("0123456789. ")
    numbered = any(map(str.isdigit, words))
    return bool(words) and words.count(" ") < _MOST_HEADING_WORDS and not numbered
