"""Both pages are read into an `Article`. The one that lends its look then gives a `Design`."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ..layout.model import Position
from ..tree import Node

Kind = Literal["text", "heading", "item", "term", "description", "code", "figure", "hidden"]
Path = tuple[int, ...]
"""Elements from `body` down, as indexes into a list of them."""


class Excerpt(Struct):
    """The text `start` to `end` of a line, which moves as one."""

    line: int
    start: int
    end: int
    text: str
    nodes: list[Node]
    """The text with its links, images and emphasis."""
    concept: str = ""
    separator: str = ""
    """What stood between it and the excerpt before it in the line."""


class Paragraph(Struct):
    """One whole line, or the images between two."""

    kind: Kind
    line: int
    text: str
    nodes: list[Node]
    depth: int = 0
    """The lists that it is in."""
    rank: int = 0
    """Of a heading, in the header tree."""
    number: str = ""
    spaced: bool = False
    """It starts something new, so space goes above it."""
    position: Position | None = None
    span: tuple[int, int] = (1, 1)
    header: bool = False
    """Its table cell is a header."""


class Entry(Struct):
    """A record, or a stretch of lines between records."""

    paragraphs: list[Paragraph]
    record: bool = False
    fields: list[Excerpt] = []
    """All that were found in its opening lines. They show where a design puts each."""
    head: list[list[Excerpt]] = []
    """Its first paragraphs cut into fields, as far as those are sure."""


class Chapter(Struct):
    """An outermost section, with the sections in it and the loose lines after it."""

    concept: str
    heading: Excerpt | None
    entries: list[Entry]
    last: int
    """Where its own lines end."""
    run_in: bool = False
    """Its heading is the start of its first paragraph."""
    listing: bool = False
    """It is the page's one list of something, as the steps of a recipe are."""

    @property
    def name(self) -> str:
        return self.heading.text if self.heading else ""

    def paragraphs(self) -> Iterator[Paragraph]:
        return (paragraph for entry in self.entries for paragraph in entry.paragraphs)


class Article(Struct):
    head: list[Node]
    """The title and the metadata."""
    language: dict[str, str]
    photo: Node | None
    above: list[Paragraph]
    """The few lines over the title."""
    title: Excerpt | None
    byline: list[Paragraph]
    """The short lines under it."""
    chapters: list[Chapter]
    boilerplate: list[Paragraph]
    """Menus, footers, controls, and whatever else comes long before the title."""
    peers: dict[str, int]
    """Each field's place among those of its record. An employer is the peer of a college."""


class Tag(Struct, array_like=True):
    """An element with nothing in it."""

    name: str
    attrs: dict[str, str] = {}
    block: bool = True
    fixed: list[int] = []
    """The children that each copy must have: a row's cells, a table's columns."""


class Slot(Struct):
    """The place where a title, a heading or a field stood."""

    path: Path
    line: int
    concept: str = ""
    separator: str = ""
    """The punctuation between it and an earlier slot in the line."""
    capitals: bool = False


class Body(Struct):
    """An element that takes paragraphs, and the tags to set around each kind, outermost first."""

    path: Path
    tags: dict[str, list[Tag]]
    """For 'text', 'heading', 'ul' and 'ol'."""


class RecordTemplate(Struct):
    slots: list[Slot]
    body: Body
    repeated: list[int]
    """The elements that are made anew for each record."""


class SectionTemplate(Struct):
    name: str
    concept: str
    heading: Slot
    body: Body
    record: RecordTemplate | None
    repeated: list[int]
    column: Path
    """The elements that it shares with the sections beside it."""
    track: Path
    """Those down to the last that stands beside another, as a sidebar does."""
    rules: tuple[Path, Path]
    """The horizontal rules above and below its heading, or empty paths."""
    label: str
    """The look of its heading as CSS, for one that runs into its text."""
    level: int
    profile: dict[str, float]
    size: int
    """The characters that it held."""
    listing: bool
    regular: bool = True
    """Its heading looks like most of those in its column."""

    @property
    def line(self) -> int:
        return self.heading.line


class Design(Struct):
    tags: list[Tag]
    root: Tag
    sheets: list[Node]
    title: Slot
    photo: Path
    byline: Body
    byline_line: int
    sections: list[SectionTemplate]
    peers: dict[str, int]
    plain: bool = False
    """The page had no sections, so only its style sheets are its own."""
