"""Records that the markup spells out: those of definition lists and data tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from ..roles import Roles
from .state import Field, Identified

FilledRecord = tuple[range, list[Field]]

_BY_HEADER, _BY_POSITION = 0.97, 0.9


def spelt_out(
    page: Identified, roles: Roles, record: tuple[str, ...], lines: range
) -> list[FilledRecord]:
    """With `record: [option, explanation]`:

    dt -a                         entry
    dt --all                 →    ├ option "-a", option "--all"
    dd Shows every file.          └ explanation "Shows every file."
    """
    terms = list(_terms(page, record, lines)) if len(record) > 1 else []
    covered = {number for held, _ in terms for number in held}
    rows = _rows(page, roles, record, [number for number in lines if number not in covered])
    return sorted([*terms, *rows], key=lambda found: found[0].start)


def _field(page: Identified, concept: str, why: str, lines: range, confidence: float) -> Field:
    first, last = page.layout.lines[lines[0]], page.layout.lines[lines[-1]]
    return Field(concept, why, lines[0], first.start, len(last.text), lines[-1], confidence)


def _terms(page: Identified, record: tuple[str, ...], lines: range) -> Iterator[FilledRecord]:
    """A list within a description is part of it. Terms that are labels name fields, not records."""
    terms: list[range] = []
    described: list[range] = []
    for tag, held in [*_outermost(page, lines), ("dt", range(0))]:
        if described and (tag == "dt" or held.start > described[-1].stop):
            if terms and not _labels_a_field(page, record, terms[0].start):
                fields = list(_described(page, record, terms, described))
                yield range(terms[0].start, described[-1].stop), fields
            terms, described = [], []
        if tag == "dt" and terms and held.start > terms[-1].stop:
            terms = []
        (terms if tag == "dt" else described).append(held)


def _outermost(page: Identified, lines: range) -> Iterator[tuple[str, range]]:
    reached = lines.start
    for box in page.layout.boxes:
        if box.tag in ("dt", "dd") and reached <= box.first < lines.stop:
            reached = min(box.last, lines.stop)
            if not page.layout.lines[box.first].zone:
                yield box.tag, range(box.first, reached)


def _labels_a_field(page: Identified, record: tuple[str, ...], number: int) -> bool:
    text = page.layout.lines[number].text.rstrip(" :")
    hits = page.labels.get(number, ())
    return any(hit.concept in record and hit[:2] == (0, len(text)) for hit in hits)


def _described(
    page: Identified, record: tuple[str, ...], terms: list[range], described: list[range]
) -> Iterator[Field]:
    """Each description fills the next field, and the last field takes all that are left."""
    for number in (number for held in terms for number in held):
        if not page.layout.lines[number].zone:
            yield _field(page, record[0], "a term", range(number, number + 1), _BY_POSITION)
    for concept, held in zip(record[1:], described, strict=False):
        stop = described[-1].stop if concept == record[-1] else held.stop
        yield _field(page, concept, "describes a term", range(held.start, stop), _BY_POSITION)


def _rows(
    page: Identified, roles: Roles, record: tuple[str, ...], numbers: list[int]
) -> Iterator[FilledRecord]:
    lines = page.layout.lines
    tables: dict[int, dict[tuple[int, int], list[int]]] = defaultdict(dict)
    for number in numbers:
        line = lines[number]
        if (at := line.position) and not line.zone and line.cell != "column header":
            tables[at.table].setdefault((at.row, at.column), []).append(number)
    for cells in tables.values():
        narrow = len({column for _, column in cells}) < len(record)
        packed = narrow and any(len(held) > 1 for held in cells.values())  # several fields a cell
        if packed or any(_labels_a_field(page, record, held[0]) for held in cells.values()):
            continue
        columns = _columns(page, roles, record, cells)
        for _, places in groupby(cells, key=lambda place: place[0]):
            row = {place[1]: range(cells[place][0], cells[place][-1] + 1) for place in places}
            fields = [
                _field(
                    page, concept, why, held, _BY_HEADER if lines[held[0]].column else _BY_POSITION
                )
                for column, held in row.items()
                if column in columns
                for concept, why in [columns[column]]
            ]
            if fields and len(row) > 1:  # a row of one cell is a subheading or a note
                yield (
                    range(min(r.start for r in row.values()), max(r.stop for r in row.values())),
                    fields,
                )


def _columns(
    page: Identified, roles: Roles, record: tuple[str, ...], cells: dict[tuple[int, int], list[int]]
) -> dict[int, tuple[str, str]]:
    """By header first, then by what most of a column's cells hold, and the rest in order."""
    found: dict[int, tuple[str, str]] = {}
    sizes = Counter(column for _, column in cells)
    votes: Counter[tuple[int, str]] = Counter()
    for (_, column), held in cells.items():
        for name in page.named.get(page.layout.lines[held[0]].column, ()):
            if name in record and all(name != concept for concept, _ in found.values()):
                found.setdefault(column, (name, "column header"))
        types = {token.type for number in held for token in page.tokens[number] if token.type}
        shown = {hit.concept for number in held for hit in page.hits[number]}
        votes.update((column, n) for n in record if n in shown or roles.of[n].type in types)
    free = [name for name in record if all(name != concept for concept, _ in found.values())]
    for (column, name), count in votes.most_common():
        if name in free and column not in found and 2 * count > sizes[column]:
            found[column] = name, "as in other records"
            free.remove(name)
    rest = [column for column in sorted(sizes) if column not in found]
    untyped = [name for name in free if not roles.of[name].type or len(free) == len(rest)]
    return found | {c: (name, "its column") for c, name in zip(rest, untyped, strict=False)}
