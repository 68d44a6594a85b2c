"""The members of zip, tar, WARC and WACZ archives, each read once, front to back."""

import bz2
import gzip
import lzma
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import IO, cast

from ...config.errors import PageError
from .codings import ZstandardFile, undo
from .found import ArchiveError, Found, Member, Skipped, refused, set_aside
from .limits import (
    FREE_EXPANSION,
    MAX_EXPANSION,
    MAX_WACZ_DEPTH,
    MB,
    Readable,
    check_size,
    read_limited,
)
from .page import Page
from .warc import warc_members

_WARC_ENDING = re.compile(r"\.warc(?:\.\w+)?$", re.IGNORECASE)
_CRAWL_ENDING = re.compile(rf"{_WARC_ENDING.pattern}|\.wacz$", re.IGNORECASE)
_ZSTANDARD = b"\x28\xb5\x2f\xfd"


def _with_dictionary(file: IO[bytes]) -> BufferedIOBase:
    """A .warc.zst file may keep the dictionary of its records in a skippable first frame."""
    check_size(size := int.from_bytes(file.read(8)[4:], "little"))
    content = file.read(size)
    if content.startswith(_ZSTANDARD):
        content, _ = undo(content, ["zstd"])
    return ZstandardFile(file, content)


_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    _ZSTANDARD: ZstandardFile,
    b"\x5d\x2a\x4d\x18": _with_dictionary,
}


class Allowance:
    """Counts the bytes that come out of an archive."""

    def __init__(self, archive: Path) -> None:
        self.limit = self.left = FREE_EXPANSION + MAX_EXPANSION * archive.stat().st_size

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise ArchiveError(f"it unpacks to more than the limit of {self.limit // MB:,} MB")


def members(archive: Path) -> Iterator[Member | Found]:
    with archive.open("rb") as file:
        if not file.peek(1):
            raise ArchiveError("it is empty")
        if archive.suffix.lower() == ".zip":
            yield from _zip_members(file)
        elif archive.suffix.lower() == ".wacz":
            yield from _wacz_members(_open_wacz(file), Allowance(archive))
        else:
            yield from _stream_members(file, archive.name, Allowance(archive))


def _stream_members(
    file: BufferedReader, name: str, allowance: Allowance
) -> Iterator[Member | Found]:
    start = file.peek(8)
    opener = next((how for sign, how in _DECOMPRESSORS.items() if start.startswith(sign)), None)
    stream = _Metered(opener(file) if opener else file, allowance)
    yield from warc_members(stream) if _WARC_ENDING.search(name) else _tar_members(stream)
    while stream.read(MB):  # the checksum comes last
        pass


def _wacz_members(
    package: zipfile.ZipFile, allowance: Allowance, depth: int = 1
) -> Iterator[Member | Found]:
    """A zip file of WARC files, or of the WACZ files of several crawls. The rest indexes them."""
    for name in _crawls(package):
        with package.open(name) as crawl:
            stream = cast(BufferedReader, crawl)
            if _WARC_ENDING.search(name):
                yield from _stream_members(stream, name, allowance)
                continue
            if depth == MAX_WACZ_DEPTH:
                raise ArchiveError(f"its WACZ files nest deeper than the limit of {depth}")
            with tempfile.TemporaryFile() as copy:  # a zip file is read from its end
                copy.writelines(iter(partial(_Metered(stream, allowance).read, MB), b""))
                try:
                    inner = _open_wacz(copy)
                except (ArchiveError, zipfile.BadZipFile) as error:
                    yield refused(name, f"a damaged WACZ file: {error}")
                else:
                    yield from _wacz_members(inner, allowance, depth + 1)


def _open_wacz(file: IO[bytes]) -> zipfile.ZipFile:
    if not _crawls(package := zipfile.ZipFile(file)):
        raise ArchiveError("it holds no WARC file")
    return package


def _crawls(package: zipfile.ZipFile) -> list[str]:
    names = filter(_CRAWL_ENDING.search, package.namelist())
    return sorted(name for name in names if not set_aside(name, ()))


class _Metered:
    def __init__(self, stream: BufferedIOBase, allowance: Allowance) -> None:
        self.stream, self.allowance = stream, allowance

    def read(self, size: int, /) -> bytes:
        try:
            data = self.stream.read1(size)  # `read` would drop what precedes the damage
        except EOFError as error:  # which warcio would take for the proper end
            raise ArchiveError("it is cut short") from error
        self.allowance.spend(len(data))
        return data


def _zip_members(file: IO[bytes]) -> Iterator[Member]:
    def read(info: zipfile.ZipInfo) -> Page:
        if info.flag_bits & 1:
            raise PageError("encrypted: unpack the archive with its password first")
        try:
            with archive.open(info) as stream:
                return _page(stream)
        except PageError:
            raise
        except Exception as error:  # each compression method has errors of its own
            raise PageError(f"damaged in its archive: {error}") from error

    with zipfile.ZipFile(file) as archive:
        for info in archive.infolist():
            name = info.filename
            with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
                name = name.encode("cp437").decode()
            if not info.is_dir():
                yield Member(name, partial(read, info))


def _tar_members(stream: Readable) -> Iterator[Member | Skipped]:
    with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|") as archive:
        for info in archive:
            if info.isfile() and (content := archive.extractfile(info)):
                yield Member(info.name, partial(_page, content))
            elif not info.isdir():
                yield Skipped(info.name, "a link or special file")
        # tarfile ends in silence at a broken header. A whole archive goes on with zeros.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise ArchiveError("it is cut short, or a member's header is broken")


def _page(stream: Readable) -> Page:
    return Page(read_limited(stream))
