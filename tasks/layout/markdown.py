"""A page as GitHub-flavoured Markdown: its visible text under its recovered headings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .model import Heading, Layout, Line
from .outline import visible_headings
from .spans import fence, paragraph, spans
from .structure import is_term

_DEEPEST_HEADING = 6
_DEEPEST_LIST = 8  # parsers stop reading at about ten
_WIDEST_TABLE = 200
_LISTS = ("ul", "ol", "dir", "menu")
_NUMBER = re.compile(r"\d{1,9}")


class _Container(NamedTuple):
    """A list item, or a quotation, which is in no list."""

    first: int
    """With its place in the chain, this tells it from all others."""
    list: int | None = None
    number: str = ""


_Chain = tuple[_Container, ...]


def markdown(layout: Layout, headings: list[Heading]) -> str:
    """
    h1 "Tea"                   # Tea
    ol start=3
    └ li "Pour"           →    3. Pour
      └ ul ─ li "slowly"          - slowly
    """
    writer = _MarkdownWriter()
    shown = {heading.line: heading for heading, _ in visible_headings(layout, headings)}
    for number in reversed(range(len(layout.lines) - 1)):
        # Terms that share a description are headings alike, though only the last labels it.
        line, below = layout.lines[number : number + 2]
        if number + 1 in shown and is_term(layout, line) and is_term(layout, below):
            depth = shown[number + 1].depth
            shown.setdefault(number, Heading(number, line.start, len(line.text), depth, number + 1))
    for chain, block in _blocks(layout, shown):
        writer.write(chain, block)
    return "".join(f"{row}\n" for row in writer.rows)


def _blocks(layout: Layout, headings: dict[int, Heading]) -> Iterator[tuple[_Chain, str]]:
    chains = list(_chains(layout, headings))
    for table, group in groupby(range(len(chains)), lambda n: (layout.lines[n].position or [0])[0]):
        numbers = list(group)
        if (
            table
            and not layout.lines[numbers[0]].zone
            and _fits_in_a_table(layout, numbers, headings)
        ):
            around = tuple(outer for outer in chains[numbers[0]] if outer in chains[numbers[-1]])
            yield from ((around, block) for block in _table(layout, numbers))
            continue
        for n in (n for n in numbers if not _is_lone_bullet(layout, n)):
            line, heading = layout.lines[n], headings.get(n)
            # In a list, only a heading element is worth more than the list's own shape.
            heading = heading if line.level or not chains[n] else None
            yield from ((chains[n], text) for text in _line(layout, line, heading) if text)


def _line(layout: Layout, line: Line, heading: Heading | None) -> Iterator[str]:
    if line.hidden or (line.lifted and line.zone == "widget" and len(line.text) == 1):
        return  # the sign of a link to the heading itself says nothing here
    start, end = line.start, len(line.text)
    if line.code:
        yield fence(line.text, layout.boxes[line.box].language)
        # A fence can hold no link.
        yield paragraph(" ".join(spans(line, r.start, r.end) for r in line.runs if r.href).strip())
    elif heading:
        to_itself = all(run.href[:1] == "#" for run in line.runs)
        text = spans(line, heading.start, heading.end, links=not to_itself)
        yield f"{'#' * min(heading.depth, _DEEPEST_HEADING)} {text}"
        yield paragraph(spans(line, heading.end, end))
    elif is_term(layout, line) and not line.runs[0].href and not line.position:
        text = spans(line, start, end)
        yield text and f"**{text}**"
    else:
        if line.number and not line.level and not _in_item(layout, line):
            start = line.text.index(" ")  # past the typed number
        yield paragraph(spans(line, start, end))


def _is_lone_bullet(layout: Layout, number: int) -> bool:
    """Word processors set a bullet in a cell of its own, before the cell of its text."""
    line, *after = layout.lines[number : number + 2]
    if line.marker < len(line.text) or line.column or not after or after[0].marker:
        return False
    row = next((box for box in layout.around(line.box) if box.last > number + 1), None)
    return bool(row and row.tag == "tr" and row.first == number)


def _in_item(layout: Layout, line: Line) -> bool:
    return any(box.tag == "li" for box in layout.around(line.box))


def _chains(layout: Layout, headings: dict[int, Heading]) -> Iterator[_Chain]:
    """The containers around each line, from the outside in."""
    chains = _box_chains(layout, headings)
    typed: _Chain = ()
    for number, line in enumerate(layout.lines):
        if number and _is_lone_bullet(layout, number - 1):
            typed = (_Container(number, -1),)
        elif (line.start or line.number) and not line.level and not _in_item(layout, line):
            typed = (*typed[: line.depth - 1], _Container(number, -1, line.number))
        else:
            typed = ()
        yield (*chains[line.box], *typed)[:_DEEPEST_LIST]


def _box_chains(layout: Layout, headings: dict[int, Heading]) -> list[_Chain]:
    """Old pages indent whole sections with `blockquote`, and new ones keep them in `li`."""
    chains: list[_Chain] = []
    last_item: dict[int, _Chain] = {}
    for box in layout.boxes:
        chain = chains[box.parent] if box.parent >= 0 else ()
        held = range(box.first, box.last)
        # A table of contents is often made of terms, and a nested list stands after its item.
        if box.tag == "dt" and layout.lines[box.first].zone == "menu":
            last_item[box.parent] = chain = (*chain, _Container(box.first, box.parent))
        elif box.tag in (*_LISTS, "dd"):
            chain = last_item.get(box.parent, chain)
        elif box.tag == "li" and (box.number or not any(layout.lines[n].level for n in held)):
            last_item[box.parent] = chain = (*chain, _Container(box.first, box.parent, box.number))
        elif box.tag == "blockquote" and not any(n in headings for n in held):
            chain = (*chain, _Container(box.first))
        chains.append(chain)
    return chains


def _fits_in_a_table(layout: Layout, numbers: list[int], headings: dict[int, Heading]) -> bool:
    """A Markdown cell can hold no code block, and no section beside its heading."""
    lines = [layout.lines[number] for number in numbers]
    if any(n.code or (n.position and n.position.column > _WIDEST_TABLE) for n in lines):
        return False
    if any(line.cell == "column header" for line in lines):
        return True
    if _is_lone_bullet(layout, numbers[0]):
        return False
    headed = [layout.lines[number] for number in numbers if number in headings]
    plain = len({line.position for line in lines}) == len(lines)
    return not headed or (plain and not any(line.level for line in headed))


def _table(layout: Layout, numbers: list[int]) -> Iterator[str]:
    """Rows above the column headers stand before the table, as Markdown has its header first."""
    rows: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    top = 0
    for line in (layout.lines[number] for number in numbers):
        if line.position and (text := spans(line, 0, len(line.text), in_cell=True)):
            rows[line.position.row][line.position.column].append(_sign(layout, line) + text)
            top = top or line.position.row * (line.cell == "column header")
    for number in [number for number in rows if number < top]:
        yield from (paragraph(text) for cell in rows.pop(number).values() for text in cell)
    if rows:
        columns = range(1, max(max(row) for row in rows.values()) + 1)
        header = rows.pop(top, defaultdict(list))
        cells = [[" <br> ".join(row[c]) for c in columns] for row in (header, *rows.values())]
        cells.insert(1, ["---" for _ in columns])
        yield "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _sign(layout: Layout, line: Line) -> str:
    """The marker of an item in a cell, where Markdown has no lists."""
    nearest = next(box.tag for box in layout.around(line.box) if box.tag in ("li", "td", "th"))
    if nearest != "li" or not line.bullet or line.marker:
        return ""
    return f"{line.number}. " if line.number else "• "


class _MarkdownWriter:
    """Opens and closes containers, and indents each block as they ask."""

    def __init__(self) -> None:
        self.rows: list[str] = []
        self._open: list[tuple[_Container, str]] = []
        """Each with its marker."""

    def write(self, chain: _Chain, block: str) -> None:
        kept = 0
        while kept < min(len(chain), len(self._open)) and chain[kept] == self._open[kept][0]:
            kept += 1
        before = self._open[kept] if kept < len(self._open) else None
        del self._open[kept:]
        outer = self._indent()
        if self.rows and not (chain[kept:] and self._is_tight(chain[kept], before)):
            self.rows.append(outer.rstrip())
        for container in chain[kept:]:
            marker = _marker(container, before)
            self._open.append((container, marker))
            lettered = container.number and not _NUMBER.fullmatch(container.number)
            outer, before = outer + marker, None
            if lettered:  # Markdown has numbers only
                label, indent = container.number.replace("-", "\\-") + "\\.", self._indent()
                if container is chain[-1] and "\n" not in block and block[0] != "#":
                    block = f"{label} {block}"
                else:
                    self.rows += [outer + label, indent.rstrip()]
                    outer = indent
        first, *rest = block.split("\n")
        indent = self._indent()
        self.rows += [outer + first, *(indent + row if row else indent.rstrip() for row in rest)]

    def _indent(self) -> str:
        return "".join(marker if marker == "> " else " " * len(marker) for _, marker in self._open)

    def _is_tight(self, item: _Container, before: tuple[_Container, str] | None) -> bool:
        """Whether it may follow without a blank line: the next item, or a list in an item."""
        if item.list is None or self.rows[-1].endswith("|"):
            return False
        if before:
            return before[0].list == item.list and _marker(item, before)[-2] == before[1][-2]
        return bool(self._open) and item.number in ("", "1")


def _marker(container: _Container, before: tuple[_Container, str] | None) -> str:
    """Markdown counts on from a list's first number, so a jump needs a new list. A change of
    the sign after the number starts one."""
    if container.list is None:
        return "> "
    if not _NUMBER.fullmatch(container.number):
        return "- "
    sign = "."
    if before and _NUMBER.fullmatch(before[0].number):
        follows = int(container.number) == int(before[0].number) + 1
        sign = before[1][-2] if follows else ")" if before[1][-2] == "." else "."
    return f"{container.number}{sign} "
