"""From a page's bytes to its DOM tree, as a browser parses it."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any, Literal, TypeVar

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from ...config.errors import PageError
from ..tree import BASE_URL, LINKED_DATA, TEXT_NODE, Node
from .base_url import base_url
from .decode import decode
from .depth import bound_depth
from .forecast import check_markup, check_nodes
from .frames import Room, fill_frames, has_documents
from .page import Page
from .scripted import BOUNDARY, COMMENT, SEGMENT, is_boundary, place_segments, reveal_addresses
from .shadow import attach_shadows, is_shadow_root
from .sheets import attach_sheets
from .tabs import open_tabs
from .xhtml import as_html

Parser = Literal["lexbor", "html5lib"]

_Parsed = TypeVar("_Parsed")
_Level = list[tuple[_Parsed, Node]]  # a parser's elements, each with the node made of it

_EMPTIED = ("script", "template")


def parse(page: Page, parser: Parser = "lexbor") -> Node:
    """The `html` element. A linked style sheet that was saved is the `val` of its `link`.

    Frames, shadow trees, streamed segments and tabs are in place, as a reader meets them. The tree
    holds elements and text, with no two text nodes side by side. Comments are left out, `script`
    and `template` are empty, and it has fewer than 100 levels. Raises PageError.
    """
    root = _Documents(parser).parse(page)
    bound_depth(root)
    return root


class _Documents:
    """A page and its frames, which share the limits."""

    def __init__(self, parser: Parser) -> None:
        self._build = _with_lexbor if parser == "lexbor" else _with_html5lib
        self._room, self._nodes = Room(), 0

    def parse(self, page: Page, depth: int = 0) -> Node:
        if depth:
            self._room.take(page, depth)
            check_nodes(self._nodes)
        html = as_html(decode(page), page.content_type)
        check_markup(html)
        root, nodes = self._build(html)
        self._nodes += nodes
        check_nodes(self._nodes)
        signs = html.encode(errors="replace").lower()  # bytes are much quicker to search
        _compose(root, html, signs)
        attach_sheets(root, html, page.sheets)
        if not depth and (base := base_url(root, html, page.url)):
            root.attrs[BASE_URL] = base
        if has_documents(page, signs):
            fill_frames(root, page, partial(self.parse, depth=depth + 1))
        return root


def _compose(root: Node, html: str, signs: bytes) -> None:
    """Each pass walks the whole tree, so it runs only if the markup shows a sign of its case."""
    if streamed := b"<template" in signs and SEGMENT.search(html):
        place_segments(root, html)
    if protected := b"data-cfemail" in signs or b"/email-protection#" in signs:
        reveal_addresses(root)
    if shadows := b"shadowroot" in signs or b"shadowmode" in signs:
        attach_shadows(root)
    if streamed or protected or shadows or BOUNDARY.search(html):
        _tidy(root)
    if b"tabpanel" in signs:
        open_tabs(root)


def _tidy(root: Node) -> None:
    """Drop the comments and templates that the passes needed, and join the text around them."""
    for node in (node for node in root.walk() if node.children):
        kept = [child for child in node.children if child.tag != COMMENT and node.tag != "template"]
        node.children = []
        for is_text, run in groupby(kept, lambda child: child.tag == TEXT_NODE):
            nodes = list(run)
            node.children += [Node(TEXT_NODE, "".join(n.val for n in nodes))] if is_text else nodes


def _with_lexbor(html: str) -> tuple[Node, int]:
    try:
        # Events would copy the chosen option's text into `selectedcontent`.
        top = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS).root
    except SelectolaxError as error:  # no markup is an error to it
        raise PageError("the parser ran out of memory") from error
    assert top is not None
    attrs = {name: value or "" for name, value in top.attributes.items()}
    return _grow(top, Node("html", "", [], attrs), _lexbor_children)


def _with_html5lib(html: str) -> tuple[Node, int]:
    import html5lib

    top = html5lib.parse(html, treebuilder="dom").documentElement
    return _grow(top, Node("html", "", [], dict(top.attributes.items())), _html5lib_children)


def _grow(
    top: _Parsed, root: Node, children: Callable[[_Parsed, _Level[_Parsed]], list[Node]]
) -> tuple[Node, int]:
    """A copy of a parser's tree and its size. It may be too deep for recursion."""
    level, count = [(top, root)], 0
    while level:
        below: _Level[_Parsed] = []
        for element, node in level:
            if node.tag not in _EMPTIED or is_shadow_root(node):
                node.children = children(element, below)
                count += len(node.children)
        check_nodes(count)
        level = below
    return root, count


def _is_linked_data(script: Node) -> bool:
    return "ld+json" in script.attrs.get("type", "").lower()


def _lexbor_children(element: LexborNode, below: _Level[LexborNode]) -> list[Node]:
    nodes: list[Node] = []
    text: list[str] = []
    if element.tag == "template":
        element = next(iter(element.template_fragments()), element)
    for child in element.iter(include_text=True):
        if child.is_text_node:
            text.append(child.text_content or "")
            continue
        if child.is_element_node:
            attrs: dict[str, Any] = child.attributes
            if None in attrs.values():
                attrs = {name: value or "" for name, value in attrs.items()}
            below.append((child, node := Node(child.tag or "", "", [], attrs)))
            if node.tag == "script" and _is_linked_data(node):
                attrs[LINKED_DATA] = child.text()
        elif child.is_comment_node and is_boundary(comment := child.comment_content or ""):
            node = Node(COMMENT, comment)
        else:
            continue
        if text:
            nodes.append(Node(TEXT_NODE, "".join(text)))
            text.clear()
        nodes.append(node)
    if text:
        nodes.append(Node(TEXT_NODE, "".join(text)))
    return nodes


def _html5lib_children(element: Any, below: _Level[Any]) -> list[Node]:
    nodes: list[Node] = []
    text: list[str] = []
    for child in element.childNodes:
        if child.nodeType == child.TEXT_NODE:
            text.append(child.data)
            continue
        if child.nodeType == child.ELEMENT_NODE:
            below.append(
                (child, node := Node(child.tagName, "", [], dict(child.attributes.items())))
            )
            if node.tag == "script" and _is_linked_data(node):
                node.attrs[LINKED_DATA] = "".join(text.data for text in child.childNodes)
        elif child.nodeType == child.COMMENT_NODE and is_boundary(child.data):
            node = Node(COMMENT, child.data)
        else:
            continue
        if text:
            nodes.append(Node(TEXT_NODE, "".join(text)))
            text.clear()
        nodes.append(node)
    if text:
        nodes.append(Node(TEXT_NODE, "".join(text)))
    return nodes
