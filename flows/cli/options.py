"""Options that several commands share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...config.settings import READER_LIMIT

if TYPE_CHECKING:
    from ...config.thresholds import Thresholds

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
SHARE = click.FloatRange(0, 1)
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
own_model = click.option(
    "--model", type=FILE, help="A file from `unrender train`.  [default: model.json in --out]"
)
schema = click.option(
    "--schema", "schema_file", type=FILE, help="Map onto this DTD, not a discovered one."
)
corrections = click.option(
    "--corrections",
    type=FOLDER,
    help="Corrected XML, which wins over the rules.  [default: corrections/ in --out]",
)
cache = click.option(
    "--cache", type=FOLDER, help="The cache folder.  [default: $UNRENDER_CACHE, or your user cache]"
)
workers = click.option(
    "--workers", type=click.IntRange(1), help="Worker processes.  [default: one for each core]"
)
dask = click.option("--dask", metavar="ADDRESS", help="Run the rules on this Dask cluster.")

# The defaults are those of config/thresholds.py, so an option that is not given is None.
THRESHOLDS: dict[str, dict[str, Any]] = {
    "support": {"type": SHARE, "help": "Keep paths that this share of all documents hold."},
    "ratio": {"type": SHARE, "help": "Keep paths that this share of their parents hold."},
    "target": {
        "type": click.Choice(["majority", "dataguide", "lower-bound"]),
        "help": "Keep the frequent paths (the default), all, or those in every document.",
    },
    "form": {
        "type": click.Choice(["rich", "paper"]),
        "help": "With optional elements, choices and groups (the default), or without.",
    },
    "compare": {
        "is_flag": True,
        "default": None,
        "help": "Compare the three targets, in both forms.",
    },
}


def reader(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--reader-limit",
            type=click.IntRange(0),
            metavar="PAGES",
            help=f"Send no more pages than this.  [default: {READER_LIMIT}]",
        ),
        click.option("--reader-model", metavar="NAME", help="The model at the reader's URL."),
        click.option(
            "--reader",
            metavar="URL|MODULE:FUNCTION",
            help="A chat endpoint or a function that answers questions about the pages.",
        ),
    ):
        command = option(command)
    return command


def thresholds(command: Callable[..., None]) -> Callable[..., None]:
    for name, settings in reversed(THRESHOLDS.items()):
        command = click.option(f"--{name}", **settings)(command)
    return command


def take_thresholds(settings: dict[str, Any], kept: Mapping[str, Any] = {}) -> "Thresholds":
    """Take the options of `thresholds` out of a command's settings. `kept` are the defaults."""
    from ...config.thresholds import read_thresholds

    given = {name: settings.pop(name) for name in THRESHOLDS}
    return read_thresholds({**kept, **{name: v for name, v in given.items() if v is not None}})
