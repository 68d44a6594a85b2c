"""`unrender relayout`."""

import sys
from pathlib import Path
from typing import Any

import click

from ...config.errors import UnrenderError, UsageError
from . import options
from .terminal import progress, tell


@click.command()
@click.argument("page", type=click.Path(exists=True, allow_dash=True, path_type=Path))
@click.option(
    "--like", required=True, type=options.FILE, metavar="OTHER", help="The page to imitate."
)
@click.option("--topic", metavar="NAME|FILE", help="Align by this topic's concepts.")
@click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path),
    help="The file to write, or the folder for a folder of pages.  [default: standard output]",
)
@click.option("--explain", is_flag=True, help="Print the alignment.")
@options.model
@options.parser
@options.cache
@options.workers
def relayout(page: Path, like: Path, out: Path | None, explain: bool, **settings: Any) -> None:
    """Write PAGE's content in OTHER's markup, styles and section order.

    PAGE may be a folder or an archive of pages, or - for standard input.
    """
    from ...tasks.read.found import ARCHIVE_ENDING

    if not page.is_dir() and not ARCHIVE_ENDING.search(page.name):
        del settings["cache"], settings["workers"]
        _one(sys.stdin.buffer.read() if str(page) == "-" else page, like, out, explain, settings)
    elif out is None or out.is_file():
        raise UsageError(f"{page} holds many pages: give a folder for them with -o")
    else:
        from .. import api

        with progress():
            record = api.relayout_folder(page, like, out, **settings)
        if explain and not record.all_refused:
            click.echo((out / "alignment.txt").read_bytes())
        sys.exit(tell(record, out))


def _one(
    page: Path | bytes, like: Path, out: Path | None, explain: bool, settings: dict[str, Any]
) -> None:
    from ..engine.files import replace_file
    from ..relayout import Relayout

    if out and out.is_dir():
        raise UsageError(f"{out} is a folder: for one page, give -o a file")
    result = Relayout.of(like, **settings).page(page, out)
    if out:
        try:
            replace_file(out, result.html.encode())
        except OSError as error:
            raise UnrenderError(f"cannot write to {out}: {error.strerror}") from error
    else:
        click.echo(result.html.encode(), nl=False)
    if explain:
        click.echo(result.alignment, nl=False, err=out is None)
    for note in result.notes:
        click.echo(f"Note: {note}", err=True)
