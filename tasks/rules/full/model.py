"""What the full rules hand on to one another."""

import re

from msgspec import Struct
from msgspec.structs import astuple, replace

from ....config.parts import ValueType
from ...layout.model import Heading, Layout, Statement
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
    labels: dict[int, list[Hit]] = {}
    """By line, the names and `labels` of fields."""
    stated: dict[str, list[Statement]] = {}
    """By field, the statements whose property names it."""
    label_words: dict[str, list[str]] = {}
    """The fields that have a longer label with this word in it."""


class Tokenized(Struct, gc=False):
    layout: Layout
    headings: list[Heading]
    tokens: list[list[Token]]
    """For each line."""


class Identified(Tokenized):
    """The page with the members of its `Evidence`."""

    hits: list[list[Hit]]
    named: dict[str, list[str]]
    labels: dict[int, list[Hit]] = {}
    stated: dict[str, list[Statement]] = {}
    label_words: dict[str, list[str]] = {}

    @classmethod
    def of(
        cls, layout: Layout, headings: list[Heading], tokens: list[list[Token]], found: Evidence
    ) -> "Identified":
        return cls(layout, headings, tokens, *astuple(found))


class Field(Struct, array_like=True, gc=False):
    """The text from `start` in the line `line` to `end` in the line `last_line`."""

    concept: str
    why: str
    line: int
    start: int
    end: int
    last_line: int
    confidence: float = 1
    label: str = ""
    """The text that names it on the page."""
    parts: list["Field"] = []
    until: str = ""
    """The date that ends its range, where other fields stand between the two."""

    def text(self, layout: Layout) -> str:
        lines = [line.text for line in layout.lines[self.line : self.last_line + 1]]
        lines[-1] = lines[-1][: self.end]
        return " ".join(lines)[self.start :]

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
    shared: list[tuple[int, str]] = []
    """The first line of each entry that shares a field with the one before, and that field."""
    selected: bool = False
    """The user's selector made it."""

    def outside(self, lines: range) -> list["Section"]:
        """What is left of it before these lines, and after them."""
        last, first = min(self.last, lines.start), max(self.first, lines.stop)
        before = replace(self, last=last, sections=[s for s in self.sections if s.last <= last])
        after = replace(self, first=first, sections=[s for s in self.sections if s.first >= first])
        after.heading *= first == self.first
        return [part for part in (before, after) if part.first < part.last]

    def stretches(self) -> list[range]:
        """Its own lines: those around the sections in it."""
        return gaps(range(self.first, self.last), self.sections)


def gaps(lines: range, sections: list[Section]) -> list[range]:
    """The stretches of the lines that none of the sections holds."""
    edges = [lines.start, *(edge for s in sections for edge in (s.first, s.last)), lines.stop]
    return [range(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]


class Stated(Struct, array_like=True, gc=False):
    """The value of a `one` field that the page states for machines, and that its text lacks."""

    concept: str
    statement: Statement
    confidence: float


class Grouped(Struct, array_like=True, gc=False):
    """The outermost sections, and all fields, in reading order."""

    sections: list[Section]
    fields: list[Field]
    stated: list[Stated] = []
    boilerplate: list[int] = []
    """The lines that belong to the site's template."""
