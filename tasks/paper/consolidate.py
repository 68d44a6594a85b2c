"""The consolidation rule (Chung et al., section 2.3.2)."""

from functools import cache, lru_cache

from ...config.parts import Structure
from ..tree import TEXT_NODE, Node
from .tokenize import AFTER

# A token of more words than this mentions a section, and is not its title.
_TITLE_WORDS = 4


def consolidate(tree: Node, structure: Structure, list_tags: tuple[str, ...]) -> Node:
    """Bottom-up, remove all markup, so that only concepts remain (the paper's Figure 1).

        h2                          education
        ├ education                 ├ date
        └ ul                 ->     │ └ degree
          ├ GROUP                   └ date
          │ ├ date                    └ degree
          │ └ degree
          └ GROUP
            ├ date
            └ degree

    The children of a list tag, and children of one name, are pushed up. Any other node is
    replaced by its first concept, which takes what follows it.

    The paper lets constraints decide who may be a parent or a sibling, but does not say what
    becomes of a concept that they refuse. Here it moves up to where it is allowed; failing that
    it is unidentified text. A concept with no allowed parent at all is kept under the root.
    """
    rule = _rule(structure, list_tags)
    root = Node(structure.name)
    for child in tree.children:
        for node in rule.eliminate(child):
            rule.place(node, [root])
    _pass_text_up(root)
    tokens = [node.tag != TEXT_NODE for node in tree.walk() if node.val]
    root.attrs["identified"] = f"{sum(tokens)}/{len(tokens)}"
    return root


class _Rule:
    def __init__(self, structure: Structure, list_tags: tuple[str, ...]) -> None:
        self._list_tags = list_tags
        self._sections = {role.concept for role in structure.roles if role.kind == "section"}
        self._allows_path = cache(structure.allows_path)
        self._allows_nesting = cache(structure.allows_nesting)
        self._allows_siblings = cache(structure.allows_siblings)

    def eliminate(self, node: Node) -> list[Node]:
        """The concepts and unidentified text that take a node's place."""
        if node.val:
            return [Node(node.tag, node.val, [], node.attrs)]
        children = [found for child in node.children for found in self.eliminate(child)]
        names = [child.tag for child in children if child.tag != TEXT_NODE]
        level = node.tag in self._list_tags or (len(names) > 1 and len(set(names)) == 1)
        replacement: list[Node] = []
        head = None
        for child in children:
            if head and self._takes(head, child, level):
                head.children.append(child)
            else:
                replacement.append(child)
                head = head if child.tag == TEXT_NODE else child
        return replacement

    def _takes(self, head: Node, node: Node, level: bool) -> bool:
        """Does the node go under the concept before it? In a list, only if it cannot go beside."""
        if node.tag == TEXT_NODE:
            return not level or head.tag in self._sections
        if node.tag in self._sections:
            return self._is_title(head) and not self._is_title(node)
        return self._allows_nesting(head.tag, node.tag) and not (
            level and self._allows_siblings(head.tag, node.tag)
        )

    def _is_title(self, node: Node) -> bool:
        return node.tag in self._sections and len(node.val.split()) <= _TITLE_WORDS

    def place(self, node: Node, ancestors: list[Node]) -> None:
        """Put a concept under the deepest ancestor that allows it, now that paths are known."""
        depth = None if node.tag == TEXT_NODE else self._depth_for(node, ancestors)
        element = Node(node.tag if depth else TEXT_NODE, node.val, [], node.attrs)
        ancestors[depth - 1 if depth else -1].children.append(element)
        for child in node.children:
            self.place(child, [*ancestors[:depth], element] if depth else ancestors)

    def _depth_for(self, node: Node, ancestors: list[Node]) -> int | None:
        path = tuple(ancestor.tag for ancestor in ancestors[1:])
        in_section = bool(path) and path[0] in self._sections
        for depth in range(len(ancestors), in_section, -1):
            if self._allows_path((*path[: depth - 1], node.tag)):
                return depth
        return None if in_section else 1


_rule = lru_cache(maxsize=8)(_Rule)


def _pass_text_up(element: Node) -> None:
    """Add unidentified text to its parent's `val`, with the delimiters that stood in it."""
    texts = [node for node in element.children if node.tag == TEXT_NODE]
    *pieces, last = element, *texts
    element.val = "".join(p.val + p.attrs.get(AFTER, " ") for p in pieces if p.val) + last.val
    element.attrs = {}
    element.children = [node for node in element.children if node.tag != TEXT_NODE]
    for child in element.children:
        _pass_text_up(child)
