"""A page's lines as columns of numbers, so that a feature is computed for all spans at once."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..layout.features import kind_of
from ..layout.model import Layout
from .document import Token

Array = NDArray[Any]

WIDEST_GAP = 8  # so many other lines may stand between two lines of one run
MOST_LINES_IN_AN_ITEM = 8


class Columns:
    """Each column has a row for every line, and one more for the end of the page."""

    def __init__(self, layout: Layout, tokens: list[list[Token]]) -> None:
        lines = layout.lines
        self.end = len(lines)
        self.content = column(line.zone in ("", "footer") for line in lines)
        """Menus and widgets are in no section, wherever they stand."""
        self.words = column(min(line.text.count(" ") + 1, 300) for line in lines) * self.content
        self.footer = column(line.zone == "footer" for line in lines)
        self.hidden = column(line.hidden for line in lines)
        self.link = column(all(run.href for run in line.runs) for line in lines)
        self.bullet = column(line.bullet for line in lines)
        self.apart = column(line.blank or line.ruled for line in lines)
        self.prose = column(line.prose for line in lines)
        self.code = column(line.code for line in lines)
        types = [{token.type for token in held} for held in tokens]
        self.dated = column("date" in held for held in types)
        self.address = column(not held.isdisjoint(("email", "phone", "url")) for held in types)
        self.label = column(any(token.label for token in held) for held in tokens)
        first: dict[str, int] = {}
        self.repeat = column(first.setdefault(n.text, i) < i for i, n in enumerate(lines))
        """An earlier line has the same text."""
        self.family = np.append(numbered(_families(layout)), -1)
        """Lines of one family are marked up alike, as the items of a list are."""
        self.next_content = np.minimum.accumulate(
            np.where(self.content, np.arange(self.end + 1), self.end)[::-1]
        )[::-1]
        self.last_content = np.maximum.accumulate(np.arange(self.end + 1) * (self.content > 0))
        self.run_end, self.last_alike = self._runs()

    @cached_property
    def bareness(self) -> float:
        """1 for a document that is all content, 0 for a page with a site's menus and links around.
        A few lines are too little to tell."""
        furniture = self.words @ self.link + 8 * (self.end - self.content.sum())
        words = float(self.words.sum())
        return max(1 - 5 * float(furniture) / words, 0) * min(words / 200, 1) ** 2

    def _runs(self) -> tuple[Array, Array]:
        """Where each line's run of like lines ends, and the like line before it."""
        ends, before = list(range(1, self.end + 2)), [-1] * (self.end + 1)
        ends[-1], later = self.end, dict[int, int]()
        for number, family in reversed(list(enumerate(self.family.tolist()[:-1]))):
            if (after := later.get(family)) is not None:
                before[after] = number
                if after - number <= WIDEST_GAP:
                    ends[number] = ends[after]
            later[family] = number
        return np.array(ends), np.array(before)


def column(values: Iterable[float]) -> Array:
    return np.array([*values, 0], float)


def numbered(values: Iterable[Hashable]) -> Array:
    """Equal values get equal numbers."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], int)


def _families(layout: Layout) -> list[Hashable]:
    """All lines of a short list item or table row are one family."""
    boxes = layout.boxes
    kinds = [(box.tag, kind_of(box)) for box in boxes]
    found: list[Hashable] = [(kinds[n.box], n.bullet, n.runs[-1].style.size) for n in layout.lines]
    for box in boxes:
        if box.tag in ("li", "tr") and (held := box.last - box.first) <= MOST_LINES_IN_AN_ITEM:
            found[box.first : box.last] = [(box.tag, kinds[box.parent])] * held
    return found
