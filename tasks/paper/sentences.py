"""A DOM tree reduced to its markup and topic sentences, which is what the paper starts from."""

import re

from ..tree import TEXT_NODE, Node

_NEVER_TEXT = {
    "script", "style", "link", "meta", "template", "noscript", "svg", "iframe", "noembed",
    "select", "datalist", "textarea",
}  # fmt: skip
_TEXT_LEVEL = {
    "a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "kbd", "mark", "nobr", "q",
    "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
}  # fmt: skip
# A browser's parser puts these between a table and its rows, where the paper expects nothing.
_ROW_GROUPS = {"thead", "tbody", "tfoot"}

_REST_OF_WORD = re.compile(r"\w*")


def sentences(dom: Node) -> Node:
    """A copy without attributes and scripts, in which each line of a `pre` is a text node.

    A word that markup cuts, as in `<big>E</big>ducation`, moves whole to where it begins.
    """
    copy = _copy(dom, preformatted=False)
    _join_words(copy, None)
    return copy


def _copy(node: Node, preformatted: bool) -> Node:
    children: list[Node] = []
    for child in node.children:
        if child.tag == TEXT_NODE:
            lines = child.val.splitlines(keepends=True) if preformatted else [child.val]
            children += [Node(TEXT_NODE, line) for line in lines]
        elif child.tag not in _NEVER_TEXT:
            copy = _copy(child, preformatted or child.tag == "pre")
            children += copy.children if child.tag in _ROW_GROUPS else [copy]
    return Node(node.tag, "", children)


def _join_words(node: Node, unfinished: Node | None) -> Node | None:
    """Returns the text node whose last word may go on after this node."""
    if node.tag == TEXT_NODE:
        if unfinished and (rest := _REST_OF_WORD.match(node.val)):
            unfinished.val += rest.group()
            node.val = node.val[rest.end() :]
        if not node.val:
            return unfinished
        return node if node.val[-1].isalnum() else None
    inline = node.tag in _TEXT_LEVEL
    unfinished = unfinished if inline else None
    for child in node.children:
        unfinished = _join_words(child, unfinished)
    return unfinished if inline else None
