"""Undo HTTP's transfer and content codings, within the limit on a page's size."""

import io
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import brotli
import zstandard

from ...config.errors import PageError
from .limits import MAX_BYTES, MAX_CODINGS, MB, Readable, check_size

Decoded = tuple[bytes, bool]
"""The bytes that could be decoded, and whether their stream came to its end."""

_CHUNK = re.compile(rb"([0-9a-f]{1,16})[ \t]*(?:;[^\n]*)?\r?\n", re.IGNORECASE)
_CHUNK_END = re.compile(rb"\r?\n|\r?\Z")
_TEXT = re.compile(rb"[^\0-\x08\x0e-\x1a\x1c-\x1f]*")


def undo(body: bytes, codings: Sequence[str]) -> Decoded:
    """`codings` are in the order of their use. Like a browser, this ignores unknown ones."""
    known = [coding for coding in codings if coding in _DECODERS]
    if len(known) > MAX_CODINGS:
        raise PageError(f"it has more codings than the limit of {MAX_CODINGS}")
    whole = True
    for coding in reversed(known):
        try:
            data, ended = _DECODERS[coding](body)
        except (zlib.error, brotli.error, zstandard.ZstdError):
            data, ended = b"", False
        check_size(len(data))
        if ended or (data and not _is_markup(body)):
            body, whole = data, whole and ended
        elif not _TEXT.fullmatch(body):  # some crawlers decode the body and keep the header
            raise PageError(f"its {coding} coding is damaged or cut short")
    return body, whole


def _is_markup(body: bytes) -> bool:
    """Brotli and bare deflate have no signature, so plain text can pass for the start of either."""
    return body.lstrip().startswith(b"<") and bool(_TEXT.fullmatch(body))


def _chunked(body: bytes) -> Decoded:
    # warcio's reader takes a trailer for content, and does not tell if the last chunk came.
    chunks, place = [], 0
    while (head := _CHUNK.match(body, place)) and (size := int(head[1], 16)):
        place = min(head.end() + size, len(body))
        if not (end := _CHUNK_END.match(body, place)):
            raise PageError("its chunked coding is damaged")
        chunks.append(body[head.end() : place])
        place = end.end()
    return (b"".join(chunks), bool(head)) if chunks or head else (body, True)


def _inflated(body: bytes) -> Decoded:
    """Servers send gzip, zlib and bare streams under either name."""
    headed = body.startswith(b"\x1f\x8b") or (
        int.from_bytes(body[:2]) % 31 == 0 and int.from_bytes(body[:1]) & 0x8F == 8
    )
    decoder = zlib.decompressobj(32 + zlib.MAX_WBITS if headed else -zlib.MAX_WBITS)
    return decoder.decompress(body, MAX_BYTES + 1), decoder.eof


def _brotli(body: bytes) -> Decoded:
    decoder = brotli.Decompressor()
    return decoder.process(body, output_buffer_limit=MAX_BYTES + 1), decoder.is_finished()


def _zstandard(body: bytes) -> Decoded:
    data, frames = bytearray(), ZstandardFile(io.BytesIO(body))
    try:
        while len(data) <= MAX_BYTES and (piece := frames.read1(MB)):
            data += piece
    except EOFError:
        return bytes(data), False
    return bytes(data), True


class ZstandardFile(io.BufferedIOBase):
    """Raises EOFError within a frame, as gzip does. The library's reader ends there in silence."""

    def __init__(self, file: Readable, dictionary: bytes = b"") -> None:
        known = zstandard.ZstdCompressionDict(dictionary) if dictionary else None
        self._pieces = _unpacked(file, zstandard.ZstdDecompressor(known))
        self._piece = io.BytesIO()

    def read1(self, size: int = -1, /) -> bytes:
        if data := self._piece.read(size):
            return data
        self._piece = io.BytesIO(next(filter(None, self._pieces), b""))
        return self._piece.read(size)


def _unpacked(file: Readable, decompressor: zstandard.ZstdDecompressor) -> Iterator[bytes]:
    frame: Any = None
    while packed := file.read(512):  # which unpack to 16 MB at most
        while packed:
            frame = frame or decompressor.decompressobj()
            yield frame.decompress(packed)
            packed, frame = (frame.unused_data, None) if frame.eof else (b"", frame)
    if frame:
        raise EOFError


_DECODERS: dict[str, Callable[[bytes], Decoded]] = {
    "chunked": _chunked,
    "gzip": _inflated,
    "x-gzip": _inflated,
    "deflate": _inflated,
    "br": _brotli,
    "zstd": _zstandard,
}
