"""The spans of lines that could be a section: for each opener, where it could end."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ...layout.model import Layout
from ..columns import Array, Columns
from .openers import Openers

BOXES_AROUND = 3
_DEEPEST = 12  # boxes that are looked at


class Spans:
    """Each array has a row for each span, in order of their first lines.

    0 **Skills**       spans 0-2, 0-3, 0-5
    1 • Gears
    2 Share this
    3 **Awards**       span 3-5
    4 None

    An opener has a bounded number of spans, so time is linear in the page.
    """

    def __init__(
        self, layout: Layout, columns: Columns, openers: Openers, given: Iterable[range]
    ) -> None:
        """The `given` spans are added."""
        self._columns, size = columns, columns.end + 1
        self.boxes = _boxes_around(layout, columns, openers)
        last = columns.next_content[_ends(columns, openers, self.boxes)]
        # An unnamed heading's section ends at the latest with the second greater heading.
        bound = np.where(openers.named | ~openers.headed, size, openers.greater.after(2)[1])
        keys = (np.arange(len(openers.line)) * size + last)[(last > openers.line) & (last <= bound)]
        added = [
            openers.line.searchsorted(columns.next_content[lines.start]) * size
            + columns.next_content[lines.stop]
            for lines in given
        ]
        self.opener, self.last = np.divmod(np.array(sorted({*keys.tolist(), *added})), size)
        self.first, self.body = openers.line[self.opener], openers.body[self.opener]
        self.headed = openers.headed[self.opener]

    def total(self, values: Array) -> Array:
        """The sum of the lines' values over each span, its heading aside."""
        sums = np.zeros((len(values) + 1, *values.shape[1:]))
        values.cumsum(0, out=sums[1:])
        return np.asarray(sums[self.last] - sums[self.body])

    def share(self, values: Array) -> Array:
        """Their mean, in which a longer line counts for somewhat more."""
        weights, mass = self._weights
        return np.asarray((self.total((values.T * weights).T).T / mass).T)

    @cached_property
    def _weights(self) -> tuple[Array, Array]:
        weights = np.sqrt(self._columns.words)
        return weights, self.total(weights) + 0.5


def _ends(columns: Columns, openers: Openers, boxes: Array) -> Array:
    """A row for each way in which a section may end, and a column for each opener."""
    under = np.minimum(openers.body + np.arange(5)[:, None], columns.end)
    return np.concatenate(
        [
            openers.among(openers.line >= 0).after(3),
            openers.among(openers.bounding).after(2),
            openers.among(openers.named).after(2),
            openers.greater.after(),
            openers.peers.after(2),
            openers.alike.after(),
            openers.akin.after(2),
            boxes[:, :, 1].T,
            columns.run_end[under],
            under[1:2],
            openers.tree_end[None],
        ]
    )


def _boxes_around(layout: Layout, columns: Columns, openers: Openers) -> Array:
    """The first and last lines of the nearest boxes that hold an opener and some of its body."""
    found, boxes, page = list[tuple[int, int]](), layout.boxes, [(0, columns.end)] * BOXES_AROUND
    for number, body in zip(openers.line.tolist(), openers.body.tolist(), strict=True):
        index, firsts = layout.lines[number].box, dict[int, int]()
        for _ in range(_DEEPEST):
            if (box := boxes[index]).last > body:
                firsts[box.last] = box.first
            if (index := box.parent) < 0 or len(firsts) > BOXES_AROUND:
                break
        found += [*zip(firsts.values(), firsts, strict=True), *page][:BOXES_AROUND]
    return np.asarray(columns.next_content[np.array(found).reshape(-1, BOXES_AROUND, 2)])
