"""Tying a page's DOM tree to its lines: which element stands around each word."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter

from ..layout.model import Layout, Line
from ..layout.style import Look, Styler
from ..tree import SCOPE, SLOTTED, TEXT_NODE, Node

_NEVER_TEXT = frozenset(["head", "script", "style", "template", "link", "meta"])
_GAP = re.compile(r"\s*")
_TOKEN = re.compile(r"[^\W_]+|\S")


class Element:
    """It holds text of the lines `first` to `last`, the last excluded; -1 if it holds none."""

    def __init__(self, node: Node, parent: "Element | None", look: Look, number: int) -> None:
        self.node, self.tag, self.look, self.number = node, node.tag, look, number
        self.parent: Element = parent or self
        self.path: tuple[Element, ...] = (*parent.path, self) if parent else (self,)
        self.children: list[Element] = []
        self.first = self.last = -1
        self.box: Element = self if not parent or look.block or look.floats else parent.box
        in_column = parent and parent.look.context and parent.look.context.axis == "column"
        self.floats = look.floats and not in_column
        scoped = parent is not None and (parent.scoped or SCOPE in parent.node.attrs)
        self.scoped: bool = scoped and SLOTTED not in node.attrs
        """It is in a frame or a shadow tree, which the page's style sheets do not reach."""

    def holds(self, line: int) -> bool:
        return self.first <= line < self.last

    def within(self, lines: range) -> bool:
        return lines.start <= self.first and self.last <= lines.stop


def around(elements: Iterable[Element]) -> Element:
    """The innermost element that is or holds each of these."""
    steps = zip(*(element.path for element in elements), strict=False)
    shared: list[Element] = [step[0] for step in steps if len(set(step)) == 1]
    return shared[-1]


def html_nodes(node: Node) -> Iterator[Node]:
    """All but those in drawings, frames and shadow trees. A stray tag ends `head` early, so
    metadata can be anywhere."""
    yield node
    if node.tag != "svg" and SCOPE not in node.attrs:
        for child in node.children:
            yield from html_nodes(child)


class Scan:
    """Reads the tree and the text of the lines side by side."""

    def __init__(self, dom: Node, layout: Layout) -> None:
        self.lines = layout.lines
        self.elements: list[Element] = []
        self.empties: list[tuple[int, Element]] = []
        """The elements with nothing in them, each after its offset in the page's text."""
        self._words: list[tuple[int, int, Element]] = []
        self._text, self._at = "\n".join(map(_own_text, layout.lines)), 0
        self._moved, self._styler = set(layout.moved), Styler(dom)
        body = next((node for node in dom.children if node.tag == "body"), Node("body"))
        self._read(body, None, self._styler.look(dom, Look(), True), "/html/body[1]")

    def line_at(self, offset: int) -> int:
        return bisect_right(self.lines, offset, key=lambda line: line.offset) - 1

    def element(self, number: int, start: int = 0, end: int | None = None) -> Element:
        """The one that most of this text of a line is in, and so no link or stressed word."""
        line = self.lines[number]
        edges = line.offset + start, line.offset + (end or len(line.text))
        first, last = (bisect_left(self._words, at, key=itemgetter(0)) for at in edges)
        sizes: Counter[Element] = Counter()
        for _, size, element in self._words[first:last]:
            sizes.update(dict.fromkeys(element.path, size))
        if not sizes:  # the DOM has no such text, as when an image names a heading
            return self._words[max(first - 1, 0)][2].box if self._words else self.elements[0]
        most = (e for e, size in sizes.items() if 3 * size >= 2 * sizes[self.elements[0]])
        return max(most, key=lambda element: len(element.path))

    def _read(self, node: Node, parent: Element | None, outer: Look, address: str) -> Element:
        look = self._styler.look(node, outer, shown=not parent)
        self.elements.append(element := Element(node, parent, look, len(self.elements)))
        counts: Counter[str] = Counter()
        for child in node.children if address not in self._moved else ():
            if child.tag == TEXT_NODE:
                self._match(child.val, element)
            elif child.tag not in _NEVER_TEXT:
                counts[child.tag] += 1
                inner = f"{address}/{child.tag}[{counts[child.tag]}]"
                element.children.append(self._read(child, element, look, inner))
        if element.first < 0 and not element.children:
            self.empties.append((self._at, element))
        return element

    def _match(self, text: str, element: Element) -> None:
        """What the lines leave out, such as a typed rule, fails to match and is passed over."""
        count = len(self._words)
        for token in _TOKEN.findall(text):
            at = gap.end() if (gap := _GAP.match(self._text, self._at)) else self._at
            if self._text.startswith(token, at):
                self._words.append((at, len(token), element))
                self._at = at + len(token)
        if self._words[count:]:
            top, bottom = self.line_at(self._words[count][0]), self.line_at(self._at - 1) + 1
            for outer in element.path:
                outer.first, outer.last = top if outer.first < 0 else outer.first, bottom


def _own_text(line: Line) -> str:
    """With spaces for what the DOM does not hold in that place."""
    letters = list(line.text)
    for run in (run for run in line.runs if run.added):
        letters[run.start : run.end] = " " * (run.end - run.start)
    return "".join(letters)
