"""What a run shows in the terminal: progress on standard error, then a summary."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from ..engine.tracker import STAGES, on_progress, waiting

if TYPE_CHECKING:
    from ..engine.record import Record

EXIT_FAILED, EXIT_USAGE, EXIT_REFUSED = 1, 2, 3


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


@contextmanager
def progress() -> Iterator[None]:
    """A bar for the step at work. In a log file, a line for each stage over the pages."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    from ..engine.summary import count

    bar = Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )

    steps, logged = [""], set()

    def show(step: str, done: int, total: int | None) -> None:
        stage = STAGES.get(step) or (bar.tasks[0].description if bar.tasks else "Working")
        if steps[-1] != step:
            steps.append(step)
            for finished in bar.task_ids:
                bar.remove_task(finished)
            bar.add_task(stage, total=total)
        bar.update(bar.task_ids[0], completed=done)
        if bar.disable and done == total and step in STAGES and stage not in logged:
            logged.add(stage)
            click.echo(f"{stage}: {count(done, 'page')}", err=True)

    token = on_progress.set(show)
    try:
        with waiting(), bar:
            yield
    finally:
        on_progress.reset(token)


def print_table(rows: Iterable[Sequence[object]], widest: int = sys.maxsize) -> None:
    """In aligned columns. A cell of more than `widest` characters widens no other row."""
    cells = [list(map(str, row)) for row in rows]
    widths = [min(max(map(len, column)), widest) for column in zip(*cells, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    click.echo("\n".join(lines).encode())


def tell(record: "Record", out: object) -> int:
    """Print the summary, and return the exit status."""
    from ..engine.summary import problems, summarize

    for line in problems(record):
        click.echo(line, err=True)
    ending = f"Every page was refused, so {out} is left as it was" * record.all_refused
    click.echo("\n".join([*summarize(record), ending or f"Wrote {out}"]))
    return EXIT_REFUSED if record.failed or (record.reader and record.reader.failed) else 0
