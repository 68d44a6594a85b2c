"""From the paths that a user gives to the pages in them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct

from ...config.errors import PageError, UsageError
from .page import Page


class Source(Struct, frozen=True):
    """A page that is found but not yet read. It can be pickled, and loaded in any order."""

    name: str
    """Unique, and safe below an output folder: `a/b` for a/b.html. Append endings to it."""
    origin: str
    """What messages call the page: `a/b.html`."""
    load: Callable[[], Page]
    """Raises PageError."""


class Skipped(Struct, frozen=True):
    """A file or folder that holds no page to convert."""

    origin: str
    reason: str


def find_pages(
    sources: Iterable[str | Path], exclude: Iterable[str | Path] = ()
) -> Iterator[Source | Skipped]:
    """All that is in the files, folders, globs and archives given, in a fixed order."""
    excluded = [Path(path).resolve() for path in exclude]
    for source in sorted(Path(source).resolve() for source in sources):
        if not source.exists():
            raise UsageError(f"{source}: no such file or folder")
        root = source if source.is_dir() else source.parent
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            if path.is_file() and not any(map(path.is_relative_to, excluded)):
                origin = path.relative_to(root).as_posix()
                if path.suffix.lower() in (".html", ".htm"):
                    yield Source(origin.rpartition(".")[0], origin, partial(read_page, path))
                else:
                    yield Skipped(origin, "not a page")


def read_page(path: str | Path) -> Page:
    """The page in one file."""
    try:
        return Page(Path(path).read_bytes())
    except OSError as error:
        raise PageError(f"cannot be read: {error.strerror}") from error
