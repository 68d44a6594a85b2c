"""The grouping rule (Chung et al., section 2.3.2)."""

from ...config.parts import TagWeights
from ..tree import Node

GROUP = "#group"

# Each group adds two levels. None is made below this depth, which bounds every later recursion.
_DEEPEST_GROUP = 120


def group(tree: Node, weights: TagWeights) -> Node:
    """Top-down, sink what follows each of the heaviest group tags among some siblings.

    body                body
    ├ h2                ├ h2
    ├ p          ->     │ └ GROUP
    ├ ul                │   └ p
    └ h2                │     └ GROUP
                        │       └ ul
                        └ h2
    """
    return _group(tree, dict(weights), 0)


def _group(node: Node, weights: dict[str, float], depth: int) -> Node:
    if not node.children:
        return node
    children = node.children
    # Markup has no `val`, which tells the tag `title` from a concept of that name.
    tags = [child.tag for child in children if child.tag in weights and not child.val]
    if tags and depth < _DEEPEST_GROUP:
        children = _sink(children, max(tags, key=weights.__getitem__))
    return Node(node.tag, "", [_group(child, weights, depth + 1) for child in children])


def _sink(siblings: list[Node], tag: str) -> list[Node]:
    runs: list[list[Node]] = [[]]
    for node in siblings:
        if node.tag == tag and not node.val:
            runs.append([])
        runs[-1].append(node)
    return runs[0] + [
        Node(tag, "", [*head.children, Node(GROUP, "", rest)]) if rest else head
        for head, *rest in runs[1:]
    ]
