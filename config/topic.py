"""A topic: the concepts that the user lists, and how they may be arranged."""

from typing import get_args

from pydantic import BaseModel, ConfigDict

from .constraints import parse_constraint
from .parts import MAX_DEPTH, Extent, Kind, Role, Structure, Term, ValueType, Weights

# The values of Chung et al., section 4. The weights are ours, in the order of their list.
DELIMITERS = (",", ":", ";", "/")
GROUP_TAGS = {
    "h1": 100, "h2": 95, "h3": 90, "h4": 85, "h5": 80, "h6": 75,
    "div": 60, "p": 55, "tr": 50, "td": 45, "dd": 40, "li": 35, "title": 30,
    "u": 25, "strong": 20, "b": 15, "em": 10, "i": 5,
}  # fmt: skip
LIST_TAGS = ("body", "table", "dl", "ul", "ol", "dir", "menu")


class Concept(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind | None = None
    """The paper's title names are sections and its content names are fields."""
    instances: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    type: ValueType | None = None
    """A kind of value that is recognised without instances."""
    items: str | None = None
    """The field that each item of this section is, as each step of some instructions."""
    record: tuple[str, ...] = ()
    """The fields that a record of this section usually has, the most usual first."""
    main: bool = False
    """This field is the page's main title or name."""
    opening: bool = False
    """This section may open the page without a heading. Where two may, the second takes the prose."""
    extent: Extent = "token"
    """How much text this field takes: its token, the unnamed tokens after it too, or its line."""


class Topic(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    concepts: dict[str, Concept]
    constraints: tuple[str, ...] = ()
    max_depth: int | None = MAX_DEPTH
    """No concept stands deeper than this. The root has depth 0."""
    self_nesting: bool = False
    """A concept may occur twice on a path."""
    delimiters: tuple[str, ...] = DELIMITERS
    group_tags: dict[str, float] = dict(GROUP_TAGS)
    list_tags: tuple[str, ...] = LIST_TAGS

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(
            Term(name, (name, *concept.instances), concept.patterns, self._type(name))
            for name, concept in self.concepts.items()
        )

    @property
    def structure(self) -> Structure:
        roles = tuple(
            Role(name, c.kind, self._type(name), c.items, c.record, c.main, c.opening, c.extent)
            for name, c in self.concepts.items()
        )
        constraints = tuple(map(parse_constraint, self.constraints))
        return Structure(self.name, roles, constraints, self.max_depth, self.self_nesting)

    @property
    def weights(self) -> Weights:
        return tuple(sorted(self.group_tags.items()))

    def _type(self, name: str) -> ValueType | None:
        """A concept that is named after a type has that type, unless it is given another."""
        named = (type for type in get_args(ValueType) if type == name.lower())
        return self.concepts[name].type or next(named, None)
