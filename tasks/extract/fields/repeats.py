"""What repeats in a page, as evidence for records: its partitions, and its fields."""

from bisect import bisect_left
from itertools import groupby

from ...layout.partition import RECORD, span
from ...tree import Node
from .state import Field, Identified, Section


class Repeats:
    def __init__(self, partitions: Node) -> None:
        spans = (span(node) for node in partitions.walk() if node.tag == RECORD)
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


def repeating_fields(
    page: Identified, section: Section, fields: list[Field]
) -> list[tuple[int, int]]:
    """Records that layout does not show: a new one starts at the line where a field comes again.

    Elm College, 1996        entry
    Oak College, 1998   →    entry
    """
    records: list[tuple[int, set[str]]] = []
    for number, held in groupby(fields, key=lambda field: field.line):
        concepts = [field.concept for field in held]
        if len(set(concepts)) < len(concepts):
            return []  # a list of values
        if not records or not records[-1][1].isdisjoint(concepts):
            records.append((number, set()))
        records[-1][1].update(concepts)
    starts = [first for first, _ in records]
    several_fields = 2 * sum(len(concepts) > 1 for _, concepts in records) > len(records)
    a_line_each = len(starts) > 1 and starts == list(
        range(section.last - len(starts), section.last)
    )
    if not (several_fields or (a_line_each and all(len(page.tokens[n]) > 1 for n in starts))):
        return []
    return list(zip(starts, [*starts[1:], section.last], strict=True))
