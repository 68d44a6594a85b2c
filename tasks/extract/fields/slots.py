"""Aligning a list's records into slots, so that the whole list speaks for each value.

div.card                       slot 1: h3/a       slot 2: p.price     slot 3: button
├ h3 ─ a "Alder Chair"         "Alder Chair"      "$120"              "Add to cart"
├ p.price "$120"          →    "Birch Stool"                          "Add to cart"
└ button "Add to cart"         "Cedar Desk"       "$300"              "Add to cart"
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise
from math import log1p
from statistics import fmean

from ....config.parts import Role
from ...layout.features import is_prose
from ...layout.model import TextRange
from ..candidate import Candidate
from ..linear import Features, Measured, collected
from ..markup import classes
from .context import Context
from .evidence_features import FORMED, LABELLED, ranks_in_order
from .labels import trimmed
from .pieces import closed

_OPENING_LINES, _CLOSING_LINES = 24, 4  # of a long record, only these hold short values
_MOST_PIECES = 8
_MOST_BLOCKS = 40
_EVIDENCE = {
    "label": LABELLED,
    "class": {"class_name", "class_label", "link_address_names_it"},
    "form": FORMED,
    "instance": {"instance"},
}


class Record:
    """The parts of one record that could be a value, each with its slot."""

    def __init__(self, c: Context, lines: range, fields: tuple[str, ...], start: int = 0) -> None:
        """Its text begins at `start` in its first line."""
        self._c, self.lines, self.fields, self._start = c, lines, fields, start
        shown = [
            n for n in lines if c.lines[n].cell != "column header" and c.lines[n].zone != "ignored"
        ]
        self.content = [n for n in shown if c.lines[n].zone in ("", "footer")] or shown
        self.words = c.document.markup.words[lines.stop] - c.document.markup.words[lines.start] + 1
        self._paths: dict[int, int] = {}
        self._keys = self._line_keys()
        self.description = next((n for n in self.content[1:] if self._describes(n)), lines.stop)
        """The first line that only describes it."""
        self.head = self._head()

    def _describes(self, number: int) -> bool:
        line = self._c.lines[number]
        return line.prose or line.bullet > self._c.lines[self.content[0]].bullet

    @cached_property
    def _described(self) -> list[int]:
        """The length of its description before each of its lines."""
        lines = self._c.lines
        return [
            0,
            *accumulate(
                len(lines[n].text) * (not lines[n].zone and self._describes(n)) for n in self.lines
            ),
        ]

    def _head(self) -> list[int]:
        """The lines that may hold short values. In a description, only labels and forms count."""
        content = self.content
        ends = dict.fromkeys([*content[:_OPENING_LINES], *content[-_CLOSING_LINES:]])
        return [n for n in ends if n <= self.description or not self._describes(n)]

    def _path(self, index: int) -> int:
        """Of a box, from the record's own down."""
        if index not in self._paths:
            document = self._c.document
            box, lines = document.boxes[index], self.lines
            is_around = box.first <= lines.start and lines.stop <= box.last
            outer = -1 if is_around else self._path(box.parent)
            self._paths[index] = document.markup.id(
                (outer, -1 if is_around else document.markup.kinds[index])
            )
        return self._paths[index]

    def _line_keys(self) -> dict[int, Hashable]:
        """Each line's path and look, and how many like lines stand before it."""
        seen: Counter[Hashable] = Counter()
        keys: dict[int, Hashable] = {}
        for number in self.lines[:200]:
            line = self._c.lines[number]
            key = (
                self._path(line.box),
                line.bullet,
                line.runs[0].style.bold,
                line.position and line.position.column,
            )
            seen[key] += 1
            keys[number] = key, min(seen[key], 6)
        return keys

    def slot(self, at: TextRange) -> Hashable:
        """That of a value in one line, by the element and the token that it starts in."""
        line = self._c.lines[at.line]
        run = line.run_at(at.start)
        cell = next((cell for cell in self._c.cells.of(at.line) if at.start < cell.end), None)
        if cell and cell.label and cell.label.manner == "colon":
            return cell.label.text, at.start > cell.start + 2
        earlier = self._c.pieces(at.line, self.fields)
        nth = sum(run.start <= token.end <= at.start and not token.type for token in earlier)
        element = run.tags, classes(run.names)[:1], run.style.italic
        return self._keys.get(at.line), element, nth, at.end < run.end - 2

    def short_parts(self) -> Iterator[TextRange]:
        """Its lines, their elements and cells, and their tokens up to any prose or link."""
        for number in self.head:
            line = self._c.lines[number]
            text, start = line.text, max(line.start, self._start * (number == self.lines.start))
            found = [
                (start, len(text)),
                *((cell.start, cell.end) for cell in self._c.cells.of(number)),
            ]
            found += (
                trimmed(text, run.start, run.end)
                for run in line.runs[: _MOST_PIECES * (len(line.runs) > 1)]
            )
            for token in islice(self._c.pieces(number, self.fields), _MOST_PIECES):
                if line.prose and is_prose(text[token.start : token.end]):
                    break
                if not (token.type or line.run_at(token.start).href):
                    found.append((token.start, closed(text, token.start, token.end)))
            yield from (TextRange(number, a, b, number) for a, b in found if start <= a < b)

    def long_parts(self) -> Iterator[tuple[TextRange, Hashable]]:
        """Its boxes, its runs of lines in one kind of box, and all that follows an opening line."""
        document, content = self._c.document, self.content
        found: dict[Hashable, range] = {}
        for number in content[:_MOST_BLOCKS] + content[_MOST_BLOCKS:][-_CLOSING_LINES:]:
            index = document.lines[number].box
            hull = "lines", self._path(index)
            found[hull] = range(found.get(hull, range(number, number)).start, number + 1)
            while (box := document.boxes[index]).last - box.first < len(self.lines):
                if box.first == number and box.last <= self.lines.stop:
                    key = "box", self._path(index)
                    found[key, sum((key, nth) in found for nth in range(3))] = range(
                        box.first, box.last
                    )
                index = box.parent
        for before, number in pairwise(content[:4]):
            found["after", self._keys.get(before), number == self.description] = range(
                number, content[-1] + 1
            )
        for slot, lines in found.items():
            if held := [
                n for n in (lines if len(lines) < 3 else (lines[0], lines[-1])) if n in self.lines
            ]:
                first, last = document.lines[held[0]], document.lines[held[-1]]
                yield TextRange(held[0], first.start, len(last.text), held[-1]), slot

    def items(self, by_line: bool) -> TextRange | None:
        """All that describes it, if that has a list: the changes of a release. Taken `by_line`,
        the paragraphs under a heading will do."""
        lines, first = self._c.lines, self._c.lines[self.content[0]]
        rest = [n for n in self.content if n >= self.description]
        has_list = any(lines[n].bullet and lines[n].depth > first.depth for n in rest)
        if not (has_list or (by_line and first.level and rest)):
            return None
        return TextRange(rest[0], lines[rest[0]].start, len(lines[rest[-1]].text), rest[-1])

    def cuts_a_list(self, at: TextRange) -> bool:
        """Whether it begins or ends between two like items."""
        lines, types = self._c.lines, self._c.document.markup.types
        edges = (at.line, at.line - 1), (at.last_line, at.last_line + 1)
        return any(
            beside in self.lines and types[edge] == types[beside] and lines[edge].bullet
            for edge, beside in edges
            if lines[edge].depth > lines[self.lines.start].depth
        )

    def place(self, one: Candidate) -> Measured:
        """The features of a candidate's place in the record."""
        first = one.at.line
        before = (
            self._c.document.markup.words[first] - self._c.document.markup.words[self.lines.start]
        )
        yield "in_the_records_head", first in self.content[:4]
        yield (
            "opens_the_record",
            first == self.content[0] and one.at.start <= self._c.lines[first].start + self._start,
        )
        yield "words_into_the_record", before / self.words
        yield "after_the_description", first > self.description
        yield "opens_the_description", first == self.description
        yield "share_of_the_record", min((one.text.count(" ") + 1) / self.words, 1)
        if (described := self._described)[-1]:
            held = (
                described[one.at.last_line + 1 - self.lines.start]
                - described[first - self.lines.start]
            )
            yield "share_of_the_description", min(held, len(one.text)) / described[-1]
        yield from self._left_out(one.at)
        yield (
            "describes_a_term",
            0 <= self._c.lines[first].term < first and not self._is_term(first),
        )
        yield "ends_the_record", one.at.last_line >= self.content[-1]
        yield (
            "is_a_term" if "whole_line" in one.features else "part_of_a_term",
            self._is_term(first),
        )

    def _is_term(self, number: int) -> bool:
        line = self._c.lines[number]
        return line.term == number or self._c.document.boxes[line.box].tag == "dt"

    def _left_out(self, at: TextRange) -> Measured:
        """Text like its own, just before it or just after."""
        lines, types = self._c.lines, self._c.document.markup.types
        for edge, beside in (at.line, at.line - 1), (at.last_line, at.last_line + 1):
            if (
                beside in self.lines
                and min(lines[edge].term, lines[beside].term) >= self.lines.start
            ):
                yield "cuts_a_description", not (self._is_term(edge) or self._is_term(beside))
            if beside in self.lines and (lines[edge].prose or lines[edge].bullet):
                yield "its_like_goes_on", types[edge] == types[beside] or lines[beside].prose


class Slots:
    """What all records of a list have in each slot."""

    def __init__(
        self, c: Context, records: Sequence[Record], found: Sequence[list[Candidate]]
    ) -> None:
        """`found` are each record's candidates."""
        self._c, self._count = c, len(records)
        self._texts: dict[Hashable, dict[int, str]] = defaultdict(dict)
        self._evidence: dict[Hashable, dict[tuple[str, str], set[int]]] = defaultdict(
            lambda: defaultdict(set)
        )
        self._days: dict[Hashable, dict[int, str]] = defaultdict(dict)
        self._line_texts = Counter(
            text for r in records for text in {c.lines[n].text for n in r.content}
        )
        for index, candidates in enumerate(found):
            for one in candidates:
                texts = self._texts[one.slot]
                if len(one.text) < len(texts.get(index, one.text + " ")):
                    texts[index] = one.text
                if c.roles.of[one.concept].type == "date":
                    self._days[one.slot][index] = c.value(c.roles.of[one.concept], one.text)
                for kind, ids in _EVIDENCE.items():
                    if not ids.isdisjoint(one.features):
                        self._evidence[one.slot][one.concept, kind].add(index)
        self._shapes = {slot: collected(self._shape(slot)) for slot in self._texts}

    def _shape(self, slot: Hashable) -> Measured:
        texts = list(self._texts[slot].values())
        yield "others_lack_the_slot", (self._count - len(texts)) / (self._count + 1)
        if len(days := list(self._days.get(slot, {}).values())) > 2:
            turns = Counter(a < b for a, b in pairwise(days) if a != b)
            yield (
                "slot_has_dates_in_no_order",
                min(4 * min(turns[True], turns[False]) / len(days), 1),
            )
        if len(texts) > 1:
            yield "slot_repeats_a_text", (len(texts) - len(set(texts))) / len(texts)
            yield "slot_is_constant", (len(set(texts)) == 1) * min(len(texts) / 3, 1)
            yield (
                "slot_has_many_words",
                fmean(max(log1p(text.count(" ")) - 1.5, 0) for text in texts),
            )
            yield "slot_has_digits", fmean(any(map(str.isdigit, text[:40])) for text in texts)
            yield (
                "slot_shares_a_word",
                max(Counter(text.split()[0] for text in set(texts)).values())
                > max(len(texts) / 2, 2),
            )

    def features(self, index: int, one: Candidate) -> Features:
        """Those of a candidate in the record of this index."""
        found = dict(self._shapes[one.slot])
        others = len(self._texts[one.slot]) - 1
        for (concept, kind), held in self._evidence[one.slot].items():
            if share := (len(held) - (index in held)) / (others + 0.5):
                id = f"slot_has_its_{kind}" if concept == one.concept else "slot_has_another_field"
                found[id] = max(found.get(id, 0), share)
        if self._count > 2 and one.at.last_line > one.at.line:
            lines = self._c.lines[one.at.line : one.at.last_line + 1]
            common = [self._line_texts[line.text] > max(self._count / 2, 2) for line in lines]
            found |= collected(
                iter(
                    [
                        ("holds_constant_lines", log1p(sum(common))),
                        ("edged_by_a_constant_line", common[0] or common[-1]),
                    ]
                )
            )
        return found

    def varies(self, slot: Hashable) -> bool:
        return self._count < 2 or self._shapes[slot].get("slot_is_constant", 0) < 0.6


def in_order(fields: list[Role], candidates: list[Candidate], slots: Slots) -> None:
    """Add how each candidate's rank among the record's unclaimed texts fits that of its field among
    the fields with no type, and which texts stand out."""
    claimed = {
        one.at.line
        for one in candidates
        if "whole_line" in one.features and not FORMED.isdisjoint(one.features)
    }
    free = [one for one in candidates if slots.varies(one.slot) and one.at.line not in claimed]
    lines = sorted({one.at.line for one in free})
    ranks = {role.concept: rank for rank, role in enumerate(r for r in fields if not r.type)}
    sizes = sorted(
        {
            (one.features.get("size", 0), "bold" in one.features)
            for one in free
            if one.at.line == one.at.last_line
        }
    )
    longest = max((len(one.text) for one in free if one.at.line == one.at.last_line), default=0)
    for role in (role for role in fields if role.type):
        own = [one for one in candidates if one.concept == role.concept]
        order = ranks_in_order(own)
        for one in own:
            one.features |= collected([("later_in_the_record", log1p(order[one.at]))])
    for one in free:
        features = {
            "in_the_order_of_the_record": ranks.get(one.concept) == lines.index(one.at.line)
            and "opens_its_line" in one.features,
            "first_varying_line": one.at.line == lines[0],
            "stands_out_most": len(sizes) > 1
            and (one.features.get("size", 0), "bold" in one.features) == sizes[-1],
            "longest_of_the_record": len(one.text) >= longest,
        }
        one.features |= collected(iter(features.items()))
