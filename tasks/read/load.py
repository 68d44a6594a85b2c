"""From a saved file to a Page, whether it is plain, gzipped or MHTML."""

import codecs
import email
import gzip
import io
import re
import zlib
from itertools import takewhile
from pathlib import Path

from msgspec.structs import replace

from ...config.errors import PageError
from .limits import read_limited
from .page import Page
from .sheets import Shelf, address, is_sheet, with_sheets

_MIME = re.compile(
    rb"Content-(?:Type:\s*multipart/|Transfer-Encoding:\s*(?:quoted-printable|base64))",
    re.IGNORECASE,
)


def load(page: Page, path: str, shelf: Shelf) -> Page:
    """Unwrap the file at `path`. Content decides, as crawlers save gzip under .html too."""
    if page.data.startswith(b"\x1f\x8b"):
        try:
            data = read_limited(gzip.GzipFile(fileobj=io.BytesIO(page.data)))
        except (OSError, EOFError, zlib.error) as error:
            raise PageError(f"damaged gzip file: {error}") from error
        page = replace(page, data=data)
    if _is_mhtml(page.data):
        return replace(_from_mhtml(page.data), warnings=page.warnings)
    return with_sheets(page, path, shelf)


def load_file(root: Path, path: str) -> Page:
    """The page at `path` below `root`, with the sheets that it links to below `root`."""

    def shelf(place: str) -> bytes | None:
        try:
            file = (root / place).resolve(strict=True) if is_sheet(place) else None
        except (OSError, RuntimeError):  # missing, or a loop of links
            return None
        return read_file(file) if file and file.is_relative_to(root) and file.is_file() else None

    return load(Page(read_file(root / path)), path, shelf)


def read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_limited(file)
    except OSError as error:
        raise PageError(f"cannot be read: {error.strerror}") from error


def _is_mhtml(data: bytes) -> bool:
    start = data[:4096].removeprefix(codecs.BOM_UTF8).lstrip()
    return not start.startswith(b"<") and any(map(_MIME.match, takewhile(bool, start.splitlines())))


def _from_mhtml(data: bytes) -> Page:
    """The first HTML part is the page. Later ones are its frames."""
    # Quoted-printable loses all that follows a soft line break which ends in a bare CR.
    data = re.sub(rb"\r(?!\n)", b"\n", data.removeprefix(codecs.BOM_UTF8).lstrip())
    try:
        parts = list(email.message_from_bytes(data).walk())
    except RecursionError as error:
        raise PageError("damaged MHTML: its parts are nested too deeply") from error
    page, sheets = None, {}
    for part in parts:
        kind, url = part.get_content_type(), "".join(str(part.get("Content-Location", "")).split())
        content = part.get_payload(decode=True)
        if not isinstance(content, bytes):
            continue
        if kind == "text/css":
            content_id = str(part.get("Content-ID")).strip("<> ")
            sheets[address(url)] = sheets[f"cid:{content_id}"] = content
        elif page is None and kind in ("text/html", "application/xhtml+xml"):
            page = Page(content, f"{kind}; charset={part.get_content_charset('')}", url)
    if page is None:
        raise PageError("MHTML with no HTML part")
    return with_sheets(page, "", sheets.get)
