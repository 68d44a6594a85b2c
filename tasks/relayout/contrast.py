"""Colours, and the contrast between them as WCAG 2 defines it."""

import re
from contextlib import suppress
from typing import Any

from tinycss2.color4 import parse_color

Color = tuple[float, ...]
"""Red, green, blue and opacity, from 0 to 1."""

WHITE, BLACK = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)
_LEAST, _AMPLE = 3.05, 4.5


def colors(value: str) -> list[Color] | None:
    """Those in a CSS value, such as the stops of a gradient. None if one cannot be worked out."""
    parts = re.findall(r"#\w+|[\w-]+(?:\([^()]*\)?)?", re.sub(r"[\w-]*gradient\(", " ", value))
    try:
        parsed = ((part, parse_color(part)) for part in parts)
        return [_srgb(color) for part, color in parsed if color or "(" in part or "#" in part]
    except ValueError:
        return None


def _srgb(color: Any) -> Color:
    """Of the wider colour spaces, the grey that is as light."""
    for space in ("srgb", "xyz-d65", "xyz-d50") if hasattr(color, "to") else ():
        with suppress(NotImplementedError):
            *rgb, alpha = (min(max(part, 0), 1) for part in color.to(space))
            grey = max(1.055 * rgb[1] ** (1 / 2.4) - 0.055, 0)
            return (*(rgb if space == "srgb" else [grey] * 3), alpha)
    raise ValueError(color)


def legacy_color(value: str) -> str:
    """An attribute such as `bgcolor` as CSS. Browsers make a colour of any word; we make none."""
    value = re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", value.strip())
    return value if re.fullmatch(r"#\w{3}|#\w{6}|[a-zA-Z]+", value) and colors(value) else ""


def over(color: Color, backdrop: Color) -> Color:
    return (
        *(color[3] * a + (1 - color[3]) * b for a, b in zip(color[:3], backdrop, strict=False)),
        1,
    )


def luminance(color: Color) -> float:
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color[:3])
    return float(0.2126 * r + 0.7152 * g + 0.0722 * b)


def is_readable(color: Color, backdrop: list[Color], least: float = _LEAST) -> bool:
    """It is enough lighter than all these colours, or enough darker."""
    ratios = [(luminance(over(color, b)) + 0.05) / (luminance(b) + 0.05) for b in backdrop]
    return min(ratios) >= least or max(ratios) <= 1 / least


def readable(color: Color, backdrop: list[Color]) -> Color | None:
    """The nearest shade or tint of the colour that has ample contrast, or else enough."""
    solid = over(color, backdrop[0])
    shades = [over((*end[:3], step / 10), solid) for step in range(11) for end in (BLACK, WHITE)]
    found = (c for least in (_AMPLE, _LEAST) for c in shades if is_readable(c, backdrop, least))
    return next(found, None)


def to_css(color: Color) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in color[:3])
