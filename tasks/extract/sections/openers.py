"""The lines at which a section could open, and how their headings rank with one another."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

import numpy as np

from ..columns import Array, Columns, numbered
from ..document import Document
from ..looks import COLONS, heading_look, heading_markup, is_marked, prominence
from .headings import HeadingCandidate, Headings

_AS_PROMINENT = 0.9  # pixels
_DIGITS = re.compile(r"\d+")


class Relatives:
    """For each opener, the headings related to it, such as those of its look. Openers with the
    same relatives share a group, so memory is linear in the page."""

    def __init__(self, lines: Array, end: int, own: Array, groups: Array, members: Array) -> None:
        """`lines` and the `own` group are given for each opener. `groups` and `members` pair each
        group with the openers in it."""
        keys = groups * (end + 1) + lines[members]
        order = keys.argsort()
        self._lines, self._end, self._base = lines, end, own * (end + 1)
        self._keys, self._members = np.append(keys[order], 1 << 62), members[order]

    def between(self, openers: Array, first: Array, last: Array) -> tuple[Array, Array]:
        """How many stand in the lines `first` to `last`, and whether one stands at `last`."""
        base = self._base[openers]
        high = self._keys.searchsorted(ends := base + last)
        return high - self._keys.searchsorted(base + first), self._keys[high] == ends

    def after(self, count: int = 1) -> Array:
        """The lines of the next relatives, as `count` rows, or else the end of the page."""
        at = self._keys.searchsorted(self._base + self._lines + 1) + np.arange(count)[:, None]
        return np.asarray(np.minimum(self._keys.take(at, mode="clip") - self._base, self._end))


class Openers:
    """Each array has a row for each opener: a heading, or the start of text that has none."""

    def __init__(
        self,
        document: Document,
        headings: Headings,
        columns: Columns,
        named: Collection[int],
        starts: Collection[int],
    ) -> None:
        """`named` are the lines that name a section, and `starts` those at which the topic
        suggests that one begins."""
        self._layout, self._columns = document.layout, columns
        self._tree = {heading.line: heading.until for heading in document.headings}
        self.headings = {
            c.line: c.text for c in headings.candidates if c.line in named or self._shows(c)
        }
        numbers = sorted({*self.headings, *self._headless(starts)})
        self.texts = [self.headings.get(number, "") for number in numbers]
        pairs = [(document.lines[n], text) for n, text in zip(numbers, self.texts, strict=True)]
        self.line = np.array(numbers, int)
        self.headed = np.array([bool(text) for text in self.texts])
        self.named = np.array([number in named for number in numbers])
        self.run_in = np.array([0 < len(text) < len(line.text) for line, text in pairs])
        self.body = self.line + (self.headed & ~self.run_in)
        """The first line under the heading."""
        self.level = np.array([line.level for line, _ in pairs])
        self.tree_end = np.array([self._tree.get(number, 0) for number in numbers])
        """Where its part of the header tree ends, or 0."""
        self.in_tree = self.headed & (self.tree_end > 0)
        self.marked = np.array([is_marked(line.face) for line, _ in pairs])
        self.look = numbered(text and heading_look(line, text) for line, text in pairs)
        self.kin = numbered(text and heading_markup(self._layout, n, text) for n, text in pairs)
        """Equal for headings that look alike and are marked up alike."""
        self.starts_series, self.continues_series = self._series()
        self.bounding = self.headed & ~self.continues_series
        """The headings at which a section is expected to end."""
        self._rank, self._lead = self._leads(np.array([prominence(n.face) for n, _ in pairs]))
        self.greater, self.peers, self.lesser = (self.ranked(self.bounding, s) for s in (1, 0, -1))
        self.alike, self.akin = (self.sharing(ids, self.bounding) for ids in (self.look, self.kin))

    def sharing(self, ids: Array, chosen: Array) -> Relatives:
        """The chosen openers that have an opener's own id."""
        members = chosen.nonzero()[0]
        return Relatives(self.line, self._columns.end, ids, ids[members], members)

    def among(self, chosen: Array) -> Relatives:
        """The same openers for all."""
        return self.sharing(self.line * 0, chosen)

    def ranked(self, chosen: Array, *sides: int) -> Relatives:
        """The chosen openers that are greater than an opener (1), as great (0), or lesser (-1)."""
        related = (self._lead >= min(sides)) & (self._lead <= max(sides)) & chosen
        return Relatives(self.line, self._columns.end, self._rank, *related.nonzero())

    @cached_property
    def until(self) -> Array:
        """The line of the next heading that is as great as the opener, or greater."""
        return np.asarray(np.minimum(self.greater.after(), self.peers.after())[0])

    def parents(self, title: int) -> Array:
        """The nearest greater heading above each opener, the title aside; -1 if there is none."""
        found, above = [], list[tuple[int, int]]()
        for opener, (line, stop) in enumerate(
            zip(self.line.tolist(), self.until.tolist(), strict=True)
        ):
            while above and above[-1][1] <= line:
                above.pop()
            found.append(above[-1][0] if above else -1)
            if self.texts[opener] and line != title:
                above.append((opener, stop))
        return np.array(found)

    def _leads(self, prominence: Array) -> tuple[Array, Array]:
        """Each opener's rank, and for each rank whether each opener is greater (1) or lesser (-1).
        An h3 is below an h2 even where CSS makes it the larger, and a run-in label below a line of
        its own."""
        sizes = np.round(2 * (prominence + (self.level > 0) / 2 - self.run_in)).clip(0, 200) / 2
        ranks, own = np.unique(self.level * 1000 + sizes, return_inverse=True)
        level, size = np.divmod(ranks[:, None], 1000)
        lead = np.where((level > 0) & (self.level > 0), level - self.level, sizes - size)
        return own, np.sign(lead) * (abs(lead) > _AS_PROMINENT)

    def _series(self) -> tuple[Array, Array]:
        """Headings that differ only in a number and name no section, as 'Day 1' and 'Day 2', are
        the parts of one section. Returns the first of each series, and the others."""
        places, seen = [], Counter[str]()
        patterns = [_DIGITS.sub("0", text) for text in self.texts]
        for pattern, is_named in zip(patterns, self.named.tolist(), strict=True):
            seen[pattern] += "0" in pattern and not is_named
            places.append(seen[pattern])
        place = np.array(places)
        return (place == 1) & np.array([seen[pattern] > 1 for pattern in patterns]), place > 1

    def _shows(self, candidate: HeadingCandidate) -> bool:
        line = self._layout.lines[candidate.line]
        if candidate.line in self._tree or line.level:
            return True
        marked = is_marked(line.face) or candidate.text[-1] in COLONS
        return marked and not self._columns.link[candidate.line]

    def _headless(self, starts: Collection[int]) -> list[int]:
        """Lines that begin the page, a run of like lines, or prose."""
        c, numbers = self._columns, np.arange(self._columns.end + 1)
        before = c.last_content[np.maximum(numbers - 1, 0)]
        new_run = (c.last_alike < numbers - 2) & (c.run_end > numbers + 1) & (c.link == 0)
        new_prose = c.prose > c.prose[before]
        found = numbers[(new_run | new_prose) & (c.at([*self.headings])[before] == 0)]
        return [n for n in c.next_content[[0, *found.tolist(), *starts]].tolist() if n < c.end]
