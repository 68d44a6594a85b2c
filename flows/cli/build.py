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
@click.option("--schema", type=options.FILE, help="Map onto this DTD, not a discovered one.")
@options.model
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
    from .. import api
    from ..build import check
    from ..engine.watch import rebuild_on_change
    from ..hosting.server import connect

    given = {name: settings.pop(name) for name in options.THRESHOLDS}
    thresholds = {name: value for name, value in given.items() if value is not None}
    check(sources, topic, thresholds, settings["model"], settings["schema"])
    with connect() as ui:

        def once() -> int:
            with progress():
                record = api.build(sources, topic, out, thresholds=thresholds, **settings)
            return tell(record, f"Wrote {out}", *([f"Prefect UI: {ui}"] if ui else []))

        if watch:
            files = [topic, settings["model"], settings["schema"]]
            rebuild_on_change(once, sources, files, out, settings["cache"])
        else:
            sys.exit(once())
