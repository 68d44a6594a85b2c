"""A page's lines as columns of numbers, so that a feature is computed for all spans at once."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..layout.model import Layout
from .document import Token
from .looks import families

Array = NDArray[Any]

WIDEST_GAP = 8  # so many other lines may stand between two lines of one run
_ADDRESSES = frozenset(["email", "phone", "url"])


class Columns:
    """Each column has a row for every line, and one more for the end of the page."""

    def __init__(self, layout: Layout, tokens: list[list[Token]]) -> None:
        lines, first = layout.lines, dict[str, int]()
        self.end = len(lines)
        self.content = column([line.zone in ("", "footer") for line in lines])
        """Menus and widgets are in no section, wherever they stand."""
        self.words = (
            column([line.text.count(" ") + 1 for line in lines]).clip(0, 300) * self.content
        )
        self.footer = column([line.zone == "footer" for line in lines])
        self.hidden = column([line.hidden for line in lines])
        self.link = column([n.runs[0].href != "" and all(r.href for r in n.runs) for n in lines])
        self.bullet = column([line.bullet for line in lines])
        self.numbered = column([bool(line.number) or line.text.isdigit() for line in lines])
        self.apart = column([line.blank or line.ruled for line in lines])
        self.prose = column([line.prose for line in lines])
        self.repeat = column([first.setdefault(n.text, i) < i for i, n in enumerate(lines)])
        """An earlier line has the same text."""
        typed = [(n, token.type) for n, held in enumerate(tokens) for token in held if token.type]
        self.dated = self.at([number for number, type in typed if type == "date"])
        self.address = self.at([number for number, type in typed if type in _ADDRESSES])
        numbers = np.arange(self.end + 1)
        self.next_content = np.minimum.accumulate(np.where(self.content, numbers, self.end)[::-1])[
            ::-1
        ]
        self.last_content = np.maximum.accumulate(numbers * (self.content > 0))
        self.run_end, self.last_alike = _runs(families(layout))
        """Where each line's run of like lines ends, and the like line before it."""

    def at(self, numbers: list[int]) -> Array:
        """A column that is 1 at these lines."""
        found = np.zeros(self.end + 1)
        found[numbers] = 1
        return found

    @cached_property
    def bareness(self) -> float:
        """1 for a document that is all content, 0 for a page with a site's menus and links around.
        A few lines are too little to tell."""
        furniture = self.words @ self.link + 8 * (self.end - self.content.sum())
        words = float(self.words.sum())
        return max(1 - 5 * float(furniture) / words, 0) * min(words / 200, 1) ** 2


def column(values: list[float] | list[bool] | list[int]) -> Array:
    return np.array([*values, 0], float)


def numbered(values: Iterable[Hashable]) -> Array:
    """Equal values get equal numbers."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], int)


def _runs(families: list[Hashable]) -> tuple[Array, Array]:
    end, later = len(families), dict[Hashable, int]()
    ends, before = [*range(1, end + 1), end], [-1] * (end + 1)
    for number in reversed(range(end)):
        if (after := later.get(family := families[number])) is not None:
            before[after] = number
            if after - number <= WIDEST_GAP:
                ends[number] = ends[after]
        later[family] = number
    return np.array(ends), np.array(before)
