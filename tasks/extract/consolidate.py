"""The consolidation rule: from sections and fields over lines to one tree of concepts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from ...config.language import Locale
from ...config.parts import Structure
from ..attributes import BASE, REPEATED, SHARES, STRUCTURE, confidence
from ..layout.model import Heading, Layout, Statement, TextRun
from ..layout.stated import stated_attributes
from ..layout.structure import structure_of
from ..text.amounts import without_amount
from ..text.values import attributes, machine_attributes, reconciled
from ..tree import ENTRY, OTHER, TEXT, Node
from .span import Span

# What is left of the delimiters around a field says nothing.
# A sign that clings to the next word is that word's, as in '.NET' and '--all'.
_AFTER_FIELD = re.compile(r"[.,;:|•·▪●◦♦◆/)–—-]*(?: [.,;:|•·▪●◦♦◆/)–—-]*(?= ))* ?[,;|•·]?")
_BEFORE_FIELD = " ,;|•·(–—-"
_ONLY_DELIMITERS = re.compile(r"[\s,;:|•·▪●◦♦◆/()\[\].@–—-]*")


def consolidate(layout: Layout, headings: list[Heading], page: Span, structure: Structure) -> Node:
    """Write out every line once, in reading order. Text around the fields stays as `text`.

    section education, "Studies"           education val="Studies"
    └ entry "1999  BA with honours"   →    └ entry
        fields "1999", "BA"                  ├ date val="1999" start="1999"
                                             ├ degree val="BA"
                                             └ text val="with honours"

    The paper passes unidentified text up to the parent, which loses its place.
    """
    writer = _TreeWriter(layout, headings, page, structure)
    root = Node(structure.name, "", [], dict(layout.metadata))
    root.attrs |= {BASE: layout.base} if layout.base else {}
    root.children += (
        _stated(one, one.statement, structure, layout.locale)
        for one in page.children
        if one.statement
    )
    for section in page.sections:
        root.children += writer.until(section.first)
        if (node := writer.section(section)).val or node.children:
            root.children.append(node)
    root.children += writer.until(len(layout.lines))
    if writer.apart:
        root.children.append(Node(OTHER, "", writer.apart))
    return root


def _stated(value: Span, statement: Statement, structure: Structure, locale: Locale) -> Node:
    text, source = statement.text, statement.source
    attrs = {"source": f"{source}:0-0", "why": value.why}
    attrs |= stated_attributes(statement, structure.role(value.concept).type, locale)
    return Node(value.concept, text, [], attrs | confidence(value.confidence))


def _state(run: TextRun) -> tuple[bool, bool]:
    return run.style.hidden, run.style.struck


def _cuts_code(layout: Layout, field: Span) -> bool:
    first, last = layout.lines[field.first], layout.lines[field.last - 1]
    return (first.code and bool(first.text[: field.start].strip())) or (
        last.code and field.end < len(last.text)
    )


class _TreeWriter:
    """Moves through the page once, so that no text can be left out or written twice."""

    def __init__(
        self, layout: Layout, headings: list[Heading], page: Span, structure: Structure
    ) -> None:
        self.apart: list[Node] = []
        self._layout, self._structure = layout, structure
        self._fields: dict[int, list[Span]] = defaultdict(list)
        self._repeated: dict[int, list[Span]] = defaultdict(list)
        for field in page.fields:
            if field.repeated:
                self._repeated[field.first].append(field)
            elif not _cuts_code(layout, field):
                self._fields[field.first].append(field)
        self._headings = {heading.line: heading for heading in headings}
        self._line = self._offset = 0
        self._zone = ""
        self._paths = layout.paths()
        self._boilerplate = {span.first for span in page.below() if span.concept == OTHER}

    def section(self, section: Span) -> Node:
        node, zone = Node(section.concept), self._zone
        if section.heading and self._line == section.first not in self._boilerplate:
            node = self._node(section.concept, section.first, 0, section.first, section.heading)
            for name in STRUCTURE.keys() - {"links"}:  # they would pass for those of its content
                node.attrs.pop(name, None)
            self._offset, self._zone = section.heading, self._layout.lines[section.first].zone
        else:
            node.attrs["source"] = self._source(section.first, 0, section.last - 1)
        node.attrs["why"] = section.why
        node.attrs |= confidence(section.confidence)
        for part in sorted(section.entries + section.sections, key=lambda part: part.first):
            node.children += self.until(part.first)
            if part.concept != ENTRY:
                node.children.append(self.section(part))
                continue
            source = self._source(part.first, self._offset, part.last - 1)
            attrs = confidence(part.confidence) | {"source": source}
            attrs |= {SHARES: part.shares} if part.shares else {}
            node.children.append(Node(ENTRY, "", self.until(part.last), attrs))
        node.children += self.until(section.last)
        self._zone = zone
        return node

    def until(self, stop: int) -> list[Node]:
        nodes: list[Node] = []
        while self._line < stop:
            number = self._line
            for field in self._fields.pop(number, ()):
                self._place(nodes).extend(self._text(field.start))
                nodes.append(self._field(field))
                self._line, self._offset = field.last - 1, field.end
            if self._line == number or self._line not in self._fields:
                self._place(nodes).extend(self._text(len(self._layout.lines[self._line].text)))
                self._line, self._offset = self._line + 1, 0
            for passed in range(number, self._line):
                nodes += map(self._field, self._repeated.pop(passed, ()))
        return nodes

    def _place(self, nodes: list[Node]) -> list[Node]:
        """Where the text of the present line goes."""
        content = self._layout.lines[self._line].zone in ("", self._zone)
        return nodes if content and self._line not in self._boilerplate else self.apart

    def _field(self, field: Span) -> Node:
        node = self._node(field.concept, field.first, field.start, field.last - 1, field.end)
        lines = self._layout.lines
        for number in range(field.first + 1, field.last - 1):
            if lines[number].zone == "ignored":
                self.apart.append(self._node(TEXT, number, 0, number, len(lines[number].text)))
        type = self._structure.role(field.concept).type
        value = f"{node.val} - {field.until}" if field.until else node.val
        read = attributes(value, type, self._layout.locale)
        for start, end, stated in self._layout.machine_values.get(field.first, ()) if type else ():
            if start < field.end and field.start < end:
                read = reconciled(read, machine_attributes(stated, type, self._layout.locale))
                break
        node.attrs |= read
        if type == "quantity" and (rest := without_amount(node.val, self._layout.locale)):
            node.attrs["rest"] = rest
        node.attrs |= {"label": field.label} if field.label else {}
        node.attrs |= {REPEATED: "true"} if field.repeated else {}
        node.attrs |= {"why": field.why} | confidence(field.confidence)
        if field.children:
            node.val, node.children = "", list(self._parts(field))
        return node

    def _parts(self, field: Span) -> Iterator[Node]:
        """With all the text between them, signs too, so that the whole can be put together."""
        number, reached = field.first, field.start
        text = self._layout.lines[number].text
        for part in field.children:
            start = part.start + text[part.start].isspace()
            if text[reached:start].strip():
                first, last = reached + text[reached].isspace(), len(text[:start].rstrip())
                yield self._node(TEXT, number, first, number, last)
            reached = len(text[: part.end].rstrip())
            node = self._node(part.concept, number, start, number, reached)
            type = self._structure.role(part.concept).type
            node.attrs |= attributes(node.val, type, self._layout.locale)
            node.attrs |= {"why": part.why} | confidence(field.confidence)
            yield node
        if field.last - 1 > number or text[reached : field.end].strip():
            reached += text[reached : reached + 1] == " "
            at = (number, reached) if reached < len(text) else (number + 1, 0)
            yield self._node(TEXT, *at, field.last - 1, field.end)

    def _text(self, end: int) -> Iterator[Node]:
        """The line's text from where the writer stands. What is hidden or struck out stands by
        itself."""
        line = self._layout.lines[self._line]
        begin = max(self._offset, line.start)
        for _, group in groupby(line.runs_in(begin, end), key=_state):
            runs = list(group)
            start, stop = max(begin, runs[0].start), min(end, runs[-1].end)
            text = line.text[start:stop]
            if len(text) < len(line.text) - line.start:
                if _ONLY_DELIMITERS.fullmatch(text) and not any(r.is_code for r in runs):
                    continue
                if self._offset and (left := _AFTER_FIELD.match(line.text, begin, stop)):
                    start = max(start, left.end())
                stop -= len(text) - len(text.rstrip(_BEFORE_FIELD if end < len(line.text) else " "))
            if start < stop:
                yield self._node(TEXT, self._line, start, self._line, stop)

    def _node(self, tag: str, first: int, start: int, last: int, end: int) -> Node:
        lines = self._layout.lines[first : last + 1]
        lines[1:-1] = (line for line in lines[1:-1] if line.zone != "ignored")
        text = ("\n" if any(line.code for line in lines) else " ").join([n.text for n in lines])
        stop = len(text) - len(lines[-1].text) + end
        runs = lines[0].runs_in(start, stop)
        if first < last:
            runs += [run for line in lines[1:-1] for run in line.runs] + lines[-1].runs_in(0, end)
        attrs = {}
        if links := list(dict.fromkeys(run.href for run in runs if run.href)):
            attrs["href"] = links[0]
            if links[1:]:
                attrs["links"] = " ".join(link.strip().replace(" ", "%20") for link in links)
        if all(run.style.hidden for run in runs):
            attrs["hidden"] = "true"
        if runs and all(run.style.struck for run in runs):
            attrs["struck"] = "true"
        attrs |= structure_of(self._layout, first, start, self._headings.get(first))
        attrs["source"] = self._source(first, start, last, end)
        return Node(tag, text[start:stop], [], attrs)

    def _source(self, first: int, start: int, last: int, end: int | None = None) -> str:
        """The path of the nearest block around the text, and its offsets in that block's text."""
        lines, boxes = self._layout.lines, self._layout.boxes
        index = lines[first].box
        while boxes[index].last <= last:
            index = boxes[index].parent
        base = lines[boxes[index].first].offset
        stop = lines[last].offset + (len(lines[last].text) if end is None else end)
        return f"{self._paths[index]}:{lines[first].offset + start - base}-{stop - base}"
