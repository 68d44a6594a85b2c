"""The responses and resources of a WARC file (ISO 28500)."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from .codings import undo
from .found import NOT_A_PAGE, ArchiveError, Member, Skipped
from .limits import MB, Readable, read_limited
from .page import Page
from .sheets import address

_WITHOUT_A_PAGE = {
    "revisit": "a revisit, with no content of its own",
    "continuation": "a later segment of a segmented record",
}
_INTERIM = re.compile("10[023]")  # the final status follows in the same record
_WITH_A_BODY = re.compile("2(?!0[45])")
_RANGE_FROM_START = re.compile(r"bytes[ =]0-(\d{1,18})/(\d{1,18})", re.IGNORECASE)


def warc_members(stream: Readable) -> Iterator[Member | Skipped]:
    from warcio.archiveiterator import WARCIterator

    records = WARCIterator(stream)
    for record in records:
        url, http = record.rec_headers.get_header("WARC-Target-URI", ""), record.http_headers
        while http and _INTERIM.fullmatch(http.get_statuscode()) and record.raw_stream.limit:
            http = record.http_headers = records.loader.http_parser.parse(record.raw_stream)
        path = address(url) + ("index.html" if url.endswith("/") else "")
        if record.rec_type in _WITHOUT_A_PAGE:
            yield Skipped(path, _WITHOUT_A_PAGE[record.rec_type])
        elif record.rec_type in ("response", "resource"):
            content_type = http.get_header("Content-Type") if http else record.content_type
            if http and not _WITH_A_BODY.match(http.get_statuscode()):
                yield Skipped(path, f"HTTP status {http.get_statuscode()}")
            elif url.startswith(("dns:", "metadata:")):
                yield Skipped(path, NOT_A_PAGE)
            else:
                yield Member(path, partial(_content, record, content_type, url), content_type)
        _finish(record)
    if records.offset < records.fh.tell():  # warcio ends in silence within a record's header
        raise ArchiveError("it is cut short")


def _content(record: Any, content_type: str | None, url: str) -> Page:
    body, http = read_limited(record.raw_stream), record.http_headers
    _finish(record)
    codings = _listed(http, "content-encoding") + _listed(http, "transfer-encoding")
    data, ended = undo(body, codings)
    # The length is that of the coded body, which a crawler may have decoded.
    short = not codings and any(
        length.isdecimal() and len(length) < 19 and int(length) > len(body) > 0
        for length in _listed(http, "content-length")
    )
    gap = _declared_gap(record)
    if not gap and (short or not ended):
        gap = "truncated: the response breaks off before its end"
    return Page(data, content_type, url, warnings=(gap,) if gap else ())


def _listed(http: Any, field: str) -> list[str]:
    """The items of a header field, which may be given on several lines."""
    values = [value for name, value in http.headers if name.lower() == field] if http else []
    return re.findall(r"[^\s,]+", ",".join(values).lower())


def _declared_gap(record: Any) -> str | None:
    """What a record's headers say is missing from it."""
    warc, http = record.rec_headers, record.http_headers
    if (reason := warc.get_header("WARC-Truncated")) is not None:
        return f"truncated by the crawler (WARC-Truncated: {reason[:40]})"
    if warc.get_header("WARC-Segment-Number"):
        return "a segmented record: only its first segment is read"
    if http and http.get_statuscode() == "206":
        span = _RANGE_FROM_START.fullmatch(http.get_header("Content-Range", ""))
        if not (span and int(span[1]) + 1 == int(span[2])):
            return "partial content (HTTP status 206)"
    return None


def _finish(record: Any) -> None:
    while record.raw_stream.read(MB):
        pass
    if record.length is None or record.raw_stream.limit:
        raise ArchiveError("it is cut short")
