"""Both pages are read into an `Article`. The one that lends its look then gives a `Design`."""

from typing import Literal

from msgspec import Struct

from ..layout.model import Position
from ..tree import Node

Kind = Literal["title", "heading", "text", "item", "term", "description", "code", "small", "hidden"]

LOOK = "data-unrender-look"
"""Holds the CSS of an element's role until `legible` has made sure that the element has it."""
OWN = "data-unrender"
"""Marks the elements that `legible.RULES` has rules for."""


class Field(Struct):
    """A part of a line that can take a slot: a title, a heading or a field of a record."""

    concept: str
    line: int
    start: int
    end: int
    """Of the field itself. Its text and nodes also have the words that belong with it."""
    text: str
    nodes: list[Node]
    separator: str = ""
    """What stood between it and the field before it in the line."""


class Paragraph(Struct):
    """One whole line or, with no text, the images under one."""

    kind: Kind
    line: int
    text: str
    nodes: list[Node]
    """The text with its links, images and emphasis."""
    depth: int = 0
    """The lists that it is in."""
    rank: int = 0
    """Of a heading, in the header tree."""
    number: str = ""
    spaced: bool = False
    position: Position | None = None
    span: tuple[int, int] = (1, 1)
    header: bool = False
    record: int = -1
    """The first line of the record that it is in."""
    fields: list[Field] = []
    """All of the line, if it opens a record and can be cut cleanly."""


class Section(Struct):
    """A heading and every line up to the next section's."""

    concept: str
    heading: Field | None
    paragraphs: list[Paragraph]
    run_in: bool = False
    """Its heading and its first paragraph are one line."""
    place: Literal["follows", "free", "last"] = "follows"
    """Only a free section may part from the one before it."""

    @property
    def name(self) -> str:
        return self.heading.text if self.heading else ""


class Article(Struct):
    """From `above` to `sections`, consecutive slices of the page's lines."""

    head: list[Node]
    language: dict[str, str]
    above: list[Paragraph]
    title: Field | None
    byline: list[Paragraph]
    sections: list[Section]
    small_print: list[Paragraph]
    """The menus and footers that stand before the title or at the end."""
    peers: dict[str, int]
    """Each field's place among those of its record. An employer is the peer of a college."""


class Tag(Struct, array_like=True):
    """An element with nothing in it."""

    name: str
    attrs: dict[str, str] = {}
    block: bool = True
    number: int = -1
    """Among the elements of the page that it is from."""
    cells: list["Tag"] = []
    """The children that each copy has, filled or not, so that columns stay in line."""


Path = tuple[Tag, ...]
"""Elements from `body` down."""


class Slot(Struct):
    """The place of a field, or of a 'rule' by a heading."""

    concept: str
    path: Path
    line: int
    look: str = ""
    separator: str = ""


class Template(Struct):
    """The markup of the title block, a section or a record: its slots, and then its body."""

    slots: list[Slot]
    body: Path
    tags: dict[str, list[Tag]]
    """What to set around a 'text' or a 'heading' in the body, or an item of a 'ul' or an 'ol'."""
    column: Path
    """The elements that its copies share. Those below are made anew for each."""


class SectionTemplate(Template):
    name: str
    concept: str
    line: int
    look: str
    """That of its heading."""
    record: Template | None
    size: int
    """The characters that it held."""
    alike: int = 1
    """The sections in its column whose headings have this look."""
    beside: bool = False
    """It stands beside the main column."""


class Design(Struct):
    root: Tag
    sheets: list[Node]
    lead: Template
    """The title and the lines under it. Those above it go in its `column`."""
    sections: list[SectionTemplate]
    main: Path
    """The column with the most text."""
    peers: dict[str, int]
    plain: bool = False
    """The page had no sections, so their headings are made up."""
