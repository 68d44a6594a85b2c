"""Telling data tables from layout tables, and finding their row and column headers."""

from collections import defaultdict

from .model import Box, CellRole, Layout, Line, Position

GridRow = list[tuple[int, Box]]
"""Each cell with the column that it starts in."""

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
            rows = [row for row in _grid(list(cells.values())) if row]
            if _has_head(layout, rows) or _holds_data(rows):
                count += 1
                _place(layout, rows, count)
                _mark(layout, rows)


def _grid(rows: list[list[Box]]) -> list[GridRow]:
    """The cells that hold text, placed past those that span down from the rows above."""
    free_from: dict[int, int] = {}
    grid: list[GridRow] = []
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


def _has_head(layout: Layout, rows: list[GridRow]) -> bool:
    """Nobody arranges a page with `thead`."""
    if len(rows) < 2 or any(cell.tag != "th" for _, cell in rows[0]):
        return False
    return layout.boxes[layout.boxes[rows[0][0][1].parent].parent].tag == "thead"


def _holds_data(rows: list[GridRow]) -> bool:
    cells = [cell for row in rows for _, cell in row]
    wide = sum(len(row) > 1 for row in rows)
    short = sum(cell.last - cell.first <= _MOST_LINES_IN_A_CELL for cell in cells)
    if len(rows) > 1 and rows[0][-1][0] > 0 and all(cell.tag == "th" for _, cell in rows[0]):
        return short >= 0.5 * len(cells)  # its author says so
    return wide >= 2 and wide >= 0.6 * len(rows) and short >= 0.75 * len(cells)


def _place(layout: Layout, rows: list[GridRow], table: int) -> None:
    for number, row in enumerate(rows, 1):
        for column, cell in row:
            for line in layout.lines[cell.first : cell.last]:
                line.position = Position(table, number, column + 1)


def _mark(layout: Layout, rows: list[GridRow]) -> None:
    def held(cell: Box) -> list[Line]:
        return layout.lines[cell.first : cell.last]

    def stands_out(cell: Box) -> bool:
        return cell.tag == "th" or all(line.style.bold for line in held(cell))

    def heads(row: GridRow) -> bool:
        return all(stands_out(cell) for _, cell in row)

    # A row of one cell is a title or a note, unless the others are empty.
    rows = [r for r in rows if len(r) > 1 or (r[0][0] and r[0][1].span[1] == 1)] or rows
    count = next((i for i, row in enumerate(rows) if not heads(row)), 0)
    tagged = next((i for i, row in enumerate(rows) if any(c.tag != "th" for _, c in row)), None)
    count = 1 if tagged is None and len(rows) == 1 else tagged or int(count == 1)
    headers: dict[int, list[str]] = defaultdict(list)
    for number, row in enumerate(rows):
        for column, cell in row:
            part: CellRole = "data"
            if number < count:
                part = "column header"
                for covered in range(column, column + cell.span[1]):
                    headers[covered] += [line.text for line in held(cell)]
            elif cell is row[0][1] and stands_out(cell) and not stands_out(row[-1][1]):
                part = "row header"
            header = " ".join(headers[column])
            for line in held(cell):
                line.cell, line.column = part, header
