"""The properties that we read: their declarations, shorthands, valid values and `var()`."""

import re
from collections.abc import Callable
from functools import lru_cache

from .lengths import number, pixels
from .syntax import split, unescape, until, without_comments

Declarations = tuple[tuple[str, str], ...]
"""Names with their values, weakest first."""

GLOBAL_KEYWORDS = frozenset(["inherit", "initial", "unset", "revert", "revert-layer"])
FONT_SIZES = {
    **{"xx-small": "9px", "x-small": "10px", "small": "13px", "medium": "16px", "large": "18px"},
    **{"x-large": "24px", "xx-large": "32px", "xxx-large": "48px"},
    **{"smaller": "calc(1em / 1.2)", "larger": "1.2em"},
}

_DISPLAYS = (
    "none|contents|list-item|inline-(?:block|flex|grid|table)|-webkit-(?:inline-)?(?:box|flex)"
    "|table-(?:row|cell|column|caption|(?:row|column|header|footer)-group)|ruby-text"
    "|(?:(?:block|inline|flow-root|flow|flex|grid|table|ruby|math|list-item)(?: |$)){1,3}"
)
# Each longhand that takes only keywords, with a pattern for them.
_KEYWORDS = {
    "display": _DISPLAYS,
    "visibility": "visible|hidden|collapse",
    "content-visibility": "visible|hidden|auto",
    "float": "none|left|right|inline-start|inline-end",
    "position": "static|relative|absolute|fixed|sticky",
    "flex-direction": "(?:row|column)(?:-reverse)?",
    "font-style": "normal|italic|oblique.*",
    "font-variant-caps": "normal|unicase|(?:all-)?(?:small|petite|titling)-caps",
    "text-transform": "none|capitalize|uppercase|lowercase",
    "text-align": "(?:-webkit-)?(?:left|right|center)|start|end|justify",
    "text-decoration-line": "none|(?:(?:underline|overline|line-through|blink) ?)+",
    "white-space-collapse": "collapse|preserve|preserve-breaks|break-spaces",
}
_INDENTS = ("margin-left", "padding-left")
_FREE = "color background-color font-family vertical-align list-style-type border-top border-bottom"
_LONGHANDS = (*_KEYWORDS, *_INDENTS, "font-size", "font-weight", *_FREE.split())
PROPERTIES: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in _LONGHANDS},
    **{
        box + side: (f"{box}-left",)
        for box in ("margin", "padding")
        for side in ("", "-inline", "-inline-start")
    },
    "all": _LONGHANDS,
    "font": ("font-style", "font-variant-caps", "font-weight", "font-size", "font-family"),
    "font-variant": ("font-variant-caps",),
    "text-decoration": ("text-decoration-line",),
    "white-space": ("white-space-collapse",),
    "list-style": ("list-style-type",),
    "flex-flow": ("flex-direction",),
    "background": ("background-color",),
    "border": ("border-top", "border-bottom"),
}
"""Each property, with the longhands that it sets."""

_WHITE_SPACE = {
    **dict.fromkeys(["normal", "nowrap", "wrap"], "collapse"),
    **dict.fromkeys(["pre", "pre-wrap"], "preserve"),
    "pre-line": "preserve-breaks",
}
_DECLARATION = re.compile(rf"({until(';')});?", re.DOTALL)
_IMPORTANT = re.compile(r"!\s*important\s*$", re.IGNORECASE)
_VAR = re.compile(r"(?<![\w-])var\(", re.IGNORECASE)
_BEFORE_SIZE = re.compile(r"normal|italic|oblique|small-caps|.*(?:condensed|expanded|deg)")
_NO_MARKER = re.compile(r"inside|outside|.*(?:url|gradient)\(.*")
_LONGEST_VALUE = 2000  # variables that each use the last one twice grow without bound


@lru_cache(maxsize=4096)
def declared(body: str) -> tuple[Declarations, Declarations]:
    """The normal and the important declarations of a rule or a `style` attribute."""
    normal: list[tuple[str, str]] = []
    important: list[tuple[str, str]] = []
    for text in _DECLARATION.findall(without_comments(body)):
        name, colon, value = text.partition(":")
        name = unescape(name.strip())
        if colon and (name.startswith("--") or (name := name.lower()) in PROPERTIES):
            value, marks = _IMPORTANT.subn("", value) if "!" in value else (value, 0)
            (important if marks else normal).append((name, value.strip()[:_LONGEST_VALUE]))
    return tuple(normal), tuple(important)


@lru_cache(maxsize=4096)
def longhands(name: str, value: str, quirks: bool) -> Declarations:
    """What a declaration sets: nothing if it is invalid, so that an earlier one stands.

    font: bold 9pt serif   →   font-weight: bold; font-size: 9pt; font-style: normal; ...
    """
    names = PROPERTIES[name]
    value = unescape(" ".join(value.split())).lower()
    if value in GLOBAL_KEYWORDS:
        return tuple((longhand, value) for longhand in names)
    if not value or name == "all" or "!" in value or "\t" in value:
        return ()
    values = _font(value) if name == "font" else [_part(name, value)] * len(names)
    if quirks and names[0] in (*_INDENTS, "font-size") and number(values[0]) is not None:
        values[0] += "px"
    found = tuple(zip(names, values, strict=False))
    return found if all(_is_valid(*pair) for pair in found) else ()


def substitute(value: str, variable: Callable[[str], str | None]) -> str | None:
    """The value with each `var()` replaced. None if one has neither a value nor a fallback."""
    done = ""
    while call := _VAR.search(value):
        # What follows the call need not be set off by a space, so brackets are counted here.
        depth, end = 1, call.end()
        while depth and end < len(value):
            depth += (value[end] == "(") - (value[end] == ")")
            end += 1
        name, comma, fallback = value[call.end() : end - (not depth)].partition(",")
        found = variable(name.strip())
        if found is None and not comma:
            return None
        done += f"{value[: call.start()]} {found or ''} "
        value = f"{fallback} {value[end:]}" if found is None else value[end:]
    return (done + value).strip() if len(done) < _LONGEST_VALUE else None


def has_variables(value: str) -> bool:
    return "(" in value and bool(_VAR.search(value))


def _part(name: str, value: str) -> str:
    """The part of a shorthand's value that we read."""
    words = split(value, " ") or [""]
    match name:
        case "margin" | "padding":
            return words[{1: 0, 2: 1, 3: 1}.get(len(words), 3)]
        case "margin-inline" | "padding-inline":
            return words[0]
        case "white-space":
            return _WHITE_SPACE.get(words[0], words[0])
        case "list-style":
            markers = [word for word in words if not _NO_MARKER.fullmatch(word)]
            return min(markers, key="none".__eq__, default="disc")
        case "font-variant" | "text-decoration" | "flex-flow":
            keywords = _KEYWORDS[PROPERTIES[name][0]]
            return " ".join(word for word in words if re.fullmatch(keywords, word)) or "initial"
    return value


def _font(value: str) -> list[str]:
    """[STYLE] [small-caps] [WEIGHT] SIZE[/LINE-HEIGHT] FAMILY"""
    words = split(" / ".join(split(value, "/")), " ")
    before = []
    while words and (_BEFORE_SIZE.fullmatch(words[0]) or _is_valid("font-weight", words[0])):
        before.append(words.pop(0))
    family = " ".join(words[3:] if words[1:2] == ["/"] else words[1:])
    if not family:
        return []
    parts = [
        next((word for word in before if word != "normal" and _is_valid(name, word)), "normal")
        for name in PROPERTIES["font"][:3]
    ]
    return [*parts, words[0], family]


def _is_valid(name: str, value: str) -> bool:
    if name in _KEYWORDS:
        return value == "initial" or bool(re.fullmatch(_KEYWORDS[name], value))
    if name == "font-weight":
        return value in ("normal", "bold", "bolder", "lighter") or 1 <= (number(value) or 0) <= 1000
    if name == "font-size":
        return value in FONT_SIZES or (pixels(value) is not None and not value.startswith("-"))
    return name not in _INDENTS or value == "auto" or pixels(value) is not None
