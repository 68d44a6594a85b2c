"""The result of extraction: a tree of sections, records and fields over a page's lines."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...config.parts import ROOT
from ..layout.model import Layout, Statement, TextRange
from ..tree import ENTRY, OTHER


class Span(Struct, array_like=True, gc=False):
    """The lines `first` to `last`, the last excluded, as one concept.

    A block holds whole lines: the page, a section, a record (`entry`), or boilerplate (`other`).
    A field holds the text from `start` in its first line to `end` in its last.

    page
    ├ field title
    └ section education
      └ entry
        ├ field date
        └ field degree
    """

    concept: str
    why: str
    first: int
    last: int
    heading: int = 0
    """Where a section's heading ends in its first line; 0 if it has none."""
    children: list["Span"] = []
    """In reading order. Those of a field are its parts."""
    confidence: float = 1
    start: int = 0
    end: int = 0
    label: str = ""
    """The text that names a field on the page."""
    until: str = ""
    """The date that ends a field's range, where other fields stand between the two."""
    shares: str = ""
    """The fields that an entry has in common with the one before, with spaces between."""
    statement: Statement | None = None
    """The value of a field that the page states for machines, and that its text lacks."""
    repeated: bool = False
    """The field quotes text that stays where it is: in another field, a heading or code."""

    @classmethod
    def field(cls, concept: str, why: str, text: TextRange, confidence: float = 1) -> "Span":
        first, start, end, last_line = text
        return cls(concept, why, first, last_line + 1, 0, [], confidence, start, end)

    @property
    def is_field(self) -> bool:
        return self.end > 0 or self.statement is not None

    @property
    def lines(self) -> range:
        return range(self.first, self.last)

    @property
    def text_range(self) -> TextRange:
        """That of a field."""
        return TextRange(self.first, self.start, self.end, self.last - 1)

    @property
    def sections(self) -> list["Span"]:
        return [s for s in self.children if not s.is_field and s.concept not in (ENTRY, OTHER)]

    @property
    def entries(self) -> list["Span"]:
        return [span for span in self.children if span.concept == ENTRY]

    @property
    def fields(self) -> list["Span"]:
        """Those of the text, at any depth, in reading order."""
        return [span for span in self.below() if span.end]

    def below(self) -> Iterator["Span"]:
        """All blocks and fields in it, each before those that it holds."""
        for child in self.children:
            yield child
            if not child.is_field:
                yield from child.below()

    def text(self, layout: Layout) -> str:
        return self.statement.text if self.statement else layout.text(self.text_range)

    def overlaps(self, other: "Span") -> bool:
        return self.text_range.overlaps(other.text_range)

    def without_fields(self) -> "Span":
        blocks = (child.without_fields() for child in self.children if not child.is_field)
        return replace(self, children=list(blocks))

    def outside(self, lines: range) -> list["Span"]:
        """What is left of a block before these lines, and after them."""
        last, first = min(self.last, lines.start), max(self.first, lines.stop)
        before = replace(self, last=last, children=[s for s in self.children if s.last <= last])
        after = replace(self, first=first, children=[s for s in self.children if s.first >= first])
        after.heading *= first == self.first
        return [part for part in (before, after) if part.first < part.last]

    def own_lines(self) -> list[range]:
        """The stretches of a block that no section in it holds."""
        inner = (edge for section in self.sections for edge in (section.first, section.last))
        edges = [self.first, *inner, self.last]
        return [range(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]


def page_span(layout: Layout, blocks: list[Span], leaves: Iterable[Span] = ()) -> Span:
    """The tree of these blocks, with each leaf in the innermost one that holds its first line."""
    return _with_leaves(Span(ROOT, "", 0, len(layout.lines), 0, blocks), list(leaves))


def _with_leaves(block: Span, leaves: list[Span]) -> Span:
    starts = [child.first for child in block.children]
    held: list[list[Span]] = [[] for _ in range(len(starts) + 1)]
    for leaf in leaves:
        at = bisect_right(starts, leaf.first) - 1
        is_inside = at >= 0 and leaf.first < block.children[at].last and not leaf.statement
        held[at if is_inside else -1].append(leaf)
    children = [*map(_with_leaves, block.children, held), *held[-1]]
    children.sort(key=lambda child: (not child.statement, child.first, child.start))
    return replace(block, children=children)
