"""The command line. Commands import what they need when they run, so that each starts quickly."""

import atexit
import gc
import logging
from typing import Any

import click

from ...config.errors import PageError, UnrenderError, UsageError
from ...config.settings import YOUNG_OBJECTS
from . import build, cache, concepts, pages, relayout, review, schema, serve, train
from .terminal import EXIT_FAILED, EXIT_REFUSED, EXIT_USAGE, Notices


class _Main(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except UnrenderError as error:
            click.echo(f"Error: {error}", err=True)
            statuses = {UsageError: EXIT_USAGE, PageError: EXIT_REFUSED}
            status = next((s for kind, s in statuses.items() if isinstance(error, kind)), None)
            context.exit(status or EXIT_FAILED)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="unrender")
def main() -> None:
    """Turn HTML pages on one topic into concept-tagged XML with a discovered schema.

    Exit status: 0 done; 1 failed; 2 wrong call or topic file; 3 done, but pages were refused.
    """
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # Or Python would spend half a second on garbage as it ends.
    log = logging.getLogger("unrender")
    log.handlers, log.propagate = [Notices()], False
    log.setLevel(logging.INFO)


for command in (
    build.build,
    pages.convert,
    pages.explain,
    review.review,
    concepts.init,
    concepts.suggest,
    review.evaluate,
    schema.schema,
    schema.query,
    pages.outline,
    pages.partition,
    relayout.relayout,
    train.train,
    serve.serve,
    cache.cache,
):
    main.add_command(command)
