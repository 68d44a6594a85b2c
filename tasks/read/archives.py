"""The pages in an archive.

A compressed stream cannot be entered in the middle, so one pass copies the pages and style sheets
to a temporary file from which they load in any order. No member's name becomes a file's.
"""

import os
import tempfile
import threading
import unicodedata
import weakref
import zlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

from msgspec.structs import replace

from ...config.errors import PageError, UnrenderError
from .found import (
    ARCHIVE_ENDING,
    NOT_A_PAGE,
    PAGE_ENDING,
    SNIFFED_BYTES,
    ArchiveError,
    Found,
    Member,
    Skipped,
    Source,
    is_page,
    page_stems,
    refused,
    set_aside,
    stem,
)
from .limits import MAX_BYTES
from .load import load
from .members import Allowance, members
from .page import Page
from .sheets import address, is_sheet


class Spool:
    """A temporary file that has no name, so not even a killed process leaves it behind."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, page: Page) -> Callable[[], Page]:
        packed = zlib.compress(page.data, level=1)
        with self._lock:
            start = self._file.seek(0, os.SEEK_END)
            try:
                self._file.write(packed)
                self._file.flush()
            except OSError as error:
                raise UnrenderError(
                    f"cannot unpack to {tempfile.gettempdir()}: {error.strerror}. Set TMPDIR."
                ) from error
        return partial(self._get, replace(page, data=b""), start, len(packed))

    def _get(self, page: Page, start: int, size: int) -> Page:
        with self._lock:
            self._file.seek(start)
            return replace(page, data=zlib.decompress(self._file.read(size)))


def archive_pages(archive: Path, origin: str, folder: str, spool: Spool) -> Iterator[Found]:
    """Pages are named as if unpacked in `folder`. Those that come before any damage are kept."""
    contents = _Contents(spool)
    try:
        contents.unpack(archive)
    except UnrenderError:
        raise
    except Exception as error:  # broken bytes raise a dozen kinds of error in these libraries
        cause = str(error) if isinstance(error, ArchiveError) else f"it is damaged ({error})"
        pages = sum(isinstance(found, Source) for found in contents.found)
        cause = " ".join(cause.split())[:200]
        yield refused(origin, f"archive given up after {pages:,} pages: {cause}")
    for found in contents.sifted():
        inside = f"{origin}/{found.origin}"
        if isinstance(found, Skipped):
            yield Skipped(inside, found.reason)
        else:
            yield Source(f"{folder}/{found.name}", inside, found.load)


class _Contents:
    def __init__(self, spool: Spool) -> None:
        self.spool = spool
        self.found: list[Found] = []
        self.sheets: dict[str, Callable[[], Page]] = {}
        self.pages: dict[str, Callable[[], Page]] = {}

    def unpack(self, archive: Path) -> None:
        allowance = Allowance(archive)
        for member in members(archive):
            if isinstance(member, Member):
                self.found.append(self._take(member, allowance))
            else:
                self.found.append(replace(member, origin=_tidy(member.origin)))

    def sifted(self) -> Iterator[Found]:
        """What was found, with each folder that is set aside reported once."""
        stems = page_stems(found.origin for found in self.found)
        aside: dict[str, str] = {}
        for found in self.found:
            for path in accumulate(found.origin.split("/"), "{}/{}".format):
                if reason := set_aside(path, stems):
                    aside[path] = reason
                    break
            else:
                yield found
        yield from (Skipped(path, reason) for path, reason in aside.items())

    def _take(self, member: Member, allowance: Allowance) -> Found:
        path, kind = _tidy(member.path), (member.content_type or "").lower()

        @cache
        def read() -> Page:
            allowance.spend(MAX_BYTES)  # what a member costs if it turns out too large
            content = member.read()
            allowance.spend(len(content.data) - MAX_BYTES)
            return content

        page = "html" in kind if kind else bool(PAGE_ENDING.search(path))
        try:
            if not page and ("css" in kind or is_sheet(path)):
                self.sheets[address(read().url or "") or path] = self.spool.put(read())
            elif not page and ARCHIVE_ENDING.search(path):
                return Skipped(path, "an archive within an archive")
            elif page or (not kind and is_page(path, lambda: read().data[:SNIFFED_BYTES])):
                if read().url and not (read().data or read().warnings):
                    return Skipped(path, "a response with no body")  # a beacon, or one to HEAD
                spooled = self.spool.put(read())
                self.pages.setdefault(address(read().url or "") or path, spooled)
                return Source(stem(path), path, partial(self._load, path, spooled))
        except PageError as error:
            return refused(path, str(error)) if page else Skipped(path, str(error))
        return Skipped(path, NOT_A_PAGE)

    def _load(self, path: str, read: Callable[[], Page]) -> Page:
        return load(read(), path, self._page, self._sheet)

    def _page(self, place: str) -> Page | None:
        read = self.pages.get(place) or self.pages.get(_tidy(place))
        return read() if read else None

    def _sheet(self, place: str) -> bytes | None:
        read = self.sheets.get(place) or self.sheets.get(_tidy(place))
        return read().data if read else None


def _tidy(path: str) -> str:
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))
