"""`unrender review` and `unrender evaluate`."""

import secrets
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from . import options
from .terminal import print_table, progress, tell

EXISTING = click.Path(exists=True, file_okay=False, path_type=Path)
WORST = 5  # pages that `evaluate` names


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
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="On 127.0.0.1.  [default: any free one]",
)
@click.option("--no-open", is_flag=True, help="Print the address, but open no browser.")
@options.cache
@options.workers
@options.dask
def review(
    sources: tuple[str, ...],
    topic: str,
    out: Path,
    corrections: Path | None,
    port: int,
    no_open: bool,
    cache: Path | None,
    workers: int | None,
    **settings: Any,
) -> None:
    """Build, then correct pages in the browser and train on them.

    Each correction is saved as it is made. Stop with Ctrl-C, and go on later with the same command.
    Thresholds that are not given stay as they were in the last build into the folder.
    """
    from ..app.project import Project
    from ..app.server import server
    from ..app.session import Session
    from ..correction_files import FOLDER
    from ..hosting.loopback import address_of, listen
    from ..last_build import read_last_build

    last = read_last_build(out)
    kept = options.take_thresholds(settings, last.thresholds if last else {})
    defaults = None, "full", "lexbor"
    given = {name: value for name, value in settings.items() if value not in defaults}
    folder, thresholds = corrections or out / FOLDER, kept.model_dump(exclude_defaults=True)
    project = Project(sources, topic, out, folder, cache, workers, given, thresholds)
    with listen(port) as listener:
        with progress():
            session = Session(project)
        tell(session.edition.record, out)
        token = secrets.token_urlsafe(24)
        click.echo(address := f"{address_of(listener)}/?token={token}")
        if not no_open:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server(session, token).run([listener])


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
    print_table([("concept", "found", "wanted", "precision", "recall", "F1"), *total.rows()])
    if total.text and (total.text.found or total.text.wanted):
        click.echo()
        print_table(
            [("words under", "found", "wanted", "precision", "recall", "F1"), *total.text.rows()]
        )
    click.echo(
        f"\n{count(total.errors, 'logical error')} in {count(len(scores), 'page')}: "
        f"{total.errors / len(scores):.1f} a page, {total.error_rate:.1%} of concept nodes"
    )
    worst = sorted(scores, key=lambda name: -scores[name].errors)[:WORST]
    if named := [f"{name} ({scores[name].errors})" for name in worst if scores[name].errors]:
        click.echo(f"Most errors: {', '.join(named)}")
