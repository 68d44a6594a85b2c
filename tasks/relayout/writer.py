"""Growing a tree from paths of tags, and writing it as HTML."""

from collections.abc import Iterator
from copy import deepcopy
from html import escape

from ..layout.style import BLOCK_TAGS
from ..tree import TEXT_NODE, Node
from .model import Path, Tag

_ON_OWN_LINES = BLOCK_TAGS | {"head", "link", "meta", "style", "title"}
_VOID = frozenset(["br", "col", "hr", "img", "link", "meta"])


class Writer:
    """Holds one path open. What is put at another path shares the elements that both begin with,
    and always comes after all that was put before.

    put (body, ul, li) "a"          body
    close (body, ul)           →    └ ul ┬ li "a"
    put (body, ul, li) "b"               └ li "b"
    """

    def __init__(self, body: Tag) -> None:
        self.body = _copy(body)
        self._open = [(body, self.body)]
        self._used: dict[int, int] = {}  # by depth, the cells of the open row that are behind us
        self._last: Path = ()  # of the last text, while its line goes on

    def put(self, path: Path, nodes: list[Node]) -> Node:
        """Returns the element that now holds the nodes."""
        depth = self._shared(path)
        del self._open[depth:]
        for tag in path[depth:]:
            self._enter(tag)
        self._open[-1][1].children += deepcopy(nodes)
        self._last = path if nodes and nodes[-1].tag not in BLOCK_TAGS else ()
        return self._open[-1][1]

    def separate(self, path: Path, separator: str) -> None:
        """Put it, or else a line break, between the last text and one in its block at this path."""
        depth = self._shared(path)
        if self._last and not any(tag.block for tag in (*path[depth:], *self._last[depth:])):
            self.put(path[:depth], [Node(TEXT_NODE, separator) if separator else Node("br")])

    def close(self, path: Path) -> None:
        """Close all that is open below this path."""
        del self._open[len(path) :]

    def below(self, path: Path) -> Node | None:
        """The open element that is next below this path."""
        return next((node for _, node in self._open[len(path) :]), None)

    def _shared(self, path: Path) -> int:
        pairs = enumerate(zip(path, self._open, strict=False))
        ends = (depth for depth, (tag, (held, _)) in pairs if tag != held)
        depth = next(ends, min(len(path), len(self._open)))
        while (
            depth > 1
            and path[depth:]
            and path[depth] in path[depth - 1].cells[: self._used[depth - 1]]
        ):
            depth -= 1  # a cell that is behind us is in the next row
        return depth

    def _enter(self, tag: Tag) -> None:
        (parent, holder), depth = self._open[-1], len(self._open)
        if tag in parent.cells[self._used.get(depth - 1, 0) :]:
            self._used[depth - 1] = parent.cells.index(tag) + 1
            node = holder.children[parent.cells.index(tag)]
        else:
            self._used[depth - 1] = len(parent.cells)
            if tag.block and tag.name not in BLOCK_TAGS:  # apart without its style sheet too
                holder.children.append(Node(TEXT_NODE, " "))
            holder.children.append(node := _copy(tag))
        self._used[depth] = 0
        self._open.append((tag, node))


def _copy(tag: Tag) -> Node:
    return Node(tag.name, "", list(map(_copy, tag.cells)), dict(tag.attrs))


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
