"""How a run is carried out. None of these settings changes its result."""

import os
from pathlib import Path
from typing import Literal

from msgspec import Struct
from platformdirs import user_cache_path

from .errors import UsageError

Rules = Literal["full", "paper"]

# Imports and trees make many objects and few cycles, so our own processes collect them seldom.
YOUNG_OBJECTS = 200_000

KEEP_SERVER_SECONDS = 15 * 60


def cache_folder(given: str | Path | None = None) -> Path:
    folder = given or os.environ.get("UNRENDER_CACHE") or user_cache_path("unrender")
    return Path(folder).expanduser().resolve()


def keep_server_seconds() -> float:
    """How long a server that a build has started waits for the next build."""
    given = os.environ.get("UNRENDER_KEEP_SERVER", "").strip() or str(KEEP_SERVER_SECONDS)
    if not given.isdecimal():
        raise UsageError(f"UNRENDER_KEEP_SERVER must be whole seconds, or 0 for off, not {given!r}")
    return int(given)


class Resources(Struct, frozen=True):
    cache: str | Path | None = None
    workers: int | None = None
    """Worker processes. The default is one for each core."""
    dask: str | None = None
    """The address of a Dask scheduler, whose workers see the cache at the same path."""

    def __post_init__(self) -> None:
        if self.workers is not None and not (isinstance(self.workers, int) and self.workers > 0):
            raise UsageError(f"workers must be a whole number from 1, not {self.workers!r}")
