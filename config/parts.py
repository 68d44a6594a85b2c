"""The parts of a topic that rules read. A rule is handed its part alone, and cached on it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from .constraints import Constraint

Kind = Literal["section", "field"]
Extent = Literal["token", "phrase", "line"]
ValueType = Literal["date", "email", "phone", "url"]
Weights = tuple[tuple[str, float], ...]

# Elements that are not concepts. Constraints look through them and allow them anywhere.
RESERVED = ("entry", "text", "other")

# Section 4.2 allows four levels, of which the root is the first.
MAX_DEPTH = 3


class Term(Struct, frozen=True):
    """How one concept shows in text. The instances include the concept's own name."""

    concept: str
    instances: tuple[str, ...]
    patterns: tuple[str, ...] = ()
    type: ValueType | None = None
    labels: tuple[str, ...] = ()


class Role(Struct, frozen=True):
    """What one concept does in a document. `Concept` explains each field."""

    concept: str
    kind: Kind | None = None
    type: ValueType | None = None
    items: str | None = None
    record: tuple[str, ...] = ()
    main: bool = False
    opening: bool = False
    extent: Extent = "token"


class Structure(Struct, frozen=True):
    """A topic without its instances: the concepts, and where each may stand."""

    name: str
    roles: tuple[Role, ...]
    constraints: tuple[Constraint, ...] = ()
    max_depth: int | None = MAX_DEPTH
    self_nesting: bool = False
    root_fields: bool = False
    """Fields may stand directly under the root, which the paper's content names may not."""

    def allows_path(self, path: Sequence[str]) -> bool:
        """May the last concept stand under the others? The path leaves out the root."""
        if not path or path[-1] in RESERVED:
            return True
        *above, concept = (name for name in path if name not in RESERVED)
        parents = self._parents(concept)
        return (
            len(above) + 1 in self.depths(concept, len(above) + 1)
            and (not parents or not parents.isdisjoint([self.name, *above]))
            and not any(self._keeps_apart(ancestor, concept) for ancestor in above)
        )

    def allows_nesting(self, outer: str, inner: str) -> bool:
        """May one concept stand under another, where what is above them is not yet known?"""
        outers, inners = self.depths(outer), self.depths(inner)
        return (
            bool(outers and inners)
            and min(outers) < max(inners)
            and self._parents(outer) != {inner}
            and not self._keeps_apart(outer, inner)
        )

    def allows_siblings(self, one: str, other: str) -> bool:
        """May the two concepts be children of one element?"""
        if one in RESERVED or other in RESERVED:
            return True
        return (
            not self.depths(one).isdisjoint(self.depths(other))
            and self._parents(one) != {other}
            and self._parents(other) != {one}
            and Constraint("sibling", (one, other), negated=True) not in self.constraints
            and Constraint("sibling", (other, one), negated=True) not in self.constraints
        )

    def depths(self, concept: str, deepest: int = 16) -> set[int]:
        """Where the concept may stand. The root has depth 0."""
        depths = set(range(1, (self.max_depth or deepest) + 1))
        role = next((role for role in self.roles if role.concept == concept), Role(concept))
        if role.kind == "section":
            depths &= {1}
        elif role.kind == "field" and not (self.root_fields or role.main):
            depths -= set() if self.name in self._parents(concept) else {1}
        for constraint in self.constraints:
            if constraint.concepts == (concept,):
                depths = set(filter(constraint.holds_at, depths))
        return depths

    def _parents(self, concept: str) -> set[str]:
        """The concept must stand under one of these, if there are any."""
        return {
            constraint.concepts[0]
            for constraint in self.constraints
            if constraint.predicate == "parent"
            and not constraint.negated
            and constraint.concepts[1] == concept
        }

    def _keeps_apart(self, outer: str, inner: str) -> bool:
        """Siblings are at one level of abstraction, so neither may stand under the other."""
        return (
            (outer == inner and not self.self_nesting)
            or Constraint("parent", (outer, inner), negated=True) in self.constraints
            or Constraint("sibling", (outer, inner)) in self.constraints
            or Constraint("sibling", (inner, outer)) in self.constraints
        )
