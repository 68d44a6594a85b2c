"""`unrender review`."""

import secrets
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from . import options
from .terminal import progress, tell


@click.command()
@options.sources
@options.topic
@options.out
@options.corrections
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    help="On 127.0.0.1.  [default: any free one]",
)
@click.option("--no-open", is_flag=True, help="Print the address, but open no browser.")
@options.cache
@options.workers
def review(
    sources: tuple[str, ...],
    topic: str,
    out: Path,
    corrections: Path | None,
    port: int,
    no_open: bool,
    cache: Path | None,
    workers: int | None,
) -> None:
    """Build, then correct pages in the browser and train on them.

    Each correction is saved as it is made. Stop with Ctrl-C, and go on later with the same command.
    """
    from ..app.project import Project
    from ..app.server import server
    from ..app.session import Session
    from ..corrections import FOLDER
    from ..hosting.loopback import address_of, listen

    project = Project(sources, topic, out, corrections or out / FOLDER, cache, workers)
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
