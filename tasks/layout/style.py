"""An element's effective style, from its tag, its attributes and its CSS declarations."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from ..read.sheets import STANDARDS
from ..tree import Node
from .css.cascade import Cascade
from .css.computed import INHERITED, REM, Values, compute
from .css.lengths import MEDIUM, WIDTH, pixels
from .css.properties import FONT_SIZES, Declarations
from .model import Style

BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li "
    "listing main menu nav ol option p plaintext pre search section summary table tbody td tfoot "
    "th thead tr ul xmp".split()
)

_HEADING_SIZES = {"h1": 2, "h2": 1.5, "h3": 1.17, "h4": 1, "h5": 0.83, "h6": 0.67}
_CONTROLS = "button input select textarea"
# What a browser's own style sheet says: tags, a longhand and its value.
_BROWSER_SHEET = [
    (" ".join(BLOCK_TAGS), "display", "block"),
    ("li", "display", "list-item"),
    ("table", "display", "table"),
    ("tr", "display", "table-row"),
    ("td th", "display", "table-cell"),
    ("slot", "display", "contents"),
    (f"{_CONTROLS} marquee", "display", "inline-block"),
    ("datalist desc metadata noembed rp title", "display", "none"),
    *((tag, "font-size", f"{size}em") for tag, size in _HEADING_SIZES.items()),
    ("big", "font-size", "larger"),
    ("small sub sup", "font-size", "smaller"),
    ("rt", "font-size", "50%"),
    (_CONTROLS, "font-size", "10pt"),
    (_CONTROLS, "font-weight", "normal"),
    (_CONTROLS, "text-transform", "none"),
    ("h1 h2 h3 h4 h5 h6 th", "font-weight", "bold"),
    ("b strong", "font-weight", "bolder"),
    ("address cite dfn em i var", "font-style", "italic"),
    ("code kbd listing plaintext pre samp tt xmp", "font-family", "monospace"),
    ("listing plaintext pre textarea xmp", "white-space-collapse", "preserve"),
    ("ins u", "text-decoration-line", "underline"),
    ("del s strike", "text-decoration-line", "line-through"),
    ("sup", "vertical-align", "super"),
    ("sub", "vertical-align", "sub"),
    ("center", "text-align", "center"),
    ("dir menu ol ul", "padding-left", "40px"),
    ("blockquote dd", "margin-left", "40px"),
    ("dir menu ul", "list-style-type", "disc"),
    ("ol", "list-style-type", "decimal"),
]
_DEFAULTS: dict[str, Declarations] = {}
for _tags, _name, _value in _BROWSER_SHEET:
    _DEFAULTS |= {tag: (*_DEFAULTS.get(tag, ()), (_name, _value)) for tag in _tags.split()}
# In quirks mode, a table does not take these from the text around it. Browsers reset the size
# too, but a cell that is larger only by that accident would pass for a heading.
_QUIRKY_TABLE = _DEFAULTS["table"] + tuple(
    (name, "initial")
    for name in ("font-weight", "font-style", "text-align", "white-space-collapse")
)

_ATTRIBUTES = {"color": "color", "bgcolor": "background", "face": "font-family"}
_PRESENTATIONAL = frozenset([*_ATTRIBUTES, "align", "size", "type", "hidden", "popover"])
_MARKERS = {
    **{"1": "decimal", "a": "lower-alpha", "A": "upper-alpha"},
    **{"i": "lower-roman", "I": "upper-roman"},
}
_BLOCKS = ("block", "flex", "grid", "list-item", "table", "table-row", "table-cell", "flow-root")
_HIDING = ("display", "visibility", "content-visibility")
_PLAYERS = ("audio", "video")  # their text is for browsers that cannot play them
_ONE_WORD = {
    **{"block flow": "block", "inline flow": "inline", "inline flow-root": "inline-block"},
    **{"flow": "block", "-webkit-box": "block", "-webkit-inline-box": "inline-block"},
}
_WHITE_SPACE = {"collapse": "normal", "preserve-breaks": "pre-line"}
_SHIFTS: dict[str, Literal["super", "sub"]] = {"super": "super", "sub": "sub"}
_BLACK = re.compile(r"black|#000(?:000)?|windowtext|rgb\(0,? ?0,? ?0\)")
_CLEAR = re.compile(r"none|transparent|0 0|#0000|rgba\(.*, ?0\)")
_MONOSPACE = re.compile(r"monospace|\bmono\b|courier|consolas|menlo|monaco")
_NO_WIDTH = re.compile(r"(?:^| )0(?:px)?(?: |$)")


class Look(NamedTuple):
    """An element's style, with the properties that its children do not inherit."""

    style: Style = Style()
    block: bool = False
    """By its tag or its `display`, or as an item in a flex column."""
    floats: bool = False
    """It stands apart from the text beside it: floated, positioned, or an item in a row."""
    margin: float = 0
    bordered: bool = False
    display: str = "inline"
    """In one word: 'block', 'inline-block', 'list-item', 'table-cell', 'contents', 'none'..."""
    white_space: str = "normal"
    """'normal', 'pre-line' (only line ends are kept) or 'pre' (spaces are too)."""
    list_style: str = "disc"
    """The `list-style-type`, such as 'decimal', 'lower-alpha' or 'none'."""
    background: str = ""
    """Its own: a colour, or all of the shorthand."""
    context: "_Context | None" = None


class _Context(NamedTuple):
    """All of an element that its children's looks depend on."""

    style: Style = Style()
    values: frozenset[tuple[str, str]] = frozenset()
    quirks: bool = True
    removed: bool = False
    """Unlike `visibility: hidden`, this cannot be undone further in."""
    axis: str = ""
    """'row' or 'column' in a flex or grid container."""


class Styler:
    """The looks of one page's elements."""

    def __init__(self, dom: Node) -> None:
        self._cascade = Cascade(dom)

    def look(self, element: Node, parent: Look, shown: bool = False) -> Look:
        """`parent` is the look of the element's parent, and `Look()` for the root. With `shown`,
        it is as if a script had undone whatever hides the element itself."""
        attrs, context = element.attrs, parent.context
        declarations = self._cascade.declarations(element)
        if element.tag == "dialog" or not _PRESENTATIONAL.isdisjoint(attrs):
            declarations = _presentation(element) + declarations
        if not context or element.tag == "html":  # a frame inherits nothing from its page
            context = _Context(quirks=STANDARDS not in attrs, removed=parent.style.hidden)
        look = _look(element.tag, declarations, context)
        if shown and look.style.hidden:
            kept = (pair for pair in declarations if pair[0] not in _HIDING)
            return _look(element.tag, tuple(kept), context)
        return look


def _presentation(element: Node) -> Declarations:
    """The CSS that attributes such as `size` and `bgcolor` stand for."""
    tag, attrs = element.tag, element.attrs
    found = [(_ATTRIBUTES[name], attrs[name]) for name in attrs if name in _ATTRIBUTES]
    if "align" in attrs and tag != "table":
        found.append(("text-align", attrs["align"]))
    if tag == "font" and (size := re.match(r"\s*([+-]?)(\d{1,3})", attrs.get("size", ""))):
        number = int(size[0]) + 3 * bool(size[1])
        found.append(("font-size", list(FONT_SIZES)[min(max(number, 1), 7)]))
    if tag in ("ol", "ul", "li") and "type" in attrs:
        found.append(("list-style-type", _MARKERS.get(attrs["type"], attrs["type"])))
    if "hidden" in attrs or ("open" not in attrs if tag == "dialog" else "popover" in attrs):
        found.append(("display", "none"))
    return tuple(found)


@lru_cache(maxsize=1 << 14)
def _look(tag: str, declarations: Declarations, parent: _Context) -> Look:
    defaults = _QUIRKY_TABLE if tag == "table" and parent.quirks else _DEFAULTS.get(tag, ())
    values = compute(defaults, declarations, dict(parent.values), parent.quirks)
    display = _one_word(values.get("display", "inline"))
    axis = "" if display == "contents" else parent.axis
    block = tag in BLOCK_TAGS or display in _BLOCKS or axis == "column"
    skipped = values.get("content-visibility") == "hidden" and display != "inline"
    removed = parent.removed or display == "none" or skipped or tag in _PLAYERS
    style = _style(values, parent.style, block, removed)
    handed = frozenset(
        (name, value)
        for name, value in values.items()
        if name in INHERITED or name[0] == "-" or name == "display"
    )
    return Look(
        style,
        block,
        floats=bool(axis)
        or values.get("float", "none") != "none"
        or values.get("position") in ("absolute", "fixed"),
        margin=_margin(values, style.size),
        bordered=any(_is_drawn(values.get(f"border-{side}", "")) for side in ("top", "bottom")),
        display=display,
        white_space=_WHITE_SPACE.get(values.get("white-space-collapse", "collapse"), "pre"),
        list_style=values.get("list-style-type", "disc"),
        background=values.get("background-color", ""),
        context=_Context(style, handed, parent.quirks, removed, _axis(display, values, parent)),
    )


def _style(values: Values, outer: Style, block: bool, removed: bool) -> Style:
    """Lines, backgrounds and shifts are not inherited, but they show on all the text within."""
    get = values.get
    lines, family, color = get("text-decoration-line", ""), get("font-family", ""), get("color", "")
    background = get("background-color", "none")
    align = get("text-align", "").removeprefix("-webkit-").replace("end", "right")
    return Style(
        size=round(float(get("font-size", MEDIUM)), 1) or outer.size,
        bold=float(get("font-weight", 400)) >= 600,
        italic=get("font-style", "normal") != "normal",
        underline=outer.underline or "underline" in lines,
        capitals=get("text-transform") == "uppercase" or "caps" in get("font-variant-caps", ""),
        color="" if _BLACK.fullmatch(color) else color,
        background=outer.background if _CLEAR.fullmatch(background) else background[:40],
        family=family.partition(",")[0].strip("'\" "),
        align=align if align in ("center", "right") else "",
        hidden=removed or get("visibility", "visible") != "visible",
        preformatted=get("white-space-collapse", "collapse") != "collapse",
        struck=outer.struck or "line-through" in lines,
        shift="" if block else _SHIFTS.get(get("vertical-align", ""), outer.shift),
        monospace=bool(_MONOSPACE.search(family)),
    )


def _one_word(display: str) -> str:
    """'inline flex' → 'inline-flex'"""
    if "list-item" in display:
        return "inline" if "inline" in display else "list-item"
    display = _ONE_WORD.get(display, display).removeprefix("-webkit-")
    return display.removeprefix("block ").replace(" ", "-")


def _axis(display: str, values: Values, parent: _Context) -> str:
    if display.endswith("flex"):
        return values.get("flex-direction", "row").removesuffix("-reverse")
    return "row" if display.endswith("grid") else parent.axis if display == "contents" else ""


def _margin(values: Values, em: float) -> float:
    sides = [values[name] for name in ("margin-left", "padding-left") if name in values]
    return sum(pixels(side, em, float(values[REM]), WIDTH) or 0 for side in sides)


def _is_drawn(border: str) -> bool:
    return "solid" in border and not _NO_WIDTH.search(border)
