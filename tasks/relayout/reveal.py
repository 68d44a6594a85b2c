"""Showing the content that a page hides until its scripts run, as a result has no scripts."""

from itertools import groupby

from msgspec.structs import replace

from ..layout.model import Layout, Line

_MUCH = 0.15


def reveal(layout: Layout, named: set[int]) -> Layout:
    """A hidden stretch is content if it is much of the page or has any of the lines `named`."""
    lines = list(layout.lines)
    total = sum(len(line.text) for line in lines if not line.zone)
    for hidden, group in groupby(range(len(lines)), key=lambda n: layout.lines[n].hidden):
        numbers = [n for n in group if not lines[n].zone]
        size = sum(len(lines[n].text) for n in numbers)
        if hidden and (size > _MUCH * total or not named.isdisjoint(numbers)):
            for number in numbers:
                lines[number] = _shown(lines[number])
    return replace(layout, lines=lines)


def _shown(line: Line) -> Line:
    runs = [replace(run, style=replace(run.style, hidden=False)) for run in line.runs]
    return replace(line, runs=runs)
