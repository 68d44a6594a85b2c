"""The stated limits on input. Each is far above real pages; docs/sources.md lists them."""

from typing import Protocol

from ...config.errors import PageError

MB = 1 << 20

MAX_BYTES = 32 * MB  # of a page once unpacked, and again of all its style sheets
MAX_NODES = 500_000
MAX_NESTING = 10_000
MAX_ATTRIBUTES = 1_000  # on one tag: the parser compares each with all before it
MAX_SEARCH = 300_000_000  # nesting summed over all tags: the parser searches what is open at each
MAX_FRAMES = 200  # in one page, at any depth; together they may have MAX_BYTES
MAX_FRAME_DEPTH = 8
MAX_CODINGS = 4  # stacked on one HTTP response, of which each may unpack to MAX_BYTES
MAX_PARAMETERS = 1_000  # of a Content-Type in MHTML: the parser rereads the field for each
MAX_WACZ_DEPTH = 4  # WACZ files within one another, the outermost included

# An archive may unpack to FREE_EXPANSION bytes, and MAX_EXPANSION times its own size on top.
FREE_EXPANSION = 256 * MB
MAX_EXPANSION = 200


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def read_limited(stream: Readable) -> bytes:
    """All of a stream, which is given up as soon as it passes the limit on a page's size."""
    chunks, size = [], 0
    while chunk := stream.read(MB // 16):
        chunks.append(chunk)
        check_size(size := size + len(chunk))
    return b"".join(chunks)


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise PageError(f"larger than the limit of {MAX_BYTES // MB} MB")
