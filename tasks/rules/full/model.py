"""What the full rules hand on to one another."""

import re

from msgspec import Struct

from ....config.parts import ValueType
from ...layout.model import Heading, Layout
from ..lexicon import Hit

SPACED_OUT = re.compile(r"(?:[^\W\d] ){3,}[^\W\d](?: ?:)?")  # E D U C A T I O N


class Token(Struct, array_like=True, gc=False):
    """The text `start` to `end` of a line."""

    start: int
    end: int
    type: ValueType | None = None
    label: bool = False
    """It ends in a colon, so it names what follows."""
    joined: bool = False
    """No more than a comma, a dash or a bracket parts it from the token before."""


class Evidence(Struct, array_like=True, gc=False):
    """All that speaks for a concept on a page. None of it is weighed yet."""

    hits: list[list[Hit]]
    """For each line."""
    named: dict[str, list[str]]
    """The concepts that each class list, column header and label speaks of."""


class Tokenized(Struct, gc=False):
    layout: Layout
    headings: list[Heading]
    tokens: list[list[Token]]
    """For each line."""


class Identified(Tokenized):
    hits: list[list[Hit]]
    named: dict[str, list[str]]


class Field(Struct, array_like=True, gc=False):
    """The text from `start` in the line `line` to `end` in the line `last_line`."""

    concept: str
    why: str
    line: int
    start: int
    end: int
    last_line: int

    def overlaps(self, other: "Field") -> bool:
        start = max((self.line, self.start), (other.line, other.start))
        return start < min((self.last_line, self.end), (other.last_line, other.end))


class Section(Struct, array_like=True, gc=False):
    """The lines `first` to `last`, the last excluded."""

    concept: str
    why: str
    first: int
    last: int
    heading: int = 0
    """Where its heading ends in the first line; 0 if it has none."""
    entries: list[tuple[int, int]] = []
    """The lines of each record."""
    sections: list["Section"] = []
    confidence: float = 1

    def stretches(self) -> list[range]:
        """Its own lines: those around the sections in it."""
        return gaps(range(self.first, self.last), self.sections)


def gaps(lines: range, sections: list[Section]) -> list[range]:
    """The stretches of the lines that none of the sections holds."""
    edges = [lines.start, *(edge for s in sections for edge in (s.first, s.last)), lines.stop]
    return [range(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]


class Grouped(Struct, array_like=True, gc=False):
    """The outermost sections, and all fields, in reading order."""

    sections: list[Section]
    fields: list[Field]
