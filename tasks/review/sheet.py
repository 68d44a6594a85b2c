"""One page as the report shows it: its text, and its tree with each element's place in the text."""

from collections.abc import Iterator

from msgspec import json
from rapidfuzz.distance import Prefix

from ..layout.model import Heading, Layout
from ..tree import Node

# A browser loads no JSON from disk, but it does load scripts. A sheet is JSON inside this call.
CALL = "receive("

_PROBES = (60, 20, 8, 3)  # characters of a value to search for
_WINDOW = 20_000  # characters to search in, so that time stays linear


def sheet(layout: Layout, header_tree: list[Heading], document: Node) -> str:
    """A line is `[text, kind]`. An element is `[depth, tag, start, end, why, val]`, where a `val`
    of null stands for the text from `start` to `end`."""
    headings = {h.line for h in header_tree if h.end >= len(layout.lines[h.line].text)}
    lines = []
    for number, line in enumerate(layout.lines):
        kinds = {
            "apart": line.zone or line.hidden,
            "heading": number in headings,
            "bullet": line.bullet and not line.marker,
        }
        lines.append((line.text, next(filter(kinds.get, kinds), "")))
    finder, elements = _Finder(layout), []
    for depth, node in _levels(document, 0):
        start, end = finder.span(node) if depth else (0, 0)
        val = None if node.val == finder.text[start:end] else node.val
        elements.append((depth, node.tag, start, end, node.attrs.get("why", ""), val))
    return f"{CALL}{inert({'lines': lines, 'elements': elements})})"


def inert(data: object) -> str:
    """JSON that cannot end the script element around it."""
    return json.encode(data).decode().replace("<", "\\u003c")


def _levels(node: Node, depth: int) -> Iterator[tuple[int, Node]]:
    yield depth, node
    for child in node.children:
        yield from _levels(child, depth + 1)


class _Finder:
    """Finds elements in the page's text, asked in document order."""

    def __init__(self, layout: Layout) -> None:
        self.text = " ".join(line.text for line in layout.lines)
        self._reached = 0
        self._offsets = {
            path: layout.lines[box.first].offset
            for box, path in zip(layout.boxes, layout.paths(), strict=True)
            if box.first < box.last
        }

    def span(self, node: Node) -> tuple[int, int]:
        path, _, offsets = node.attrs.get("source", "").rpartition(":")
        if path not in self._offsets:
            return self._search(node.val)
        start, end = (self._offsets[path] + int(offset) for offset in offsets.split("-"))
        return start, end

    def _search(self, val: str) -> tuple[int, int]:
        """The paper's rules give no source. A value opens with its token, though later text may
        have been passed up to it."""
        for probe in (val[:length] for length in _PROBES if val):
            if (start := self.text.find(probe, self._reached, self._reached + _WINDOW)) >= 0:
                self._reached = start + Prefix.similarity(val, self.text[start : start + len(val)])
                return start, self._reached
        return 0, 0
