"""Folders and archives for tests, and what is read from them."""

import io
import tarfile
import zipfile
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from unrender.config.errors import PageError
from unrender.tasks.read.parse import parse
from unrender.tasks.read.sources import Skipped, Source, find_pages


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(files, folder="."):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression=""):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data := as_bytes(content))
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def crawled(responses, compress=True):
    writer = WARCWriter(buffer := io.BytesIO(), gzip=compress)
    writer.write_record(writer.create_warcinfo_record("crawl", {}))
    for url, status, headers, body, *fields in responses:
        http = StatusAndHeaders(status, list(headers.items()), protocol="HTTP/1.1")
        record = writer.create_warc_record(
            url,
            "response",
            io.BytesIO(body),
            len(body),
            http_headers=http,
            warc_headers_dict=dict(*fields),
        )
        writer.write_record(record)
    return buffer.getvalue()


def read(*sources, exclude=()):
    """Each page's text, sheets included, or the cause of its refusal, loaded last to first."""
    result = {}
    for found in reversed(list(find_pages(sources, exclude))):
        if isinstance(found, Source):
            try:
                result[found.name] = parse(found.load()).text().strip()
            except PageError as error:
                result[found.name] = f"refused: {error}"
    return result


def skipped(*sources):
    return {s.origin: s.reason for s in find_pages(sources) if isinstance(s, Skipped)}
