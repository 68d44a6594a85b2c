"""Concept constraints (Chung et al., sections 2.2 and 4.2)."""

import re
from typing import Literal

from msgspec import Struct


class Constraint(Struct, frozen=True):
    """`parent(a, b)`, `sibling(a, b)` or `depth(a) > 1`, perhaps negated."""

    predicate: Literal["parent", "sibling", "depth"]
    concepts: tuple[str, ...]
    negated: bool = False
    operator: str = ""
    depth: int = 0


def parse_constraint(text: str) -> Constraint:
    match = re.fullmatch(r"(not )?(parent|sibling|depth)\((.*)\)(?: ([=<>]) (\d+))?", text)
    if not match:
        raise ValueError(f"cannot read the constraint {text!r}")
    negated, predicate, names, operator, depth = match.groups()
    concepts = tuple(name.strip() for name in names.split(","))
    return Constraint(predicate, concepts, bool(negated), operator or "", int(depth or 0))
