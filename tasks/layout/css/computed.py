"""From an element's declarations and its parent's values to its own computed values."""

from collections.abc import Mapping

from .lengths import MEDIUM, number, pixels
from .properties import (
    FONT_SIZES,
    GLOBAL_KEYWORDS,
    PROPERTIES,
    Declarations,
    has_variables,
    longhands,
    substitute,
)

Values = dict[str, str]
"""By longhand or custom property. One that has its initial value is left out. `font-size` is a
number of pixels, and `font-weight` a number."""

INHERITED = frozenset(
    "color font-family font-size font-style font-variant-caps font-weight list-style-type "
    "text-align text-transform visibility white-space-collapse".split()
)
REM = "-- rem"
"""The root's font size, handed down as a custom property that no sheet can name."""

_LARGEST = 500
_LONGEST_CHAIN = 64  # of variables that refer to one another


def compute(
    defaults: Declarations, declarations: Declarations, parent: Mapping[str, str], quirks: bool
) -> Values:
    """`defaults` are the browser's own longhands, to which `revert` returns."""
    values = {name: value for name, value in parent.items() if name in INHERITED or name[0] == "-"}
    _define(values, {name: value for name, value in declarations if name[0] == "-"})
    specified = dict(defaults)
    for name, value in declarations:
        if name[0] != "-":
            specified.update(_longhands(name, value, values, quirks))
    for name, value in specified.items():
        if value == "revert":
            value = dict(defaults).get(name, "unset")
        if value in ("inherit", "currentcolor") or (value == "unset" and name in INHERITED):
            value = parent.get(name, "initial")
        elif name in ("font-size", "font-weight") and value != "initial":
            value = (_size if name == "font-size" else _weight)(value, parent)
        if value in GLOBAL_KEYWORDS:
            values.pop(name, None)
        else:
            values[name] = value
    values.setdefault(REM, values.get("font-size", str(MEDIUM)))
    return values


def _longhands(name: str, value: str, variables: Values, quirks: bool) -> Declarations:
    if not has_variables(value):
        return () if value == "revert-layer" else longhands(name, value, quirks)
    # By now it has won the cascade, so if it proves invalid no earlier value comes back.
    found = longhands(name, substitute(value, variables.get) or "", False)
    return found or tuple((longhand, "unset") for longhand in PROPERTIES[name])


def _define(values: Values, own: Values) -> None:
    """Add the element's custom properties. Those in a cycle have no value."""
    chain: list[str] = []
    cyclic: set[str] = set()

    def variable(name: str) -> str | None:
        if name in chain or len(chain) > _LONGEST_CHAIN:
            cyclic.update(chain[chain.index(name) :] if name in chain else chain)
            return None
        if name in own and (text := own.pop(name)) not in GLOBAL_KEYWORDS - {"initial"}:
            chain.append(name)
            value = None if text == "initial" else substitute(text, variable)
            chain.pop()
            if value is None or name in cyclic:
                values.pop(name, None)
            else:
                values[name] = value
        return values.get(name)

    for name in list(own):
        variable(name)


def _size(value: str, parent: Mapping[str, str]) -> str:
    em, rem = (float(parent.get(name, MEDIUM)) for name in ("font-size", REM))
    size = pixels(FONT_SIZES.get(value, value), em, rem, em)
    return str(em if size is None else min(max(size, 0), _LARGEST))


def _weight(value: str, parent: Mapping[str, str]) -> str:
    above = float(parent.get("font-weight", 400))
    words = {
        "normal": 400,
        "bold": 700,
        "bolder": 400 if above < 350 else 700 if above < 550 else max(above, 900),
        "lighter": min(above, 100) if above < 550 else 400 if above < 750 else 700,
    }
    return str(words.get(value) or number(value))
