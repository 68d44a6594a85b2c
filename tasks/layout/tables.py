"""Telling data tables from layout tables, and placing their cells on a grid."""

from collections import defaultdict

from .model import Box, Layout, Position
from .table_headers import GridRow, mark_headers

_MOST_LINES_IN_A_CELL = 4


def mark_data_tables(layout: Layout) -> None:
    """Fill in `position`, `cell` and `column` on the lines of each data table."""
    tables: dict[int, dict[int, list[Box]]] = defaultdict(lambda: defaultdict(list))
    nearest: list[int] = []  # the table around each box
    arranging = set()  # a table that holds another, or a heading, arranges the page
    for index, box in enumerate(layout.boxes):
        outer = nearest[box.parent] if box.parent >= 0 else -1
        nearest.append(index if box.tag == "table" else outer)
        if box.tag in ("td", "th"):
            tables[outer][box.parent].append(box)
        elif box.tag in ("table", "h1", "h2", "h3"):
            arranging.add(outer)
    count = 0
    for table, cells in tables.items():
        if table not in arranging:
            rows = [row for row in _grid(layout, cells) if row.cells]
            if _has_head(rows) or _holds_data(rows):
                count += 1
                _place(layout, rows, count)
                mark_headers(layout, rows)


def _grid(layout: Layout, rows: dict[int, list[Box]]) -> list[GridRow]:
    """The cells of each row's box, placed past those that span down from the rows above."""
    free_from: dict[int, int] = {}
    grid: list[GridRow] = []
    for number, (box, cells) in enumerate(rows.items()):
        grid.append(row := GridRow([], [], layout.boxes[layout.boxes[box].parent].tag == "thead"))
        column = 0
        for cell in cells:
            while free_from.get(column, 0) > number:
                column += 1
            if cell.last > cell.first:
                row.cells.append((column, cell))
            else:
                row.empty.append(cell)
            height, width = cell.span
            free_from |= dict.fromkeys(range(column, column + width), number + height)
            column += width
    return grid


def _has_head(rows: list[GridRow]) -> bool:
    """Nobody arranges a page with `thead`."""
    return len(rows) > 1 and rows[0].in_thead and (rows[0].is_tagged or not rows[0].is_lone)


def _holds_data(rows: list[GridRow]) -> bool:
    cells = [cell for row in rows for _, cell in row.cells]
    wide = sum(len(row.cells) > 1 for row in rows)
    short = sum(cell.last - cell.first <= _MOST_LINES_IN_A_CELL for cell in cells)
    if next((row.is_tagged for row in rows[:-1] if not row.is_lone), False):
        return short >= 0.5 * len(cells)  # its author says so
    return wide >= 2 and wide >= 0.6 * len(rows) and short >= 0.75 * len(cells)


def _place(layout: Layout, rows: list[GridRow], table: int) -> None:
    for number, row in enumerate(rows, 1):
        for column, cell in row.cells:
            for line in layout.lines[cell.first : cell.last]:
                line.position = Position(table, number, column + 1)
