"""The partition tree (Mukherjee et al., as Hadi et al. use it)."""

from collections import defaultdict

from msgspec.structs import replace

from ..tree import Node
from .model import Layout


def partition(layout: Layout) -> Layout:
    """Fill in `partitions`. Every node covers the lines `attrs["first"]` to `attrs["last"]`, the
    last excluded; its children cover that range in order, with no gap. Its `val` is its label, or
    empty. Its tag is one of:

    line       a leaf: one line
    record     one occurrence of a pattern that repeats among its siblings
    group      any other partition; the root is one
    """
    inside: dict[int, list[Node]] = defaultdict(list)
    for number, line in enumerate(layout.lines):
        inside[line.box].append(_node("line", number, number + 1, []))
    for index in reversed(range(len(layout.boxes))):
        box, nodes = layout.boxes[index], inside.pop(index, [])
        nodes.sort(key=lambda node: span(node).start)
        inside[box.parent] += [_node("group", box.first, box.last, nodes)] if nodes[1:] else nodes
    return replace(layout, partitions=_node("group", 0, len(layout.lines), inside[-1]))


def span(node: Node) -> range:
    """The lines that a node of the partition tree covers."""
    return range(int(node.attrs["first"]), int(node.attrs["last"]))


def _node(tag: str, first: int, last: int, children: list[Node]) -> Node:
    return Node(tag, "", children, {"first": str(first), "last": str(last)})
