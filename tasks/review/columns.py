"""Each concept's values over the corpus, the least confident first."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ...config.parts import RESERVED
from ..attributes import CONFIDENCE
from ..tree import Node

_LONGEST = 120  # characters


class ColumnValue(NamedTuple):
    confidence: float
    """Infinite, and so null in JSON, if the element has none."""
    page: str
    number: int
    """Which of the page's elements of this concept it is, from 0."""
    text: str


def columns(
    pages: Iterable[tuple[str, Node]], most: int | None = None
) -> dict[str, list[ColumnValue]]:
    found: dict[str, list[ColumnValue]] = defaultdict(list)
    for name, document in pages:
        own: dict[str, list[Node]] = defaultdict(list)
        for node in (node for child in document.children for node in child.walk()):
            own[node.tag].append(node)
        for concept in own.keys() - set(RESERVED):
            found[concept] += [
                ColumnValue(
                    float(node.attrs.get(CONFIDENCE, "inf")), name, number, shortened(node.text())
                )
                for number, node in enumerate(own[concept])
            ]
    return {concept: sorted(found[concept])[:most] for concept in sorted(found)}


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
