"""A page as passages: each heading, with a sketch of the text under it. No topic is read."""

import re
from collections import defaultdict
from collections.abc import Callable
from math import log, sqrt

from msgspec import Struct

from ..layout.model import Heading, Layout

_MOST_WORDS = 5  # of a heading that could be an instance
_MOST_HEADINGS = 300
_SKETCHED = 800  # characters of a passage
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_NUMBERING = re.compile(r"^(?:\W|\d|[IVX]+\.)+|\W+$")


class Sketch(Struct, array_like=True, gc=False):
    size: int
    """In words."""
    text: str
    """Its beginning."""
    shape: tuple[float, ...]
    """Its place on the page, its size, and how full it is of years, commas and sentences."""


class Passage(Struct, array_like=True, gc=False):
    heading: str
    """Without its numbering and its colon."""
    depth: int
    look: int
    """The headings of a page that look alike have one number."""
    run_in: bool
    sketch: Sketch
    in_title: bool
    """The head's title holds the heading."""


def passages(layout: Layout, headings: list[Heading]) -> list[Passage]:
    looks: dict[object, int] = {}
    title, found = layout.metadata.get("title", "").casefold(), []
    for heading in headings[:_MOST_HEADINGS]:
        line, *below = layout.lines[heading.line : max(heading.until, heading.line + 1)]
        name = bare(line.text[heading.start : heading.end])
        rest = line.text[heading.end :].strip()
        lines = list(filter(None, [rest, *(line.text for line in below if not line.zone)]))
        if name and lines and not line.zone and len(name.split()) <= _MOST_WORDS:
            style = next(run.style for run in line.runs if run.end > heading.start)
            look = looks.setdefault((style.size, style.bold, heading.depth), len(looks))
            place = line.offset / (layout.lines[-1].offset + 1)
            below_it, in_title = sketch(lines, place), name.casefold() in title
            found.append(Passage(name, heading.depth, look, bool(rest), below_it, in_title))
    return found


def bare(heading: str) -> str:
    return _NUMBERING.sub("", heading)


def sketch(lines: list[str], place: float) -> Sketch:
    size = sum(line.count(" ") + 1 for line in lines)
    text = "\n".join(lines)[:_SKETCHED]
    said = text.split() or [""]
    shape = (
        place,
        log(1 + size),
        log(0.01 + len(_YEAR.findall(text)) / len(said)),
        log(0.03 + text.count(",") / len(said)),
        sum(line.endswith(".") for line in lines) / len(lines),
    )
    return Sketch(size, text, shape)


def sections(found: list[Passage], name: Callable[[str], str]) -> list[Passage]:
    """The passages at the level of the page's sections: those in the look whose headings `name`
    knows best. Of two such looks, the shallower one wins."""
    by_look = defaultdict(list)
    for passage in found:
        by_look[passage.look].append(passage)

    def rank(alike: list[Passage]) -> float:
        headings = {passage.heading for passage in alike}
        named = len(set(filter(None, map(name, headings))))
        size = sum(passage.sketch.size for passage in alike)
        return (named + 0.5) * sqrt(size) * (len(headings) > 1) / 2.0 ** alike[0].depth

    best = max(by_look.values(), key=rank, default=[])
    return best if best and rank(best) else []
