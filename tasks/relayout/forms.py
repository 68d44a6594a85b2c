"""Cutting the form of one block out of a page: its slots, and the decoration around them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter

from .model import Block, Form, Mark, Part, Path, Slot, Unit
from .scan import Element, Leaf, Scan
from .shells import CELLS, LISTS, Shells

_DECORATIVE = frozenset(
    "b big br center div em font hr i o:p p small span strong table tbody td th tr u".split()
)
_BRACKETS = {"(": ")", "[": "]"}
_SPACES = re.compile(r"[ \t\r\n]+")
_MOST_EMPTIES = 4


class Cutter:
    def __init__(self, scan: Scan, shells: Shells) -> None:
        self.scan, self.shells, self.lines = scan, shells, scan.layout.lines
        self._shown = [i for i, leaf in enumerate(scan.leaves) if leaf.shown]
        self._offsets = [scan.leaves[i].at for i in self._shown]
        self._break = shells.add("br")

    def form(self, block: Block, whole: bool = False) -> Form:
        """With `whole`, the block's first line is one slot."""
        parts = block.parts[:1] if whole else block.parts
        slots = [
            self._slot(part, before) for before, part in zip([None, *parts], parts, strict=False)
        ]
        lines = range(parts[0].line, parts[-1].line + 1)
        unit = self.unit(lines, [slot.path for slot in slots])
        unit.closing = self.closing(lines)
        unit.gap = self.gap(lines.start)
        return Form(unit, slots)

    def unit(self, lines: range, paths: list[Path], repeats: bool = False) -> Unit:
        """It owns the elements that hold nothing else. Of several around it all, the outer ones
        may be a column that happens to hold one thing, unless it is known to repeat."""
        elements = self.scan.elements
        on_paths = {i for path in paths for i in path[1:]}
        inside = {i for i in on_paths if i >= len(elements) or elements[i].within(lines)}
        around = [
            elements[i]
            for i in paths[0]
            if i in inside and elements[i].block
            if (elements[i].first, elements[i].last) == (lines.start, lines.stop)
        ]
        roots = [e for e in around if e.node.tag not in (*CELLS, *LISTS, "aside", "main")]
        root = next((e for e in roots if repeats or self._repeats(e)), roots[-1] if roots else None)
        shared = root.path[:-1] if root else around[-1].path if around else ()
        return Unit(sorted(inside.difference(shared)))

    def gap(self, number: int) -> list[Mark]:
        """What stands between a line and the one above, in an element that holds them both."""
        return self._marks([x for x, e in self._above(number) if e.first < number < e.last])

    def opening(self, lines: range, first: range) -> list[Mark]:
        """What stands at the top of these lines, outside those of their `first` block."""
        above = self._above(lines.start)
        return self._marks([x for x, e in above if e.within(lines) and not e.within(first)])

    def closing(self, lines: range, last: range = range(0)) -> list[Mark]:
        above = self._above(lines.stop)
        return self._marks([x for x, e in above if e.within(lines) and not e.within(last)])

    def leaves(self, lines: range) -> list[Leaf]:
        """From the end of the line above to the start of the line below."""
        return self.scan.leaves[self._around(lines.start).start : self._around(lines.stop).stop]

    def _repeats(self, element: Element) -> bool:
        def key(e: Element) -> tuple[str, str]:
            return e.node.tag, e.node.attrs.get("class", "")

        siblings = (self.scan.elements[i] for i in self.scan.elements[element.path[-2]].children)
        alike = (
            e for e in siblings if e is not element and e.first >= 0 and key(e) == key(element)
        )
        return element.node.tag in ("li", "tr") or any(True for _ in alike)

    def _slot(self, part: Part, before: Part | None) -> Slot:
        line, own = self.lines[part.line], self._span(part)
        weights: Counter[Path] = Counter()
        for leaf in self.scan.leaves[own.start : own.stop]:
            weights[leaf.path] += len(leaf.text) * leaf.shown
        # The elements that most of its text is in, which leaves out a link or a stressed word.
        path = max(weights, key=weights.__getitem__)
        while (
            3 * sum(n for p, n in weights.items() if p[: len(path)] == path) < 2 * weights.total()
        ):
            path = path[:-1]
        left, right = line.text[: part.start].rstrip()[-1:], line.text[part.end :].lstrip()[:1]
        slot = Slot(path, part.line, part.role, capitals=part.text.isupper() and len(part.text) > 3)
        if _BRACKETS.get(left) == right:
            slot.around = left, right
        elif ":" in (right, part.text[-1]):
            slot.around = "", ":"
        if before and before.line == part.line:
            between = self.scan.leaves[self._span(before).stop : own.start]
            slot.glue = self._marks([x for x in between if x.text not in tuple("()[]:")], True)
        else:
            slot.opening = self.gap(part.line) * bool(before) + self._line_opening(part.line)
        return slot

    def _line_opening(self, number: int) -> list[Mark]:
        """Its icon, its indent and its typed bullet."""
        line, above, leaves = self.lines[number], self._around(number), self.scan.leaves
        own = [x for x, host in self._above(number) if host.within(range(number, number + 1))]
        marks, last = self._marks(own), leaves[above.stop - 1]
        if above and not own and last.text.isspace():
            indent = last.text.rpartition("\n")[2]
            marks += [Mark(last.path, indent)] * ("\xa0" in indent or line.style.preformatted)
        if 0 < line.marker < len(line.text):
            stop = self._shown[bisect_left(self._offsets, line.offset + line.marker)]
            marks += [Mark(leaf.path, leaf.text) for leaf in leaves[above.stop : stop] if leaf.text]
        return marks

    def _span(self, part: Part) -> range:
        """The leaves of a part."""
        offset = self.lines[part.line].offset
        first = max(bisect_right(self._offsets, offset + part.start) - 1, 0)
        last = max(bisect_left(self._offsets, offset + part.end) - 1, first)
        return range(self._shown[first], self._shown[last] + 1)

    def _around(self, number: int) -> range:
        """The leaves between a line and the one above."""
        count = len(self._shown)
        at = (
            bisect_left(self._offsets, self.lines[number].offset)
            if self.lines[number : number + 1]
            else count
        )
        start = self._shown[at - 1] + 1 if at else 0
        return range(start, self._shown[at] if at < count else len(self.scan.leaves))

    def _above(self, number: int) -> list[tuple[Leaf, Element]]:
        leaves = [self.scan.leaves[i] for i in self._around(number)]
        return [(leaf, self.scan.host(leaf.path)) for leaf in leaves]

    def _marks(self, leaves: list[Leaf], spaces: bool = False) -> list[Mark]:
        """The leaves that decorate. This is the one way for the page's text to reach a result."""
        marks, empties = [], 0
        for leaf in leaves:
            host = self.scan.host(leaf.path)
            empty = leaf.path[len(host.path) :]
            if host.node.tag == "tr" or not _DECORATIVE.issuperset(map(self.scan.tag, empty)):
                continue
            if any(
                "width" in self.shells.all[i].attrs.get("style", "")
                for i in empty
                if self.scan.tag(i) in ("div", "span")
            ):
                continue  # a bar, whose length says something
            if "\n" in leaf.text and not spaces and self.lines[host.first].style.preformatted:
                marks += [Mark((*leaf.path, self._break))] * leaf.text.count("\n")
            elif not leaf.text:
                empties += 1
                marks += [Mark(leaf.path)] * (empties <= _MOST_EMPTIES)
            elif not leaf.text.isalnum() and (spaces or leaf.text.strip(" \t\r\n")):
                keeps = self.lines[host.first].style.preformatted
                marks.append(Mark(leaf.path, leaf.text if keeps else _SPACES.sub(" ", leaf.text)))
        return marks
