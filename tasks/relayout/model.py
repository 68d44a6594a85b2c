"""Both pages are read into a `Document`. The one that lends its look is then cut into a `Design`.

Document  what a page says    sections ─ entries ─ blocks ─ parts
Design    how a page says it  frames   ─ molds   ─ forms  ─ slots
"""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ..tree import Node

Kind = Literal[
    "title",
    "heading",
    "subheading",
    "head",  # the lines that name a record: who, what and when
    "pair",  # a label and its value
    "text",
    "item",
    "subitem",
    "numbered",
    "hidden",
    "menu",
    "footer",
]
Path = tuple[int, ...]
"""Elements from `body` down, as indexes into a list of them."""


class Part(Struct):
    """The text `start` to `end` of a line, which moves as one."""

    line: int
    start: int
    end: int
    role: str = ""
    """A concept or a type of value, if it has one."""
    text: str = ""
    nodes: list[Node] = []
    """The text with its links, images and emphasis."""
    glue: str = ""
    """What stands between it and the part before. A newline is a line break."""


class Block(Struct):
    kind: Kind
    parts: list[Part]

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts)

    @property
    def lines(self) -> range:
        return range(self.parts[0].line, self.parts[-1].line + 1)


Entry = list[Block]
"""A record, which starts with its head, or a stretch of blocks between records."""


class Section(Struct):
    concept: str
    heading: Block | None
    entries: list[Entry]
    listing: bool = False
    """It is the page's one list of something, as the steps of a recipe are."""

    @property
    def name(self) -> str:
        return self.heading.text if self.heading else ""

    def blocks(self) -> Iterator[Block]:
        return (block for entry in self.entries for block in entry)


class Document(Struct):
    head: list[Node]
    """The title and the metadata."""
    language: dict[str, str]
    photo: Node | None
    lead: list[Block]
    """The visible title and the short lines around it."""
    sections: list[Section]
    apart: list[Block]
    """Menus and footers."""
    peers: dict[str, int]
    """Each field's place among those of its record. An employer is the peer of a college."""


class Shell(Struct, array_like=True):
    """An element with nothing in it."""

    tag: str
    attrs: dict[str, str] = {}
    block: bool = True
    fixed: list[int] = []
    """The children that each copy must have: a row's cells, a table's columns."""


class Mark(Struct, array_like=True):
    """Decoration: a rule, a break, an icon, spaces or punctuation. It never holds a word."""

    path: Path
    text: str = ""


class Slot(Struct):
    """The place where a part stood."""

    path: Path
    line: int
    role: str = ""
    opening: list[Mark] = []
    """What starts its line."""
    glue: list[Mark] = []
    """What parts it from an earlier slot in the line."""
    around: tuple[str, str] = ("", "")
    """Its brackets or its colon."""
    capitals: bool = False


class Unit(Struct):
    """What it takes to repeat a block, a record or a section."""

    owned: list[int] = []
    """The elements that are made anew each time."""
    gap: list[Mark] = []
    """What stands between two of them."""
    opening: list[Mark] = []
    closing: list[Mark] = []


class Form(Struct):
    unit: Unit
    slots: list[Slot]


class Mold(Struct):
    """The form of each kind of block, within a record or outside one."""

    unit: Unit
    forms: dict[Kind, Form]


class Frame(Struct):
    """A section without its words."""

    name: str
    heading: Form
    plain: Mold
    record: Mold | None
    unit: Unit
    column: Path = (0,)
    """The elements that it shares with the sections beside it."""
    concept: str = ""
    listing: bool = False
    profile: dict[str, float] = {}
    size: int = 0
    """The characters that it held."""
    regular: bool = True
    """Its heading looks like most of those in its column."""
    stress: str = "b"
    """The tag that sets a label off without making it rival the heading."""

    @property
    def line(self) -> int:
        return self.heading.slots[0].line


class Design(Struct):
    shells: list[Shell]
    root: Shell
    sheets: list[Node]
    title: Form
    photo: Mark | None
    lead: list[Form]
    """The last is for lines that have no like among the others."""
    intro: Frame | None
    """The prose between the lead and the first heading."""
    frames: list[Frame]
    apart: dict[Kind, Form]
    peers: dict[str, int]
    plain: bool = False
    """The page had no sections, so only its style sheets are its own."""
