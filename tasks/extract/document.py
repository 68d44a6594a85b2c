"""A page as every stage of extraction reads it. No topic has gone into it."""

import re
from functools import cached_property

from msgspec import Struct

from ...config.parts import ValueType
from ..layout.model import Box, Heading, Layout, Line
from ..tree import Node
from .markup import Markup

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


class Document(Struct, array_like=True, dict=True):
    layout: Layout
    headings: list[Heading]
    """The header tree, in reading order."""
    partition: Node
    tokens: list[list[Token]]
    """For each line."""

    @cached_property
    def lines(self) -> list[Line]:
        return self.layout.lines

    @cached_property
    def boxes(self) -> list[Box]:
        return self.layout.boxes

    @cached_property
    def language(self) -> str:
        return self.layout.language

    @cached_property
    def markup(self) -> Markup:
        return Markup(self.layout)

    @cached_property
    def top_heading(self) -> int:
        """The line of the header tree's root, or -1."""
        top = [heading.line for heading in self.headings if heading.depth == 1]
        if len(top) == 1 and len(self.headings) > 1:
            return top[0]
        first = next((number for number, line in enumerate(self.lines) if not line.zone), -1)
        return first if top[:1] == [first] and self.lines[first].level == 1 else -1
