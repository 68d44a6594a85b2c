"""Measuring and pruning the cache. Only files of our own naming are ever deleted."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

DAY = 24 * 60 * 60
_KEYED = "*-" + "[0-9a-f]" * 32


def sizes(cache: Path) -> Counter[str]:
    """Bytes by step."""
    total: Counter[str] = Counter()
    for step, _, stat in _files(cache):
        total[step] += stat.st_size
    return total


def prune(cache: Path, days: float) -> int:
    """Delete what no run has used for so many days, and return the bytes freed."""
    freed, cutoff = 0, time.time() - days * DAY
    for _, file, stat in _files(cache):
        if stat.st_mtime <= cutoff:
            file.unlink(missing_ok=True)
            freed += stat.st_size
    for store in cache.glob(f"steps/{_KEYED}"):
        for folder in sorted([store, *store.rglob("*")], reverse=True):
            with suppress(OSError):  # It is a file, or still holds one.
                folder.rmdir()
    return freed


def _files(cache: Path) -> Iterator[tuple[str, Path, os.stat_result]]:
    for entry in [*cache.glob(f"steps/{_KEYED}"), *cache.glob(f"tasks/{_KEYED}")]:
        for file in filter(Path.is_file, [entry, *entry.rglob("*")]):
            with suppress(FileNotFoundError):  # A running build has renamed its draft.
                yield entry.name.rpartition("-")[0], file, file.stat()
