"""Tying a page's DOM tree to its lines: which elements stand around each word."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from ..layout.model import Face, Layout, Line
from ..layout.style import Look, Styler
from ..tree import SCOPE, SLOTTED, TEXT_NODE, Node
from .model import Path

_NEVER_TEXT = frozenset(["head", "script", "style", "template", "link", "meta"])
_AT = attrgetter("at")
_GAP = re.compile(r"\s+")
_TOKEN = re.compile(r"[^\W_]+|\s+|.")


class Branch(Struct):
    """An element of the page."""

    node: Node
    path: Path
    """It is the last on its own path."""
    look: Look
    scoped: bool
    """It is in a frame or a shadow tree, which the page's style sheets do not reach."""
    children: list[int] = []
    first: int = -1
    last: int = -1
    """It holds text of the lines `first` to `last`, the last excluded; -1 if it holds none."""

    @property
    def block(self) -> bool:
        return self.look.block or self.look.floats

    def holds(self, line: int) -> bool:
        return self.first <= line < self.last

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
    """All but those in drawings, frames and shadow trees. A stray tag ends `head` early, so
    metadata can be anywhere."""
    yield node
    if node.tag != "svg" and SCOPE not in node.attrs:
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
        self.elements: list[Branch] = []
        self.leaves: list[Leaf] = []
        self.layout = layout
        self._text = "\n".join(map(_own_text, layout.lines))
        self._moved = set(layout.moved)
        self._starts = [line.offset for line in layout.lines]
        self._styler = Styler(dom)
        self._at = 0
        body = next((node for node in dom.children if node.tag == "body"), Node("body"))
        self._element(body, Branch(dom, (), self._styler.look(dom, Look()), False), "/html/body[1]")
        self._shown = [leaf for leaf in self.leaves if leaf.shown]
        self._empties: dict[int, list[Path]] = defaultdict(list)
        for leaf in (leaf for leaf in self.leaves if not leaf.text):
            self._empties[self.line_at(leaf.at - 1) + 1].append(leaf.path)
        faces: Counter[Face] = Counter({Face(): 0})
        for line in layout.lines:
            faces[line.face] += len(line.text) * (not line.label and not line.zone)
        self.face = faces.most_common(1)[0][0]
        """That of most of the page's text."""

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def path(self, line: int, start: int = 0, end: int | None = None) -> Path:
        """The elements that most of this text is in, which leaves out a link or a stressed word."""
        held = self.layout.lines[line]
        low, high = held.offset + start, held.offset + (len(held.text) if end is None else end)
        first = bisect_left(self._shown, low, key=_AT)
        weights: Counter[Path] = Counter()
        for leaf in self._shown[first : bisect_left(self._shown, high, key=_AT)]:
            weights[leaf.path] += len(leaf.text)
        if not weights:  # the DOM has no such text, as when an image names a heading
            return (
                self.box(self._shown[min(first, len(self._shown) - 1)].path)
                if self._shown
                else (0,)
            )
        path = max(weights, key=weights.__getitem__)
        while (
            3 * sum(n for p, n in weights.items() if p[: len(path)] == path) < 2 * weights.total()
        ):
            path = path[:-1]
        return path

    def empties(self, line: int, tag: str) -> list[Path]:
        """The empty elements with this tag between a line and the one above."""
        return [path for path in self._empties.get(line, ()) if self.tag(path[-1]) == tag]

    def tag(self, element: int) -> str:
        return self.elements[element].node.tag

    def host(self, path: Path) -> Branch:
        """The innermost element that holds any text."""
        elements = (self.elements[index] for index in reversed(path))
        return next((element for element in elements if element.first >= 0), self.elements[0])

    def box(self, path: Path) -> Path:
        """The path down to its innermost block."""
        return next((self.elements[i].path for i in reversed(path) if self.elements[i].block), (0,))

    def _element(self, node: Node, parent: Branch, address: str) -> None:
        path = (*parent.path, len(self.elements))
        scoped = (parent.scoped or SCOPE in parent.node.attrs) and SLOTTED not in node.attrs
        element = Branch(node, path, self._styler.look(node, parent.look), scoped)
        self.elements.append(element)
        start, counts = len(self.leaves), dict[str, int]()
        for child in node.children if address not in self._moved else ():
            if child.tag == TEXT_NODE:
                self._words(child.val, path)
            elif child.tag not in _NEVER_TEXT:
                counts[child.tag] = counts.get(child.tag, 0) + 1
                element.children.append(len(self.elements))
                self._element(child, element, f"{address}/{child.tag}[{counts[child.tag]}]")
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
