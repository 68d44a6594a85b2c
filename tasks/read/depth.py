"""Bound a tree's depth, so that later steps can recurse and store it."""

from collections.abc import Iterator
from itertools import groupby

from ..tree import Node

KEPT_LEVELS = 64  # from the root down, these stay as they are
KEPT_HEIGHT = 32  # and so does any subtree of at most this many levels


def bound_depth(root: Node) -> None:
    level = [root]
    for _ in range(KEPT_LEVELS - 1):
        level = [child for node in level for child in node.children if child.children]
    for node in level:
        _flatten(node)


def _flatten(parent: Node) -> None:
    """Turn the long chains of unclosed tags below an element into runs of siblings, in place.

    A tall element is cut in pieces around its tall children. Each piece keeps the tag and the
    attributes, so text keeps the style of its own element, and a block still breaks the line.

        font size=5                    font size=5
          "Log"                          "Log"
          div                  ->      div
            "entry"                      "entry"
            font ...                   font ...
          "end"                        div
                                       font size=5
                                         "end"
    """
    heights: dict[int, int] = {}
    for node in reversed(list(parent.walk())):
        heights[id(node)] = 1 + max((heights[id(child)] for child in node.children), default=0)
    tall = {key for key, height in heights.items() if height > KEPT_HEIGHT}
    # `whole` keeps the old nodes alive meanwhile, so that no piece is given the id of one.
    whole, parent.children = parent.children, []
    pending = whole[::-1]
    while pending:
        node = pending.pop()
        if id(node) in tall:
            pending.extend(reversed(list(_pieces(node, tall))))
        else:
            parent.children.append(node)


def _pieces(node: Node, tall: set[int]) -> Iterator[Node]:
    if id(node.children[0]) in tall:
        yield Node(node.tag, "", [], node.attrs)
    for is_tall, run in groupby(node.children, lambda child: id(child) in tall):
        children = list(run)
        yield from children if is_tall else [Node(node.tag, "", children, node.attrs)]
    if id(node.children[-1]) in tall:
        yield Node(node.tag, "", [], node.attrs)
