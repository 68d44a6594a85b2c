"""A design was made for other text. Whatever it says, the new text must be there to read."""

import re

from ..layout.css.properties import declared
from ..layout.style import BLOCK_TAGS, Look, Styler
from ..read.sheets import STANDARDS
from ..tree import TEXT_NODE, Node
from .contrast import BLACK, WHITE, Color, colors, is_readable, luminance, over, readable, to_css
from .model import LOOK

# Important declarations of the first layer outrank those of any sheet, even one not at hand.
RULES = """@layer unrender {
[hidden] {display: none !important}
html, body {overflow: visible !important; color-scheme: light !important}
html, body, body :not(img, hr, :empty) {
  height: auto !important; max-height: none !important; -webkit-line-clamp: none !important;
  visibility: visible !important; content-visibility: visible !important; opacity: 1 !important;
  text-wrap-mode: wrap !important; word-break: normal !important; overflow-wrap: break-word;
  filter: none !important; mix-blend-mode: normal !important; animation: none !important;
  -webkit-text-fill-color: currentcolor !important; background-clip: border-box !important}
body *, ::before, ::after {
  position: static !important; transform: none !important; clip-path: none !important;
  order: 0 !important}
a[href] {color: #0000ee}
img {max-width: 100%}
pre {white-space: pre-wrap}
[data-unrender=spaced] {margin-top: .8em}
tr[data-unrender=spaced] > * {padding-top: .6em}
[data-unrender=numbered] {display: block !important; padding-left: 2em !important}
[data-unrender=numbered] > li {display: list-item !important}
[data-unrender=numbered] > li::before, [data-unrender=numbered] > li::marker {
  content: normal !important}
[data-unrender=subheading] {margin: .8em 0 .2em !important}
[data-unrender=table] {border-collapse: collapse; margin: .5em 0}
[data-unrender=table] > * > * > * {
  padding: .15em 1em .15em 0; text-align: start; vertical-align: top}
[data-unrender=above], [data-unrender=boilerplate] {
  display: block !important; columns: 20em !important; clear: both !important;
  float: none !important; flex: 100% !important; grid-column: 1/-1 !important}
[data-unrender=above] {padding: 1em}
[data-unrender=boilerplate] {margin-top: 3em !important}
[data-unrender=boilerplate] img {max-height: 4em !important; width: auto !important}
}"""

_SMALLEST = 9
_UNSET = {
    **{"font-family": "initial", "font-weight": "400", "font-style": "normal"},
    **{"text-transform": "none", "text-align": "start"},
}


def look_of(look: Look) -> str:
    """The CSS that gives text this look anywhere."""
    values = _UNSET | dict(look.context.values if look.context else ())
    found = {name: values[name] for name in (*_UNSET, "color") if name in values}
    found["font-weight"] = found["font-weight"].removesuffix(".0")
    found["font-size"] = f"{max(look.style.size, _SMALLEST):g}px"
    return "".join(f"{name}:{value};" for name, value in found.items())


def make_legible(root: Node) -> None:
    """Run the cascade on a result. Overrule it where it would hide or reorder lines, or where a
    text would lack the look of its role or enough contrast.

    .card p {display: none}          p style="display:revert!important"
    div.card ─ p "Stir"         →
    """
    root.attrs[STANDARDS] = ""
    _mend(root, Look(), [WHITE], Styler(root))
    del root.attrs[STANDARDS]


def _mend(node: Node, parent: Look, backdrop: list[Color], styler: Styler) -> Look:
    """`backdrop` has the darkest and the lightest colour behind the node."""

    def overrule(css: dict[str, str]) -> Look:
        if mends := "".join(f"{name}:{value}!important;" for name, value in css.items()):
            node.attrs["style"] = f"{node.attrs.get('style', '').rstrip(';')};{mends}".lstrip(";")
        return styler.look(node, parent)

    if node.tag in (TEXT_NODE, "head") or "hidden" in node.attrs:
        return Look()
    look, role = overrule({}), node.attrs.pop(LOOK, "")
    if any(inner.val.strip() or inner.tag == "img" for inner in node.walk()):
        look = overrule(_flow(node, look) | _lacking(look, role) | _background(look))
    if any(child.tag == TEXT_NODE and child.val.strip() for child in node.children):
        look = overrule(_color(look, _behind(look, backdrop)))
        if node.children[1:] and look.context and look.context.axis:
            node.children = [Node("span", "", node.children)]  # or each word of it is a column
    backdrop = _behind(look, backdrop)
    children = [_mend(child, look, backdrop, styler) for child in node.children]
    if look.display == "block" and any(child.floats for child in children):
        overrule({"display": "flow-root"})  # or its floats hang out of its background
    return look


def _flow(node: Node, look: Look) -> dict[str, str]:
    is_line = node.tag in BLOCK_TAGS and not look.floats
    if look.display == "none" or (look.display == "inline" and is_line):
        return {"display": "revert"}
    return {"flex-direction": "column"} if look.context and look.context.axis == "column" else {}


def _lacking(look: Look, role: str) -> dict[str, str]:
    own, bare = dict(declared(look_of(look))[0]), re.compile(r"""["'\s]""")
    wanted = dict(declared(role)[0]).items()
    return {k: v for k, v in wanted if bare.sub("", v) != bare.sub("", own.get(k, ""))}


def _background(look: Look) -> dict[str, str]:
    """One that cannot be worked out goes, as does an inline gradient, which is an underline."""
    own = colors(look.background)
    if own is None or (own[1:] and not look.block):
        return {"background": "none"}
    if own[1:] and own[0][3] == 1 and look.background.endswith(")"):
        return {"background": f"{look.background} {to_css(own[0])}"}  # in case it does not cover
    return {}


def _behind(look: Look, outer: list[Color]) -> list[Color]:
    found = [over(color, back) for color in colors(look.background) or () for back in outer]
    return [min(found, key=luminance), max(found, key=luminance)] if found else outer


def _color(look: Look, backdrop: list[Color]) -> dict[str, str]:
    own = colors(look.style.color or "black")
    if own and is_readable(own[0], backdrop):
        return {}
    color = own[0] if own else BLACK
    if shade := readable(color, backdrop):
        return {"color": to_css(shade)}
    plain = backdrop[-1]  # no colour suits all of the gradient
    return {"color": to_css(readable(color, [plain]) or BLACK), "background": to_css(plain)}
