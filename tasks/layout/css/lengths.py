"""Lengths in pixels, `calc()` and its relatives included, on the screen that we assume."""

import math
import re
from functools import lru_cache
from typing import Any

from .syntax import inside, solid, tokens

WIDTH, HEIGHT = 1280, 720
MEDIUM = 16.0

_VIEWPORT = {"w": WIDTH, "i": WIDTH, "max": WIDTH, "h": HEIGHT, "b": HEIGHT, "min": HEIGHT}
_PIXELS = {
    **{"px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "q": 96 / 101.6},
    **{
        box + axis: size / 100
        for box in ("v", "sv", "lv", "dv", "cq")
        for axis, size in _VIEWPORT.items()
    },
}
# With no font at hand, these are the shares of an em that the specification falls back on.
_EMS = {"em": 1, "ex": 0.5, "ch": 0.5, "ic": 1, "cap": 0.7, "lh": 1.2}
_PLAIN = re.compile(r"(-?[0-9]{0,9}\.?[0-9]{1,9})([a-z]*|%)")

_Quantity = tuple[float, int]
"""A value with its power of length: 1 for pixels and 0 for a number."""


@lru_cache(maxsize=4096)
def pixels(text: str, em: float = MEDIUM, rem: float = MEDIUM, whole: float = 0) -> float | None:
    """`whole` is what 100% stands for. None if the text is no length."""
    value, power = _evaluate(text, em, rem, whole)
    return value if power == 1 or (power, value) == (0, 0) else None


@lru_cache(maxsize=256)
def number(text: str) -> float | None:
    value, power = _evaluate(text, MEDIUM, MEDIUM, 0)
    return value if power == 0 else None


def _evaluate(text: str, em: float, rem: float, whole: float) -> _Quantity:
    if text.isalpha():
        return 0, -1
    try:
        if plain := _PLAIN.fullmatch(text):  # nearly all, and ten times as quick
            unit = _Calculator(em, rem, whole).unit(plain[2]) if plain[2] else 1
            return float(plain[1]) * unit, bool(plain[2])
        (token,) = solid(tokens(text))
        value, power = _Calculator(em, rem, whole).term(token)
    except (ValueError, KeyError, ArithmeticError):
        return 0, -1
    return (value, power) if math.isfinite(value) and token.type != "() block" else (0, -1)


class _Calculator:
    def __init__(self, em: float, rem: float, whole: float) -> None:
        self._em, self._rem, self._whole = em, rem, whole

    def term(self, token: Any) -> _Quantity:
        match token.type:
            case "number":
                return token.value, 0
            case "percentage":
                return token.value * self.unit("%"), 1
            case "dimension":
                return token.value * self.unit(token.lower_unit), 1
            case "() block" | "function":
                return self._function(getattr(token, "lower_name", "calc"), solid(inside(token)))
        raise ValueError(token)

    def unit(self, unit: str) -> float:
        if unit == "%":
            return self._whole / 100
        if unit in _PIXELS:
            return _PIXELS[unit]
        return _EMS[unit] * self._em if unit in _EMS else _EMS[unit.removeprefix("r")] * self._rem

    def _function(self, name: str, items: list[Any]) -> _Quantity:
        arguments: list[list[Any]] = [[]]
        for token in items:
            if token == ",":
                arguments.append([])
            else:
                arguments[-1].append(token)
        values, powers = zip(*map(self._sum, arguments), strict=True)
        (power,) = set(powers)
        match name, values:
            case "calc" | "-webkit-calc", [value]:
                return value, power
            case "clamp", [least, value, most]:
                return max(least, min(value, most)), power
        return {"min": min, "max": max}[name](values), power

    def _sum(self, items: list[Any]) -> _Quantity:
        terms: list[_Quantity] = []
        for sign, token in zip(["+", *items[1::2]], items[::2], strict=True):
            value, power = self.term(token)
            if sign in ("+", "-"):
                terms.append((value if sign == "+" else -value, power))
            elif sign == "*":
                terms[-1] = terms[-1][0] * value, terms[-1][1] + power
            elif sign == "/":
                terms[-1] = terms[-1][0] / value, terms[-1][1] - power
            else:
                raise ValueError(sign)
        (power,) = {power for _, power in terms}
        return sum(value for value, _ in terms), power
