"""Telling data tables from layout tables, and finding their row and column headers."""

from collections import defaultdict

from .model import Box, Cell, Layout, Line

Row = list[tuple[int, Box]]
"""Each cell with the column that it starts in."""

_MOST_LINES_IN_A_CELL = 4


def mark_data_tables(layout: Layout) -> None:
    """Fill in `cell` and `column` on the lines of each data table."""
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
    for table, cells in tables.items():
        if table not in arranging:
            rows = [row for row in _grid(list(cells.values())) if row]
            if _holds_data(rows):
                _mark(layout, rows)


def _grid(rows: list[list[Box]]) -> list[Row]:
    """The cells that hold text, placed past those that span down from the rows above."""
    free_from: dict[int, int] = {}
    grid: list[Row] = []
    for number, cells in enumerate(rows):
        grid.append([])
        column = 0
        for cell in cells:
            while free_from.get(column, 0) > number:
                column += 1
            if cell.last > cell.first:
                grid[-1].append((column, cell))
            height, width = cell.span
            free_from |= dict.fromkeys(range(column, column + width), number + height)
            column += width
    return grid


def _holds_data(rows: list[Row]) -> bool:
    cells = [cell for row in rows for _, cell in row]
    wide = sum(len(row) > 1 for row in rows)
    short = sum(cell.last - cell.first <= _MOST_LINES_IN_A_CELL for cell in cells)
    return wide >= 2 and wide >= 0.6 * len(rows) and short >= 0.75 * len(cells)


def _mark(layout: Layout, rows: list[Row]) -> None:
    def held(cell: Box) -> list[Line]:
        return layout.lines[cell.first : cell.last]

    def stands_out(cell: Box) -> bool:
        return cell.tag == "th" or all(line.style.bold for line in held(cell))

    top, second, *_ = (row for row in rows if len(row) > 1)
    headed = all(stands_out(c) for _, c in top) and not all(stands_out(c) for _, c in second)
    headers = {
        covered: " ".join(line.text for line in held(cell))
        for column, cell in (top if headed else [])
        for covered in range(column, column + cell.span[1])
    }
    for row in (row for row in rows if len(row) > 1):
        for column, cell in row:
            part: Cell = "data"
            if headed and row is top:
                part = "column header"
            elif cell is row[0][1] and stands_out(cell) and not stands_out(row[-1][1]):
                part = "row header"
            for line in held(cell):
                line.cell, line.column = part, headers.get(column, "")
