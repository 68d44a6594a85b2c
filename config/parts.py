"""The parts of a topic that rules read. A rule is handed its part alone, and cached on it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from .constraints import Constraint

Kind = Literal["section", "field"]
ValueType = Literal["date", "email", "phone", "url"]


class Term(Struct, frozen=True):
    """How one concept shows in text. The instances include the concept's own name."""

    concept: str
    instances: tuple[str, ...]
    patterns: tuple[str, ...] = ()
    type: ValueType | None = None


class Role(Struct, frozen=True):
    """What one concept does in a document. `Concept` explains each field."""

    concept: str
    kind: Kind | None = None
    type: ValueType | None = None
    items: str | None = None
    record: tuple[str, ...] = ()
    main: bool = False
    opening: bool = False


class Structure(Struct, frozen=True):
    """A topic without its instances: the concepts, and where each may stand."""

    name: str
    roles: tuple[Role, ...]
    constraints: tuple[Constraint, ...] = ()

    def allows_path(self, path: Sequence[str]) -> bool:
        """May the last concept stand under the others? The path leaves out the root."""
        raise NotImplementedError

    def allows_siblings(self, one: str, other: str) -> bool:
        raise NotImplementedError
