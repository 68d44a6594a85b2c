"""One page as the report shows it: its text, and its tree with each element's place in the text."""

from collections.abc import Iterator

from msgspec import json

from ..attributes import CONFIDENCE
from ..layout.model import Heading, Layout
from ..tree import Node
from .reasons import SPAN

# A browser loads no JSON from disk, but it does load scripts. A sheet is JSON inside this call.
CALL = "receive("


def sheet(layout: Layout, header_tree: list[Heading], document: Node) -> str:
    """A line is `[text, kind]`. An element is `[depth, tag, start, end, why, val, confidence]`,
    where a `val` of null stands for the text from `start` to `end`."""
    headings = {h.line for h in header_tree if h.end >= len(layout.lines[h.line].text)}
    lines = []
    for number, line in enumerate(layout.lines):
        kinds = {
            "apart": line.zone or line.hidden,
            "heading": number in headings,
            "bullet": line.bullet and not line.marker,
        }
        lines.append((line.text, next(filter(kinds.get, kinds), "")))
    finder, elements = Finder(layout), []
    for depth, node in _levels(document, 0):
        start, end = finder.span(node) if depth else (0, 0)
        val = None if node.val == finder.text[start:end] else node.val
        why, confidence = node.attrs.get("why", ""), node.attrs.get(CONFIDENCE, "")
        elements.append((depth, node.tag, start, end, why, val, confidence))
    return f"{CALL}{inert({'lines': lines, 'elements': elements})})"


def inert(data: object) -> str:
    """JSON that cannot end the script element around it."""
    return json.encode(data).decode().replace("<", "\\u003c")


def _levels(node: Node, depth: int) -> Iterator[tuple[int, Node]]:
    yield depth, node
    for child in node.children:
        yield from _levels(child, depth + 1)


class Finder:
    """Finds elements in the page's text."""

    def __init__(self, layout: Layout) -> None:
        self.text = " ".join(line.text for line in layout.lines)
        self._offsets = {
            path: layout.lines[box.first].offset
            for box, path in zip(layout.boxes, layout.paths(), strict=True)
            if box.first < box.last
        }

    def span(self, node: Node) -> tuple[int, int]:
        path, _, offsets = node.attrs.get("source", node.attrs.get(SPAN, "")).rpartition(":")
        start, _, end = offsets.partition("-")
        base = self._offsets.get(path, 0)
        return (base + int(start), base + int(end)) if offsets else (0, 0)
