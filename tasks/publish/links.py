"""The one link that stands for a record, among all that it holds."""

from itertools import dropwhile, takewhile

from ...config.parts import Structure
from ..read.base_url import absolute
from ..tree import ENTRY, Node

_HEADS = ("heading", "term", "header")  # values of `block`


def record_link(nodes: list[Node], section: Node, structure: Structure, base: str) -> str:
    """The link of the field that names the record, or else that of the record's head.

    entry
    ├─ text Sale           href=/offers
    ├─ name Alder Chair    href=/p/alder     =>    https://oak.example/p/alder
    └─ text Add to cart    href=/cart

    A section that is not cut into records is one itself, and its heading is its head.
    """
    role = structure.role(section.concept)
    held = [inner for node in nodes for inner in node.walk() if inner.val]
    if nodes and nodes[0].concept not in (ENTRY, role.items):
        is_whole = not any(node.concept in (ENTRY, role.items) for node in section.children)
        return absolute(link, base) if is_whole and (link := _only_link([section])) else ""
    naming = role.items or _naming_field(role.record, structure)
    name = next((n for node in nodes for n in node.walk() if n.concept == naming), None)
    link = (name and _only_link(list(name.walk()))) or _only_link(_head(held, name))
    return link and absolute(link, base)


def _naming_field(record: tuple[str, ...], structure: Structure) -> str | None:
    """A date or a price names nothing, so the first field without a type comes first."""
    return min(record, key=lambda name: bool(structure.role(name).type), default=None)


def _head(nodes: list[Node], name: Node | None) -> list[Node]:
    """The first heading. One below the name only labels a detail, as 'Sold by:' does."""
    rest = list(dropwhile(lambda node: node is not name and not _is_head(node), nodes))
    return list(takewhile(_is_head, rest))


def _is_head(node: Node) -> bool:
    return node.attrs.get("block") in _HEADS


def _only_link(nodes: list[Node]) -> str:
    """Of several links, none is known to be the right one. One that runs a script leads nowhere."""
    links = {
        link.strip()
        for node in nodes
        for link in node.attrs.get("links", "").split() or [node.attrs.get("href", "")]
    }
    found = [link for link in links - {"", "#"} if not link.lower().startswith("javascript:")]
    return found[0] if len(found) == 1 else ""
