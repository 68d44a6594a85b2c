"""The ways in which a stretch of lines could be a list of records. No topic is read but for the
lines that show a field.

Every proposal begins as a set of like things: boxes, lines, or siblings in the partition tree.
Boxes may be the records themselves. Any of them may open records that run to the next.

    div.card ┐ record          h3  ┐ record          dt  ┐
    div.ad                     p   ┘                 dt  │ record
    div.card ┐ record          h3  ┐ record          dd  ┘
                               ul  ┘
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from ....config.language import language
from ...layout.features import first_run
from ...layout.partition import RECORD, span
from ...tree import Node
from ..document import Document
from ..markup import Markup, classes
from .heads import Heads

Records = tuple[range, ...]

SAMPLE = 24
"""So many records, evenly spread, speak for a list. This keeps the time linear."""
_READ_LINES = 60
_LEAST_SHARE = 0.02  # of the words of the stretch


def sample(records: Sequence[range]) -> Sequence[range]:
    return records[:: -(-len(records) // SAMPLE)]


def signature(markup: Markup, record: range) -> set[int]:
    """The types of its lines."""
    return set(markup.types[record.start : min(record.stop, record.start + _READ_LINES)])


def usual_types(signatures: Sequence[set[int]]) -> set[int]:
    counts = Counter(type for own in signatures for type in own)
    return {type for type, count in counts.items() if count >= max(0.6 * len(signatures), 2)}


class Proposals:
    def __init__(self, document: Document, lines: range, heads: Heads) -> None:
        self._document, self._markup, self._stretch, self._shown = (
            document,
            document.markup,
            lines,
            heads.shown,
        )
        self._is_head = heads.is_head
        self._lines, self._boxes = document.lines, document.boxes
        self._content = [n for n in lines if self._lines[n].cell != "column header"]
        self._content = [n for n in self._content if not self._lines[n].zone] or self._content
        self._until = {heading.line: heading.until for heading in document.headings}
        self._found: dict[Records, set[str]] = defaultdict(set)

    def plain(self) -> list[range]:
        """Where no field says what a record is: the outermost records of the partition tree, or
        else the lines from one field to its like, if they fill most of the stretch."""
        for partitions in self._partitions(self._document.partition):
            found = [lines for lines in partitions if len(lines) > 1]
            if len(found) > 1 and 2 * sum(map(len, found)) >= len(self._stretch):
                return [part for lines in found for part in self._parts(lines)]
        found = self._runs(self._where_fields_recur(False))
        shown = [set[str]().union(*self._shown[r.start : r.stop]) for r in found]
        rich = (
            len(names) > 1 or (len(r) == len(names) < len(self._document.tokens[r.start]))
            for r, names in zip(found, shown, strict=True)
        )
        return found if len(found) > 1 and 2 * sum(rich) > len(found) else []

    def _parts(self, record: range) -> list[range]:
        """It may have run on over later records, whose bold first lines are just like its own."""
        first, types = self._lines[record.start], self._markup.types
        like = (
            n
            for n in record
            if (types[n], self._lines[n].face) == (types[record.start], first.face)
        )
        starts = list(like) if first.face.bold else [record.start]
        parts = [range(*pair) for pair in pairwise([*starts, record.stop])]
        return parts if min(map(len, parts)) > 2 else [record]

    def all(self) -> dict[Records, set[str]]:
        """Each with the ways in which it was found."""
        if not self._content:
            return {}
        self._add("whole", [range(self._content[0], self._content[-1] + 1)])
        for members in dict.fromkeys(self._like_boxes()):
            self._add("boxes", members)
            if len(kept := self._usual(members)) < len(members):
                self._add("boxes", kept)
            if any(one.stop < other.start for one, other in pairwise(members)):
                self._add_runs([member.start for member in members])
        for starts in dict.fromkeys(self._like_lines()):
            self._add_runs(starts)
        for records in self._partitions(self._document.partition):
            self._add("partition", records)
        for shift in False, True:
            self._add("fields", self._runs(self._where_fields_recur(shift)))
        return self._found

    def _add(self, way: str, records: Sequence[range]) -> None:
        words, lines = self._markup.words, self._lines
        whole = self._joined(r for r in records if r and lines[r.start].cell != "column header")
        kept = [part for record in whole for part in self._by_terms(record)]
        held = sum(words[r.stop] - words[r.start] for r in kept)
        total = words[self._stretch.stop] - words[self._stretch.start]
        if len(kept) > (way != "whole") and held >= _LEAST_SHARE * total:
            self._found[tuple(r for r in kept if words[r.stop] > words[r.start] or not total)].add(
                way
            )

    def _by_terms(self, record: range) -> list[range]:
        """A term's record ends at the next term of its list."""
        if not (peers := self._terms.get(record.start)):
            return [record]
        starts = peers[bisect_left(peers, record.start) : bisect_left(peers, record.stop)]
        return [range(*pair) for pair in pairwise([*starts, record.stop])]

    @cached_property
    def _terms(self) -> dict[int, list[int]]:
        """For each term, all those of its list. Terms that mostly come again are labels."""
        lines, boxes, lists = self._lines, self._boxes, defaultdict(list)
        for number in self._content:
            if (box := boxes[lines[number].box]).tag == "dt" and number not in self._continuing:
                lists[box.parent].append(number)
        seen = Counter(lines[number].text for own in lists.values() for number in own)
        unique = (
            own
            for own in lists.values()
            if 2 * sum(seen[lines[n].text] == 1 for n in own) > len(own)
        )
        return {number: own for own in unique for number in own}

    def _joined(self, records: Iterable[range]) -> list[range]:
        found: list[range] = []
        for record in records:
            if found and found[-1].stop == record.start and record.start in self._continuing:
                record = range(found.pop().start, record.stop)
            found.append(record)
        return found

    @cached_property
    def _continuing(self) -> set[int]:
        """The lines that open no record: a term after a term, and 'To: June 2004'."""
        lines, boxes, to = self._lines, self._boxes, language(self._document.language).to
        return {
            number
            for before, number in pairwise(self._content)
            if boxes[lines[before].box].tag == boxes[lines[number].box].tag == "dt"
            or (self._shown[number] and lines[number].text.partition(":")[0].lower() in to)
        }

    def _like_boxes(self) -> Iterator[Records]:
        """Siblings, boxes in one place of several containers, and boxes of one class anywhere."""
        markup, stretch = self._markup, self._stretch
        groups: dict[Hashable, list[range]] = defaultdict(list)
        first = bisect_left(self._boxes, stretch.start, key=lambda box: box.first)
        for index in range(first, len(self._boxes)):
            box = self._boxes[index]
            if box.first >= stretch.stop:
                break
            if box.first < box.last <= stretch.stop:
                kind, outer = markup.kinds[index], markup.kinds[box.parent]
                keys = [("siblings", box.parent, box.tag), ("kin", box.parent, kind)]
                for key in *keys, (markup.paths[index], kind, outer), *classes(box.names):
                    groups[key, box.tag].append(range(box.first, box.last))
        return (_unnested(members) for members in groups.values() if len(members) > 1)

    def _usual(self, members: Records) -> list[range]:
        """Without those that lack most of what the others have, as an advert among cards does."""
        usual = usual_types([signature(self._markup, member) for member in sample(members)])
        return [m for m in members if 2 * len(usual & signature(self._markup, m)) >= len(usual)]

    def _like_lines(self) -> Iterator[tuple[int, ...]]:
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for before, number in pairwise([-1, *self._content]):
            line, tokens = self._lines[number], self._document.tokens[number]
            style, opens = first_run(line).style, tokens[0] if tokens else None
            look = style.size, style.bold, style.italic, style.underline, line.bullet
            dated = bool(opens and opens.type == "date")
            label = line.text[: opens.end] if opens and opens.label else ""
            keys: list[Hashable] = [look, (look, self._markup.kinds[line.box], dated, label)]
            if self._is_head[number]:
                keys += ((name, line.bullet) for name in self._shown[number])
                keys += ((name, "heading") for name in self._shown[number] if line.level)
                keys += ["after a gap"] * (before < 0 or line.blank or line.ruled)
                keys += ["after a description"] * (before < 0 or not self._is_head[before])
            for key in keys:
                groups[key].append(number)
        return (tuple(starts) for starts in groups.values() if len(starts) > 1)

    def _where_fields_recur(self, from_the_head: bool) -> list[int]:
        """A record ends where a field comes again, or else where the lines begin that lead to it.

        Editor, Elm Ltd, 2004     record
        Read the proofs.
        Blue Heron                record, from the head
        Clerk, 2001               record
        """
        starts, seen, head = self._content[:1], set[str](), None
        for before, number in pairwise([-1, *self._content]):
            if not self._is_head[number]:
                head = None
                continue
            line, shown = self._lines[number], self._shown[number]
            if before >= 0 and (line.blank or line.ruled or not self._is_head[before]):
                head = number
            if not seen.isdisjoint(shown):
                start = head if from_the_head and head is not None and head > starts[-1] else number
                starts.append(start)
                seen, head = {name for n in range(start, number) for name in self._shown[n]}, None
            seen |= shown
        return starts

    def _partitions(self, node: Node) -> Iterator[list[range]]:
        stretch, waiting = self._stretch, [node]
        for outer in waiting:
            inner = [(child, span(child)) for child in outer.children if child.children]
            inner = [(c, r) for c, r in inner if r.start < stretch.stop and stretch.start < r.stop]
            waiting += (child for child, _ in inner)
            records = (r for child, r in inner if child.tag == RECORD and r.start >= stretch.start)
            yield [range(r.start, min(r.stop, stretch.stop)) for r in records]

    def _add_runs(self, starts: Sequence[int]) -> None:
        self._add("runs", self._runs(starts))
        apart = [n for before, n in pairwise([-2, *starts]) if n > before + 1]
        if 1 < len(apart) < len(starts):
            self._add("runs", self._runs(apart))

    def _runs(self, starts: Sequence[int]) -> list[range]:
        """Each ends at the next, with what its heading owns, with its term's list, or with the box
        around them all."""
        if not starts:
            return []
        end = min(
            self._boxes[self._markup.common_box(starts[0], starts[-1])].last, self._stretch.stop
        )
        owned = all(start in self._until and self._lines[start].level for start in starts)
        return [
            range(start, min(stop, self._until[start] if owned else self._list_end(start)))
            for start, stop in pairwise([*starts, end])
        ]

    def _list_end(self, number: int) -> int:
        box = self._boxes[self._lines[number].box]
        around = (b for b in self._document.layout.around(box.parent) if b.tag == "dl")
        return next(around, self._boxes[0]).last if box.tag == "dt" else len(self._lines)


def _unnested(members: list[range]) -> Records:
    """A post ends where the first reply within it begins."""
    cut = (range(a.start, min(a.stop, b.start)) for a, b in pairwise(members))
    return (*filter(None, cut), members[-1])
