"""Options that several commands share."""

from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

sources = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
out = click.option("--out", required=True, type=FOLDER, help="The folder to write.")
topic = click.option(
    "--topic", required=True, metavar="NAME|FILE", help="resume, recipe or a topic file."
)
rules = click.option(
    "--rules",
    type=click.Choice(["full", "paper"]),
    default="full",
    show_default=True,
    help="Read the layout first, or follow Chung et al. to the letter.",
)
parser = click.option(
    "--parser", type=click.Choice(["lexbor", "html5lib"]), default="lexbor", show_default=True
)
model = click.option("--model", type=FILE, help="A file from `unrender train`.")
cache = click.option(
    "--cache", type=FOLDER, help="The cache folder.  [default: $UNRENDER_CACHE, or your user cache]"
)
workers = click.option(
    "--workers", type=click.IntRange(1), help="Worker processes.  [default: one for each core]"
)
dask = click.option("--dask", metavar="ADDRESS", help="Run the rules on this Dask cluster.")
