"""What speaks for or against one way of cutting lines into records. No feature knows a topic."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import log, log1p

from ....config.parts import Role
from ..document import Document
from ..linear import Features, Measured, collected
from ..mention import Mentions
from ..span import Span
from .heads import Heads
from .proposals import Records, sample, signature, usual_types

_MOST_WORDS = 120  # a longer record counts for no more, or the page itself would be the best


def mean(values: Iterable[float]) -> float:
    held = list(values)
    return sum(held) / len(held)


class ListFeatures:
    """Those of the proposals for one section's records."""

    def __init__(
        self,
        document: Document,
        mentions: Mentions,
        role: Role,
        heads: Heads,
    ) -> None:
        self._document, self._mentions, self._markup = document, mentions, document.markup
        self._lines, self._role = document.lines, role
        self._heads = heads
        self._shown = {n: [0, *accumulate(n in own for own in heads.shown)] for n in heads.fields}
        linked = (
            0 if n.zone else sum(n.text.count(" ", r.start, r.end) + 1 for r in n.runs if r.href)
            for n in self._lines
        )
        self._linked = [0, *accumulate(linked)]
        words = pairwise(self._markup.words)
        self._prose = [
            0,
            *accumulate((b - a) * n.prose for (a, b), n in zip(words, self._lines, strict=True)),
        ]
        self._by_type: dict[int, list[int]] = defaultdict(list)
        for number, type in enumerate(self._markup.types):
            self._by_type[type].append(number)
        self._headings = {heading.line for heading in document.headings}

    def of(
        self, records: Records, ways: set[str], stretch: range, named: list[Span], title: int
    ) -> Features:
        """`named` are the sections that a heading gives to the concept."""
        some = sample(records)
        return collected(
            ((f"found_as_{way}", 1) for way in ways),
            self._extent(records, stretch),
            self._regularity(some) if len(records) > 1 else (),
            self._content(some),
            self._left_out(records, some, stretch),
            self._swallowed(records),
            self._fields(records, some, stretch),
            self._openings(some),
            self._setting(records, named, title),
        )

    def _words(self, lines: range) -> int:
        return self._markup.words[lines.stop] - self._markup.words[lines.start]

    def _extent(self, records: Records, stretch: range) -> Measured:
        sizes, total = [self._words(record) for record in records], self._words(stretch) + 1
        hull = self._words(range(records[0].start, records[-1].stop)) + 1
        yield "list", 1
        yield "records", min(log(len(records)), 3.5)
        yield "two_records", len(records) == 2
        yield "share_of_the_text", sum(sizes) / total
        yield "amount_of_text", log1p(sum(min(size, _MOST_WORDS) for size in sizes) / 20)
        yield "text_between_records", 1 - (sum(sizes) + 1) / hull
        yield "text_after", min(self._words(range(records[-1].stop, stretch.stop)) / 8, 1)
        outside = self._prose[stretch.stop] - self._prose[stretch.start]
        outside -= sum(self._prose[r.stop] - self._prose[r.start] for r in records)
        yield "prose_outside", outside / total
        yield "one_record_is_most", max(max(sizes) / (sum(sizes) + 1) - 2 / len(sizes), 0)
        yield "text_before", min(self._words(range(stretch.start, records[0].start)) / 8, 1)

    def _regularity(self, records: Sequence[range]) -> Measured:
        signatures = [signature(self._markup, record) for record in records]
        usual = usual_types(signatures)
        likeness = [len(usual & own) / (len(usual) or 1) for own in signatures]
        sizes = [log(len(record)) for record in records]
        usual_size = mean(sizes)
        yield "common_markup", log1p(len(usual))
        yield "alike", mean(likeness)
        yield "an_unlike_record", 1 - min(likeness)
        yield "other_markup", mean(len(own - usual) / len(own) for own in signatures)
        yield "uneven_lengths", mean(abs(size - usual_size) for size in sizes)
        types = self._markup.types
        once = (Counter(types[r.start : r.stop][:60]) for r in records)
        yield (
            "repeats_within",
            mean(sum(own[t] > 1 for t in usual) for own in once) / (len(usual) or 1),
        )
        opening = Counter(types[record.start] for record in records)
        yield "open_alike", max(opening.values()) / len(records)
        texts = {tuple(line.text for line in self._lines[r.start : r.stop][:6]) for r in records}
        yield "same_texts", 1 - len(texts) / len(records)

    def _left_out(self, records: Records, some: Sequence[range], stretch: range) -> Measured:
        """Lines that are like those that open the records, and open none."""
        types = self._markup.types
        usual = Counter(types[record.start] for record in some).most_common(1)[0][0]
        like = self._by_type[usual]
        gaps = zip(
            [stretch.start, *(r.stop for r in records)],
            [*(r.start for r in records), stretch.stop],
            strict=True,
        )
        outside = [
            n for a, b in gaps if a < b for n in like[bisect_left(like, a) : bisect_left(like, b)]
        ]
        yield "like_openings_outside", len(outside) / (len(outside) + len(records))
        shown = self._heads.shown[some[len(some) // 2].start]
        if shown or self._lines[some[0].start].term >= 0:
            same = sum(self._heads.shown[number] == shown for number in outside[:200])
            yield "records_left_out", min(log1p(same), 2)

    def _swallowed(self, records: Records) -> Measured:
        """Terms and headings that are siblings of those that open the records, and open none. A
        text that comes again is a label."""
        rank = self._ranks.get
        if usual := rank(records[len(records) // 2].start):
            starts, held = {r.start for r in records}, range(records[0].start, records[-1].stop)
            peers = (n for n in self._peers[usual] if n in held and n not in starts)
            yield "peers_within_records", min(log1p(sum(rank(n - 1) != usual for n in peers)), 2)

    @cached_property
    def _ranks(self) -> dict[int, tuple[str, int]]:
        boxes, texts = self._document.boxes, Counter(line.text for line in self._lines)
        return {
            number: (box.tag, self._markup.paths[line.box])
            for number, line in enumerate(self._lines)
            if ((box := boxes[line.box]).tag == "dt" or line.level) and texts[line.text] == 1
        }

    @cached_property
    def _peers(self) -> dict[tuple[str, int], list[int]]:
        found = defaultdict(list)
        for number, rank in self._ranks.items():
            found[rank].append(number)
        return found

    def _content(self, records: Sequence[range]) -> Measured:
        words = [self._words(record) for record in records]
        linked = [self._linked[r.stop] - self._linked[r.start] for r in records]
        parts = [sum(map(len, self._document.tokens[r.start : r.stop][:8])) for r in records]
        yield "words_a_record", mean(log1p(min(count, _MOST_WORDS)) for count in words)
        yield "tiny_records", mean(count < 4 for count in words)
        yield "one_line", mean(len(record) == 1 for record in records)
        yield "too_few_parts", mean(count < min(len(self._role.record), 3) for count in parts)
        yield "share_of_links", min(sum(linked) / (sum(words) + 1), 1)
        yield "each_has_a_link", mean(map(bool, linked))
        yield "hidden", mean(self._lines[record[-1]].hidden for record in records)

    def _fields(self, records: Records, some: Sequence[range], stretch: range) -> Measured:
        """Of the fields that have a type, a pattern or instances."""
        sums = {n: own for n, own in self._shown.items() if own[stretch.stop] > own[stretch.start]}
        counts = {n: [own[r.stop] - own[r.start] for r in some] for n, own in sums.items()}
        having = [mean(map(bool, row)) for row in counts.values()]
        if (key := self._role.record[0]) in sums:
            heads = (self._heads.shown[r.start : r.stop][:2] for r in some)
            yield (
                "open_without_their_first_field",
                mean(all(key not in n for n in own) for own in heads),
            )
        yield "its_fields_are_missing", bool(self._shown) and 1 - max(having, default=0)
        if not sums:
            return
        held = sum(own[r.stop] > own[r.start] for own in sums.values() for r in records)
        total = sum(own[stretch.stop] - own[stretch.start] for own in sums.values())
        yield "share_of_the_fields", held / total
        edges = [(stretch.start, records[0].start), (records[-1].stop, stretch.stop)]
        yield (
            "fields_beside_the_list",
            any(own[b] > own[a] for own in sums.values() for a, b in edges),
        )
        yield "has_its_fields", sum(having) / len(self._shown)
        yield "a_field_in_every_record", max(having) > 0.85
        yield (
            "records_without_fields",
            mean(not any(row) for row in zip(*counts.values(), strict=True)),
        )
        yield (
            "all_fields_again",
            mean(log1p(max(min(row) - 1, 0)) for row in zip(*counts.values(), strict=True)),
        )
        for kind, is_typed in ("typed", True), ("named", False):
            if own := [
                n
                for name, row in counts.items()
                if (name in self._heads.typed) == is_typed
                for n in row
            ]:
                yield f"a_{kind}_field_once", own.count(1) / len(own)
                yield f"a_{kind}_field_again", mean(log1p(max(n - 1, 0)) for n in own)
                yield f"a_{kind}_field_lacking", own.count(0) / len(own)

    def _openings(self, records: Sequence[range]) -> Measured:
        lines, boxes = self._lines, self._document.boxes
        first = [lines[record.start] for record in records]
        yield "open_with_a_heading", mean(r.start in self._headings for r in records)
        types, is_head = self._markup.types, self._heads.is_head
        yield (
            "opening_recurs_within",
            mean(types[r.start] in types[r.start + 2 : r.stop][:60] for r in records),
        )
        resumed = (
            is_head[n] > is_head[n - 1] and bool(self._heads.shown[n])
            for r in records
            for n in r[1:60]
        )
        yield "open_with_a_description", mean(not is_head[r.start] for r in records)
        yield "open_after_a_description", mean(not is_head[r.start - 1] for r in records)
        yield "fields_after_a_description", log1p(sum(resumed) / len(records))
        yield (
            "gaps_within",
            mean(
                any(n.blank or n.ruled for n in lines[r.start + 1 : r.stop][:60]) for r in records
            ),
        )
        yield "open_with_a_bullet", mean(line.bullet for line in first)
        yield "open_after_a_gap", mean(line.blank or line.ruled for line in first)
        yield (
            "open_within_a_box",
            mean(boxes[n.box].first < r.start for n, r in zip(first, records, strict=True)),
        )
        yield "end_in_a_heading", mean(len(r) > 1 and r[-1] in self._headings for r in records)
        yield (
            "join_rows_of_data",
            mean(
                len(r) > 2
                and len(
                    {
                        n.position.row
                        for n in lines[r.start : r.stop][:20]
                        if n.column and n.position
                    }
                )
                > 1
                for r in records
            ),
        )
        yield "cut_a_box", mean(self._cuts_a_box(record) for record in records)
        yield "rows_or_terms", mean(bool(line.position) or line.term >= 0 for line in first)

    def _cuts_a_box(self, record: range) -> bool:
        """A box begins in it and ends within the next, as when records are out of step."""
        for box in self._document.layout.around(self._lines[record[-1]].box):
            if box.last > record.stop:
                return box.first > record.start
        return False

    def _setting(self, records: Records, named: list[Span], title: int) -> Measured:
        first, last, markup = records[0].start, records[-1].stop, self._markup
        some = sample(records)
        yield "in_an_aside", mean(markup.asides[self._lines[r.start].box] for r in some)
        yield "holds_the_title", first <= title < last
        yield "above_the_title", last <= title
        yield (
            "far_from_the_title",
            log1p(self._words(range(title, first)) / 30) if 0 <= title < first else 0,
        )
        yield (
            "scattered",
            log1p(sum(self._words(range(a.stop, b.start)) > 30 for a, b in pairwise(records))),
        )
        if named:
            under = mean(any(s.first <= r.start < s.last for s in named) for r in some)
            yield "under_its_heading", under
            yield "its_heading_is_elsewhere", not under
        boxes = self._document.layout.around(markup.common_box(first, last - 1))
        names = [box.names for box, _ in zip(boxes, range(2), strict=False)]
        yield "its_class", any(self._role.concept in self._mentions.named.get(n, ()) for n in names)
