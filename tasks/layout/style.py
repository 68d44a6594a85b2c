"""An element's effective style, from its tag, its attributes and its CSS declarations."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..tree import Node
from .css import Cascade, Declarations, Keys, keys_of
from .model import Style

BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li "
    "listing main menu nav ol option p pre section summary table tbody td tfoot th thead tr ul "
    "xmp".split()
)

_BOLD = (("font-weight", "bold"),)
_HEADING_SIZES = {"h1": 2, "h2": 1.5, "h3": 1.17, "h4": 1, "h5": 0.83, "h6": 0.67}
# What a browser's own style sheet says.
_DEFAULTS: dict[str, Declarations] = {
    **{tag: (*_BOLD, ("font-size", f"{size}em")) for tag, size in _HEADING_SIZES.items()},
    **dict.fromkeys(["b", "strong", "th"], _BOLD),
    **dict.fromkeys(["i", "em", "cite", "var", "dfn", "address"], (("font-style", "italic"),)),
    **dict.fromkeys(["u", "ins"], (("text-decoration", "underline"),)),
    **dict.fromkeys(["tt", "code", "kbd", "samp"], (("font-family", "monospace"),)),
    **dict.fromkeys(["pre", "xmp", "listing", "textarea"], (("white-space", "pre"),)),
    **dict.fromkeys(["ul", "ol", "dir", "menu", "dd", "blockquote"], (("margin-left", "40px"),)),
    **dict.fromkeys(["s", "strike", "del"], (("text-decoration", "line-through"),)),
    "sup": (("vertical-align", "super"),),
    "sub": (("vertical-align", "sub"),),
    "big": (("font-size", "larger"),),
    "small": (("font-size", "smaller"),),
    "center": (("text-align", "center"),),
}
_ATTRIBUTES = {
    "color": "color",
    "bgcolor": "background",
    "face": "font-family",
    "align": "text-align",
}
_PRESENTATIONAL = frozenset([*_ATTRIBUTES, "size", "hidden"])
_FONT_SIZES = (10, 13, 16, 18, 24, 32, 48)
_SIZE_WORDS = {
    "xx-small": "9px",
    "x-small": "10px",
    "small": "13px",
    "medium": "16px",
    "large": "18px",
    "x-large": "24px",
    "xx-large": "32px",
    "smaller": "0.83em",
    "larger": "1.2em",
}
_PIXELS = {"px": 1, "": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "rem": 16}
_LENGTH = re.compile(r"(-?(?:\d{1,6}(?:\.\d+)?|\.\d+))([a-z%]*)")
_SIZE_IN_SHORTHAND = re.compile(r"[\d.]+(?:px|pt|r?em|%)")


class Look(NamedTuple):
    """An element's style, with the properties that its children do not inherit."""

    style: Style = Style()
    block: bool = False
    floats: bool = False
    margin: float = 0
    bordered: bool = False
    display: str = "inline"
    """As computed: 'block', 'inline-block', 'list-item', 'table-cell', 'contents', 'none'..."""
    white_space: str = "normal"
    """'normal', 'pre-line' (only line ends are kept) or 'pre' (spaces are too)."""
    list_style: str = "disc"
    """The `list-style-type`, such as 'decimal', 'lower-alpha' or 'none'."""
    above: tuple[Keys, ...] = ()


class Styler:
    """The looks of one page's elements."""

    def __init__(self, dom: Node) -> None:
        self._cascade = Cascade(dom)

    def look(self, element: Node, parent: Look) -> Look:
        """`parent` is the look of the element's parent, and `Look()` for the root."""
        keys, tag = keys_of(element), element.tag
        declared = presentation(element) + self._cascade.declarations(element, keys, parent.above)
        last, seen = dict(declared), look(tag, declared, parent.style)
        kept = "pre" if seen.style.preformatted else "normal"
        marker = {"ol": "decimal", "ul": "disc"}.get(tag, parent.list_style)
        usual = "list-item" if tag == "li" else "block" if seen.block else "inline"
        return seen._replace(
            display=last.get("display", usual),
            white_space="pre-line" if last.get("white-space") == "pre-line" else kept,
            list_style=last.get("list-style-type", marker),
            above=(*parent.above, keys),
        )


def presentation(element: Node) -> Declarations:
    """The CSS that attributes such as `size` and `bgcolor` stand for."""
    attrs = element.attrs
    if _PRESENTATIONAL.isdisjoint(attrs):
        return ()
    found = [(_ATTRIBUTES[name], attrs[name].lower()) for name in attrs if name in _ATTRIBUTES]
    if element.tag == "font" and (size := re.match(r"\s*([+-]?)(\d{1,3})", attrs.get("size", ""))):
        number = int(size[0]) + 3 * bool(size[1])
        found.append(("font-size", f"{_FONT_SIZES[min(max(number, 1), 7) - 1]}px"))
    if "hidden" in attrs:
        found.append(("display", "none"))
    return tuple(found)


@lru_cache(maxsize=1 << 14)
def look(tag: str, declarations: Declarations, inherited: Style) -> Look:
    ordered = (*_DEFAULTS.get(tag, ()), *declarations)
    changes: dict[str, Any] = {}
    for name, value in ordered:
        if value != "inherit":
            changes |= _changes(name, value, inherited)
    last = dict(ordered)
    display = last.get("display", "")
    if display == "none" or last.get("visibility") == "hidden":
        changes["hidden"] = True
    margins = (_pixels(last.get(f"{n}-left", ""), inherited.size) for n in ("margin", "padding"))
    borders = (last.get(name, "") for name in ("border", "border-top", "border-bottom"))
    return Look(
        replace(inherited, **changes),
        block=tag in BLOCK_TAGS or display in ("block", "flex", "grid", "list-item", "table-cell"),
        floats=last.get("float") in ("left", "right"),
        margin=sum(margin or 0 for margin in margins),
        bordered=any("solid" in border and not border.startswith("0 ") for border in borders),
    )


def _changes(name: str, value: str, inherited: Style) -> dict[str, Any]:
    match name:
        case "font":
            size = _SIZE_IN_SHORTHAND.search(value)
            sized = _changes("font-size", size[0], inherited) if size else {}
            return {"bold": _is_bold(value), "italic": "italic" in value, **sized}
        case "font-size":
            pixels = _pixels(_SIZE_WORDS.get(value, value), inherited.size)
            return {"size": round(min(pixels, 500), 1)} if pixels and pixels > 0 else {}
        case "font-weight" if not value.startswith("var("):
            return {"bold": _is_bold(value)}
        case "background" | "background-color":
            return {} if value in ("none", "transparent") else {"background": value[:40]}
    return _plain_changes(name, value)


def _plain_changes(name: str, value: str) -> dict[str, Any]:
    match name:
        case "font-style":
            return {"italic": value in ("italic", "oblique")}
        case "font-family":
            family = value.partition(",")[0].strip("'\" ")
            return {"family": family, "monospace": "mono" in value or "courier" in value}
        case "vertical-align" if value in ("super", "sub"):
            return {"shift": value}
        case "font-variant" | "text-transform":
            return {"capitals": value in ("small-caps", "uppercase")}
        case "text-decoration" | "text-decoration-line":
            return {"underline": "underline" in value, "struck": "line-through" in value}
        case "text-align":
            return {"align": value if value in ("center", "right") else ""}
        case "white-space":
            return {"preformatted": value.startswith("pre")}
        case "color":
            return {"color": "" if value in ("black", "#000", "#000000", "windowtext") else value}
    return {}


def _is_bold(value: str) -> bool:
    return bool(re.search(r"\b(?:bold(?:er)?|[6-9]00)\b", value))


def _pixels(value: str, em: float) -> float | None:
    if not (length := _LENGTH.fullmatch(value)):
        return None
    unit = {"em": em, "%": em / 100, **_PIXELS}.get(length[2])
    return float(length[1]) * unit if unit else None
