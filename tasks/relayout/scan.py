"""Tying a page's DOM tree to its lines: which elements stand around each word."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from ..layout.model import Layout, Line
from ..layout.style import BLOCK_TAGS
from ..tree import TEXT_NODE, Node
from .model import Path

_NEVER_TEXT = frozenset(["head", "script", "style", "template", "link", "meta"])
_GAP = re.compile(r"\s+")
_TOKEN = re.compile(r"[^\W_]+|\s+|.")


class Element(Struct):
    node: Node
    path: Path
    """It is the last on its own path."""
    block: bool
    children: list[int] = []
    first: int = -1
    last: int = -1
    """It holds text of the lines `first` to `last`, the last excluded; -1 if it holds none."""

    def within(self, lines: range) -> bool:
        return lines.start <= self.first and self.last <= lines.stop


class Leaf(NamedTuple):
    """A word, a sign, a stretch of white space or, without text, an empty element."""

    path: Path
    text: str
    at: int
    """Its offset in the page's text, or the offset reached before it."""
    shown: bool
    """It is among the characters of a line."""


def html_nodes(node: Node) -> Iterator[Node]:
    """All but those in drawings. A stray tag ends `head` early, so metadata can be anywhere."""
    yield node
    if node.tag != "svg":
        for child in node.children:
            yield from html_nodes(child)


def _own_text(line: Line) -> str:
    """With spaces for what the DOM does not hold in that place."""
    letters = list(line.text)
    for run in (run for run in line.runs if run.added):
        letters[run.start : run.end] = " " * (run.end - run.start)
    return "".join(letters)


class Scan:
    """Reads the tree and the text of the lines side by side."""

    def __init__(self, dom: Node, layout: Layout) -> None:
        self.elements: list[Element] = []
        self.leaves: list[Leaf] = []
        self.layout = layout
        self._text = "\n".join(map(_own_text, layout.lines))
        self._moved = set(layout.moved)
        self._starts = [line.offset for line in layout.lines]
        self._boxes = set(layout.paths())
        self._at = 0
        body = next((node for node in dom.children if node.tag == "body"), Node("body"))
        self._element(body, (), "/html/body[1]")

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def tag(self, element: int) -> str:
        return self.elements[element].node.tag

    def host(self, path: Path) -> Element:
        """The innermost element that holds any text."""
        elements = (self.elements[index] for index in reversed(path))
        return next((element for element in elements if element.first >= 0), self.elements[0])

    def box(self, path: Path) -> Path:
        """The path down to its innermost block."""
        return next(self.elements[i].path for i in reversed(path) if self.elements[i].block)

    def _element(self, node: Node, above: Path, address: str) -> None:
        path = (*above, len(self.elements))
        element = Element(node, path, node.tag in BLOCK_TAGS or address in self._boxes)
        self.elements.append(element)
        start, counts = len(self.leaves), dict[str, int]()
        for child in node.children if address not in self._moved else ():
            if child.tag == TEXT_NODE:
                self._words(child.val, path)
            elif child.tag not in _NEVER_TEXT:
                counts[child.tag] = counts.get(child.tag, 0) + 1
                element.children.append(len(self.elements))
                self._element(child, path, f"{address}/{child.tag}[{counts[child.tag]}]")
        if element.first < 0 and not element.children:
            self.leaves.insert(start, Leaf(path, "", self._at, False))

    def _words(self, text: str, path: Path) -> None:
        first = -1
        for token in _TOKEN.findall(text):
            at = gap.end() if (gap := _GAP.match(self._text, self._at)) else self._at
            # What the lines leave out, such as a typed rule, fails to match and is passed over.
            shown = not token.isspace() and self._text.startswith(token, at)
            self.leaves.append(Leaf(path, token, at if shown else self._at, shown))
            if shown:
                first, self._at = at if first < 0 else first, at + len(token)
        if first >= 0:
            top, bottom = self.line_at(first), self.line_at(self._at - 1) + 1
            for element in (self.elements[index] for index in path):
                element.first, element.last = top if element.first < 0 else element.first, bottom
