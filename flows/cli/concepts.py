"""`unrender init` and `unrender suggest`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .terminal import EXIT_REFUSED, print_table, progress

if TYPE_CHECKING:
    from ..engine.record import Record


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
    """Draft a topic file from the pages' recurring headings and listings, or copy a shipped one."""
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
        print_table([rows[0]._fields, *rows])
    else:
        click.echo("No instance to suggest.")
    if found.unplaced:
        click.echo("\nHeadings and labels that recur and resemble no concept, so may be new ones:")
        print_table([("heading", "pages", "example"), *(row[1:] for row in found.unplaced[:top])])
    if path and rows:
        accept_into(path, rows)
        click.echo(f"\nAdded {count(len(rows), 'instance')} to {path}")
    _finish(record)


def _finish(record: "Record") -> None:
    from ..engine.summary import problems

    for line in problems(record):
        click.echo(line, err=True)
    sys.exit(EXIT_REFUSED if record.failed else 0)
