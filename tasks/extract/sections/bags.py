"""A page's headings, passages and lines as bags of features, for the classifiers to learn from."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from zlib import crc32

import numpy as np

from ...layout.model import Layout, Line
from ...text.words import stems
from ..columns import Array
from .candidates import SectionCandidates

_READ = 500  # characters of a line
_PASSAGE_LINES = 12
_CLASS_WORD = re.compile(r"[A-Za-z][a-z]{2,}")
_DIGITS = re.compile(r"\d+")


class Bag:
    """A row for each text. `lines` tells which row speaks for each line of the page, or -1."""

    def __init__(self, rows: Iterable[Iterable[dict[str, float]]], lines: Array) -> None:
        from scipy.sparse import csr_array  # slow to import, and only a model needs it

        numbers: dict[str, int] = {"": 0}
        columns, values, starts = list[int](), list[float](), [0]
        for groups in rows:
            for group in ({"": 1.0}, *groups):
                columns += [numbers.setdefault(name, len(numbers)) for name in group]
                values += group.values()
            starts.append(len(columns))
        self.features, self.lines = list(numbers), lines
        shape = len(starts) - 1, len(numbers)
        self.matrix = csr_array((np.array(values, np.float32), columns, starts), shape)


def fold_of(layout: Layout) -> int:
    """A number that depends on the page's text alone."""
    return crc32(" ".join(line.text for line in layout.lines).encode(errors="replace"))


def bags(candidates: SectionCandidates) -> dict[str, Bag]:
    """Three views of a page: what a section is called, what it is about, and how its lines look."""
    layout, o, columns = candidates.page.document.layout, candidates.openers, candidates.columns
    content = np.flatnonzero(columns.content).tolist()
    terms = {n: wording_of(layout.lines[n].text[:_READ], layout.language) for n in content}
    headed = o.line[o.headed].tolist()
    titled = {n: wording_of(o.headings[n], layout.language) for n in headed}
    passages = list(_passages(content, set(headed)))
    position = (np.cumsum(columns.words) / columns.words.sum()).tolist()

    def rows_of(groups: Iterable[list[int]]) -> Array:
        lines = np.full(columns.end + 1, -1)
        for row, numbers in enumerate(groups):
            lines[numbers] = row
        return lines

    return {
        "heading": Bag(
            ([_unit(titled[n]), _unit(_pieces(titled[n]))] for n in headed),
            rows_of([n] for n in headed),
        ),
        "passage": Bag(
            (
                [
                    _unit((word for n in numbers for word in terms[n]), 2),
                    _unit((form for n in numbers for form in form_of(layout.lines[n])), 0.7),
                    _unit(_place(numbers[0], candidates.title, position), 0.7),
                ]
                for numbers in passages
            ),
            rows_of(passages),
        ),
        "line": Bag(
            (
                [
                    _unit(terms[n], 1.5),
                    _unit(form_of(layout.lines[n])),
                    _unit(_classes(layout, layout.lines[n])),
                    _unit(f"^{word}" for word in terms[n][:1]),
                ]
                for n in content
            ),
            rows_of([n] for n in content),
        ),
    }


def _unit(features: Iterable[str], length: float = 1) -> dict[str, float]:
    """Each feature once, so that a long text weighs no more than a short one."""
    distinct = dict.fromkeys(features)
    return dict.fromkeys(distinct, length / max(len(distinct), 1) ** 0.5)


def wording_of(text: str, language: str) -> list[str]:
    return stems(_DIGITS.sub("0", text), language)


def _pieces(terms: list[str]) -> Iterator[str]:
    """Four letters at a time, by which compounds resemble their parts."""
    for word in terms:
        yield from (f"~{f'<{word}>'[i : i + 4]}" for i in range(len(word) - 1))


def _passages(content: list[int], headed: set[int]) -> Iterator[list[int]]:
    """Each heading with the lines up to the next, in pieces of bounded length."""
    starts = [i for i, number in enumerate(content) if not i or number in headed]
    for first, last in pairwise([*starts, len(content)]):
        yield from (
            content[at : min(at + _PASSAGE_LINES, last)]
            for at in range(first, last, _PASSAGE_LINES)
        )


def form_of(line: Line) -> Iterator[str]:
    text = line.text[line.start :]
    yield f"<words {min(text.count(' ').bit_length(), 6)}"
    yield f"<starts {'0' if text[0].isnumeric() else 'A' if text[0].isupper() else 'a'}"
    yield f"<ends {'a' if text[-1].isalnum() else text[-1]}"
    kinds = {
        "<item": line.bullet,
        "<numbered": line.number,
        "<code": line.code,
        "<cell": line.cell,
        "<heading": line.level,
        "<bold": line.face.bold,
        "<hidden": line.hidden,
        "<some link": any(run.href for run in line.runs),
        "<all link": all(run.href for run in line.runs),
    }
    yield from (name for name, holds in kinds.items() if holds)


def _place(number: int, title: int, position: list[float]) -> Iterator[str]:
    yield f"<fifth {min(int(5 * position[number]), 4)}"
    if number <= title + 1:
        yield "<before the title" if number < title else "<under the title"


def _classes(layout: Layout, line: Line) -> Iterator[str]:
    for box in islice(layout.around(line.box), 4):
        yield from (f".{word.lower()}" for word in _CLASS_WORD.findall(box.names[:80]))
