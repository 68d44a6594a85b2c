"""The members of zip, tar and WARC archives, each read once, front to back."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import IO, Any, cast

from msgspec import Struct

from ...config.errors import PageError
from .found import NOT_A_PAGE, Skipped
from .limits import FREE_EXPANSION, MAX_EXPANSION, MB, Stream, read_limited
from .sheets import address

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


class Member(Struct, frozen=True):
    path: str
    read: Callable[[], bytes]
    """Good until the next member is asked for. PageError refuses this member alone."""
    content_type: str | None = None
    url: str | None = None


class ArchiveError(Exception):
    """The rest of an archive cannot be read."""


class Allowance:
    """Counts the bytes that come out of an archive."""

    def __init__(self, archive: Path) -> None:
        self.limit = self.left = FREE_EXPANSION + MAX_EXPANSION * archive.stat().st_size

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise ArchiveError(f"it unpacks to more than the limit of {self.limit // MB:,} MB")


def members(archive: Path) -> Iterator[Member | Skipped]:
    with archive.open("rb") as file:
        if not (start := file.peek(8)):
            raise ArchiveError("it is empty")
        if archive.suffix.lower() == ".zip":
            yield from _zip_members(file)
            return
        opener = next((how for sign, how in _DECOMPRESSORS.items() if start.startswith(sign)), None)
        stream = _Metered(opener(file) if opener else file, Allowance(archive))
        is_warc = ".warc" in "".join(archive.suffixes[-2:]).lower()
        yield from _warc_members(stream) if is_warc else _tar_members(stream)
        while stream.read(MB):  # the checksum comes last
            pass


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
    def read(info: zipfile.ZipInfo) -> bytes:
        if info.flag_bits & 1:
            raise PageError("encrypted: unpack the archive with its password first")
        try:
            with archive.open(info) as stream:
                return read_limited(stream)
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


def _tar_members(stream: Stream) -> Iterator[Member | Skipped]:
    with tarfile.open(fileobj=cast(IO[bytes], stream), mode="r|") as archive:
        for info in archive:
            if info.isfile() and (content := archive.extractfile(info)):
                yield Member(info.name, partial(read_limited, content))
            elif not info.isdir():
                yield Skipped(info.name, "a link or special file")
        # tarfile ends in silence at a broken header. A whole archive goes on with zeros.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise ArchiveError("it is cut short, or a member's header is broken")


def _warc_members(stream: Stream) -> Iterator[Member | Skipped]:
    from warcio.archiveiterator import WARCIterator

    records = WARCIterator(stream)
    for record in records:
        url, http = record.rec_headers.get_header("WARC-Target-URI", ""), record.http_headers
        path = address(url) + ("index.html" if url.endswith("/") else "")
        if record.rec_type == "revisit":
            yield Skipped(path, "a revisit, with no content of its own")
        elif record.rec_type in ("response", "resource"):
            content_type = http.get_header("Content-Type") if http else record.content_type
            if http and not http.get_statuscode().startswith("2"):
                yield Skipped(path, f"HTTP status {http.get_statuscode()}")
            elif url.startswith(("dns:", "metadata:")):
                yield Skipped(path, NOT_A_PAGE)
            else:
                yield Member(path, partial(_warc_content, record), content_type, url)
        _finish(record)
    if records.offset < records.fh.tell():  # warcio ends in silence within a record's header
        raise ArchiveError("it is cut short")


def _warc_content(record: Any) -> bytes:
    from warcio.bufferedreaders import BufferedReader

    coding = record.http_headers and record.http_headers.get_header("Content-Encoding", "").lower()
    if coding in ("br", "zstd") and coding not in BufferedReader.get_supported_decompressors():
        raise PageError(f"its Content-Encoding, {coding}, is not supported")
    content = read_limited(record.content_stream())
    _finish(record)
    return content


def _finish(record: Any) -> None:
    while record.raw_stream.read(MB):
        pass
    if record.length is None or record.raw_stream.limit:
        raise ArchiveError("it is cut short")
