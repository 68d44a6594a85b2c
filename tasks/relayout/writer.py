"""Growing a tree from paths of tags, and writing it as HTML."""

from collections.abc import Iterable, Iterator
from html import escape

from ..layout.style import BLOCK_TAGS
from ..tree import TEXT_NODE, Node
from .model import Path, Tag

_ON_OWN_LINES = BLOCK_TAGS | {"head", "link", "meta", "style", "title"}
_VOID = frozenset(["br", "col", "hr", "img", "link", "meta"])


class Writer:
    """Holds one path open. What is put at another path shares the elements that both begin with.

    put (body, ul, li) "a"          body
    close li                   →    └ ul ┬ li "a"
    put (body, ul, li) "b"               └ li "b"
    """

    def __init__(self, tags: list[Tag]) -> None:
        self._tags = tags
        self.body = self._copy(0)
        self._open = [(0, self.body)]
        self._cells: dict[int, int] = {}  # by depth, the last cell that the open row has used
        self._mid_line = False

    def put(self, path: Path, nodes: list[Node], new_line: bool = False) -> Node:
        """Returns the element that now holds the nodes."""
        depth = self._shared(path)
        self._close_to(depth)
        if any(self._tags[index].block for index in path[depth:]):
            self._mid_line = False
        if new_line and self._mid_line:
            self._open[-1][1].children.append(Node("br"))
        for index in path[depth:]:
            self._enter(index)
        holder = self._open[-1][1]
        holder.children += nodes
        self._mid_line = bool(nodes) and nodes[-1].tag not in BLOCK_TAGS
        return holder

    def separate(self, path: Path, separator: str) -> None:
        """Put it between the last text and what comes at this path, if the two share a block."""
        depth = self._shared(path)
        between = [*path[depth:], *(index for index, _ in self._open[depth:])]
        if not any(self._tags[index].block for index in between):
            self.put(path[:depth], [Node(TEXT_NODE, separator)])

    def close(self, elements: Iterable[int]) -> None:
        self._close_to(self._depth(elements))

    def outermost(self, elements: Iterable[int]) -> Node | None:
        """Of those that are open."""
        return next((node for _, node in self._open[self._depth(elements) :]), None)

    def _depth(self, elements: Iterable[int]) -> int:
        wanted = set(elements)
        depths = (depth for depth, (index, _) in enumerate(self._open) if depth and index in wanted)
        return next(depths, len(self._open))

    def _shared(self, path: Path) -> int:
        pairs = enumerate(zip(path, self._open, strict=False))
        depth = next((d for d, (index, (held, _)) in pairs if index != held), None)
        depth = min(len(path), len(self._open)) if depth is None else depth
        row = self._tags[path[depth - 1]]
        if depth > 1 and path[depth:] and path[depth] in row.fixed:
            # A cell that is behind us is in the next row.
            return depth - (row.fixed.index(path[depth]) <= self._cells[depth - 1])
        return depth

    def _close_to(self, depth: int) -> None:
        if any(self._tags[index].block for index, _ in self._open[depth:]):
            self._mid_line = False
        del self._open[depth:]

    def _enter(self, index: int) -> None:
        parent, holder = self._open[-1]
        if index in (fixed := self._tags[parent].fixed):
            self._cells[len(self._open) - 1] = fixed.index(index)
            node = holder.children[fixed.index(index)]
        else:
            tag = self._tags[index]
            if tag.block and tag.name not in BLOCK_TAGS:  # apart without its style sheet too
                holder.children.append(Node(TEXT_NODE, " "))
            holder.children.append(node := self._copy(index))
        self._cells[len(self._open)] = -1
        self._open.append((index, node))

    def _copy(self, index: int) -> Node:
        tag = self._tags[index]
        return Node(tag.name, "", [self._copy(i) for i in tag.fixed], dict(tag.attrs))


def to_html(root: Node) -> str:
    return "".join(["<!DOCTYPE html>\n", *_markup(root)])


def _markup(node: Node, in_pre: bool = False) -> Iterator[str]:
    if node.tag == TEXT_NODE:
        yield escape(node.val, quote=False)
        return
    attrs = "".join(f' {name}="{escape(value)}"' for name, value in node.attrs.items())
    yield f"<{node.tag}{attrs}>{node.val}"  # only a style sheet has a value
    for child in node.children:
        yield from _markup(child, in_pre or node.tag == "pre")
    if node.tag not in _VOID:
        yield f"</{node.tag}>"
    if node.tag in _ON_OWN_LINES and not in_pre:
        yield "\n"  # which also parts blocks that a style sheet sets in one line
