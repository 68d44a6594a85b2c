"""From a page's bytes to its DOM tree, as a browser parses it."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from ...config.errors import PageError
from ..tree import TEXT_NODE, Node
from .decode import decode
from .depth import KEPT_HEIGHT, KEPT_LEVELS, flatten
from .forecast import check_markup, check_nodes
from .page import Page
from .sheets import attach_sheets

Parser = Literal["lexbor", "html5lib"]

_Element = TypeVar("_Element")
_Level = list[tuple[_Element, Node]]  # a parser's elements, each with the node made of it

_EMPTIED = ("script", "template")


def parse(page: Page, parser: Parser = "lexbor") -> Node:
    """The `html` element. A linked style sheet that was saved is the `val` of its `link`.

    The tree holds elements and text, with no two text nodes side by side. Comments are left out,
    `script` and `template` are empty, and it has fewer than 100 levels. Raises PageError.
    """
    html = decode(page)
    check_markup(html)
    root = _with_lexbor(html) if parser == "lexbor" else _with_html5lib(html)
    attach_sheets(root, page.sheets)
    return root


def _with_lexbor(html: str) -> Node:
    try:
        # Events would copy the chosen option's text into `selectedcontent`.
        top = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS).root
    except SelectolaxError as error:  # no markup is an error to it
        raise PageError("the parser ran out of memory") from error
    assert top is not None
    attrs = {name: value or "" for name, value in top.attributes.items()}
    return _grow(top, Node("html", "", [], attrs), _lexbor_children)


def _with_html5lib(html: str) -> Node:
    import html5lib

    top = html5lib.parse(html, treebuilder="dom").documentElement
    return _grow(top, Node("html", "", [], dict(top.attributes.items())), _html5lib_children)


def _grow(
    top: _Element, root: Node, children: Callable[[_Element, _Level[_Element]], list[Node]]
) -> Node:
    """Copy a parser's tree level by level, since it may be too deep for recursion."""
    level = [(top, root)]
    last_kept: list[Node] = []
    depth = count = 0
    while level:
        depth += 1
        if depth == KEPT_LEVELS:
            last_kept = [node for _, node in level]
        below: _Level[_Element] = []
        for element, node in level:
            if node.tag not in _EMPTIED:
                node.children = children(element, below)
                count += len(node.children)
        check_nodes(count)
        level = below
    if depth >= KEPT_LEVELS + KEPT_HEIGHT:
        for node in last_kept:
            flatten(node)
    return root


def _lexbor_children(element: LexborNode, below: _Level[LexborNode]) -> list[Node]:
    nodes: list[Node] = []
    text: list[str] = []
    for child in element.iter(include_text=True):
        if child.is_text_node:
            text.append(child.text_content or "")
        elif child.is_element_node:
            if text:
                nodes.append(Node(TEXT_NODE, "".join(text)))
                text.clear()
            attrs: dict[str, Any] = child.attributes
            if None in attrs.values():
                attrs = {name: value or "" for name, value in attrs.items()}
            nodes.append(node := Node(child.tag or "", "", [], attrs))
            below.append((child, node))
    if text:
        nodes.append(Node(TEXT_NODE, "".join(text)))
    return nodes


def _html5lib_children(element: Any, below: _Level[Any]) -> list[Node]:
    nodes: list[Node] = []
    text: list[str] = []
    for child in element.childNodes:
        if child.nodeType == child.TEXT_NODE:
            text.append(child.data)
        elif child.nodeType == child.ELEMENT_NODE:
            if text:
                nodes.append(Node(TEXT_NODE, "".join(text)))
                text.clear()
            nodes.append(node := Node(child.tagName, "", [], dict(child.attributes.items())))
            below.append((child, node))
    if text:
        nodes.append(Node(TEXT_NODE, "".join(text)))
    return nodes
