"""Concept constraints (Chung et al., sections 2.2 and 4.2)."""

import re
from typing import Literal

from msgspec import Struct

_NAME = r"""['"]?([^\s(),'"]+)['"]?"""
_NOT = r"(not\b ?|¬ ?)?"
_RELATION = re.compile(rf"{_NOT}(parent|sibling) ?\( ?{_NAME} ?[,;] ?{_NAME} ?\)", re.IGNORECASE)
_DEPTH = re.compile(rf"{_NOT}depth ?\( ?{_NAME} ?\) ?([<>=!]=|[<>=]) ?(\d{{1,3}})", re.IGNORECASE)

# The paper has =, < and >. Each other comparison is the negation of one of them.
_OPPOSITES = {"!=": "=", "<=": ">", ">=": "<"}


class Constraint(Struct, frozen=True):
    """`parent(a, b)`, `sibling(a, b)` or `depth(a) > 1`, perhaps negated."""

    predicate: Literal["parent", "sibling", "depth"]
    concepts: tuple[str, ...]
    negated: bool = False
    operator: str = ""
    depth: int = 0

    def __str__(self) -> str:
        comparison = f" {self.operator} {self.depth}" if self.operator else ""
        return f"{'not ' * self.negated}{self.predicate}({', '.join(self.concepts)}){comparison}"

    def holds_at(self, depth: int) -> bool:
        """Does this depth constraint let its concept stand at that depth?"""
        comparisons = {"=": depth == self.depth, "<": depth < self.depth, ">": depth > self.depth}
        return comparisons[self.operator] != self.negated


def parse_constraint(text: str) -> Constraint:
    """Read one constraint, whatever its spacing and the case of its keywords."""
    text = " ".join(text.split())
    if match := _RELATION.fullmatch(text):
        negated, predicate, one, other = match.groups()
        is_parent = predicate.lower() == "parent"
        return Constraint("parent" if is_parent else "sibling", (one, other), bool(negated))
    if match := _DEPTH.fullmatch(text):
        negated, name, operator, depth = match.groups()
        opposite = _OPPOSITES.get(operator)
        negated = bool(negated) != bool(opposite)
        return Constraint("depth", (name,), negated, opposite or operator[0], int(depth))
    raise ValueError(
        f"cannot read the constraint {text!r}; write parent(a, b), sibling(a, b) or "
        "depth(a) > 1 (or =, <), with 'not' in front to negate it"
    )
