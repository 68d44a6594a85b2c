"""The lines at which a section could open, and how their headings rank with one another."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from ...layout.features import first_run, kind_of
from ...layout.model import Face
from ..columns import Array, Columns, numbered
from ..document import Document
from .headings import HeadingCandidate, Headings

_AS_PROMINENT = 0.9  # pixels
_DIGITS = re.compile(r"\d+")
_COLONS = ":："


class Relatives:
    """For each opener, the weighted lines related to it, such as the headings of its look.
    Openers with the same relatives share a group, so memory is linear in the page."""

    def __init__(self, end: int, own: Array, groups: Array, lines: Array, weights: Array) -> None:
        keys = groups * (end + 1) + lines
        order = np.argsort(keys)
        self._end, self._base = end, own * (end + 1)
        self._keys = np.append(keys[order], np.iinfo(int).max)
        self._sums = np.append(0, np.cumsum(weights[order]))

    def between(self, openers: Array, first: Array, last: Array) -> Array:
        """Their weight in the lines `first` to `last`."""
        base = self._base[openers]
        low, high = self._keys.searchsorted(base + first), self._keys.searchsorted(base + last)
        return np.asarray(self._sums[high] - self._sums[low])

    def after(self, lines: Array, count: int) -> Iterator[Array]:
        """The next relatives after each opener; past the last one, the end of the page."""
        at = self._keys.searchsorted(self._base + lines + 1)
        for step in range(count):
            keys = self._keys[np.minimum(at + step, len(self._keys) - 1)]
            yield np.minimum(keys - self._base, self._end)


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
        self.tree = {heading.line: heading for heading in document.headings}
        self.headings = {
            c.line: c.text for c in headings.candidates if c.line in named or self._shows(c)
        }
        numbers = sorted({*self.headings, *self._headless(starts)})
        lines = [document.layout.lines[number] for number in numbers]
        self.texts = [self.headings.get(number, "") for number in numbers]
        self.line = np.array(numbers, int)
        self.headed = np.array([bool(text) for text in self.texts])
        self.run_in = self.headed & np.less([*map(len, self.texts)], [len(n.text) for n in lines])
        self.body = self.line + (self.headed & ~self.run_in)
        """The first line under the heading."""
        self.level = np.array([line.level for line in lines])
        self.in_tree = self.headed & np.isin(self.line, list(self.tree))
        patterns = numbered(_DIGITS.sub("", text) for text in self.texts)
        numbered_alike = np.array([bool(_DIGITS.search(text)) for text in self.texts])
        self.in_series = numbered_alike & (np.bincount(patterns)[patterns] > 1)
        """As 'Step 2' is."""
        self.marked = np.array([_is_marked(line.face) for line in lines])
        colon = np.array([text.endswith(tuple(_COLONS)) for text in self.texts]) & (self.level == 0)
        faces = (line.face._replace(background="", centered=False) for line in lines)
        self.look = numbered(zip(faces, self.level, self.headed, colon & ~self.marked, strict=True))
        markups = map(self._markup, numbers)
        self.kin = numbered(zip(self.look, markups, self.run_in, colon, strict=True))
        """Finer than the look: style that was not saved with the page still shows in the markup."""
        self._lead = self._leads(np.array([_prominence(line.face) for line in lines]))
        every = np.ones(len(numbers))
        self.alike, self.akin = self.sharing(self.look, every), self.sharing(self.kin, every)
        self.greater, self.peers, self.lesser = self.ranked(every)

    def sharing(self, ids: Array, weights: Array) -> Relatives:
        """The headings that have an opener's own id."""
        held = self.headed
        return Relatives(self._columns.end, ids, ids[held], self.line[held], weights[held])

    def among(self, chosen: Array) -> Relatives:
        """The same openers for all."""
        none = np.zeros_like(self.line)
        return Relatives(self._columns.end, none, none[chosen], self.line[chosen], none[chosen] + 1)

    def ranked(self, weights: Array) -> tuple[Relatives, Relatives, Relatives]:
        """The headings that are greater than an opener, as great, and lesser."""
        rank, lead = self._lead

        def relatives(related: Array) -> Relatives:
            ranks, others = np.nonzero(related & self.headed)
            return Relatives(self._columns.end, rank, ranks, self.line[others], weights[others])

        greater, lesser = lead > _AS_PROMINENT, lead < -_AS_PROMINENT
        return relatives(greater), relatives(~greater & ~lesser), relatives(lesser)

    def parents(self, title: int) -> Array:
        """The nearest greater heading above each opener, the title aside; -1 if there is none."""
        until = np.minimum(*(next(m.after(self.line, 1)) for m in (self.greater, self.peers)))
        found, above = [], list[tuple[int, int]]()
        for opener, (line, stop) in enumerate(zip(self.line.tolist(), until.tolist(), strict=True)):
            while above and above[-1][1] <= line:
                above.pop()
            found.append(above[-1][0] if above else -1)
            if self.texts[opener] and line != title:
                above.append((opener, stop))
        return np.array(found)

    def _leads(self, prominence: Array) -> tuple[Array, Array]:
        """Each opener's rank, and by how much each opener leads each rank. An h3 is below an h2
        even where CSS makes it the larger, and a run-in label below a line of its own."""
        sizes = np.round(2 * (prominence + (self.level > 0) / 2 - self.run_in)).clip(0, 200) / 2
        ranks, own = np.unique(self.level * 1000 + sizes, return_inverse=True)
        level, size = np.divmod(ranks[:, None], 1000)
        return own, np.where((level > 0) & (self.level > 0), level - self.level, sizes - size)

    def _shows(self, candidate: HeadingCandidate) -> bool:
        line = self._layout.lines[candidate.line]
        if candidate.line in self.tree or line.level:
            return True
        marked = _is_marked(line.face) or candidate.text[-1] in _COLONS
        return marked and not self._columns.link[candidate.line]

    def _headless(self, starts: Collection[int]) -> list[int]:
        """Lines that begin the page, a run of like lines, or prose."""
        columns, numbers = self._columns, np.arange(self._columns.end + 1)
        before = columns.last_content[np.maximum(numbers - 1, 0)]
        new_run = (
            (columns.last_alike < numbers - 2)
            & (columns.run_end > numbers + 1)
            & (columns.link == 0)
        )
        new_prose = columns.prose > columns.prose[before]
        found = numbers[(new_run | new_prose) & ~np.isin(before, list(self.headings))]
        return [n for n in columns.next_content[[0, *found, *starts]].tolist() if n < columns.end]

    def _markup(self, number: int) -> tuple[object, ...]:
        line, boxes = self._layout.lines[number], self._layout.boxes
        box, style = boxes[line.box], first_run(line).style
        outer = boxes[box.parent].tag
        return box.tag, kind_of(box), outer, line.bullet, style.align, style.background


def _is_marked(face: Face) -> bool:
    return face.bold or face.capitals or face.underline


def _prominence(face: Face) -> float:
    """The size in pixels of plain text that would stand out as much."""
    return face.size + 2 * face.bold + 1.5 * face.capitals + 0.5 * face.underline
