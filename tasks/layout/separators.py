"""Separator categorisation (Yoshida and Nakagawa)."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from .model import Layout


class Separators(Struct, frozen=True):
    """A fitted model. Store it with `msgspec.json`."""

    format: int = 1
    counts: dict[str, tuple[float, float, float]] = {}


def fit(layouts: Iterable[Layout]) -> Separators:
    """Fit the model on unlabelled pages. It reads `layouts` once and keeps none of them."""
    seen = Counter(layout.boxes[line.box].tag for layout in layouts for line in layout.lines)
    return Separators(counts={tag: (0, 0, count) for tag, count in sorted(seen.items())})
