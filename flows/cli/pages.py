"""The commands that need no Prefect server: `convert`, `explain`, `outline` and `partition`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .terminal import progress, tell

page = click.argument(
    "page", type=click.Path(exists=True, dir_okay=False, allow_dash=True, readable=False)
)


@click.command()
@page
@options.topic
@options.rules
@options.model
@options.reader
@options.parser
@click.option(
    "--format", "form", type=click.Choice(["xml", "json"]), default="xml", show_default=True
)
def convert(page: str, topic: str, form: str, **settings: Any) -> None:
    """Print one page as concept XML, or as JSON records. A PAGE of - is standard input."""
    from msgspec import json

    from .. import api

    if form == "json":
        click.echo(json.format(json.encode(api.extract(_read(page), topic, **settings))))
    else:
        click.echo(api.convert(_read(page), topic, **settings).encode(), nl=False)


@click.command()
@page
@options.topic
@click.argument("text")
@options.model
@options.parser
def explain(page: str, text: str, **settings: Any) -> None:
    """Say why a page's TEXT was tagged as it was, or why it was not."""
    from ..explain import explain_text

    click.echo(explain_text(_read(page), text, **settings))


@click.command()
@page
@options.model
@options.parser
def partition(page: str, **settings: Any) -> None:
    """Print one page's partition tree: its sections, records and lines."""
    from .. import api

    click.echo(api.partition(_read(page), **settings).encode(), nl=False)


@click.command()
@options.sources
@options.out
@options.model
@options.parser
@options.cache
@options.workers
@options.dask
def outline(sources: tuple[str, ...], out: Path, **settings: Any) -> None:
    """Write each page's headings as NAME.json, and its text under them as NAME.md."""
    from ..outline import outline

    with progress():
        record = outline.here(sources, out, **settings)
    sys.exit(tell(record, out))


def _read(page: str) -> Path | bytes:
    return sys.stdin.buffer.read() if page == "-" else Path(page)
