"""How a run is carried out. None of these settings changes its result."""

import os
from pathlib import Path
from typing import Literal

from msgspec import Struct
from platformdirs import user_cache_path

Rules = Literal["full", "paper"]

# Imports and trees make many objects and few cycles, so our own processes collect them seldom.
YOUNG_OBJECTS = 200_000


def cache_folder(given: str | Path | None = None) -> Path:
    folder = given or os.environ.get("UNRENDER_CACHE") or user_cache_path("unrender")
    return Path(folder).expanduser().resolve()


class Resources(Struct, frozen=True):
    cache: str | Path | None = None
    workers: int | None = None
    """Worker processes. The default is one for each core."""
    dask: str | None = None
    """The address of a Dask scheduler, whose workers see the cache at the same path."""
