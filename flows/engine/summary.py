"""A run's record in words, for the terminal and for Prefect's UI."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import astuple

from .record import Record

LISTED = 20  # pages or files of each kind that the terminal names
ROWS = 1000  # rows of a table in the UI


def summarize(record: Record) -> list[str]:
    done = record.pages - len(record.failed)
    counts = [
        f"{len(record.failed):,} refused" * bool(record.failed),
        f"{len(record.incomplete):,} incomplete" * bool(record.incomplete),
        f"{len(record.off_topic):,} off topic" * bool(record.off_topic),
        count(record.duplicates, "duplicate") * bool(record.duplicates),
        f"{count(len(record.skipped), 'file')} skipped" * bool(record.skipped),
    ]
    took = f"{record.seconds:.1f} s"
    took += f" (after {record.startup:.1f} s to start)" * (record.startup >= 1)
    computed = [name for name, tally in record.steps.items() if tally.computed]
    cached = len(record.steps) - len(computed)
    first = f"{count(done, 'page') if record.pages else 'Done'} in {took}"
    return [
        ", ".join([first, *filter(None, counts)]),
        f"Steps: {len(computed)} computed, {cached} cached",
        *record.summary,
    ]


def problems(record: Record) -> list[str]:
    """Skipped files by reason, then incomplete and refused pages by name."""
    skipped = defaultdict(list)
    for skip in record.skipped:
        skipped[skip.reason].append(skip.file)
    lines = [
        f"Skipped {first}{f' and {len(rest):,} more' * bool(rest)}: {reason}"
        for reason, (first, *rest) in skipped.items()
    ]
    refused = [f"Refused {failure.page}: {failure.error}" for failure in record.failed]
    incomplete = [f"Incomplete {gap.page}: {gap.cause}" for gap in record.incomplete]
    return [*_first(lines), *_first(incomplete), *_first(refused)]


def _first(lines: list[str]) -> list[str]:
    return lines[:LISTED] + [f"... and {len(lines) - LISTED:,} more"] * (len(lines) > LISTED)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def artifacts(record: Record) -> dict[str, str]:
    lines = "\n".join(f"- {_plain(line)}" for line in summarize(record))
    steps = [(name, *astuple(tally)) for name, tally in record.steps.items()]
    shown = {"summary": f"{lines}\n\n{table(['step', 'computed', 'cached', 'seconds'], steps)}"}
    if record.failed:
        shown["refused-pages"] = table(["page", "error"], map(astuple, record.failed))
    if record.incomplete:
        shown["incomplete-pages"] = table(["page", "cause"], map(astuple, record.incomplete))
    if record.off_topic:
        shown["off-topic-pages"] = table(["page"], ([page] for page in record.off_topic))
    return shown


def table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """A Markdown table of the first rows."""
    lines = [f"| {' | '.join(map(_plain, row))} |" for row in [columns, *islice(rows, ROWS)]]
    return "\n".join([lines[0], "|:--" * len(columns) + "|", *lines[1:]])


def _plain(value: object) -> str:
    """Page names and page text stay text in Markdown."""
    return re.sub(
        r"[\\`*_\[\]<>|~&#:@]", lambda mark: f"&#{ord(mark[0])};", " ".join(str(value).split())
    )
