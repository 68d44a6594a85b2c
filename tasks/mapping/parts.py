"""Fields that named groups have cut into parts."""

import re

from ...config.parts import Structure
from ..tree import Node
from .grammar import SchemaPlace

_SOURCE = re.compile(r"(.+):(\d{1,18})-(\d{1,18})")


def whole_text(field: Node) -> str:
    """The text as the page has it: parts that touch there get no space between them."""
    text, end = field.val, None
    for part in (node for child in field.children for node in child.walk() if node.val):
        path, start, stop = source_of(part)
        touches = (path, start) == end or not text[-1:].strip() or part.val[0].isspace()
        text += part.val if touches else f" {part.val}"
        end = (path, stop) if path else None
    return text


def source_of(node: Node) -> tuple[str, int, int]:
    """The path and the offsets in its `source`. The path is empty if it has none of that form."""
    found = _SOURCE.fullmatch(node.attrs.get("source", ""))
    return (found[1], int(found[2]), int(found[3])) if found else ("", 0, 0)


def fold_parts(node: Node, place: SchemaPlace | None, structure: Structure) -> Node:
    """Make a field whole again where the schema has no place for its parts.

    ingredient
    ├─ amount 2        =>    ingredient 2 eggs
    └─ text eggs

    So a DTD that was frozen before the topic had parts gets what it always got.
    """
    if not node.children:
        return node
    if parts := structure.role(node.tag).parts:
        held = {child.tag for child in node.children}.intersection(parts)
        if held and not (place and held <= place.children.keys()):
            return Node(node.tag, whole_text(node), [], node.attrs)
    children = [fold_parts(child, _place_of(child, place), structure) for child in node.children]
    return Node(node.tag, node.val, children, node.attrs)


def _place_of(child: Node, parent: SchemaPlace | None) -> SchemaPlace | None:
    holder = parent and parent.homes.get(child.tag, parent)
    return holder.children.get(child.tag) if holder else None
