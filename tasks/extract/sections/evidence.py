"""What the steps that find sections hand on to one another."""

from typing import Literal, NamedTuple

from msgspec import Struct

from ...layout.model import Layout
from ..document import Document
from ..mention import Mentions

Likeness = Literal["stem", "spelling", "compound", "prefix", "word", "part"]
"""From the nearest down. With the instances 'payments', 'office hours' and 'Kursziel':

stem      'Payment'          the same stem
spelling  'Paymnets'         a slip of the pen
compound  'Prepayments'      the instance ends the word, so it says what kind of thing that is
prefix    'Kurszielgruppe'   the instance stands earlier in the word
word      'Credit hours'     one word of a longer instance
part      'Kurszeiten'       the two begin or end alike
"""


class Candidate(Struct, array_like=True, gc=False):
    """The start of a line, which is all of it unless it is a run-in label."""

    line: int
    text: str


class Candidates(Struct, array_like=True, gc=False):
    language: str
    headings: list[Candidate]


class Match(Struct, array_like=True, gc=False):
    """The word `start` to `end` of a line resembles an instance."""

    line: int
    start: int
    end: int
    concept: str
    likeness: Likeness
    instance: str


class Evidence(NamedTuple):
    """What the earlier stages found on one page."""

    document: Document
    mentions: Mentions
    candidates: Candidates
    matches: list[Match]

    @property
    def layout(self) -> Layout:
        return self.document.layout

    @property
    def has_content(self) -> bool:
        return any(line.zone in ("", "footer") for line in self.document.lines)
