"""The spans of lines that could be a section: for each opener, where it could end."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np

from ...layout.model import Layout
from ..columns import Array, Columns
from .openers import Openers

BOXES_AROUND = 3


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
        self,
        layout: Layout,
        columns: Columns,
        openers: Openers,
        named: Array,
        given: Iterable[range],
    ) -> None:
        """`named` tells the openers that name a section. The `given` spans are added."""
        self._columns, size = columns, columns.end + 1
        self.boxes = _boxes_around(layout, columns, openers)
        last = columns.next_content[np.array(_ends(columns, openers, named, self.boxes))]
        # An unnamed heading's section ends at the latest with the second greater heading.
        *_, bound = openers.greater.after(openers.line, 2)
        possible = (last > openers.line) & ((last <= bound) | named | ~openers.headed)
        keys = (np.arange(len(openers.line)) * size + last)[possible].tolist()
        for lines in given:
            opener = openers.line.searchsorted(columns.next_content[lines.start])
            keys.append(opener * size + columns.next_content[lines.stop])
        self.opener, self.last = np.divmod(np.unique(keys), size)
        self.first, self.body = openers.line[self.opener], openers.body[self.opener]
        self.headed = openers.headed[self.opener]

    def total(self, values: Array) -> Array:
        """The sum of the lines' values over each span, its heading aside."""
        sums = np.zeros((len(values) + 1, *values.shape[1:]))
        np.cumsum(values, 0, out=sums[1:])
        return np.asarray(sums[self.last] - sums[self.body])

    def share(self, values: Array) -> Array:
        """Their mean, in which a longer line counts for somewhat more."""
        weights, mass = self._weights
        return np.asarray((self.total((values.T * weights).T).T / mass).T)

    @cached_property
    def _weights(self) -> tuple[Array, Array]:
        weights = np.sqrt(self._columns.words)
        return weights, self.total(weights) + 0.5


def _ends(columns: Columns, openers: Openers, named: Array, boxes: Array) -> list[Array]:
    line, tree = openers.line, openers.tree
    under = [np.minimum(openers.body + step, columns.end) for step in range(5)]
    return [
        *openers.among(line >= 0).after(line, 3),
        *openers.among(openers.headed).after(line, 2),
        *openers.among(named).after(line, 2),
        *openers.greater.after(line, 1),
        *openers.peers.after(line, 2),
        *openers.alike.after(line, 1),
        *openers.akin.after(line, 2),
        *boxes[:, :, 1].T,
        *(columns.run_end[numbers] for numbers in under),
        under[1],
        np.array([tree[n].until if n in tree else 0 for n in line.tolist()]),
    ]


def _boxes_around(layout: Layout, columns: Columns, openers: Openers) -> Array:
    """The first and last lines of the nearest boxes that hold an opener and some of its body."""
    found = np.tile((0, columns.end), (len(openers.line), BOXES_AROUND, 1))
    for opener, (number, body) in enumerate(zip(openers.line, openers.body.tolist(), strict=True)):
        around = islice(layout.around(layout.lines[number].box), 12)
        edges = {box.last: box.first for box in around if box.last > body}
        for depth, (last, first) in enumerate(islice(edges.items(), BOXES_AROUND)):
            found[opener, depth] = first, last
    return np.asarray(columns.next_content[found])
