"""The one node type: DOM trees, partition trees and concept trees are all made of it."""

from collections.abc import Iterator

from msgspec import Struct

# A DOM text node. No HTML or XML element can have this name.
TEXT_NODE = "#text"

# Elements of a concept tree that are not the user's concepts.
ENTRY = "entry"  # a record
SECTION = "section"  # a section whose heading names no concept
TEXT = "text"  # text with no concept
OTHER = "other"  # menus, footers and whatever else stands apart from the content

# Every attribute that an element of a concept tree may have, besides `val`.
ATTRIBUTES = {
    "start": "where a date begins, as YYYY, YYYY-MM or YYYY-MM-DD",
    "end": "where a date ends",
    "href": "the target of a link",
    "hidden": "'true' on text that a browser does not show",
    "source": "the DOM path and the text offsets that the value came from",
    "why": "the evidence for the element's concept",
    "title": "on the root: from the page's head",
    "author": "on the root: from the page's head",
    "description": "on the root: from the page's head",
    "keywords": "on the root: from the page's head",
    "identified": "on the root, with the paper's rules: identified tokens/all tokens",
}


class Node(Struct, array_like=True, gc=False):
    """An element with its `val` (Chung et al., section 2.3), or a DOM text node."""

    tag: str
    val: str = ""
    children: list["Node"] = []
    attrs: dict[str, str] = {}

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in document order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def text(self) -> str:
        """Every value at or below this node, joined by spaces."""
        return " ".join(node.val for node in self.walk() if node.val)
