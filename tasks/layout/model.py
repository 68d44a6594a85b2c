"""A page as the eye meets it: lines of styled text in nested boxes."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...config.language import Locale

LEVELS = {f"h{level}": level for level in range(1, 7)}

_END = attrgetter("end")
_CODE_TAGS = frozenset(["code", "tt", "kbd", "samp"])

Zone = Literal["", "menu", "footer", "widget", "note", "ignored"]
CellRole = Literal["", "column header", "row header", "data"]


class Style(Struct, frozen=True, array_like=True, gc=False):
    """The inherited properties that a reader can see."""

    size: float = 16
    """In pixels."""
    bold: bool = False
    italic: bool = False
    underline: bool = False
    capitals: bool = False
    """Set by CSS. Text that is typed in capitals shows in the text."""
    color: str = ""
    background: str = ""
    family: str = ""
    align: str = ""
    hidden: bool = False
    preformatted: bool = False
    struck: bool = False
    shift: Literal["", "super", "sub"] = ""
    """Raised or lowered within its line."""
    monospace: bool = False


class Face(NamedTuple):
    """What sets a text apart at a glance. `features.alike` compares two."""

    size: float = 16
    bold: bool = False
    italic: bool = False
    underline: bool = False
    capitals: bool = False
    color: str = ""
    background: str = ""
    centered: bool = False


class Position(NamedTuple):
    """The place of a cell among a page's data tables. All count from 1."""

    table: int
    row: int
    column: int


class InlineContext(Struct, frozen=True, gc=False):
    """What the inline elements around a piece of text make of it."""

    style: Style
    tags: str = ""
    names: str = ""
    href: str = ""
    added: bool = False


class TextRun(Struct, array_like=True, gc=False):
    """A stretch of a line in one style, inside the same inline elements."""

    start: int
    end: int
    style: Style
    tags: str = ""
    """The inline elements around it, as in 'font/b'."""
    names: str = ""
    """Their classes and ids."""
    href: str = ""
    added: bool = False
    """The DOM has no such text here: it is an image's name, a formula, a caret, or was moved."""

    @property
    def is_code(self) -> bool:
        return bool(self.tags) and not _CODE_TAGS.isdisjoint(self.tags.split("/"))


class Box(Struct, array_like=True, gc=False):
    """A block element that holds the lines `first` to `last`, the last excluded."""

    tag: str
    """Its own, or that of the element that its ARIA role stands for."""
    parent: int
    """The index of the box around it; -1 for the root."""
    step: str
    """The DOM path from that box to this one."""
    names: str
    """Its classes, id and ARIA role."""
    first: int
    last: int = 0
    span: tuple[int, int] = (1, 1)
    """The rows and columns that a table cell covers."""
    bordered: bool = False
    number: str = ""
    """Of a list item, as in '3', 'c' or 'iv'; empty for a bullet."""
    language: str = ""
    """Of a code block, where its classes name one."""


class Line(Struct, array_like=True, gc=False):
    """Text between two block edges or line breaks, with its white space collapsed."""

    text: str
    runs: list[TextRun]
    box: int
    offset: int = 0
    """Where it starts in the page's text, which is all lines joined by newlines."""
    tabs: list[int] = []
    """The offsets of spaces that show as a wide gap."""
    marker: int = 0
    """The length of a typed bullet at its start, with the space after it."""
    bullet: bool = False
    """It opens a list item, marked up or typed."""
    indent: float = 0
    """In pixels."""
    blank: bool = False
    """A blank line stands above it."""
    ruled: bool = False
    """A horizontal rule stands above it."""
    zone: Zone = ""
    cell: CellRole = ""
    """Its part in a data table. Lines in layout tables have none."""
    column: str = ""
    """The header of its column in a data table."""
    position: Position | None = None
    """Of its cell in a data table."""
    code: bool = False
    """It is a whole code block, with its own spaces and line ends. It holds no heading."""
    depth: int = 0
    """How many lists it is in."""
    number: str = ""
    """Of the list item that it opens. A typed number is in the text too."""
    term: int = -1
    """In a definition list, the first line of the term that it is or describes."""
    level: int = 0
    """1 to 6 in a heading element."""
    label: int = 0
    """Where an opening label would end, if more text follows it."""
    face: Face = Face()
    """How its label looks, or else its text."""
    prose: bool = False

    @property
    def start(self) -> int:
        """Where its text starts, past any typed bullet. A bullet that stands alone is text."""
        return self.marker % len(self.text)

    @property
    def lifted(self) -> bool:
        """It was taken out of the line above, as a reading or a heading's footnote mark is."""
        return bool(self.zone) and self.runs[0].added

    @property
    def style(self) -> Style:
        """The style of its longest run."""
        return max(self.runs, key=lambda run: run.end - run.start).style

    def run_at(self, offset: int) -> TextRun:
        return self.runs[bisect_right(self.runs, offset, key=_END)]

    def runs_in(self, start: int, end: int) -> list[TextRun]:
        first = bisect_right(self.runs, start, key=_END)
        return self.runs[first : bisect_right(self.runs, end - 1, key=_END) + 1]

    @property
    def hidden(self) -> bool:
        return self.runs[0].style.hidden and all(run.style.hidden for run in self.runs)

    def extend(self, below: "Line") -> None:
        """Add the next line's text after a wide gap, so that no offset in the page changes."""
        shift = len(self.text) + 1
        self.tabs = [*self.tabs, shift - 1, *(tab + shift for tab in below.tabs)]
        self.runs += [replace(r, start=r.start + shift, end=r.end + shift) for r in below.runs]
        self.text += f" {below.text}"

    def unhidden(self) -> "Line":
        runs = [replace(run, style=replace(run.style, hidden=False)) for run in self.runs]
        return replace(self, runs=runs)


class Heading(Struct, array_like=True, gc=False):
    """A node of the header tree: the text `start` to `end` of a line. It owns what follows it,
    up to the line `until`. A run-in label ends before its line does."""

    line: int
    start: int
    end: int
    depth: int
    until: int


class TextRange(NamedTuple):
    """The text from `start` in the line `line` to `end` in the line `last_line`."""

    line: int
    start: int
    end: int
    last_line: int

    def overlaps(self, other: "TextRange") -> bool:
        start = max((self.line, self.start), (other.line, other.start))
        return start < min((self.last_line, self.end), (other.last_line, other.end))


class Statement(Struct, array_like=True, gc=False):
    """A value that the page states for machines."""

    format: str
    property: str
    depth: int
    """1 for a property of what the page is about, 2 for one of a thing in that."""
    text: str
    source: str
    currency: str = ""
    shown: bool = False
    """It is also text of the page, and so written as the page's language has it."""


class Layout(Struct, array_like=True, gc=False):
    metadata: dict[str, str]
    """The head's title, keywords, description and author."""
    boxes: list[Box]
    """In document order, so a box comes before those inside it."""
    lines: list[Line]
    locale: Locale = Locale()
    moved: list[str] = []
    """The DOM paths of the elements whose text is not in the lines as and where it stands."""
    selected: dict[str, list[TextRange]] = {}
    """The text of the elements that each of the topic's selectors matches."""
    stated: list[Statement] = []
    machine_values: dict[int, list[tuple[int, int, str]]] = {}
    """By line, where an element such as `time` starts and ends, and what it says for machines."""
    base: str = ""
    """The address from which its relative links start, if that is known."""

    @property
    def language(self) -> str:
        return self.locale.language

    def text(self, at: TextRange) -> str:
        if at.line == at.last_line:
            return self.lines[at.line].text[at.start : at.end]
        texts = [line.text for line in self.lines[at.line : at.last_line + 1]]
        return " ".join([texts[0][at.start :], *texts[1:-1], texts[-1][: at.end]])

    def around(self, box: int) -> Iterator[Box]:
        """This box and those around it, from the inside out."""
        while box >= 0:
            yield self.boxes[box]
            box = self.boxes[box].parent

    def in_cell(self, line: Line) -> bool:
        """Whether the line is all that a table cell or a term holds."""
        for box in self.around(line.box):
            if box.last - box.first > 1:
                break
            if box.tag in ("td", "th", "dt"):
                return True
        return False

    def paths(self) -> list[str]:
        """The DOM path of every box."""
        paths: list[str] = []
        for box in self.boxes:
            paths.append(paths[box.parent] + box.step if box.parent >= 0 else box.step)
        return paths
