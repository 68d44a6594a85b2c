"""`build --watch`: the server, the workers and the imports stay warm between builds."""

import logging
import signal
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, watch

from ...config.errors import UnrenderError, UsageError
from ...config.settings import cache_folder

log = logging.getLogger("unrender")


def rebuild_on_change(
    build: Callable[[], object],
    sources: Sequence[str],
    files: Iterable[str | Path | None],
    out: Path,
    cache: Path | None,
) -> None:
    """Build now and after each change, until Ctrl-C or SIGTERM. A failed build writes nothing."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    inputs = [*map(_root, sources), *(Path(f).resolve() for f in files if f and Path(f).is_file())]
    ours = [out.resolve(), cache_folder(cache)]
    if ours[0] in inputs:
        raise UsageError("--watch needs an --out folder that is not itself a source")

    def concerns_us(change: Change, name: str) -> bool:
        path = Path(name)
        within = [folder for folder in [*ours, *inputs] if path.is_relative_to(folder)]
        nearest = max(within, key=lambda folder: len(folder.parts), default=None)
        return nearest in inputs and not path.name.startswith(".") and not name.endswith("~")

    # Editors save by replacing a file, so its folder is watched. The watch begins before the
    # first build, with an empty batch of changes, so that no edit during that build is missed.
    folders = {path if path.is_dir() else path.parent for path in inputs}
    batches = watch(
        *folders,
        watch_filter=concerns_us,
        step=200,
        rust_timeout=200,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    with suppress(KeyboardInterrupt):
        for number, changes in enumerate(batches):
            if changes or not number:
                try:
                    build()
                except UnrenderError as error:
                    log.error(f"Error: {error}\nThe last output is left as it was.")
                log.info("Watching for changes. Stop with Ctrl-C.")


def _root(source: str) -> Path:
    """The source itself, or the folder that a glob begins in."""
    path = Path(source).absolute()
    return next(parent for parent in [path, *path.parents] if parent.exists()).resolve()
