"""Cutting a section into records, by the best reading of all its lines together."""

from collections import Counter
from typing import NamedTuple

from .candidates import first_run
from .model import Identified
from .phrases import INSTANCE, Phrase

_MOST_HEAD_LINES = 12
_HEAD_CHARACTERS = 170


class Row(NamedTuple):
    """One line of a section, as evidence."""

    line: int
    phrases: list[Phrase]
    head: bool
    """It may name the record's fields. The other lines describe the record."""
    form: tuple[object, ...]
    """How it begins. Lines that play the same part in their records begin alike."""
    dated: bool
    cues: frozenset[str]


def row(page: Identified, number: int, phrases: list[Phrase], record: tuple[str, ...]) -> Row:
    line = page.layout.lines[number]
    style, box = first_run(line).style, page.layout.boxes[line.box]
    lead = []
    for phrase in phrases:
        if phrase.is_prose:
            break
        lead.append(phrase)
    dated = any(page_date(page, phrase) for phrase in lead)
    cues = frozenset(c for p in lead for c in record if not p.typed and p.weight(c) >= INSTANCE - 1)
    sentence = len(lead) < len(phrases) or len(line.text) > _HEAD_CHARACTERS
    if line.bullet:
        head = bool(lead) and (
            style.bold or (dated and not sentence) or (bool(cues) and not sentence)
        )
    else:
        head = bool(lead) and (not sentence or dated or style.bold or bool(cues))
    opens_with_date = bool(phrases) and page_date(page, phrases[0])
    form = (
        (box.tag, box.names.partition(" ")[0], line.bullet, line.column),
        (style.size, style.bold, style.italic, style.underline),
        opens_with_date,
    )
    return Row(number, lead, head, form, dated and head, cues if head else frozenset())


def page_date(page: Identified, phrase: Phrase) -> bool:
    return phrase.typed and any(
        token.start == phrase.start and token.type == "date" for token in page.tokens[phrase.line]
    )


def segment(page: Identified, rows: list[Row], openings: set[int]) -> list[list[Row]]:
    """The records. Each way of beginning a line is tried as the way that records begin."""
    heads = [i for i, row in enumerate(rows) if row.head]
    forms = list(dict.fromkeys(rows[i].form for i in heads[:3]))
    readings = [_read(page, rows, heads, form, openings) for form in forms]
    if not readings:
        return []
    _, starts = max(readings, key=lambda reading: reading[0])
    return [rows[a:b] for a, b in zip(starts, [*starts[1:], len(rows)], strict=True)]


def _read(
    page: Identified, rows: list[Row], heads: list[int], form: object, openings: set[int]
) -> tuple[float, list[int]]:
    """Viterbi decoding. `best[k]` is the best reading of the first k head lines, with the head
    line at which its last record starts."""
    starts = [_start(page, rows, i, form, openings) for i in heads]
    best: list[tuple[float, int]] = [(0, -1)]
    for stop in range(1, len(heads) + 1):
        offers = [(-1.5 * stop, -1)] if stop < 3 else []  # a subheading before the first record
        held = _Held()
        for first in reversed(range(max(0, stop - _MOST_HEAD_LINES), stop)):
            held.add(rows[heads[first]], form)
            offers.append((best[first][0] + starts[first] + held.worth(), first))
        if stop > _MOST_HEAD_LINES:
            offers.append((best[-1][0] - 0.5, best[-1][1]))
        best.append(max(offers))
    chosen, first = [], best[-1][1]
    while first >= 0:
        chosen.append(heads[first])
        first = best[first][1]
    return best[-1][0], chosen[::-1] or heads[:1]


def _start(page: Identified, rows: list[Row], i: int, form: object, openings: set[int]) -> float:
    """How much the layout says that a record starts here."""
    line = page.layout.lines[rows[i].line]
    return (
        2.0 * (rows[i].form == form)
        + 1.0 * (i == 0 or not rows[i - 1].head)
        + 1.0 * (line.blank or line.ruled)
        + 1.0 * (rows[i].line in openings)
        - 2.0 * (line.bullet and rows[i].form != form)
        - 3.6
    )


class _Held:
    """What a record holds. It is worth more for each field, and less for a field held twice."""

    def __init__(self) -> None:
        self._cues: Counter[str] = Counter()
        self._dates = 0

    def add(self, row: Row, form: object) -> None:
        self._cues.update(row.cues)
        self._dates += row.dated

    def worth(self) -> float:
        return 2.5 * bool(self._dates) + 1.2 * len(self._cues) - 0.5 * max(self._dates - 1, 0)
