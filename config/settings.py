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

READER_KEY = "UNRENDER_READER_KEY"
READER_LIMIT = 1000  # pages that a run sends
READER_TIMEOUT = 120  # seconds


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


def reader_key() -> str:
    """A message about a faulty header would show the key, so it is checked here."""
    key = os.environ.get(READER_KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{READER_KEY} holds a line break, or a character that no key has")
    return key


def reader_timeout() -> float:
    given = os.environ.get("UNRENDER_READER_TIMEOUT", "").strip() or str(READER_TIMEOUT)
    if not (given.replace(".", "", 1).isdecimal() and float(given)):
        raise UsageError(f"UNRENDER_READER_TIMEOUT must be a number of seconds, not {given!r}")
    return float(given)


class Resources(Struct, frozen=True):
    cache: str | Path | None = None
    workers: int | None = None
    """Worker processes. The default is one for each core."""
    dask: str | None = None
    """The address of a Dask scheduler, whose workers see the cache at the same path."""

    def __post_init__(self) -> None:
        if self.workers is not None and not (isinstance(self.workers, int) and self.workers > 0):
            raise UsageError(f"workers must be a whole number from 1, not {self.workers!r}")
