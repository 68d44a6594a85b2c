"""`unrender train`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .terminal import progress, tell

_LABELS = {".csv", ".tsv", ".txt", ".xml"}


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--labels",
    multiple=True,
    type=click.Path(exists=True),
    help="A CSV file of text and concept, or corrected XML (a file or a folder). May be repeated.",
)
@click.option("--topic", metavar="NAME|FILE", help="Check the labels against this topic.")
@click.option("--out", required=True, type=click.Path(dir_okay=False), help="The file to write.")
@options.parser
@options.cache
@options.workers
def train(
    sources: tuple[str, ...],
    labels: tuple[str, ...],
    topic: str | None,
    out: str,
    parser: Any,
    **resources: Any,
) -> None:
    """Fit a model for --model.

    Labels teach the Bayes classifier to name text that no instance matches. Pages, given as
    SOURCE and unlabelled, teach which markup separates a heading from its content.
    """
    from ...config.settings import Resources
    from ..engine.execute import execute
    from ..train import Train

    also = [source for source in sources if Path(source).suffix.lower() in _LABELS]
    pages = [source for source in sources if source not in also]
    with progress():
        steps = Train(Path(out), [*labels, *also], pages, topic, parser)
        record = execute(steps, None, Resources(**resources))
    sys.exit(tell(record, f"Wrote {out}"))
