"""The lines and run-in labels that could be a section's heading. No topic is read."""

import re

from msgspec import Struct

from ...layout.features import first_run
from ...layout.model import Line
from ...text.words import word_count
from ..document import SPACED_OUT, Document, Token

_MOST_WORDS = 8
_MOST_LABEL_WORDS = 5
_LONGEST_HEADING = 200
NUMBERED_PART = re.compile(
    r"[^\W\d]{2,}\.? ?(?:\d[\d.]*[A-Za-z]?|[IVX]+|[A-Z])(?:[.:)]| [-–—]) +(?=\w)"
)
"""What counts the parts of a document, before their headings: 'Item 3.', 'Part II:'."""


class HeadingCandidate(Struct, array_like=True, gc=False):
    """The start of a line, which is all of it unless it is a run-in label."""

    line: int
    text: str


class Headings(Struct, array_like=True, gc=False):
    language: str
    candidates: list[HeadingCandidate]


def candidates(document: Document) -> Headings:
    """Every header of the header tree, and every short line or label: a page that was saved
    without its style sheet may show its headings by their words alone.

    **Skills**              "Skills"
    Tools: saw, plane   →   "Tools:"
    I mend old clocks and teach others how it is done.
    """
    layout, tokens = document.layout, document.tokens
    in_tree = {heading.line: heading.end for heading in document.headings}
    found = []
    for number, line in enumerate(layout.lines):
        if line.zone in ("", "footer") and not line.code:
            end = _heading_end(line, tokens[number])
            if in_tree.get(number) == len(line.text) and line.level:
                end = len(line.text)
            if 0 < (end := end or in_tree.get(number, 0)) <= _LONGEST_HEADING:
                found.append(HeadingCandidate(number, line.text[:end]))
    return Headings(layout.language, found)


def _heading_end(line: Line, tokens: list[Token]) -> int:
    """Where the heading would end if this line began with one, or else 0."""
    text = line.text
    if not tokens or tokens[0].type:
        return 0
    short = text.count(" ") < _MOST_WORDS and word_count(text) < 2 * _MOST_WORDS
    bold = line.face.bold and line.runs[-1].style.bold
    if SPACED_OUT.fullmatch(text) or (short and bold and NUMBERED_PART.match(text)):
        return len(text)
    label = next((t for t in tokens[:3] if t.label or t.type), tokens[0])
    if label.label and text.count(" ", 0, label.end) < _MOST_LABEL_WORDS:
        return label.end + (2 if text[label.end] == " " else 1)
    lead = next((t for t in tokens[1:4] if not t.joined), None)
    if lead and text.count(" ", 0, lead.start) <= _MOST_LABEL_WORDS:
        opening, after = first_run(line).style, line.runs[-1].style
        tabbed = any(tokens[0].start < tab <= lead.start for tab in line.tabs)
        if tabbed or opening.bold > after.bold or opening.size > after.size + 1:
            return len(text[: lead.start].rstrip())
    return len(text) if short and any(map(str.isalpha, text)) else 0
