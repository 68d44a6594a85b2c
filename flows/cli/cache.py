"""`unrender cache`."""

from pathlib import Path

import click

from . import options


@click.command()
@options.cache
@click.option(
    "--prune",
    "days",
    type=click.FloatRange(0),
    is_flag=False,
    flag_value=30,
    metavar="[DAYS]",
    help="Delete what no run has used for DAYS days (30 if not given; 0 deletes all).",
)
def cache(cache: Path | None, days: float | None) -> None:
    """Show the cache's size by step, and prune it."""
    from rich.filesize import decimal

    from ...config.settings import cache_folder
    from ..engine.prune import prune, sizes

    folder = cache_folder(cache)
    if days is not None:
        click.echo(f"Freed {decimal(prune(folder, days))}")
    by_step = sizes(folder)
    for step, size in by_step.most_common():
        click.echo(f"{decimal(size):>10}  {step}")
    click.echo(f"{decimal(by_step.total()):>10}  in {folder}")
