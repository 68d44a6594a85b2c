"""A stretch of text that may be the value of a field."""

from collections.abc import Hashable

from msgspec import Struct

from ..layout.model import Statement, TextRange
from .linear import Features
from .mention import Mention


class Candidate(Struct, eq=False):
    concept: str
    at: TextRange
    text: str
    features: Features = {}
    label: str = ""
    """The text that names it on the page."""
    mention: Mention | None = None
    """The strongest of its concept that it holds."""
    statement: Statement | None = None
    """That which has the same value."""
    value: str = ""
    """What all spellings of a page's one value have in common."""
    slot: Hashable = None
    """Its place in a record, which is the same in the list's other records."""
    traits: tuple[str, ...] = ()
    score: float = 0
    probability: float = 0
    support: float = 0
    """The probability of all candidates that say much the same."""
    lost: str = ""
    """Why it is no field. Empty if it is one."""

    @property
    def is_shown(self) -> bool:
        """False where only a statement has it."""
        return self.at.end > 0
