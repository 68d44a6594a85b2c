"""The walk through files and folders. It asks os.path, which unlike pathlib never raises."""

# ruff: noqa: PTH110, PTH112

import os
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path

from .archives import Spool, archive_pages
from .found import (
    ARCHIVE_ENDING,
    NOT_A_PAGE,
    Found,
    Skipped,
    Source,
    is_page,
    page_stems,
    refused,
    set_aside,
    stem,
)
from .load import file_start, load_file


def real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links


class Search:
    """Takes each file once, however many sources and links lead to it."""

    def __init__(self, excluded: set[Path]) -> None:
        self.excluded = {str(path) for path in excluded}
        self.seen: set[str] = set()

    @cached_property
    def spool(self) -> Spool:
        return Spool()

    def source(self, path: Path, pattern: str) -> Iterator[Found]:
        if path.is_dir():
            yield from self._tree(path, _Glob(path, pattern) if pattern else None)
        elif self._is_new(str(path)):
            if ARCHIVE_ENDING.search(path.name):
                yield from archive_pages(path, path.name, "", self.spool)
            else:  # whatever its ending, the user calls it a page
                yield Source(stem(path.name), path.name, partial(load_file, path.parent, path.name))

    def _tree(self, root: Path, glob: "_Glob | None") -> Iterator[Found]:
        folders, entered = [("", root)], {root}
        while folders:
            prefix, folder = folders.pop()
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                yield refused(prefix or f"{root.name}/", f"cannot be read: {error.strerror}")
                continue
            pages = page_stems(entry.name for entry in entries)
            for entry in entries:
                path = prefix + entry.name
                if entry.path in self.excluded or (glob and not glob.reaches(path)):
                    continue
                if reason := set_aside(entry.name, pages):
                    yield Skipped(path, reason)
                elif not os.path.isdir(entry):
                    yield from self._file(root, path, entry)
                elif (real := real_path(entry.path)) in entered or _loops(entry, real, root):
                    yield Skipped(path, "a link to a folder that is read already, or above it")
                else:
                    entered.add(real)
                    folders.append((f"{path}/", real))

    def _file(self, root: Path, path: str, entry: os.DirEntry[str]) -> Iterator[Found]:
        if not self._is_new(entry.path):
            return
        if os.path.exists(entry) and not entry.is_file():
            yield Skipped(path, "a pipe, socket or device")
        elif ARCHIVE_ENDING.search(path):
            yield from archive_pages(root / path, path, ARCHIVE_ENDING.sub("", path), self.spool)
        elif is_page(path, partial(file_start, Path(entry.path))):
            yield Source(stem(path), path, partial(load_file, root, path))
        else:
            yield Skipped(path, NOT_A_PAGE)

    def _is_new(self, path: str) -> bool:
        new = path not in self.seen
        self.seen.add(path)
        return new


class _Glob:
    def __init__(self, root: Path, pattern: str) -> None:
        self.matches = {path.relative_to(root).as_posix() for path in root.glob(pattern)}
        self.above = {folder for path in self.matches for folder in _folders(path)}

    def reaches(self, path: str) -> bool:
        """Whether a path is a match, lies on the way to one, or is in a folder that matches."""
        return path in self.above or not self.matches.isdisjoint([path, *_folders(path), "."])


def _loops(entry: os.DirEntry[str], real: Path, root: Path) -> bool:
    return entry.is_symlink() and (real.is_relative_to(root) or root.is_relative_to(real))


def _folders(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
