"""The one node type: DOM trees, partition trees and concept trees are all made of it."""

from collections.abc import Iterator

from msgspec import Struct

# A DOM text node. No HTML or XML element can have this name.
TEXT_NODE = "#text"

# DOM attributes that keep style sheets to their own tree. See docs/sources.md.
SCOPE = "data-unrender-scope"  # "shadow" or "frame": the element's children are such a tree
SLOTTED = "data-unrender-slotted"  # the element belongs to the tree around that shadow tree

LINKED_DATA = "data-unrender-json-ld"  # the text of a JSON-LD script, which is no text of the page
BASE_URL = "data-unrender-base"  # on the root: the address from which relative links start

# Elements of a concept tree that are not the user's concepts.
ENTRY = "entry"  # a record
SECTION = "section"  # a section whose heading names no concept
TEXT = "text"  # text with no concept
OTHER = "other"  # menus, footers and whatever else stands apart from the content


class Node(Struct, array_like=True, gc=False):
    """An element with its `val` (Chung et al., section 2.3), or a DOM text node."""

    tag: str
    val: str = ""
    children: list["Node"] = []
    attrs: dict[str, str] = {}

    @property
    def concept(self) -> str:
        """Its tag, unless a schema has renamed it."""
        return self.attrs.get("concept", self.tag)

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
