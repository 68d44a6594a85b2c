"""A topic: the concepts that the user lists, and how they may be arranged."""

from pydantic import BaseModel, ConfigDict

from .constraints import parse_constraint
from .parts import Kind, Role, Structure, Term, ValueType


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
    """This section may open the page without a heading."""


class Topic(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    concepts: dict[str, Concept]
    constraints: tuple[str, ...] = ()

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(
            Term(name, (name, *concept.instances), concept.patterns, concept.type)
            for name, concept in self.concepts.items()
        )

    @property
    def structure(self) -> Structure:
        roles = tuple(
            Role(name, **concept.model_dump(exclude={"instances", "patterns"}))
            for name, concept in self.concepts.items()
        )
        return Structure(self.name, roles, tuple(map(parse_constraint, self.constraints)))
