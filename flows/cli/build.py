"""`unrender build`."""

import sys
from pathlib import Path
from typing import Any

import click

from . import options
from .terminal import progress, tell


@click.command()
@options.sources
@options.topic
@options.out
@options.rules
@options.thresholds
@options.schema
@options.own_model
@options.corrections
@options.reader
@options.parser
@options.cache
@options.workers
@options.dask
@click.option("--watch", is_flag=True, help="Build again whenever the topic or a page changes.")
def build(
    sources: tuple[str, ...],
    topic: str,
    out: Path,
    watch: bool,
    **settings: Any,
) -> None:
    """Turn pages into a repository: XML, a schema, conformed XML, tables and a report.

    A SOURCE is a file, folder, glob or archive. Only what changed since an earlier build is
    computed again.
    """
    thresholds = options.take_thresholds(settings)

    def once() -> int:
        with progress():
            from ..build import build

            record = build.hosted(sources, topic, out, thresholds=thresholds, **settings)
        return tell(record, out)

    if not watch:
        sys.exit(once())
    from ..build import MODEL, build
    from ..correction_files import FOLDER
    from ..engine.watch import rebuild_on_change
    from ..hosting.server import connect

    build.plan(sources, topic, out, **settings)  # A wrong call ends here.
    with connect():
        files = [topic, settings["model"] or out / MODEL, settings["schema_file"]]
        corrections = Path(settings["corrections"] or out / FOLDER).expanduser()
        watched = [*sources, *[str(corrections)] * corrections.exists()]
        rebuild_on_change(once, watched, files, out, settings["cache"])
