"""How a run is carried out. None of these settings changes its result."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct
from platformdirs import user_cache_path

from .errors import UsageError

Rules = Literal["full", "paper"]

# Imports and trees make many objects and few cycles, so our own processes collect them seldom.
YOUNG_OBJECTS = 200_000

KEEP_SERVER_SECONDS = 15 * 60

PRIVATE = 0o700


def cache_folder(given: str | Path | None = None) -> Path:
    """A folder that the user names or links to keeps its mode. The default one is kept private."""
    if named := given or os.environ.get("UNRENDER_CACHE"):
        return Path(named).expanduser().resolve()
    default = user_cache_path("unrender")
    with suppress(OSError):
        if not default.is_symlink() and default.stat().st_mode & 0o077:
            default.chmod(PRIVATE)
    return default.resolve()


def make_private(folder: Path) -> None:
    """Create a folder that only its owner can enter, unless it exists."""
    folder.mkdir(PRIVATE, parents=True, exist_ok=True)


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
