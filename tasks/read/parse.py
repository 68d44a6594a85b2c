"""From a page's bytes to its DOM tree, as a browser parses it."""

from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from ..tree import TEXT_NODE, Node
from .page import Page

Parser = Literal["lexbor", "html5lib"]


def parse(page: Page, parser: Parser = "lexbor") -> Node:
    """The `html` element. A linked style sheet that was saved is the `val` of its `link`."""
    _, html = html_to_unicode(page.content_type, page.data)
    root = LexborHTMLParser(html).root
    assert root is not None
    return _node(root)


def _node(element: LexborNode) -> Node:
    children = [
        Node(TEXT_NODE, child.text_content or "") if child.is_text_node else _node(child)
        for child in element.iter(include_text=True)
        if child.is_text_node or child.is_element_node
    ]
    attrs = {name: value or "" for name, value in element.attributes.items()}
    return Node(element.tag or "", "", children, attrs)
