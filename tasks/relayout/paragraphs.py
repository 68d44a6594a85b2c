"""A section's lines as paragraphs, and the heads of its records as fields where those are sure."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

from ...config.parts import Structure
from ..extract.span import Span
from ..layout.model import Heading, Layout, Line
from ..layout.structure import is_term
from ..text.values import values
from ..tree import Node
from .content import Content, text
from .model import Chapter, Entry, Excerpt, Kind, Paragraph

LABEL = "#label"
"""The node around a run-in heading, which takes the look of the design's headings."""

_SURE = 0.6
_ORNAMENTS = " :~=*_-–—•·»«"
_SEPARATOR = re.compile(r"(?:[,;:|•·▪●◦♦]|\s[/–—-]+\s)[\s,;:|•·▪●◦♦/–—-]*(\w+:? )?$")
"""The signs before a field, and then at most one word that belongs to it, as 'GPA' does."""
_DELIMITERS = " ,;:|•·▪●◦♦/–—-"


class Paragraphs:
    def __init__(
        self,
        layout: Layout,
        headings: list[Heading],
        content: Content,
        fields: list[Span],
        structure: Structure,
    ) -> None:
        self._layout, self._lines, self._content = layout, layout.lines, content
        self._structure = structure
        self._ranks = {h.line: h.depth for h in headings if h.end == len(self._lines[h.line].text)}
        listed = {role.items for role in structure.roles}
        items = [field for field in fields if field.concept in listed]
        self._items = {field.first for field in items}
        self._in_items = {n for field in items for n in field.lines}
        self._fields: dict[int, list[Span]] = defaultdict(list)
        for field in fields:
            if field.concept not in listed and len(field.lines) == 1:
                self._fields[field.first].append(field)

    def title(self, field: Span) -> Excerpt:
        """The whole line. What follows the title in it is set smaller."""
        line, excerpt = self._lines[field.first], self._content.excerpt
        if not any(map(str.isalnum, line.text[field.end :])):
            return excerpt(field.first, 0, len(line.text))
        title, rest = excerpt(field.first, 0, field.end), excerpt(field.first, field.end)
        title.nodes.append(Node("small", "", rest.nodes, {"style": "font-size:max(50%,13px)"}))
        return title

    def chapter(self, section: Span, numbers: list[int]) -> Chapter:
        """`numbers` are its lines, and those that follow it up to the next section."""
        first, heading, run_in = section.first, None, False
        if section.heading:
            heading = self._heading(first, section.heading)
            run_in = any(map(str.isalnum, self._lines[first].text[section.heading :]))
        own = numbers[1:] if heading and not run_in else numbers
        entries = list(self._entries(section, own))
        if heading and run_in:
            opening, rest = entries[0].paragraphs[0], self._content.excerpt(first, section.heading)
            label = self._content.excerpt(first, self._lines[first].start, section.heading)
            opening.kind, opening.nodes = "text", [Node(LABEL, "", label.nodes), *rest.nodes]
            entries[0].head = []
        elif heading and (figures := self.figures(first)):
            entries.insert(0, Entry(figures))
        if not _are_sure([entry for entry in entries if entry.record]):
            for entry in entries:
                entry.head = []
        listing = bool(self._structure.role(section.concept).items)
        return Chapter(section.concept, heading, entries, section.last, run_in, listing)

    def of(self, numbers: list[int]) -> list[Paragraph]:
        paragraphs: list[Paragraph] = []
        for number in numbers:
            paragraph = self._paragraph(number)
            if paragraphs and self._runs_on(paragraphs[-1], self._lines[number]):
                paragraph.depth = paragraphs[-1].depth
            paragraphs += [paragraph, *self.figures(number, paragraph)]
        return paragraphs

    def figures(self, number: int, above: Paragraph | None = None) -> list[Paragraph]:
        """The images under a line. They stay in its list item or cell."""
        if not (nodes := self._content.below.get(number)):
            return []
        figure = Paragraph("figure", number, "", [n for one in nodes for n in (one, text(" "))])
        if above:
            figure.depth, figure.position = above.depth, above.position
        return [figure]

    def _heading(self, number: int, end: int) -> Excerpt:
        line = self._lines[number]
        words = line.text[:end].rstrip(_ORNAMENTS)
        start = max(len(words) - len(words.lstrip(_ORNAMENTS)), line.start)
        return self._content.excerpt(number, *((start, len(words)) if words[start:] else (0, end)))

    def _entries(self, section: Span, numbers: list[int]) -> Iterator[Entry]:
        records: dict[int, tuple[int, str]] = {}
        for depth, inner in _nested(section):
            for record in inner.entries:
                records |= dict.fromkeys(record.lines, (record.first, inner.concept))
            if depth and inner.heading == len(self._lines[inner.first].text):
                self._ranks.setdefault(inner.first, self._ranks.get(section.first, 0) + depth)
        loose = ((None, "own"), (None, "after"))
        for (first, concept), group in groupby(
            numbers, key=lambda n: records.get(n, loose[n >= section.last])
        ):
            entry = Entry(self.of(list(group)), record=first is not None)
            entry.paragraphs[0].spaced |= entry.paragraphs[0].line != numbers[0]
            if entry.record and self._structure.role(concept).record:
                self._add_fields(entry)
            yield entry

    def _paragraph(self, number: int) -> Paragraph:
        line, kind = self._lines[number], self._kind(number)
        header = line.cell.endswith("header")
        whole = self._content.excerpt(
            number, line.start, emphasis=kind in ("text", "item") and not header
        )
        paragraph = Paragraph(kind, number, whole.text, whole.nodes, number=line.number)
        paragraph.depth = line.depth or int(kind == "item" or number in self._in_items)
        paragraph.rank, paragraph.spaced = self._ranks.get(number, 0), line.blank or line.ruled
        if line.position and number not in self._in_items:
            cell = next(box for box in self._layout.around(line.box) if box.tag in ("td", "th"))
            paragraph.position, paragraph.span = line.position, cell.span
            paragraph.header = header
        return paragraph

    def _kind(self, number: int) -> Kind:
        line = self._lines[number]
        if line.hidden:
            return "hidden"
        if line.code:
            return "code"
        if line.number or number in self._items or (line.bullet and not line.level):
            return "item"
        if is_term(self._layout, line):
            return "term"
        if number in self._ranks and not line.position:
            return "heading"
        return "description" if line.term >= 0 else "text"

    def _runs_on(self, above: Paragraph, line: Line) -> bool:
        """The rest of an item that was typed and wrapped by hand."""
        if not above.depth or line.depth or line.blank or line.code or line.level:
            return False
        before = self._lines[above.line]
        return bool(before.marker or not before.depth) and line.text[0].islower()

    def _add_fields(self, entry: Entry) -> None:
        """A record's head ends at the first line that is not sure, that tells of another, or that
        opens a list under it."""
        opening = list(takewhile(self._may_head, entry.paragraphs))
        entry.fields = [
            self._content.excerpt(p.line, field.start, field.end, field.concept)
            for p in opening
            if not self._lines[p.line].prose
            for field in self._fields[p.line]
        ]
        seen: list[str] = []
        for paragraph in takewhile(lambda p: p.depth <= opening[0].depth, opening):
            fields = self._fields[paragraph.line]
            seen += [field.concept for field in fields]
            if len(set(seen)) < len(seen):
                entry.head = []
                return
            line = self._lines[paragraph.line]
            if not (_is_sure(line, fields) and (cut := self._cut(paragraph.line, fields))):
                return
            entry.head.append(cut)

    def _may_head(self, paragraph: Paragraph) -> bool:
        line = self._lines[paragraph.line]
        listed = paragraph.kind == "item" and not self._fields[paragraph.line]
        unfit = line.number or line.column or listed
        return paragraph.kind in ("text", "heading", "item", "term", "description") and not unfit

    def _cut(self, number: int, fields: list[Span]) -> list[Excerpt]:
        """Words between two fields stay with the first. If any cut is not clean, none is made.

        "BA with honours, Elm College (1998)"  →  "BA with honours"  "Elm College"  "(1998)"
        """
        line = self._lines[number]
        starts = [line.start, *(_cut_at(line, *pair) for pair in pairwise(fields)), len(line.text)]
        if -1 in starts or (fields[1:] and self._content.has_images(number)):
            return []
        excerpts: list[Excerpt] = []
        for field, (start, stop) in zip(fields, pairwise(starts), strict=True):
            words = line.text[start:stop].rstrip(_DELIMITERS)
            beyond = any(map(str.isalnum, line.text[field.end : stop]))
            if not _is_closed(words) or (
                beyond and self._structure.role(field.concept).type == "date"
            ):
                return []
            excerpts.append(self._content.excerpt(number, start, start + len(words), field.concept))
        for left, right in pairwise(excerpts):
            right.separator = line.text[left.end : right.start]
        return excerpts


def _cut_at(line: Line, left: Span, right: Span) -> int:
    """Where the second starts, if a sign, a gap, a new look or a date shows it, or else -1."""
    gap = line.text[left.end : right.start]
    if gap.endswith("("):
        return right.start - 1
    if right.start - 1 in line.tabs:
        return right.start
    found = _SEPARATOR.search(gap)
    if found and not (found[1] and right.concept == "date"):
        return right.start - len(found[1] or "")
    if any(map(str.isalnum, gap)) or line.text[left.start : left.end].split()[-1].islower():
        return -1
    restyled = line.run_at(left.end - 1).style != line.run_at(right.start).style
    dated = "date" in (left.concept, right.concept) and not line.text[right.start].islower()
    return right.start if gap.strip() or restyled or dated else -1


def _nested(section: Span, depth: int = 0) -> Iterator[tuple[int, Span]]:
    yield depth, section
    for inner in section.sections:
        yield from _nested(inner, depth + 1)


def _are_sure(records: list[Entry]) -> bool:
    """A few that look sure among many that do not are luck, and a table goes whole or stays."""
    cells = any(p.position for record in records if record.head for p in record.paragraphs)
    left = any(p.position for record in records for p in record.paragraphs[len(record.head) :])
    return 2 * sum(sum(map(len, r.head)) > 1 for r in records) >= len(records) and not (
        cells and left
    )


def _is_sure(line: Line, fields: list[Span]) -> bool:
    """It starts with a field, and has no date but those among its fields."""
    if not fields or line.prose or any(f.confidence < _SURE for f in fields):
        return False
    edges = [line.start, *(edge for f in fields for edge in (f.start, f.end)), len(line.text)]
    first, *rest = (line.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    dated = any(value.type == "date" for words in rest for value in values(words))
    return not any(map(str.isalnum, first)) and not dated


def _is_closed(words: str) -> bool:
    return all(words.count(a) == words.count(b) for a, b in ("()", "[]", "（）", "“”"))
