"""Which records of a list the user has mended. A page is saved whole, so its other records are
as the rules had them, and may follow what training learns from the mended ones."""

from collections import Counter
from collections.abc import Collection, Iterator
from zlib import crc32

from msgspec import Struct

from ...config.parts import Structure
from ..extract.fields.lists import TAUGHT
from ..extract.roles import roles_of
from ..extract.span import Span
from ..layout.model import Layout
from ..text.words import words
from ..tree import ENTRY, SECTION


class Mends(Struct, frozen=True):
    """Lines, by their numbers or, where they are stored, by their checksums."""

    fields: frozenset[int] = frozenset()
    """Those on which a record's field was added, changed or removed."""
    edges: frozenset[int] = frozenset()
    """Those that now open a record, or no longer do."""

    def __or__(self, other: "Mends") -> "Mends":
        return Mends(self.fields | other.fields, self.edges | other.edges)

    def touch(self, lines: range) -> bool:
        return not (self.fields.isdisjoint(lines) and self.edges.isdisjoint(lines))

    def stored(self, layout: Layout) -> "Mends":
        return self._mapped(dict(enumerate(_checksums(layout))))

    def placed(self, layout: Layout) -> "Mends":
        return self._mapped({key: number for number, key in enumerate(_checksums(layout))})

    def _mapped(self, to: dict[int, int]) -> "Mends":
        fields, edges = (
            frozenset(to[n] for n in own if n in to) for own in (self.fields, self.edges)
        )
        return Mends(fields, edges)


def mends(
    before: Span, after: Span, layout: Layout, structure: Structure, unseen: Collection[int] = ()
) -> Mends:
    """What differs between two readings of a page, but for the `unseen` lines."""

    def fields(page: Span) -> set[tuple[int, str, str]]:
        own = (one for one in page.fields if not _is_single(structure, one.concept))
        return {(one.first, one.concept, " ".join(words(one.text(layout)))) for one in own}

    def edges(page: Span) -> set[int]:
        return {block.first for block in page.below() if block.concept == ENTRY}

    if not edges(before) and not edges(after):
        return Mends()
    lines = frozenset(line for line, _, _ in fields(before) ^ fields(after))
    return Mends(
        lines.difference(unseen), frozenset(edges(before) ^ edges(after)).difference(unseen)
    )


def following(
    own: Span, ruled: Span, mends: Mends, structure: Structure
) -> Iterator[tuple[int, list[str]]]:
    """The lines of the records that follow a mended one, each with the fields of such a record.
    They are those that the trained rules find, where they undo nothing that the user did."""
    roles = roles_of(structure)
    entries = [block for block in own.below() if block.concept == ENTRY]
    starts = {entry.first for entry in entries}
    mended = [entry for entry in entries if not mends.fields.isdisjoint(entry.lines)]
    for section in ruled.below():
        taught = [entry for entry in section.entries if entry.why == TAUGHT]
        if not taught or not mends.touch(section.lines):
            continue
        fields = [name for name in roles.record[section.concept] if not roles.of[name].one]
        others = [one for one in own.sections if one.concept not in (SECTION, section.concept)]
        blocks = mended if section.concept in structure.inner else mended + others
        closed = mends.fields.union(*(block.lines for block in blocks))
        for entry in taught:
            edges = mends.edges.intersection(entry.lines)
            keeps_edges = all((line in starts) == (line == entry.first) for line in edges)
            if keeps_edges and closed.isdisjoint(entry.lines):
                yield from ((line, fields) for line in entry.lines)


def _is_single(structure: Structure, concept: str) -> bool:
    return (role := structure.role(concept)).one or role.main


def _checksums(layout: Layout) -> list[int]:
    """Of each line's text, and of how often that has come before."""
    seen: Counter[str] = Counter()
    found = []
    for line in layout.lines:
        found.append(crc32(line.text.encode(errors="replace"), seen[line.text]))
        seen[line.text] += 1
    return found
