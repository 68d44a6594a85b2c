"""A document as a set of label paths (Chung et al., section 3.2)."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby, islice
from typing import NamedTuple

from msgspec import Struct

from ..tree import TEXT, TEXT_NODE, Node

# Text with no concept. It may stand anywhere, so it has no say in order and repetition.
FREE = (TEXT, TEXT_NODE)

MAX_LEVELS = 16  # of a schema; whatever lies deeper is mapped as text
MAX_RUNS = 40


class LabelPath(NamedTuple):
    """One path in one document."""

    path: str
    siblings: int
    """The paper's `num`: the most such elements under one parent."""
    position: int
    """Their mean place among their siblings, in thousandths, so that sums are exact."""
    elements: int
    holders: int
    """The parents that hold one or more."""
    plurals: int
    """The parents that hold two or more."""


class Profile(Struct, array_like=True):
    """All that schema discovery reads of one document."""

    paths: list[LabelPath]
    sequences: list[tuple[str, str]]
    """Each element's path, and the names of its children with spaces between."""
    attributes: list[tuple[str, str]]
    """Element names with the names of their attributes."""


def label_paths(tree: Node) -> Profile:
    """
    resume                 resume
    ├─ education           resume/education         siblings 2, position 1.5
    │  └─ degree     =>    resume/education/degree  siblings 1, position 1
    └─ education
    """
    places: dict[str, list[list[int]]] = defaultdict(list, {tree.tag: [[1]]})
    sequences, attributes = [], {(tree.tag, name) for name in tree.attrs}
    parents = [(tree.tag, tree)]
    for path, parent in parents:
        held: dict[str, list[int]] = defaultdict(list)
        names: list[str] = []
        for child in parent.children:
            held[child.tag].append(len(names) + 1)
            if child.tag not in FREE:
                names.append(child.tag)
            for name in child.attrs:
                attributes.add((child.tag, name))
            if child.children and path.count("/") + 2 < MAX_LEVELS:
                parents.append((f"{path}/{child.tag}", child))
        for name, positions in held.items():
            places[f"{path}/{name}"].append(positions)
        if names:
            sequences.append((path, " ".join(shortened(names))))
    return Profile([_summary(*item) for item in places.items()], sequences, sorted(attributes))


def shortened(names: Iterable[str]) -> tuple[str, ...]:
    """Enough of a child sequence to show its pattern: its first runs, each cut to two."""
    return tuple(name for _, run in islice(groupby(names), MAX_RUNS) for name in islice(run, 2))


def _summary(path: str, by_parent: list[list[int]]) -> LabelPath:
    counts = [len(positions) for positions in by_parent]
    position = 1000 * sum(map(sum, by_parent)) // sum(counts)
    plurals = len(counts) - counts.count(1)
    return LabelPath(path, max(counts), position, sum(counts), len(counts), plurals)
