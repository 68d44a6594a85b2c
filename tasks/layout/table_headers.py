"""The row and column headers of a data table."""

from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from .model import Box, CellRole, Layout, Line


class GridRow(NamedTuple):
    cells: list[tuple[int, Box]]
    """Each cell that holds text, with the column that it starts in."""
    empty: list[Box]
    in_thead: bool

    @property
    def is_tagged(self) -> bool:
        return all(cell.tag == "th" for _, cell in self.cells)

    @property
    def is_lone(self) -> bool:
        """It has text in the first column only, as a title, a subheading or a note has."""
        return len(self.cells) == 1 and self.cells[0][0] == 0


def mark_headers(layout: Layout, rows: list[GridRow]) -> None:
    """Fill in `cell` and `column`. A column's header is all that is stacked above it.

    |       | Price       |
    | Model | net | gross |     →     Alder: 'Model', 100: 'Price net', 120: 'Price gross'
    | Alder | 100 | 120   |
    """
    marker = _Marker(layout)
    rows = [row for row in rows if not _is_title(row)] or rows
    count = marker.rows_of_head(rows)
    for row in rows[:count]:
        marker.head(row)
    for row in rows[count:]:
        if marker.repeats_head(row):
            marker.head_again(row)
        elif not row.is_lone or (count and not marker.stands_out(row.cells[0][1])):
            marker.data(row)


def _is_title(row: GridRow) -> bool:
    return row.is_lone and (row.cells[0][1].span[1] > 1 or not row.empty)


def _goes_on(row: GridRow) -> bool:
    """It leaves something to the row below: it groups columns, reaches down or has a gap."""
    return bool(row.empty) or any(cell.span != (1, 1) for _, cell in row.cells)


class _Marker:
    def __init__(self, layout: Layout) -> None:
        self._lines = layout.lines
        self._headers: dict[int, list[str]] = defaultdict(list)
        """By column, from the top down."""

    def rows_of_head(self, rows: list[GridRow]) -> int:
        """How many rows head the columns: those of `thead`, else those of `th`, else bold ones."""
        head = list(takewhile(lambda row: row.in_thead, rows))
        if not 0 < len(head) < len(rows):
            head = list(takewhile(lambda row: row.is_tagged, rows))
            # Beside empty data cells, a `th` heads its row.
            while head and head[-1].is_lone and any(cell.tag == "td" for cell in head[-1].empty):
                head.pop()
        if not head:
            head = list(takewhile(self._all_stand_out, rows))
            if len(head) == len(rows) or not all(map(_goes_on, head[:-1])):
                return 0
        return len(head) if len(head) < len(rows) or len(rows) == 1 else 0

    def head(self, row: GridRow) -> None:
        for column, cell in row.cells:
            for covered in range(column, column + cell.span[1]):
                if self._text(cell) not in self._headers[covered]:
                    self._headers[covered].append(self._text(cell))
            self._mark(column, cell, "column header")

    def repeats_head(self, row: GridRow) -> bool:
        """Long tables repeat their head, and may word it anew for each group of rows."""
        same = [self._text(cell) in self._headers[column] for column, cell in row.cells]
        return any(same) and (self._all_stand_out(row) or (all(same) and len(same) > 1))

    def head_again(self, row: GridRow) -> None:
        for column, cell in row.cells:
            if self._text(cell) not in self._headers[column]:
                self._headers |= {column + more: [] for more in range(cell.span[1])}
        self.head(row)

    def data(self, row: GridRow) -> None:
        for column, cell in row.cells:
            self._mark(column, cell, "data")
        (column, first), (_, last) = row.cells[0], row.cells[-1]
        if self.stands_out(first) and not self.stands_out(last):
            self._mark(column, first, "row header")

    def stands_out(self, cell: Box) -> bool:
        return cell.tag == "th" or all(line.style.bold for line in self._held(cell))

    def _all_stand_out(self, row: GridRow) -> bool:
        return all(self.stands_out(cell) for _, cell in row.cells)

    def _mark(self, column: int, cell: Box, part: CellRole) -> None:
        header = " ".join(self._headers[column])
        for line in self._held(cell):
            line.cell, line.column = part, header

    def _text(self, cell: Box) -> str:
        return " ".join(line.text for line in self._held(cell))

    def _held(self, cell: Box) -> list[Line]:
        return self._lines[cell.first : cell.last]
