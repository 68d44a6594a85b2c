"""A page as its author styled it, for the review's sandbox: elements, text and style, and no more.

It is sent as a tree and not as markup, so the browser parses none of the page. The frame's policy
forbids scripts and requests by itself; what is left out here is a second guard.
"""

import re
from collections.abc import Iterator

from ..corrections.place import Place, place
from ..layout.elements import NEVER_TEXT
from ..layout.model import Layout
from ..read.sheets import IMPORTED, STANDARDS, is_style
from ..tree import SCOPE, TEXT_NODE, Node

_DROPPED = frozenset("script meta base link template title iframe noframes source track".split())
# These would load something, hold their text out of reach, or not be drawn at all.
_AS = dict.fromkeys("frame frameset object embed applet audio video textarea".split(), "div")
_AS |= {"noscript": "span"}
_ACTIVE = re.compile(
    r"on.*|(?:xlink:)?href|src.*|(?:form)?action|ping|background|poster|autofocus|contenteditable|draggable"
    r"|is|popover.*|command.*|inert|data-unrender.*|[^a-z].*|.*[^\w:.-].*",
    re.DOTALL,
)
# A drag that begins on a link selects nothing, so links lose their address and keep their style.
_LINK = "data-unrender-link"
_LINK_SELECTOR = re.compile(r"(?<!\\):(?:any-)?link(?![\w-])|\[href\]")


def styled(dom: Node, layout: Layout) -> dict[str, object]:
    """An element is `[tag, attributes, children]`. A text is `[text, start, end]`, with its offsets
    in the page's text, or a bare string if the lines do not have it."""
    texts = list(_texts(dom))
    page = "\n".join(line.text for line in layout.lines)
    found = place(page, [node.val for node in texts], len(texts))
    places = {id(node): at for node, at in zip(texts, found, strict=True) if at}
    return {"quirks": STANDARDS not in dom.attrs, "root": _element(dom, places, False)}


def _texts(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.tag == TEXT_NODE and child.val.strip():
            yield child
        elif child.tag not in NEVER_TEXT:
            yield from _texts(child)


def _element(node: Node, places: dict[int, Place], scoped: bool) -> list[object]:
    """The style of a frame or a shadow tree must not reach the page around it."""
    scoped = scoped or SCOPE in node.attrs
    sheets = [("", css) for name, css in node.attrs.items() if name.startswith(IMPORTED)]
    children: list[object] = []
    for child in _shown(node):
        if child.tag == TEXT_NODE:
            at = places.get(id(child))
            children.append([child.val, at.start, at.end] if at else child.val)
        elif child.tag == "style" or (child.tag == "link" and is_style(child.attrs)):
            sheets.append((child.attrs.get("media", ""), child.text()))
        elif child.tag not in _DROPPED:
            children.append(_element(child, places, scoped))
    styles = [["style", {"media": media}, [_css(css, scoped)]] for media, css in sheets]
    return [_AS.get(node.tag, node.tag), _attributes(node), [*children, *styles]]


def _css(css: str, scoped: bool) -> str:
    css = _LINK_SELECTOR.sub(f"[{_LINK}]", css)
    return f"@scope {{ {css} }}" if scoped else css


def _shown(node: Node) -> Iterator[Node]:
    """The head draws nothing, but its style sheets hold for the whole document."""
    for child in node.children:
        yield from child.children if child.tag == "head" else [child]


def _attributes(node: Node) -> dict[str, str]:
    kept = {name: value for name, value in node.attrs.items() if not _ACTIVE.fullmatch(name)}
    if node.tag == "a" and "href" in node.attrs:
        kept[_LINK] = ""
    if node.tag == "img" and node.attrs.get("src", "").startswith("data:image/"):
        kept["src"] = node.attrs["src"]
    if node.tag == "details":
        kept |= {"open": "", "name": ""}
    return kept
