"""From the paths that a user gives to the pages in them."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from ...config.errors import UsageError
from .folders import Search, real_path
from .found import ARCHIVE_ENDING, Skipped, Source
from .load import load_file
from .names import printable, with_unique_names
from .page import Page

__all__ = ["Skipped", "Source", "find_pages", "read_page"]

_WILDCARD = re.compile(r"[*?[]")


def find_pages(
    sources: Iterable[str | Path | Source], exclude: Iterable[str | Path] = ()
) -> Iterator[Source | Skipped]:
    """The pages in files, folders, globs and archives, by name, and then what was skipped.

    The files and folders in `exclude` are left out of any folder that holds them.
    """
    search = Search({real_path(path) for path in exclude})
    given, skipped = list(sources), []
    pages = [(Path.cwd(), source) for source in given if isinstance(source, Source)]
    for path, pattern in sorted({_locate(one) for one in given if not isinstance(one, Source)}):
        root = path if path.is_dir() or ARCHIVE_ENDING.search(path.name) else path.parent
        for found in search.source(path, pattern):
            if isinstance(found, Source):
                pages.append((root, found))
            else:
                skipped.append(Skipped(printable(found.origin), found.reason))
    yield from with_unique_names(pages)
    yield from sorted(skipped, key=lambda skip: skip.origin)


def read_page(path: str | Path) -> Page:
    """The page in one file, with the style sheets in and below its folder."""
    file = Path(path)
    if not os.path.lexists(file):
        raise _missing(path)
    if ARCHIVE_ENDING.search(file.name) or os.path.isdir(file):  # noqa: PTH112
        raise UsageError(f"{path}: give one page here, not a folder or an archive")
    return load_file(real_path(file.parent), file.name)


def _locate(source: str | Path) -> tuple[Path, str]:
    """A source's full path and, if it is a glob, the pattern below that path."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    if source and os.path.exists(path):  # noqa: PTH110
        return real_path(path) if path.is_dir() else real_path(path.parent) / path.name, ""
    fixed = Path(*takewhile(lambda part: not _WILDCARD.search(part), path.parts))
    if fixed == path or "://" in str(source):
        raise _missing(source)
    # pathlib refuses `**.html`, which a shell reads as `*.html`.
    pattern = re.sub(r"\*{2,}(?=[^/])|(?<=[^/])\*{2,}", "*", path.relative_to(fixed).as_posix())
    if not any(fixed.glob(pattern)):
        raise UsageError(f"{source}: nothing matches this pattern")
    return real_path(fixed), pattern


def _missing(source: str | Path) -> UsageError:
    if re.match(r"https?:/", str(source)):
        return UsageError(f"{source}: unrender fetches nothing; save the page and give its file")
    return UsageError(f"{source}: no such file or folder")
