"""The repeating partitions of a page, as evidence for records."""

from bisect import bisect_left

from ...layout.model import Layout
from ...layout.partition import RECORD, span


class Repeats:
    def __init__(self, layout: Layout) -> None:
        nodes = layout.partitions.walk() if layout.partitions else ()
        spans = (span(node) for node in nodes if node.tag == RECORD)
        self._spans = [(lines.start, lines.stop) for lines in spans if len(lines) > 1]
        self.starts = {first for first, _ in self._spans}

    def within(self, first: int, last: int) -> list[tuple[int, int]]:
        """The outermost ones in some lines, if there are several and they fill most of them."""
        found: list[tuple[int, int]] = []
        left, right = (bisect_left(self._spans, n, key=lambda s: s[0]) for n in (first, last))
        for start, stop in self._spans[left:right]:
            if stop <= last and (not found or start >= found[-1][1]):
                found.append((start, stop))
        covered = sum(stop - start for start, stop in found)
        return found if len(found) > 1 and 2 * covered >= last - first else []
