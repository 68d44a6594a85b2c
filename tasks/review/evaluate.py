"""Scoring extracted trees against corrected ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ...config.parts import RESERVED
from ..rules.lexicon import words
from ..tree import ENTRY, SECTION, TEXT_NODE, Node

_AGREE = 2 / 3  # the word F1 at which two texts are the same element


class _Element(NamedTuple):
    concept: str
    words: Counter[str]
    parent: int
    """The index of the concept or the record above it; -1 for the root."""


@dataclass
class Score:
    """Counts by concept, which add up over pages."""

    found: Counter[str] = field(default_factory=Counter)
    wanted: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    errors: int = 0

    def add(self, other: "Score") -> None:
        self.found += other.found
        self.wanted += other.wanted
        self.right += other.right
        self.errors += other.errors

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Found, wanted, precision, recall and F1 for each concept, then for all."""
        names = sorted(self.found + self.wanted)
        counts = [(n, self.found[n], self.wanted[n], self.right[n]) for n in names]
        counts.append(("(all)", self.found.total(), self.wanted.total(), self.right.total()))
        for name, found, wanted, right in counts:
            shares = (right, found), (right, wanted), (2 * right, found + wanted)
            yield name, found, wanted, *(f"{a / b:.2f}" if b else "-" for a, b in shares)

    @property
    def error_rate(self) -> float:
        """Logical errors per concept node (Chung et al., section 4.1)."""
        return self.errors / (self.found.total() or self.wanted.total() or 1)


def score(extracted: Node, corrected: Node) -> Score:
    """An element is right if the corrected tree has its concept and text under the same parent.

    As in the paper, neighbouring siblings that must move to one parent are one logical error.
    The paper counts only moves. Here each element to add, delete or rename is an error too.
    """
    found, wanted = _elements(extracted), _elements(corrected)
    pairs = _pair(found, wanted)
    right: Counter[str] = Counter()
    errors = len(found) + len(wanted) - 2 * len(pairs)
    moves: dict[int, list[int | None]] = defaultdict(list)
    for i, j in sorted(pairs.items()):
        parent = found[i].parent
        in_place = wanted[j].parent == (pairs.get(parent) if parent >= 0 else -1)
        moves[parent].append(None if in_place else wanted[j].parent)
        errors += found[i].concept != wanted[j].concept
        right[found[i].concept] += in_place and found[i].concept == wanted[j].concept
    errors += sum(to is not None for siblings in moves.values() for to, _ in groupby(siblings))
    return Score(_concepts(found), _concepts(wanted), +right, errors)


def _concepts(elements: list[_Element]) -> Counter[str]:
    return Counter(element.concept for element in elements)


def _elements(root: Node) -> list[_Element]:
    """Concept nodes and records in document order. One with no text goes by all that it holds."""
    elements: list[_Element] = []

    def visit(node: Node, parent: int) -> None:
        concept = node.attrs.get("concept", node.tag)
        if concept == ENTRY or concept not in (*RESERVED, SECTION, TEXT_NODE):
            own = [node.val, *(child.val for child in node.children if child.tag == TEXT_NODE)]
            elements.append(
                _Element(concept, Counter(words(" ".join(own)) or words(node.text())), parent)
            )
            parent = len(elements) - 1
        for child in node.children:
            visit(child, parent)

    for child in root.children:
        visit(child, -1)
    return elements


def _pair(found: list[_Element], wanted: list[_Element]) -> dict[int, int]:
    """One to one, the most alike first. Equal texts pair off by their parents, then in order."""
    pairs: dict[int, int] = {}
    taken = set()
    for *_, i, j in sorted(_offers(found, wanted)):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return pairs


def _offers(
    found: list[_Element], wanted: list[_Element]
) -> Iterator[tuple[bool, float, float, int, int]]:
    holders = defaultdict(list)
    for j, element in enumerate(wanted):
        for word in element.words or [""]:
            holders[word].append(j)
    for i, one in enumerate(found):
        for j in {j for word in one.words or [""] for j in holders[word]}:
            other = wanted[j]
            likeness, renamed = _likeness(one, other), one.concept != other.concept
            if likeness >= _AGREE and not (renamed and ENTRY in (one.concept, other.concept)):
                nested = one.parent >= 0 and other.parent >= 0
                above = _likeness(found[one.parent], wanted[other.parent]) if nested else 0
                yield renamed, -likeness, -above, i, j


def _likeness(one: _Element, other: _Element) -> float:
    size = one.words.total() + other.words.total()
    return 2 * (one.words & other.words).total() / size if size else 1
