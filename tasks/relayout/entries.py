"""Reading the lines of a section as records and blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ..layout.model import Heading, Layout
from ..rules.full.model import Field
from ..text.values import values
from .content import Content, text
from .model import Block, Entry, Kind, Part
from .outline import look
from .parts import Span, is_sentence, spans

SHORT = 100
_MOST_HEAD_LINES = 5
_MOST_LABEL = 40
_NUMBERED = re.compile(r"\d\d?[.)] ")
_CELLS = ("td", "th", "dt", "dd")
_LABELS = "\xa0 "
"""The glue between a label and a value that stood in a cell of its own."""


class Reader:
    def __init__(
        self,
        layout: Layout,
        headings: list[Heading],
        content: Content,
        fields: list[Field],
        items: set[str],
    ) -> None:
        self._layout, self._lines, self._content = layout, layout.lines, content
        self._headings = {heading.line: heading for heading in headings}
        self._items = {field.line for field in fields if field.concept in items}
        self._rest_of_item = {
            n for f in fields if f.concept in items for n in range(f.line + 1, f.last_line + 1)
        }
        self._fields: dict[int, list[Span]] = defaultdict(list)
        for field in (field for field in fields if field.concept not in items):
            end = field.end if field.line == field.last_line else len(self._lines[field.line].text)
            self._fields[field.line].append((field.start, end, field.concept))
        self.starts: dict[int, int] = {}
        """Where the content starts in the lines that open with a section's heading."""

    def entries(self, numbers: list[int], records: list[tuple[int, int]]) -> list[Entry]:
        """The lines, cut at the records that the rules have found or else at those that show."""
        firsts = {first for first, _ in records} or self._record_starts(numbers)
        cuts = sorted({0, len(numbers), *(i for i, n in enumerate(numbers) if n in firsts)})
        entries = []
        for lines in (numbers[a:b] for a, b in pairwise(cuts)):
            head = self._head(lines) if lines[0] in firsts else []
            blocks = [self._head_block(head), *self.figures(head)] if head else []
            entries.append(blocks + self.blocks(lines[len(head) :]))
        return entries

    def blocks(self, numbers: list[int]) -> list[Block]:
        blocks: list[Block] = []
        for number in numbers:
            block = self._block(number, blocks[-1] if blocks else None)
            if blocks and (glue := self._continues(blocks[-1], block)):
                block.parts[0].glue = glue
                blocks[-1].kind = "pair" if glue == _LABELS else blocks[-1].kind
                blocks[-1].parts += block.parts
            else:
                blocks.append(block)
            blocks += self.figures([number])
        return blocks

    def figures(self, numbers: list[int]) -> Iterator[Block]:
        for number in numbers:
            if nodes := self._content.below.pop(number, None):
                yield Block("text", [Part(number, 0, 0, nodes=nodes)])

    def _start(self, number: int) -> int:
        line = self._lines[number]
        return self.starts.get(number, line.marker if line.marker < len(line.text) else 0)

    def _block(self, number: int, before: Block | None) -> Block:
        line, start, part = self._lines[number], self._start(number), self._content.part
        kind, label = self._kind(number, before), self._headings.get(number)
        if kind == "text" and label and start < label.end < len(line.text) - 1:
            rest = len(line.text) - len(line.text[label.end :].lstrip(" :"))
            value = part(number, start, label.end), part(number, rest, len(line.text))
            value[1].glue = line.text[label.end : rest]
            return Block("pair", list(value))
        return Block(kind, [part(number, start, len(line.text))])

    def _kind(self, number: int, before: Block | None) -> Kind:
        line = self._lines[number]
        if line.zone == "widget" or line.hidden:
            return "hidden"
        if not line.bullet and _NUMBERED.match(line.text):
            return "subheading" if self._is_heading(number) else "text"
        if number in self._items:
            return "item"
        if line.bullet:
            if before and before.kind in ("item", "numbered", "subitem"):
                step = line.indent - self._lines[before.parts[0].line].indent
                if step > 15 or (before.kind == "subitem" and step > -15):
                    return "subitem"
            lists = (box.tag for box in self._layout.around(line.box) if box.tag in ("ol", "ul"))
            return "numbered" if next(lists, "") == "ol" else "item"
        return "subheading" if self._is_heading(number) else "text"

    def _continues(self, before: Block, block: Block) -> str:
        """What joins a line to the block above, if they are one."""
        last, part = before.parts[-1], block.parts[0]
        if part.line in self._rest_of_item and before.kind == "item" and block.kind != "hidden":
            return " " if min(len(last.text), len(part.text)) < _MOST_LABEL else "\n"
        if not last.text or block.kind != "text" or before.kind == "hidden":
            return ""
        above, line = self._lines[last.line], self._lines[part.line]
        if self._beside(last.line, part.line) and before.kind in ("text", "subheading", "pair"):
            label = len(before.parts) == 1 and len(last.text) < _MOST_LABEL
            return _LABELS if label and line.cell != "column header" else " · "
        wrapped = len(above.text) > 50 and part.text[0].islower() and above.text[-1] not in ".!?:"
        if wrapped and not line.blank and " " in part.text and before.kind != "subheading":
            return " "
        in_item = above.box == line.box and self._layout.boxes[line.box].tag == "li"
        return "\n" if in_item and before.kind != "text" else ""

    def _beside(self, left: int, right: int) -> bool:
        """Two lines that each fill a cell of one row, or a term and its definition."""
        cells = [
            next((b for b in self._layout.around(self._lines[n].box) if b.tag in _CELLS), None)
            for n in (left, right)
        ]
        a, b = cells
        if not a or not b or a is b or a.parent != b.parent or b.tag == "dt" or a.tag == "dd":
            return False
        return a.last - a.first == b.last - b.first == 1

    def _is_heading(self, number: int) -> bool:
        heading = self._headings.get(number)
        return bool(heading and heading.end >= len(self._lines[number].text) - 1)

    def _is_dated(self, number: int) -> bool:
        words = self._lines[number].text
        dates = (value for value in values(words) if value.type == "date")
        return any(len(words) < SHORT or date.start < 3 for date in dates)

    def _record_starts(self, numbers: list[int]) -> set[int]:
        """Records begin as the first does, and most have a date or a heading at their head."""
        shown = [n for n in numbers if self._kind(n, None) != "hidden" and n not in self._items]
        for first in shown[:3]:
            starts = self._alike(first, shown)
            cuts = [*(i for i, n in enumerate(shown) if n in starts), len(shown)]
            records = [shown[a:b] for a, b in pairwise(cuts)]
            dated = sum(any(map(self._is_dated, self._head(lines))) for lines in records)
            titled = sum(self._is_heading(lines[0]) and len(lines) > 1 for lines in records)
            listed = all(self._lines[n].bullet for n in starts) and len(records) == len(shown)
            if not listed and (2 * dated > len(records) or 1 < titled == len(records)):
                return starts
        return set()

    def _alike(self, first: int, numbers: list[int]) -> set[int]:
        def key(number: int) -> object:
            line = self._lines[number]
            names = self._layout.boxes[line.box].names.partition(" ")[0]
            return look(self._layout, line), names, round(line.indent / 20)

        wanted = key(first)
        alike = [n for n in numbers if n >= first and key(n) == wanted]
        alike = [n for n in alike if n == first or not self._beside(n - 1, n)]
        if len(alike) > 1 and not self._is_heading(first):
            apart = [n for n in alike if self._lines[n].blank or self._lines[n].ruled]
            dated = [n for n in alike if self._is_dated(n)] if self._is_dated(first) else []
            alike = dated or apart or alike
        return {first, *alike}

    def _head(self, numbers: list[int]) -> list[int]:
        def names(number: int) -> bool:
            line = self._lines[number]
            if self._kind(number, None) == "hidden" or is_sentence(line):
                return False
            if number == numbers[0]:
                return len(line.text) < SHORT or self._is_dated(number) or number in self._fields
            if number in self._fields and len(line.text) < 1.5 * SHORT:
                return True
            sentence = line.text.endswith((".", ":")) and line.text.count(" ") > 4
            short = len(line.text) < 0.7 * SHORT and not sentence and ": " not in line.text
            return not line.bullet and (short or self._is_dated(number))

        head = list(takewhile(names, numbers[:_MOST_HEAD_LINES]))
        last = max(
            (i for i, n in enumerate(head) if n in self._fields or self._is_dated(n)), default=-1
        )
        return head[: max(last + 1, 3) if last >= 0 else 1]

    def _head_block(self, numbers: list[int]) -> Block:
        parts: list[Part] = []
        for number in numbers:
            line, reached = self._lines[number], None
            for start, end, role in spans(line, self._start(number), self._fields.get(number, [])):
                parts.append(part := self._content.part(number, start, end, role))
                if part.text.count("(") > part.text.count(")"):  # it closed after another part
                    part.nodes.append(text(")"))
                part.glue, reached = "\n" if reached is None else line.text[reached:start], end
        return Block("head", parts)
