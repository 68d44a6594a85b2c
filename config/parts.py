"""The parts of a topic that rules read. A rule is handed its part alone, and cached on it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from .constraints import Constraint

ConceptKind = Literal["section", "field"]
Extent = Literal["token", "phrase", "line", "match"]
ValueType = Literal["date", "email", "phone", "url", "number", "money", "quantity", "duration"]
TagWeights = tuple[tuple[str, float], ...]

# The types that elements give as `value` and `unit`.
AMOUNTS = ("number", "money", "quantity", "duration")

# Elements that are not concepts. Constraints look through them and allow them anywhere.
TRANSPARENT = ("entry", "text", "other")
# A `section` is one that no concept names. It counts as a level.
RESERVED = (*TRANSPARENT, "section")
SECTION_CONCEPT = "section-item"  # what a concept that format 1 let be called `section` becomes

ROOT = ""  # stands for a section where there is none

# Section 4.2 allows four levels, of which the root is the first.
MAX_DEPTH = 3
MAX_SECTION_LEVELS = 6  # as many as HTML has headings


class Term(Struct, frozen=True):
    """How one concept shows in text. The instances include the concept's own name."""

    concept: str
    instances: tuple[str, ...]
    patterns: tuple[str, ...] = ()
    type: ValueType | None = None
    labels: tuple[str, ...] = ()


class Signs(Struct, frozen=True):
    """What the scorer of fields reads of a concept. No instance or label is in it, so that an edit
    of those leaves most pages cached."""

    concept: str
    has_instances: bool = False
    has_labels: bool = False
    patterns: tuple[str, ...] = ()
    select: tuple[str, ...] = ()
    reject: tuple[str, ...] = ()
    is_asked: bool = False
    """It has a question for a reader, so the rules are not expected to find it."""


class Role(Struct, frozen=True):
    """What one concept does in a document. `Concept` explains each field."""

    concept: str
    kind: ConceptKind | None = None
    type: ValueType | None = None
    items: str | None = None
    record: tuple[str, ...] = ()
    main: bool = False
    opening: bool = False
    extent: Extent = "token"
    one: bool = False
    parts: tuple[str, ...] = ()
    """The named groups of its patterns, which are its child elements."""
    introduces: bool = False
    """Its name or an instance is a word for the text that opens a page, such as 'overview'."""


class Structure(Struct, frozen=True, dict=True, cache_hash=True):
    """A topic without its instances: the concepts, and where each may stand."""

    name: str
    roles: tuple[Role, ...]
    constraints: tuple[Constraint, ...] = ()
    max_depth: int | None = MAX_DEPTH
    self_nesting: bool = False
    root_fields: bool = False
    """Fields may stand directly under the root, which the paper's content names may not."""

    def role(self, concept: str) -> Role:
        """A name that is no concept has the default role."""
        return self._roles.get(concept) or Role(concept)

    def outers(self, section: str) -> tuple[str, ...]:
        """The sections that this one may stand directly in, with `ROOT` for the top level.

        no constraint                                   (ROOT,)
        parent(career, teaching)                        ("career",)
        parent(career, teaching), parent(cv, teaching)  (ROOT, "career"), in the topic `cv`
        """
        parents = self._parents(section)
        outers = [p for p in parents if p in self._roles and self.role(p).kind != "field"]
        return (ROOT, *outers) if self.name in parents or not outers else tuple(outers)

    @cached_property
    def inner(self) -> tuple[str, ...]:
        """The concepts of the kind `section` that may stand in another."""
        sections = (role.concept for role in self.roles if role.kind == "section")
        return tuple(name for name in sections if self.outers(name) != (ROOT,))

    def levels(self, section: str) -> set[int]:
        """The depths to which its outer sections lead. None, if they only lead in a circle."""
        levels, reached = set(), {section}
        for level in range(1, MAX_SECTION_LEVELS + 1):
            reached = {outer for name in reached for outer in self.outers(name)}
            if ROOT in reached:
                levels.add(level)
                reached.remove(ROOT)
            if not reached:
                break
        return levels

    @cached_property
    def has_parts(self) -> bool:
        return any(role.parts for role in self.roles)

    def is_part(self, outer: str, inner: str) -> bool:
        return inner in self.role(outer).parts

    def allows_path(self, path: Sequence[str]) -> bool:
        """May the last concept stand under the others? The path leaves out the root."""
        if not path or path[-1] in TRANSPARENT:
            return True
        *above, concept = (name for name in path if name not in TRANSPARENT)
        outer, parents = above[-1] if above else ROOT, self._parents(concept)
        return self.is_part(outer, concept) or (
            len(above) + 1 in self.depths(concept, len(above) + 1)
            and (not parents or any(name in parents for name in (self.name, *above)))
            and (self.role(concept).kind != "section" or outer in self.outers(concept))
            and not any(self._keeps_apart(ancestor, concept) for ancestor in above)
        )

    def allows_nesting(self, outer: str, inner: str) -> bool:
        """May one concept stand under another, where what is above them is not yet known?"""
        outers, inners = self.depths(outer), self.depths(inner)
        return (
            bool(outers and inners)
            and min(outers) < max(inners)
            and self._parents(outer) != (inner,)
            and (self.role(inner).kind != "section" or outer in self.outers(inner))
            and not self._keeps_apart(outer, inner)
        )

    def allows_siblings(self, one: str, other: str) -> bool:
        """May the two concepts be children of one element?"""
        if one in TRANSPARENT or other in TRANSPARENT:
            return True
        return (
            not self.depths(one).isdisjoint(self.depths(other))
            and self._parents(one) != (other,)
            and self._parents(other) != (one,)
            and Constraint("sibling", (one, other), negated=True) not in self._about[other]
            and Constraint("sibling", (other, one), negated=True) not in self._about[one]
        )

    def depths(self, concept: str, deepest: int = 16) -> set[int]:
        """Where the concept may stand. The root has depth 0."""
        depths = set(range(1, (self.max_depth or deepest) + 1))
        role = self.role(concept)
        if role.kind == "section":
            depths &= self.levels(concept)
        elif role.kind == "field" and not (self.root_fields or role.main):
            depths -= set() if self.name in self._parents(concept) else {1}
        for constraint in self._about[concept]:
            if constraint.predicate == "depth":
                depths = set(filter(constraint.holds_at, depths))
        return depths

    @cached_property
    def _roles(self) -> dict[str, Role]:
        return {role.concept: role for role in self.roles}

    @cached_property
    def _about(self) -> dict[str, list[Constraint]]:
        """The constraints by their last concept, so that no question reads them all."""
        about = defaultdict(list)
        for constraint in dict.fromkeys(self.constraints):
            about[constraint.concepts[-1]].append(constraint)
        return about

    def _parents(self, concept: str) -> tuple[str, ...]:
        """The concept must stand under one of these, if there are any."""
        about = self._about[concept]
        return tuple(c.concepts[0] for c in about if c.predicate == "parent" and not c.negated)

    def _keeps_apart(self, outer: str, inner: str) -> bool:
        """Siblings are at one level of abstraction, so neither may stand under the other."""
        return (
            (outer == inner and not self.self_nesting)
            or Constraint("parent", (outer, inner), negated=True) in self._about[inner]
            or Constraint("sibling", (outer, inner)) in self._about[inner]
            or Constraint("sibling", (inner, outer)) in self._about[outer]
        )
