"""The commands of the editing loop: `init`, `suggest` and `evaluate`."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .terminal import EXIT_REFUSED, progress

if TYPE_CHECKING:
    from ..engine.record import Record

EXISTING = click.Path(exists=True, file_okay=False, path_type=Path)
WORST = 5  # pages that `evaluate` names


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--from", "shipped", metavar="NAME", help="Copy a shipped topic, as resume, instead.")
@click.option("--name", help="The root element.  [default: the name of --out, or 'page']")
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write, which must be new.  [default: standard output]",
)
@options.model
@options.parser
@options.cache
@options.workers
def init(
    sources: tuple[str, ...],
    shipped: str | None,
    name: str | None,
    out: Path | None,
    model: Path | None,
    parser: Any,
    **resources: Any,
) -> None:
    """Draft a topic file from the headings that recur in the pages, or copy a shipped one."""
    from ...config.settings import Resources
    from ..concepts import copy_topic, draft_topic
    from ..model import load_model

    if out and out.exists():
        raise click.UsageError(f"{out} exists; remove it, or give another --out")
    if bool(sources) == bool(shipped):
        raise click.UsageError("give either pages to draft a topic from, or --from and a topic")
    if shipped:
        _deliver(copy_topic(shipped, name), out)
        return
    name = name or (out.stem if out else "page")
    with progress():
        text, record = draft_topic(sources, name, parser, load_model(model), Resources(**resources))
    _deliver(text, out)
    _finish(record)


def _deliver(text: str, out: Path | None) -> None:
    from ..concepts import write_topic

    if out and text:
        write_topic(out, text)
        click.echo(f"Wrote {out}. Read it, then give it to `unrender build` as --topic.")
    else:
        click.echo(text.encode(), nl=False)


@click.command()
@options.sources
@options.topic
@click.option("--top", default=10, show_default=True, type=click.IntRange(1), help="Rows to show.")
@click.option("--skip", multiple=True, metavar="INSTANCE", help="Leave a row out. May be repeated.")
@click.option(
    "--accept", is_flag=True, help="Add the rows to the topic file, keeping its comments."
)
@options.model
@options.parser
@options.cache
@options.workers
def suggest(
    sources: tuple[str, ...],
    topic: str,
    top: int,
    skip: tuple[str, ...],
    accept: bool,
    model: Path | None,
    parser: Any,
    **resources: Any,
) -> None:
    """Rank the instances that the topic lacks, each with the concept that it resembles."""
    from ...config.settings import Resources
    from ..concepts import accept_into, find_suggestions, own_topic
    from ..engine.summary import count
    from ..model import load_model

    path = own_topic(topic) if accept else None
    with progress():
        found, record = find_suggestions(
            sources, topic, parser, load_model(model), Resources(**resources)
        )
    skipped = {instance.lower() for instance in skip}
    if unknown := skipped.difference(row.instance for row in found.instances):
        raise click.UsageError(f"--skip {min(unknown)!r}: no such instance is suggested")
    if rows := [row for row in found.instances[:top] if row.instance not in skipped]:
        _print([rows[0]._fields, *rows])
    else:
        click.echo("No instance to suggest.")
    if found.unplaced:
        click.echo("\nHeadings and labels that recur and resemble no concept, so may be new ones:")
        _print([("heading", "pages", "example"), *(row[1:] for row in found.unplaced[:top])])
    if path and rows:
        accept_into(path, rows)
        click.echo(f"\nAdded {count(len(rows), 'instance')} to {path}")
    _finish(record)


@click.command()
@click.argument("build", metavar="DIR", type=EXISTING)
@click.argument("corrected", type=EXISTING)
def evaluate(build: Path, corrected: Path) -> None:
    """Score the build in DIR against a folder of corrected copies of files in its xml/."""
    from ...tasks.review.evaluate import Score
    from ..engine.summary import count
    from ..evaluate import evaluate

    scores, total = evaluate(build, corrected), Score()
    for score in scores.values():
        total.add(score)
    _print([("concept", "found", "wanted", "precision", "recall", "F1"), *total.rows()])
    if total.text and (total.text.found or total.text.wanted):
        click.echo()
        _print(
            [("words under", "found", "wanted", "precision", "recall", "F1"), *total.text.rows()]
        )
    click.echo(
        f"\n{count(total.errors, 'logical error')} in {count(len(scores), 'page')}: "
        f"{total.errors / len(scores):.1f} a page, {total.error_rate:.1%} of concept nodes"
    )
    worst = sorted(scores, key=lambda name: -scores[name].errors)[:WORST]
    if named := [f"{name} ({scores[name].errors})" for name in worst if scores[name].errors]:
        click.echo(f"Most errors: {', '.join(named)}")


def _print(rows: Iterable[Sequence[object]]) -> None:
    cells = [list(map(str, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _finish(record: "Record") -> None:
    from ..engine.summary import problems

    for line in problems(record):
        click.echo(line, err=True)
    sys.exit(EXIT_REFUSED if record.failed else 0)
