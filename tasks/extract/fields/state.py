"""What the full rules hand on to one another."""

from msgspec import Struct
from msgspec.structs import replace

from ...layout.model import Heading, Layout, Statement
from ..document import Token
from ..mention import Mention


class Identified(Struct, gc=False):
    layout: Layout
    headings: list[Heading]
    tokens: list[list[Token]]
    hits: list[list[Mention]]
    named: dict[str, list[str]]
    labels: dict[int, list[Mention]] = {}
    stated: dict[str, list[Statement]] = {}
    label_words: dict[str, list[str]] = {}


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
