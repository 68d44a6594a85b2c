"""An instance that the pages speak for."""

from typing import NamedTuple


class Offer(NamedTuple):
    worth: float
    """Roughly, how many pages' worth of text it should put right, less what it may spoil."""
    concept: str
    instance: str
    example: str
