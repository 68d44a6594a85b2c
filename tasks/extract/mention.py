"""The places where a page shows a concept. Nothing here is weighed yet."""

from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from ..layout.model import Statement

NearMatch = Literal["stem", "spelling", "compound", "prefix", "word", "part"]
"""How a word of a heading resembles an instance, from the nearest down. With the instances
'payments', 'office hours' and 'Kursziel':

stem      'Payment'          the same stem
spelling  'Paymnets'         a slip of the pen
compound  'Prepayments'      the instance ends the word, so it says what kind of thing that is
prefix    'Kurszielgruppe'   the instance stands earlier in the word
word      'Credit hours'     one word of a longer instance
part      'Kurszeiten'       the two begin or end alike
"""
NEAR_MATCHES = get_args(NearMatch)

Kind = Literal["instance", "pattern", "type", "amount", "classifier", NearMatch]

Fit = Literal["name", "label", "name_in_part", "label_in_part"]
"""How a name in the markup fits a field. Its last words are the field's own name or one of its
labels, as in `product-price`, or else it only holds one, as in `price-note`."""


class Mention(NamedTuple):
    """The text `start` to `end` of a line, with one kind of evidence for a concept."""

    start: int
    end: int
    concept: str
    kind: Kind = "instance"
    term: str = ""
    """The instance that it matches or resembles, or the type whose form it has."""

    @property
    def why(self) -> str:
        if self.kind in ("type", "amount"):
            return f"has the form of its type, {self.term}"
        if self.kind in NEAR_MATCHES:
            return f"like '{self.term}'"
        return f"instance '{self.term}'" if self.kind == "instance" else self.kind


class Mentions(Struct, array_like=True, gc=False):
    """All those of a page."""

    lines: list[list[Mention]]
    """For each line, those in its text."""
    named: dict[str, list[str]]
    """The concepts that each class list, column header and label speaks of."""
    labels: dict[int, list[Mention]] = {}
    """By line, the names and `labels` of fields."""
    stated: dict[str, list[tuple[Fit, Statement]]] = {}
    """By field, the statements whose property names it, the best first."""
    label_words: dict[str, list[str]] = {}
    """The fields that have a longer label with this word in it."""
    markup: dict[str, dict[str, Fit]] = {}
    """By a list of classes or the address of a link, the fields that it names."""
