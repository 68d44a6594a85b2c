"""A page's elements, numbered and indexed so that a selector is matched by set operations."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property

from ....config.errors import PageError
from ...read.sheets import STANDARDS
from ...tree import SCOPE, SLOTTED, TEXT_NODE, Node

MAX_STEPS = 20_000_000

Selection = set[int]
"""Elements by their numbers. Those that an index hands out must not be changed."""

_WORD = re.compile(r"[^ \t\r\n\f]+")


class Elements:
    """Those of one scope, in document order: the page, a frame's document or a shadow tree.

    A shadow tree's element 0 is its host, which belongs to the scope outside.
    """

    def __init__(self, root: Node, outer: "Elements | None" = None, shadow: bool = False) -> None:
        self.nodes = [root]
        self.parents = [-1]
        self.outer = outer
        self.host = len(outer.nodes) - 1 if outer else -1
        """The number that the scope outside has for the host."""
        self.slotted: Selection = set()
        """The host's own children, by their numbers outside."""
        self.shadow = shadow
        self.quirks: bool = outer.quirks if outer and shadow else STANDARDS not in root.attrs
        self.depth: int = outer.depth + 1 if outer else 0
        self.top: Elements = outer.top if outer else self
        self.steps = 0
        self._places: dict[tuple[bool, bool], dict[int, int]] = {}

    def spend(self, steps: int) -> None:
        """Rules times elements has no bound but this."""
        self.top.steps += steps
        if self.top.steps > MAX_STEPS:
            raise PageError(f"its style sheets take over {MAX_STEPS:,} steps to apply")

    @cached_property
    def all(self) -> Selection:
        return set(range(len(self.nodes)))

    @cached_property
    def named(self) -> dict[str, Selection]:
        """By 'tag', '.class' and '#id'. Quirks mode ignores the case of all three."""
        named: dict[str, Selection] = defaultdict(set)
        classes: dict[str, list[int]] = defaultdict(list)
        fold = str.lower if self.quirks else str
        for number, node in enumerate(self.nodes[self.shadow :], self.shadow):
            named[node.tag.lower()].add(number)
            if attrs := node.attrs:
                if "class" in attrs:
                    classes[attrs["class"]].append(number)
                if "id" in attrs:
                    named["#" + fold(attrs["id"])].add(number)
        for names, numbers in classes.items():
            for name in _WORD.findall(fold(names)):
                named["." + name].update(numbers)
        return dict(named)

    @cached_property
    def having(self) -> dict[str, Selection]:
        """By the names of their attributes."""
        having: dict[str, Selection] = defaultdict(set)
        for number, node in enumerate(self.nodes[self.shadow :], self.shadow):
            for name in node.attrs:
                having[name.lower()].add(number)
        return dict(having)

    @cached_property
    def previous(self) -> list[int]:
        """Each one's previous sibling, or -1."""
        last: dict[int, int] = {}
        previous = []
        for number, parent in enumerate(self.parents):
            previous.append(last.get(parent, -1))
            last[parent] = number
        return previous

    @cached_property
    def _lasts(self) -> list[int]:
        """Each one's last descendant, or itself."""
        lasts = list(range(len(self.nodes)))
        for number in range(len(lasts) - 1, 0, -1):
            if lasts[number] > lasts[parent := self.parents[number]]:
                lasts[parent] = lasts[number]
        return lasts

    def after(self, left: Selection, combinator: str, among: Selection) -> Selection:
        """Those `among` that the combinator reaches from any of `left`."""
        self.spend(len(left) + len(among))
        if combinator in ">+":
            steps = self.parents if combinator == ">" else self.previous
            return {number for number in among if steps[number] in left}
        if combinator == "~":
            first = {self.parents[number]: number for number in sorted(left, reverse=True)}
            return {number for number in among if first.get(self.parents[number], number) < number}
        starts, ends, lasts = [], [-1], self._lasts
        for number in sorted(left):
            if number > ends[-1]:
                starts.append(number)
                ends.append(lasts[number])
        return {number for number in among if number <= ends[bisect_left(starts, number)]}

    def before(self, right: Selection, combinator: str) -> Selection:
        """Those from which the combinator reaches any of `right`."""
        steps = self.parents if combinator in " >" else self.previous
        found = {-1}
        for number in right:
            while (number := steps[number]) not in found:
                found.add(number)
                if combinator in ">+":
                    break
        self.spend(len(right) + len(found))
        return found - {-1}

    def places(
        self, of_type: bool, from_end: bool, pool: Selection | None = None
    ) -> dict[int, int]:
        """Each one's place among its siblings, from 1. With a `pool`, only its members count."""
        if pool is None:
            if (of_type, from_end) not in self._places:
                self._places[of_type, from_end] = self.places(of_type, from_end, self.all)
            return self._places[of_type, from_end]
        self.spend(len(pool))
        counts: Counter[object] = Counter()
        places = {}
        for number in sorted(pool, reverse=from_end):
            row = (self.parents[number], of_type and self.nodes[number].tag)
            places[number] = counts[row] = counts.get(row, 0) + 1
        return places


def scopes(dom: Node) -> list[Elements]:
    """The page's own scope, then those within it."""
    found = [Elements(dom)]

    def add_children(node: Node, scope: Elements, parent: int) -> None:
        for child in node.children:
            if child.tag == TEXT_NODE:
                continue
            home, above = scope, parent
            if scope.shadow and scope.outer and SLOTTED in child.attrs:
                home, above = scope.outer, scope.host
                scope.slotted.add(len(home.nodes))
            home.nodes.append(child)
            home.parents.append(above)
            if kind := child.attrs.get(SCOPE):
                for root in [child] if kind == "shadow" else child.children:
                    found.append(inner := Elements(root, home, kind == "shadow"))
                    add_children(root, inner, 0)
            elif child.children:
                add_children(child, home, len(home.nodes) - 1)

    add_children(dom, found[0], 0)
    return found
