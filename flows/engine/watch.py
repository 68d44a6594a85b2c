"""`build --watch`: the server and the imports stay warm between builds."""

import logging
import signal
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from pathlib import Path

from watchfiles import Change, watch

from ...config.errors import UnrenderError, UsageError
from ...config.settings import cache_folder
from ...tasks.read.found import ARCHIVE_ENDING
from ...tasks.read.sources import read_page
from .codec import fingerprint

log = logging.getLogger("unrender")

TICK_SECONDS = 0.2
REST = 5  # times as long as a look at the single files took, before the next


def rebuild_on_change(
    build: Callable[[], object],
    sources: Sequence[str],
    files: Iterable[str | Path | None],
    out: Path,
    cache: Path | None,
) -> None:
    """Build now and after each change, until Ctrl-C or SIGTERM. A failed build writes nothing."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    roots, ours = [*map(_root, sources)], [out.expanduser().resolve(), cache_folder(cache)]
    if ours[0] in roots:
        raise UsageError("--watch needs an --out folder that is not itself a source")
    singles = [root for root in roots if not root.is_dir()]
    pages = [path for path in singles if not ARCHIVE_ENDING.search(path.name)]
    in_folders = _folder_changes([root for root in roots if root.is_dir()], ours)
    in_files = _file_changes(singles + [Path(file).expanduser() for file in files if file], pages)
    with suppress(KeyboardInterrupt):
        # Both have begun to look before the first build, so no edit during it is missed.
        for tick, changed in enumerate(zip(in_folders, in_files, strict=True)):
            if any(changed) or not tick:
                try:
                    build()
                except UnrenderError as error:
                    log.error(f"Error: {error}\nThe last output is left as it was.")
                log.info("Watching for changes. Stop with Ctrl-C.")


def _folder_changes(folders: list[Path], ours: list[Path]) -> Iterator[bool]:
    """Whether anything in the folders has changed, at each tick."""

    def concerns_us(change: Change, name: str) -> bool:
        path = Path(name)
        within = [folder for folder in [*ours, *folders] if path.is_relative_to(folder)]
        nearest = max(within, key=lambda folder: len(folder.parts), default=None)
        return nearest in folders and not path.name.startswith(".") and not name.endswith("~")

    if not folders:
        return repeat(False)
    batches = watch(
        *folders,
        watch_filter=concerns_us,
        step=int(1000 * TICK_SECONDS),
        rust_timeout=int(1000 * TICK_SECONDS),
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    return map(bool, batches)


def _file_changes(files: list[Path], pages: list[Path]) -> Iterator[bool]:
    """The same for single files, which are polled, as their folders may be whole home folders.

    A page is read as a build reads it, which takes in its style sheets and frames.
    """
    built = last = _look(files, pages)
    while True:
        started = time.monotonic()
        now = _look(files, pages)
        changed, last = now == last != built, now  # An editor may be in the middle of saving.
        built = now if changed else built
        rest = max(TICK_SECONDS, REST * (time.monotonic() - started))
        yield changed
        time.sleep(rest)


def _look(files: list[Path], pages: list[Path]) -> dict[tuple[str, Path], object]:
    seen: dict[tuple[str, Path], object] = {}
    for file in files:
        with suppress(OSError):
            stat = file.stat()
            seen["file", file] = stat.st_ino, stat.st_size, stat.st_mtime_ns
    for page in pages:
        with suppress(UnrenderError):
            seen["page", page] = fingerprint(read_page(page))
    return seen


def _root(source: str) -> Path:
    """The source itself, or the folder that a glob begins in."""
    path = Path(source).expanduser().absolute()
    root = next(parent for parent in [path, *path.parents] if parent.exists())
    return root.resolve() if root.is_dir() else root
