"""`unrender train`."""

import sys
from typing import Any

import click

from . import options
from .terminal import progress, tell


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--labels",
    multiple=True,
    type=click.Path(exists=True),
    help="A CSV file of text and concept, or corrected XML (a file or a folder). May be repeated.",
)
@click.option("--topic", metavar="NAME|FILE", help="The topic whose concepts are learnt.")
@click.option("--out", required=True, type=click.Path(dir_okay=False), help="The file to write.")
@options.reader
@options.parser
@options.cache
@options.workers
def train(out: str, **settings: Any) -> None:
    """Fit a model for --model.

    Pages, given as SOURCE with a --topic, teach each concept's wording. They need no
    labels, but pages of corrected XML usually add more.
    """
    from ..train import train

    with progress():
        record = train.here(out, **settings)
    sys.exit(tell(record, out))
