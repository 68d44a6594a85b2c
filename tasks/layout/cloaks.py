"""Finding the wrapper that hides a whole page until a script has run. No script is ever run."""

from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from ..tree import Node
from .model import Line

_LONGEST_PLACEHOLDER = 120  # characters, as in "Loading..." or a plea to turn scripts on
_FAR_MORE = 10


class Hidden(NamedTuple):
    """A hidden element whose parent shows, with the offsets of its text in the page's text."""

    node: Node
    start: int
    end: int


def cloak(lines: list[Line], hidden: Iterable[Hidden]) -> Node | None:
    """The element that holds the page's content, if no more than a placeholder shows beside it.

    p "Loading..."
    div hidden ─ h1 "Tides", p "High water is at noon."    →    that div
    """
    content = [line for line in lines if not line.zone]
    shown = [line for line in content if not line.hidden]
    if _size(shown) > _LONGEST_PLACEHOLDER or any(line.level for line in shown):
        return None
    top = min((line.level for line in content if line.level), default=0)
    half = _size(content) / 2
    for node, *edges in hidden:
        first, last = (bisect_left(content, at, key=attrgetter("offset")) for at in edges)
        held = content[first:last]
        if len(held) > 1 and _size(held) > half and _leads(held, top, shown):
            return node
    return None


def is_blank(lines: list[Line]) -> bool:
    """Whether there is content, and none of it shows."""
    content = [line for line in lines if not line.zone]
    return bool(content) and all(line.hidden for line in content)


def _leads(held: list[Line], top: int, shown: list[Line]) -> bool:
    """Whether the lines have a heading of the page's top level, or dwarf what shows."""
    if top:
        return any(line.level == top for line in held)
    return _size(held) > _FAR_MORE * _size(shown)


def _size(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)
