"""What is written of an off-topic page."""

from ...config.parts import Structure
from ..extract.consolidate import consolidate
from ..extract.span import page_span
from ..layout.model import Heading, Layout
from ..tree import Node


def untagged(layout: Layout, headings: list[Heading], structure: Structure) -> Node:
    """All its text, and no concept.

    course                          course
    ├ title "Our cat"          →    ├ text "Our cat"
    └ textbook                      └ text "She sleeps."
      └ text "She sleeps."
    """
    return consolidate(layout, headings, page_span(layout, []), structure)
