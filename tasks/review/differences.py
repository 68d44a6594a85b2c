"""How two documents of one page differ, as the old and the new text of each element."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, NamedTuple

from rapidfuzz.distance import Prefix

from ...config.parts import RESERVED
from ..corrections.place import key_of
from ..tree import ENTRY, OTHER, Node
from .columns import shortened

Kind = Literal["gained", "lost", "changed", "boilerplate"]
_CONTEXT = 4  # words that are shown before the first that differs


class Difference(NamedTuple):
    kind: Kind
    concept: str
    old: str
    new: str
    number: int | None = None
    """Which of the new document's elements of this concept it is, from 0."""


def differences(old: Node, new: Node) -> Iterator[Difference]:
    """Confidences and reasons are left out, as every training changes those.

    title "Sale"        title "Elm chair"        changed title: "Sale" to "Elm chair"
    text "$9"           price "$9"          →    gained price: "$9"
    """
    was, now = _texts(old), _texts(new)
    for concept in sorted({*was, *now} - {*RESERVED}):
        for before, after in _unequal(was[concept], now[concept]):
            if before is None or after is None:
                kind: Kind = "gained" if before is None else "lost"
            else:
                kind = "changed"
            texts = _from_first_difference(_at(was[concept], before), _at(now[concept], after))
            yield Difference(kind, concept, *texts, after)
    if (had := len(was[ENTRY])) != (has := len(now[ENTRY])):
        yield Difference("changed", ENTRY, f"{had:,} in all", f"{has:,} in all")
    if moved := list(_unequal(was[OTHER], now[OTHER])):
        left = " ".join(_at(was[OTHER], before) for before, _ in moved)
        joined = " ".join(_at(now[OTHER], after) for _, after in moved)
        yield Difference("boilerplate", OTHER, shortened(left.strip()), shortened(joined.strip()))


def _texts(document: Node) -> dict[str, list[str]]:
    """Of each tag's elements, in reading order. For `other`, those of its lines."""
    found: dict[str, list[str]] = defaultdict(list)
    for node in (node for child in document.children for node in child.walk()):
        found[node.tag] += [one.text() for one in (node.children if node.tag == OTHER else [node])]
    return found


def _unequal(old: list[str], new: list[str]) -> Iterator[tuple[int | None, int | None]]:
    """The positions of the texts that took each other's place, or of one alone."""
    keys = ([key_of(text) or text for text in texts] for texts in (old, new))
    for verb, *edges in SequenceMatcher(None, next(keys), next(keys), False).get_opcodes():
        if verb != "equal":
            yield from zip_longest(range(*edges[:2]), range(*edges[2:]))


def _at(texts: list[str], position: int | None) -> str:
    return "" if position is None else texts[position]


def _from_first_difference(old: str, new: str) -> tuple[str, str]:
    """Two long texts that begin alike would be shortened to the same."""
    if (shortened(old), shortened(new)) == (old, new):
        return old, new
    shared = old[: Prefix.similarity(old, new)].split(" ")
    start = len(" ".join(shared[: -_CONTEXT - 1]))
    return shortened("…" * bool(start) + old[start:]), shortened("…" * bool(start) + new[start:])
