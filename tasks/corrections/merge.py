"""A correction, completed by the rules wherever it says nothing."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from msgspec.structs import replace

from ...config.parts import Signs, Structure
from ..extract.fields.parts import with_parts
from ..extract.span import Span, page_span
from ..layout.model import Layout
from ..tree import ENTRY, OTHER, SECTION
from .align import WHY, Aligned, drop_tagged_headings
from .mends import Mends, following


def merge(
    aligned: Aligned, ruled: Span, layout: Layout, structure: Structure, signs: tuple[Signs, ...]
) -> Aligned:
    """The rules decide on lines that have changed, and on concepts that came after the correction.
    Once trained, they also decide on the other records of a list in which one was mended.

    corrected            the rules, with `colour` added          merged
    ├ brand "Acme"       ├ brand "Kettle"                        ├ brand "Acme"
    └ price "$30"    +   ├ price "$25", on a changed line    →   ├ price "$25"
                         └ colour "red"                          └ colour "red"
    """
    merger = _Merger(aligned, ruled, structure)
    own = merger.kept(aligned.page.without_fields())
    blocks = merger.blocks(_blocks(own), _blocks(ruled.without_fields()))
    patterns = {one.concept: one.patterns for one in signs}
    fields = [
        with_parts(layout, field, patterns.get(field.concept, ())) if field.end else field
        for field in merger.fields(blocks)
    ]
    drop_tagged_headings(blocks, [field for field in fields if field.end and not field.repeated])
    return replace(aligned, page=page_span(layout, blocks, fields))


class _Merger:
    def __init__(self, aligned: Aligned, ruled: Span, structure: Structure) -> None:
        self._own, self._ruled, self._structure = aligned.page, ruled, structure
        self._changed, self._later = set(aligned.changed), set(aligned.undecided)
        self._following = dict(following(aligned.page, ruled, aligned.mends or Mends(), structure))
        self._open = self._changed | self._following.keys()

    def kept(self, block: Span) -> Span:
        """Without the records that give way to those of the rules."""
        follows = self._following.keys()
        inner = (b for b in block.children if b.concept != ENTRY or follows.isdisjoint(b.lines))
        return replace(block, children=list(map(self.kept, inner)))

    def blocks(self, own: list[Span], ruled: list[Span], room: range | None = None) -> list[Span]:
        """The sections and records of one level, and in them those of the next."""
        owners = {line: block for block in own for line in block.lines}
        starts = {block.first for block in own if block.concept not in (SECTION, ENTRY)}
        for block in ruled:
            if block.concept in self._later:
                free = takewhile(lambda line: line not in starts, block.lines)
                owners |= dict.fromkeys(free, block)
            else:
                owners |= self._claims(block, owners)
        lines = sorted(line for line in owners if room is None or line in room)
        runs = groupby(enumerate(lines), lambda pair: (pair[1] - pair[0], id(owners[pair[1]])))
        stretches = ([line for _, line in run] for _, run in runs)
        return [self._block(owners[one[0]], range(one[0], one[-1] + 1), ruled) for one in stretches]

    def _claims(self, block: Span, owners: dict[int, Span]) -> dict[int, Span]:
        """The open lines of one of the rules' blocks join the corrected block that has its other
        lines. If there is none, and its first line is open, the block is new."""
        kept = (owners.get(line) for line in block.lines if line not in self._open)
        twin = next((one for one in kept if one and one.concept == block.concept), None)
        if not self._following.keys().isdisjoint(block.lines):
            unnamed = (
                n for n in block.lines if owners.get(n, block).concept in (SECTION, block.concept)
            )
            return dict.fromkeys(unnamed, twin or block)
        if twin:
            return {n: twin for n in block.lines if n in self._open and n not in owners}
        opening = takewhile(self._open.__contains__, block.lines)
        return {
            n: block for n in opening if n not in owners or block.heading or block.concept == ENTRY
        }

    def _block(self, block: Span, lines: range, ruled: list[Span]) -> Span:
        near = [one for one in ruled if one.first < lines.stop and lines.start < one.last]
        twins = (one for one in [block, *near] if one.concept == block.concept)
        opening = [one for one in twins if one.first == lines.start]
        inner = [child for one in near if one.concept == block.concept for child in _blocks(one)]
        shares = (one.shares for one in opening if one.last == lines.stop and one.shares)
        return replace(
            block,
            first=lines.start,
            last=lines.stop,
            heading=opening[0].heading if opening else 0,
            shares=next(shares, ""),
            children=self.blocks(_blocks(block), inner, lines),
        )

    def fields(self, blocks: list[Span]) -> list[Span]:
        ruled = [span for span in self._ruled.below() if span.is_field]
        same = {(one.concept, one.text_range): one for one in ruled if one.end}
        fields = [
            replace(
                same.get((one.concept, one.text_range), one),
                why=WHY,
                confidence=1,
                repeated=one.repeated,
            )
            for one in self._own.below()
            if one.is_field and one.concept not in self._following.get(one.first, ())
        ]
        held: dict[int, list[Span]] = {}
        for field in fields:
            for line in field.lines:
                held.setdefault(line, []).append(field)
        settled = {field.concept for field in fields if self._structure.role(field.concept).one}
        inside = set(self._in_later_sections(blocks))
        return fields + [
            one
            for one in ruled
            if one.concept in self._later
            or not self._changed.isdisjoint(one.lines)
            or (one.concept, one.first) in inside
            or one.concept in self._following.get(one.first, ())
            if one.concept not in settled
            if one.repeated
            or not any(one.overlaps(own) for line in one.lines for own in held.get(line, ()))
        ]

    def _in_later_sections(self, blocks: list[Span]) -> Iterator[tuple[str, int]]:
        """A later section brings the fields of its records and items, with each of its lines."""
        for block in blocks:
            role = self._structure.role(block.concept)
            if block.concept in self._later:
                concepts = filter(None, (*role.record, role.items))
                yield from ((concept, line) for concept in concepts for line in block.lines)
            yield from self._in_later_sections(block.children)


def _blocks(outer: Span) -> list[Span]:
    return [child for child in outer.children if child.concept != OTHER]
