"""Media queries and `@supports`, as a desktop browser with no scripts answers them.

An answer may be unknown (None), which `not` leaves unknown and which counts as false in the end.
"""

import json
import operator
import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import tinycss2

from .lengths import HEIGHT, WIDTH, number, pixels
from .properties import PROPERTIES, longhands
from .selectors import is_valid
from .syntax import inside, solid, split, tokens

_Test = Callable[[str, str], bool | None]
"""Answers for a function's name, or none for plain brackets, and the text within."""

_SIZES = {"width": WIDTH, "inline-size": WIDTH, "height": HEIGHT, "block-size": HEIGHT}
_RANGES = {
    **_SIZES,
    **{"device-width": WIDTH, "device-height": HEIGHT},
    **{"aspect-ratio": WIDTH / HEIGHT, "device-aspect-ratio": WIDTH / HEIGHT},
    **{"resolution": 1, "-webkit-device-pixel-ratio": 1},
    **{"color": 8, "color-index": 0, "monochrome": 0, "grid": 0, "-webkit-transform-3d": 1},
}
_KEYWORDS = {
    **dict.fromkeys(["hover", "any-hover"], "hover"),
    **dict.fromkeys(["pointer", "any-pointer"], "fine"),
    **dict.fromkeys(["overflow-block", "overflow-inline"], "scroll"),
    **dict.fromkeys(["forced-colors", "scripting"], "none"),
    **dict.fromkeys(["prefers-reduced-motion", "prefers-contrast"], "no-preference"),
    "prefers-reduced-transparency": "no-preference",
    "prefers-color-scheme": "light",
    "orientation": "landscape",
    "color-gamut": "srgb",
    "display-mode": "browser",
    "dynamic-range": "standard",
    "update": "fast",
}
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
_DOTS_A_PIXEL = {"dppx": 1, "x": 1, "dpi": 96, "dpcm": 96 / 2.54}
_TYPED = re.compile(r"(?:(not|only)\s+)?(?!not\b)([a-z-]+)(?:\s+and\s+(.+))?", re.DOTALL)
_OTHER_VENDOR = re.compile(r"(?<![\w-])-(?:moz|ms|o|apple)-")


@lru_cache(maxsize=1024)
def media_holds(queries: str) -> bool:
    return not queries.strip() or any(map(_query, split(queries.lower(), ",")))


@lru_cache(maxsize=1024)
def supports(condition: str) -> bool:
    return bool(_condition(tokens(condition), _supported))


def _query(query: str) -> bool | None:
    if not (typed := _TYPED.fullmatch(query)):
        return _condition(tokens(query), _feature)
    modifier, medium, condition = typed.groups()
    holds = medium in ("all", "screen") and (
        not condition or _condition(tokens(condition), _feature)
    )
    return _not(holds) if modifier == "not" else holds


def _condition(items: list[Any], test: _Test) -> bool | None:
    """not A, A and B..., or A or B..."""
    items = solid(items)
    words = [token.lower_value if token.type == "ident" else "" for token in items]
    if words == ["not", ""]:
        return _not(_operand(items[1], test))
    if len(items) % 2 == 0 or set(words[1::2]) not in (set(), {"and"}, {"or"}):
        return None
    answers = [_operand(token, test) for token in items[::2]]
    decisive = "or" in words
    return decisive if decisive in answers else None if None in answers else not decisive


def _operand(token: Any, test: _Test) -> bool | None:
    if token.type not in ("() block", "function"):
        return None
    name, items = getattr(token, "lower_name", ""), inside(token)
    answer = None if name else _condition(items, test)
    return test(name, tinycss2.serialize(items).strip()) if answer is None else answer


def _not(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _feature(function: str, text: str) -> bool | None:
    name, colon, value = (part.strip() for part in text.replace("/**/", "").partition(":"))
    if function:
        return None
    if name in _KEYWORDS:
        ours = _KEYWORDS[name]
        return ours == value if colon else ours not in ("none", "no-preference")
    if not colon:
        return bool(_RANGES[name]) if name in _RANGES else _range(re.split(r"([<>]=?|=)", name))
    sign = ">=" if "min-" in name else "<=" if "max-" in name else "="
    return _range([re.sub("min-|max-", "", name), sign, value])


def _range(parts: list[str]) -> bool | None:
    """['400px', '<', 'width', '<=', '900px']"""
    sides = [part.strip() for part in parts[::2]]
    name = next((side for side in sides if side in _RANGES), None)
    if name is None or len(sides) not in (2, 3):
        return None
    values = [_RANGES[name] if side == name else _amount(name, side) for side in sides]
    if None in values:
        return None
    return all(_COMPARE[sign](*values[n : n + 2]) for n, sign in enumerate(parts[1::2]))  # type: ignore[arg-type]


def _amount(feature: str, text: str) -> float | None:
    if feature.removeprefix("device-") in _SIZES:
        return pixels(text)
    if feature != "resolution":
        return number(f"calc({text})")  # which divides a ratio out
    digits = text.rstrip("dpxicm")
    dots, unit = number(digits), _DOTS_A_PIXEL.get(text[len(digits) :])
    return dots / unit if dots is not None and unit else None


def _supported(function: str, text: str) -> bool:
    """Any value passes for a property that we do not read, unless it is another vendor's."""
    if function:
        return is_valid(text) if function == "selector" else function.startswith("font-")
    name, _, value = (part.strip() for part in text.lower().partition(":"))
    if name in PROPERTIES and "var(" not in value and not longhands(name, value, False):
        return False
    known = name.startswith("--") or name in _known_properties()
    return known and bool(value) and not _OTHER_VENDOR.search(value)


@cache
def _known_properties() -> frozenset[str]:
    """The names that Chromium 156 accepts."""
    return frozenset(json.loads(files(__package__).joinpath("properties.json").read_bytes()))
