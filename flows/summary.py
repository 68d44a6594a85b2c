"""A run's record in words, for the terminal and for Prefect's UI."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from .record import Record

if TYPE_CHECKING:
    from .steps import Run

LISTED = 20  # refused pages and skipped files that the terminal names
ROWS = 1000  # rows of a table in the UI


def summarize(record: Record) -> list[str]:
    done = record.pages - len(record.failed)
    counts = [
        f"{len(record.failed):,} refused" * bool(record.failed),
        count(record.duplicates, "duplicate") * bool(record.duplicates),
        f"{count(len(record.skipped), 'file')} skipped" * bool(record.skipped),
    ]
    computed = [name for name, tally in record.steps.items() if tally.computed]
    cached = len(record.steps) - len(computed)
    return [
        ", ".join(
            [
                f"{count(done, 'page') if record.pages else 'Done'} in {record.seconds:.1f} s",
                *filter(None, counts),
            ]
        ),
        f"Steps: {len(computed)} computed, {cached} cached",
        *record.summary,
    ]


def problems(record: Record) -> list[str]:
    """Skipped files by reason, then refused pages by name."""
    skipped = defaultdict(list)
    for skip in record.skipped:
        skipped[skip.reason].append(skip.file)
    lines = [
        f"Skipped {first}{f' and {len(rest):,} more' * bool(rest)}: {reason}"
        for reason, (first, *rest) in skipped.items()
    ]
    refused = [f"Refused {failure.page}: {failure.error}" for failure in record.failed]
    return [*_first(lines), *_first(refused)]


def _first(lines: list[str]) -> list[str]:
    return lines[:LISTED] + [f"... and {len(lines) - LISTED:,} more"] * (len(lines) > LISTED)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def show_record(run: "Run") -> None:
    record = run.record
    lines = [f"- {plain(line)}" for line in summarize(record)]
    lines += ["", "| step | computed | cached | seconds |", "|:--|--:|--:|--:|"]
    for name, tally in record.steps.items():
        lines.append(f"| {name} | {tally.computed:,} | {tally.cached:,} | {tally.seconds:.2f} |")
    run.show("summary", "\n".join(lines))
    if record.failed:
        rows = [{"page": failure.page, "error": failure.error} for failure in record.failed]
        run.show("refused-pages", rows[:ROWS])


def plain(text: str) -> str:
    """Text that stays text in Markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
