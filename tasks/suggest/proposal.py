"""What a sample of pages suggests, before the whole corpus is searched for it."""

from typing import NamedTuple


class Proposal(NamedTuple):
    score: float
    """Roughly, how much text it should put right."""
    concept: str
    """Empty for a heading or a label that resembles none."""
    instance: str
    example: str
    in_values: bool = False
    """It is a word of a field's values, and no heading or label."""
