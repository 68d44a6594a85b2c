"""Scoring extracted trees against corrected ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ...config.parts import RESERVED
from ..text.words import lemmas
from ..tree import ENTRY, TEXT_NODE, Node

_AGREE = 2 / 3  # the word F1 at which two texts are the same element


class _Scored(NamedTuple):
    concept: str
    words: Counter[str]
    parent: int
    """The index of the concept or the record above it; -1 for the root."""
    section: int
    """The index of the innermost section that it is or stands in, or -1."""
    own: Counter[str]
    """The words of its value, unless that is a heading."""
    free: Counter[str]
    """The words of the text without a concept that it holds."""


@dataclass
class Score:
    """Counts by concept, which add up over pages."""

    found: Counter[str] = field(default_factory=Counter)
    wanted: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    errors: int = 0
    text: "Score | None" = None
    """The same counts for the words under each section."""

    def add(self, other: "Score") -> None:
        self.found += other.found
        self.wanted += other.wanted
        self.right += other.right
        self.errors += other.errors
        if other.text:
            self.text = self.text or Score()
            self.text.add(other.text)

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
    The paper counts only moves. Here each element to add, delete or rename is an error too,
    and so is the text that must move from one section to another. A section that a third of its
    words must leave or join is not right.
    """
    sections = _section_concepts(extracted) | _section_concepts(corrected)
    found, wanted = _elements(extracted, sections), _elements(corrected, sections)
    pairs = _pair(found[:-1], wanted[:-1])
    strays = _strays(found, wanted, pairs)
    spoilt = _spoilt(wanted, strays)
    right: Counter[str] = Counter()
    errors = len(found[:-1]) + len(wanted[:-1]) - 2 * len(pairs) + len(strays)
    moves: dict[int, list[int | None]] = defaultdict(list)
    for i, j in sorted(pairs.items()):
        parent = found[i].parent
        in_place = wanted[j].parent == (pairs.get(parent) if parent >= 0 else -1)
        moves[parent].append(None if in_place else wanted[j].parent)
        errors += found[i].concept != wanted[j].concept
        right[found[i].concept] += (
            in_place and found[i].concept == wanted[j].concept and j not in spoilt
        )
    errors += sum(to is not None for siblings in moves.values() for to, _ in groupby(siblings))
    text = _text_score(found, wanted)
    return Score(_concepts(found[:-1]), _concepts(wanted[:-1]), +right, errors, text)


def _text_score(found: list[_Scored], wanted: list[_Scored]) -> Score:
    have, want = _words_by_section(found), _words_by_section(wanted)
    return Score(
        +Counter({name: held.total() for name, held in have.items()}),
        +Counter({name: held.total() for name, held in want.items()}),
        +Counter({name: (held & want[name]).total() for name, held in have.items()}),
    )


def _words_by_section(elements: list[_Scored]) -> dict[str, Counter[str]]:
    held: dict[str, Counter[str]] = defaultdict(Counter)
    for element in elements:
        if element.section >= 0:
            held[elements[element.section].concept].update(element.own + element.free)
    return held


def _strays(
    found: list[_Scored], wanted: list[_Scored], pairs: dict[int, int]
) -> Counter[tuple[int, int]]:
    """How many words of free text must move from one corrected section to another; -1 is none.

    People cut text anew as they edit, so it is compared as words. What moves with a record, or
    with an element that is added or deleted, is that element's error.
    """
    matched = [*pairs.items(), (-1, -1)]
    lacking: dict[str, list[int]] = defaultdict(list)
    for i, j in matched:
        for word in (wanted[j].free - found[i].free).elements():
            lacking[word].append(wanted[j].section)
    strays: Counter[tuple[int, int]] = Counter()
    for i, j in matched:
        for word in (found[i].free - wanted[j].free).elements():
            if lacking[word] and (to := lacking[word].pop()) != wanted[j].section:
                strays[wanted[j].section, to] += 1
    return strays


def _spoilt(wanted: list[_Scored], strays: Counter[tuple[int, int]]) -> set[int]:
    sizes, moving = Counter[int](), Counter[int]()
    for element in wanted:
        sizes[element.section] += element.own.total() + element.free.total()
    for (source, to), count in strays.items():
        moving.update({source: count, to: count})
        sizes[source] += count
    return {j for j, count in moving.items() if 3 * count >= sizes[j]}


def _concepts(elements: list[_Scored]) -> Counter[str]:
    return Counter(element.concept for element in elements)


def _concept(node: Node) -> str:
    return node.attrs.get("concept", node.tag)


def _section_concepts(root: Node) -> set[str]:
    """No topic is at hand, so a section is known by what it holds: below the first level, a
    heading and more. A field with parts has no text of its own."""
    inner = (node for child in root.children for node in child.walk() if node.val)
    return {_concept(node) for node in [*root.children, *inner] if node.children} - {*RESERVED}


def _elements(root: Node, sections: set[str]) -> list[_Scored]:
    """Concept nodes and records in document order. One with no text goes by all that it holds.

    The root comes last, so that it has the index -1.
    """
    top = _Scored(root.tag, Counter(), -1, -1, Counter(), Counter())
    elements: list[_Scored] = []

    def visit(node: Node, parent: int) -> None:
        concept, above = _concept(node), elements[parent] if parent >= 0 else top
        if concept == ENTRY or concept not in (*RESERVED, TEXT_NODE):
            texts = [node.val, *(child.val for child in node.children if child.tag == TEXT_NODE)]
            own = Counter(lemmas(" ".join(texts)))
            known_by = own or Counter(lemmas(node.text()))
            section = len(elements) if concept in sections else above.section
            value = Counter() if concept in sections else own
            elements.append(_Scored(concept, known_by, parent, section, value, Counter()))
            parent = len(elements) - 1
        elif concept != TEXT_NODE or parent < 0 or not above.own:
            above.free.update(lemmas(node.val))
        for child in node.children:
            visit(child, parent)

    for child in root.children:
        visit(child, -1)
    return [*elements, top]


def _pair(found: list[_Scored], wanted: list[_Scored]) -> dict[int, int]:
    """One to one, the most alike first. Equal texts pair off by their parents, then in order."""
    pairs: dict[int, int] = {}
    taken = set()
    for *_, i, j in sorted(_offers(found, wanted)):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return pairs


def _offers(
    found: list[_Scored], wanted: list[_Scored]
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


def _likeness(one: _Scored, other: _Scored) -> float:
    size = one.words.total() + other.words.total()
    return 2 * (one.words & other.words).total() / size if size else 1
