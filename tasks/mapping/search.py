"""The cheapest way to make siblings valid by deleting elements and inserting empty ones.

It is a shortest path over pairs of a position in the siblings and a state of the content model.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from ..tree import TEXT, Node
from .edits import DELETE, is_free
from .grammar import Fill, SchemaPlace

# Keep a node, delete it and go on with its children, or insert a place's empty element.
Choice = tuple[Literal["keep", "delete"], Node] | tuple[Literal["insert"], SchemaPlace]


class _Way(NamedTuple):
    cost: int = 0
    haste: int = 0
    """How early its deletions come. Of two equal ways, the one that keeps the first node wins."""
    choices: tuple[Choice, ...] = ()
    before: "_Way | None" = None

    def then(self, cost: int, choices: tuple[Choice, ...], haste: int = 0) -> "_Way":
        return _Way(self.cost + cost, self.haste + haste, choices, self)


def search(
    nodes: list[Node], place: SchemaPlace, cost: Callable[[Node, SchemaPlace], int], deep: bool
) -> list[Choice]:
    """`cost` is that of mapping a kept node's own content. Free text is always kept.

    Only a `deep` search tries to keep the children of an element that it deletes.
    """
    items = _positions(nodes, deep)
    ways: list[dict[int, _Way]] = [{0: _Way()}, *({} for _ in items)]

    def relax(position: int, state: int, way: _Way) -> None:
        if state not in ways[position] or way[:2] < ways[position][state][:2]:
            ways[position][state] = way

    for position, (node, end) in enumerate(items):
        child = place.children.get(node.tag) if node.tag != TEXT else None
        keeping = cost(node, child) if child else 0
        dropped = [node] if deep else list(node.walk())
        deleting = DELETE * sum(not is_free(inner) for inner in dropped)
        passing: tuple[Choice, ...] = (("keep", node),)
        if not is_free(node):
            passing = tuple(("delete", inner) for inner in dropped)
        for state, way in ways[position].items():
            for to, fill in place.steps[state].get(node.tag, {}).items() if child else ():
                relax(end, to, way.then(fill.size + keeping, (*_inserting(fill), ("keep", node))))
            relax(position + 1, state, way.then(deleting, passing, len(items) - position))
    endings = ((place.endings[state], way) for state, way in ways[-1].items())
    finished = (way.then(fill.size, _inserting(fill)) for fill, way in endings)
    return _traced(min(finished, key=lambda way: way[:2]))


def _positions(nodes: list[Node], deep: bool) -> list[tuple[Node, int]]:
    """Nodes in document order, each with the position that follows its subtree."""
    if not deep:
        return [(node, position + 1) for position, node in enumerate(nodes)]
    flat = [inner for node in nodes for inner in node.walk()]
    return [(node, position + sum(1 for _ in node.walk())) for position, node in enumerate(flat)]


def _inserting(fill: Fill) -> tuple[Choice, ...]:
    return tuple(("insert", place) for place in fill.places)


def _traced(last: _Way) -> list[Choice]:
    choices: list[Choice] = []
    way: _Way | None = last
    while way:
        choices += reversed(way.choices)
        way = way.before
    return choices[::-1]
