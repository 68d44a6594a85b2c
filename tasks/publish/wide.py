"""One wide row for each page: the table `pages`. The topic alone decides its columns."""

from collections import defaultdict
from collections.abc import Iterator

from ...config.parts import Structure
from ..attributes import CONFIDENCE, REPEATED
from ..mapping.parts import source_of, whole_text
from ..tree import OTHER, Node
from .shape import content, shape_of


def wide_keys(structure: Structure) -> list[str]:
    """Every concept, but for the fields that a section's records or items hold."""
    shape, roles = shape_of(structure), structure.roles
    listed = {name for role in roles for name in (*role.record, role.items)}
    keys: list[str] = []
    for role in roles:
        if role.one or role.main:
            for name in role.concept, *role.parts:
                keys += (name, *(f"{name}@{value}" for value in shape.values(name)))
            keys.append(f"{role.concept}@{CONFIDENCE}")
        elif role.concept not in listed:
            keys.append(role.concept)
    return list(dict.fromkeys(keys))


def wide_row(document: Node, structure: Structure) -> dict[str, str]:
    """
    offer
    ├─ price 4 €                    price  price_value  price_unit  terms
    └─ terms Terms             =>   4 €    4            EUR         Ships in May
       ├─ text Ships in                                             No returns
       ├─ date May
       └─ text No returns

    Several values of one concept share its cell, a line each.
    """
    shape, keys = shape_of(structure), wide_keys(structure)
    best = shape.best(document)
    parts = [part for node in best.values() for part in node.children]
    single = {*best, *(name for one in best for name in structure.role(one).parts)}
    found: dict[str, list[Node]] = defaultdict(list)
    for node in *best.values(), *parts, *(n for n in content(document) if n.tag not in single):
        found[node.tag].append(node)
    row = {}
    for key in keys:
        concept, _, attribute = key.partition("@")
        if nodes := found.get(concept):
            texts = (_text(node, structure) for node in nodes)
            row[key] = (
                nodes[0].attrs.get(attribute) if attribute else "\n".join(filter(None, texts))
            )
    return {key: text for key, text in row.items() if text}


def _text(node: Node, structure: Structure) -> str:
    """That of a field, or of a section without its heading, line by line."""
    if not shape_of(structure).is_section(node):
        return whole_text(node) if structure.role(node.tag).parts else node.val
    lines: list[str] = []
    block, tag, reached = "", "", 0
    for leaf in (leaf for child in node.children for leaf in _leaves(child, structure)):
        path, start, end = source_of(leaf)
        text = leaf.val or whole_text(leaf)
        if not path or path != block or leaf.tag == tag:  # Only a line break parts two alike.
            lines.append(text)
        else:
            lines[-1] += " " * (start > reached) + text
        block, tag, reached = path, leaf.tag, end
    return "\n".join(lines)


def _leaves(node: Node, structure: Structure) -> Iterator[Node]:
    if REPEATED in node.attrs:
        return
    if node.val or structure.role(node.tag).parts:
        yield node
    if node.tag != OTHER and not structure.role(node.tag).parts:
        for child in node.children:
            yield from _leaves(child, structure)
