"""A design was made for other text. Whatever it says, the new text must be there to read."""

from tinycss2.color3 import RGBA, parse_color

from ..layout.model import Style
from ..layout.style import BLOCK_TAGS, Look, Styler
from ..read.sheets import STANDARDS
from ..tree import TEXT_NODE, Node
from .markup import add_style

# Important declarations of the first layer outrank those of any sheet, even one not at hand.
# The high `z-index` keeps an element above the rules and veils that its parent generates.
RULES = """@layer unrender {
[hidden] {display: none !important}
html, body {overflow: visible !important}
html, body, body :not(img, hr, :empty) {
  height: auto !important; max-height: none !important; -webkit-line-clamp: none !important;
  visibility: visible !important; content-visibility: visible !important; opacity: 1 !important;
  text-wrap-mode: wrap !important; word-break: normal !important; overflow-wrap: break-word}
body * {
  position: relative !important; inset: auto !important; z-index: 9999 !important;
  transform: none !important}
img {max-width: 100%}
pre {white-space: pre-wrap}
[data-unrender=record] {margin-top: .8em}
tr[data-unrender=record] > * {padding-top: .6em}
[data-unrender=numbered] {display: block !important; padding-left: 2em !important}
[data-unrender=numbered] > li {display: list-item !important}
[data-unrender=numbered] > li::before, [data-unrender=numbered] > li::marker {
  content: normal !important}
[data-unrender=subheading], [data-unrender=minor] {
  all: unset !important; display: block !important; font-weight: bold !important;
  margin: .8em 0 .2em !important}
[data-unrender=minor] {font-style: italic !important}
[data-unrender=table] {border-collapse: collapse; margin: .5em 0}
[data-unrender=table] > * > * > * {
  padding: .15em 1em .15em 0; text-align: start; vertical-align: top}
[data-unrender=boilerplate] {
  all: unset !important; display: block !important; columns: 20em !important;
  clear: both !important; flex: 100% !important; grid-column: 1/-1 !important;
  margin-top: 3em !important; font-size: 12px !important}
[data-unrender=boilerplate] img {max-height: 4em !important; width: auto !important}
}"""

_LEAST_CONTRAST = 0.15
_SMALLEST = 8
_WHITE, _BLACK = RGBA(1, 1, 1, 1), RGBA(0, 0, 0, 1)


def make_legible(root: Node) -> None:
    """Run the cascade on a result, and overrule it where it would hide or merge lines.

    .card p {display: none}          p style="display:revert!important"
    div.card ─ p "Stir"         →
    """
    page = Node("html", "", root.children, root.attrs | {STANDARDS: ""})
    styler = Styler(page)
    _mend(root.children[-1], styler.look(page, Look()), styler)


def _mend(node: Node, parent: Look, styler: Styler) -> None:
    if "hidden" in node.attrs or not any(n.val.strip() or n.tag == "img" for n in node.walk()):
        return
    look = styler.look(node, parent)
    has_text = any(child.tag == TEXT_NODE and child.val.strip() for child in node.children)
    mends = []
    if look.display == "none" or (look.display == "inline" and _is_line(node, look)):
        mends.append("display:revert")
    if has_text and look.style.size < _SMALLEST and node.tag not in ("sub", "sup"):
        mends.append("font-size:13px")
    if has_text and (color := _readable(look.style)):
        mends.append(f"color:{color}")
    if mends:
        add_style(node, ";".join(f"{mend}!important" for mend in mends))
        look = styler.look(node, parent)
    inline = all(child.tag not in BLOCK_TAGS for child in node.children)
    if has_text and inline and node.children[1:] and look.context and look.context.axis:
        node.children = [Node("span", "", node.children)]  # or each word of it is a column
    for child in node.children:
        if child.tag != TEXT_NODE:
            _mend(child, look, styler)


def _is_line(node: Node, look: Look) -> bool:
    return node.tag in BLOCK_TAGS and not look.floats


def _readable(style: Style) -> str:
    """Another colour, if the text's is that of its background, as when an image lay between."""
    ink = parse_color(style.color) if style.color else _BLACK
    paper = parse_color(style.background) if style.background else _WHITE
    if not isinstance(ink, RGBA) or not isinstance(paper, RGBA) or paper.alpha < 1:
        return ""
    if ink.alpha * abs(_brightness(ink) - _brightness(paper)) >= _LEAST_CONTRAST:
        return ""
    return "#222" if _brightness(paper) > 0.5 else "#eee"


def _brightness(color: RGBA) -> float:
    """Luma, as in ITU-R BT.601."""
    return float(0.299 * color.red + 0.587 * color.green + 0.114 * color.blue)
