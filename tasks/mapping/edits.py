"""What mapping does to a document, and what that costs."""

from typing import Literal, NamedTuple

from msgspec import Struct

from ..schema.paths import FREE
from ..tree import TEXT, TEXT_NODE, Node

EditKind = Literal["insert", "move", "merge", "delete"]

# A deleted element loses its concept. At equal costs, the cheapest mend of a section that lacks
# two required fields would be to delete the section.
DELETE = 10
COSTS: dict[EditKind, int] = {"insert": 1, "move": 1, "merge": 1, "delete": DELETE}


class Edit(NamedTuple):
    kind: EditKind
    path: str
    """The label path that the element had, or that an inserted one has."""


class Mapped(Struct):
    """A document on the schema."""

    tree: Node
    edits: list[Edit]
    cost: int
    elements: int
    """How many the document had before."""


def cost_of(edits: list[Edit]) -> int:
    return sum(COSTS[edit.kind] for edit in edits)


def is_free(node: Node) -> bool:
    return node.tag in FREE and not node.children


class Origins:
    """Where each node of a document stood, however it is moved about."""

    def __init__(self, tree: Node) -> None:
        self._parents: dict[int, Node] = {}
        nodes = [tree]
        for node in nodes:
            for child in node.children:
                self._parents[id(child)] = node
            nodes += node.children
        self.size = len(nodes)
        self._made: list[Node] = []  # keeps their ids from being used again

    def path(self, node: Node) -> str:
        parent = self._parents.get(id(node))
        return f"{self.path(parent)}/{node.tag}" if parent else node.tag

    def beside(self, known: Node, new: Node) -> Node:
        """Record a new node as a sibling of a known one."""
        self._parents[id(new)] = self._parents[id(known)]
        self._made.append(new)
        return new

    def as_text(self, node: Node) -> list[Node]:
        """What stays of a deleted element, apart from its children."""
        if not node.val and not node.attrs:
            return []
        was = self.path(node).removesuffix(f"/{TEXT_NODE}")
        return [Node(TEXT, node.val, [], {"was": was, **node.attrs})]
