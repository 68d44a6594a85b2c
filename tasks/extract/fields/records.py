"""Cutting a section into records, by the best reading of all its lines together."""

from collections import Counter
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from ....config.language import language
from ...layout.features import first_run, kind_of
from ..roles import Roles
from .phrases import CUE, Phrase, section_phrases
from .state import Identified, Section

_MOST_HEAD_LINES = 12
_HEAD_CHARACTERS = 170


class LineForm(NamedTuple):
    """How a line begins. Lines that play the same part in their records begin alike."""

    markup: tuple[str, ...]
    bullet: bool
    emphasis: tuple[float, ...]
    italic: bool
    date: bool
    label: str


class RecordRow(NamedTuple):
    """One line of a section, as evidence."""

    line: int
    phrases: list[Phrase]
    head: bool
    """It may name the record's fields. The other lines describe the record."""
    form: LineForm
    dated: bool
    cues: frozenset[str]


def rows_of(page: Identified, roles: Roles, section: Section) -> list[RecordRow]:
    found = section_phrases(page, roles, section)
    labels = Counter(held[0].text for held in found if held[0].label)
    return [_row(page, held, roles.record[section.concept], labels) for held in found]


def _row(
    page: Identified, phrases: list[Phrase], record: tuple[str, ...], labels: Counter[str]
) -> RecordRow:
    number = phrases[0].line
    line = page.layout.lines[number]
    style, box = first_run(line).style, page.layout.boxes[line.box]
    form = LineForm(
        (box.tag, kind_of(box), line.column),
        line.bullet,
        (style.size, style.bold, style.underline),
        style.italic,
        phrases[0].type == "date",
        phrases[0].text if labels[phrases[0].text] > 1 else "",
    )
    lead = list(takewhile(lambda phrase: not phrase.is_prose, phrases))
    dated = any(phrase.type == "date" for phrase in lead) and not ends_range(page, number)
    cues = frozenset(c for p in lead for c in record if not p.type and p.weight(c) >= CUE)
    if len(lead) < len(phrases) or len(line.text) > _HEAD_CHARACTERS:
        # A sentence heads a record only if it starts by naming one.
        styled = style.bold > line.style.bold or style.italic > line.style.italic
        head = bool(lead) and (styled or form.date or dated + len(cues) > line.bullet or style.bold)
        if not (styled or style.bold or form.date):
            lead = [phrase for phrase in lead if phrase.evidence or len(phrase.text) > 8]
    else:
        plain = not (style.bold or dated)
        small = sum(phrase.small_words for phrase in phrases)
        told = plain and line.text.count(" ") > 1 and small >= min(len(phrases), 2)
        if line.bullet:
            head = not plain or (bool(cues) and not told)
        else:
            head = not (told and line.text[-1] == "." and not cues)
    if not head:
        return RecordRow(number, phrases, False, form, False, frozenset())
    return RecordRow(number, lead, True, form, dated, cues)


def ends_range(page: Identified, number: int) -> bool:
    """'TO: June 2004' is the second half of a date."""
    first, lines = page.tokens[number][0], page.layout.lines
    before = lines[number - 1].text if first.type else lines[number].text[first.start : first.end]
    return before.rstrip(" :").casefold() in language(page.layout.language).to


def segment(page: Identified, rows: list[RecordRow], openings: set[int]) -> list[list[RecordRow]]:
    """The records. Each way of beginning a line is tried as the way that records begin."""
    heads = [i for i, row in enumerate(rows) if row.head]
    forms = list(dict.fromkeys(rows[i].form for i in heads[:3]))
    readings = [_read(page, rows, heads, form, openings) for form in forms]
    if not readings:
        return []
    _, starts = max(readings, key=lambda reading: reading[0])
    return [rows[a:b] for a, b in zip(starts, [*starts[1:], len(rows)], strict=True)]


def _read(
    page: Identified, rows: list[RecordRow], heads: list[int], form: LineForm, openings: set[int]
) -> tuple[float, list[int]]:
    """Viterbi decoding. `best[k]` is the best reading of the first k head lines, with the head
    line at which its last record starts."""
    starts = [_start(page, rows, i, form, openings) for i in heads]
    best: list[tuple[float, int]] = [(0, -1)]
    for stop in range(1, len(heads) + 1):
        offers = [(-1.5 * stop, -1)] if stop < 3 else []  # a subheading before the first record
        dates, cues = 0, set[str]()
        for first in reversed(range(max(0, stop - _MOST_HEAD_LINES), stop)):
            dates += rows[heads[first]].dated
            cues |= rows[heads[first]].cues
            offers.append((best[first][0] + starts[first] + _worth(dates, len(cues)), first))
        if stop > _MOST_HEAD_LINES:
            offers.append((best[-1][0] - 0.5, best[-1][1]))
        best.append(max(offers))
    chosen, first = [], best[-1][1]
    while first >= 0:
        chosen.append(heads[first])
        first = best[first][1]
    return best[-1][0], chosen[::-1] or heads[:1]


def _start(
    page: Identified, rows: list[RecordRow], i: int, form: LineForm, openings: set[int]
) -> float:
    """How much the layout says that a record starts here."""
    line = page.layout.lines[rows[i].line]
    box = page.layout.boxes[line.box]
    differences = sum(mine != usual for mine, usual in zip(rows[i].form, form, strict=True))
    return (
        2.0 / (1 + differences) ** 2
        + 1.0 * (i == 0 or not rows[i - 1].head)
        + 1.0 * (line.blank or line.ruled)
        + 1.0 * (rows[i].line in openings or box.first == rows[i].line < box.last - 1)
        + (1.0 if form.bullet else -2.5) * line.bullet
        - 3.6
    )


@cache
def _worth(dates: int, fields: int) -> float:
    """A record is worth more for each kind of field in it, and less for a second date."""
    if not (dates or fields):
        return -1
    whole = dates > 0 and fields > 1
    return 2.5 * bool(dates) + 1.2 * fields + 1.5 * whole - 0.8 * max(dates - 1, 0)
