"""The few figures of a document that the report and the change summary add up."""

from collections import Counter

from msgspec import Struct

from ..rules.coverage import Coverage, coverage
from ..tree import OTHER, SECTION, TEXT, Node


class Vitals(Struct, array_like=True, gc=False):
    elements: dict[str, int]
    """How many there are of each name."""
    placed: float
    """The share of its text that stands in or under a concept. Menus and footers do not count."""
    coverage: Coverage


def vitals(document: Node) -> Vitals:
    content = [child for child in document.children if child.tag != OTHER]
    elements = Counter(node.tag for child in content for node in child.walk())
    size = len(document.val) + sum(len(node.val) for child in content for node in child.walk())
    loose = len(document.val) + sum(map(_loose, content))
    return Vitals(dict(elements), 1 - loose / size if size else 0, coverage(document))


def _loose(node: Node) -> int:
    return len(node.val) + sum(map(_loose, node.children)) if node.tag in (TEXT, SECTION) else 0
