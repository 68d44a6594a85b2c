"""The few figures of a document that the report and the change summary add up."""

from collections import Counter
from hashlib import blake2b

from msgspec import Struct, json

from ..attributes import CONFIDENCE
from ..tree import OTHER, SECTION, TEXT, Node


class PageStats(Struct, array_like=True, gc=False):
    elements: dict[str, int]
    """How many there are of each name."""
    placed: float
    """The share of its text that stands in or under a concept. Menus and footers do not count."""
    digest: str
    """Of all but the confidences, which almost any edit of the topic moves a little."""


def page_stats(document: Node) -> PageStats:
    content = [child for child in document.children if child.tag != OTHER]
    elements = Counter(node.tag for child in content for node in child.walk())
    size = len(document.val) + sum(len(node.val) for child in content for node in child.walk())
    loose = len(document.val) + sum(map(_loose, content))
    placed = 1 - loose / size if size else 0
    return PageStats(dict(elements), placed, _digest(document))


def _digest(document: Node) -> str:
    nodes = [(n.tag, n.val, len(n.children), n.attrs | {CONFIDENCE: ""}) for n in document.walk()]
    return blake2b(json.encode(nodes, order="sorted"), digest_size=8).hexdigest()


def _loose(node: Node) -> int:
    return len(node.val) + sum(map(_loose, node.children)) if node.tag in (TEXT, SECTION) else 0
