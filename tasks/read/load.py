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
from .found import SNIFFED_BYTES, is_page
from .frames import Saved, with_frames
from .limits import MAX_PARAMETERS, read_limited
from .page import Page
from .sheets import SheetLoader, address, is_sheet, with_sheets
from .xhtml import XHTML_TYPE

_XHTML_ENDING = re.compile(r"\.xht(?:ml?)?(?:\.gz)?$", re.IGNORECASE)
_MIME = re.compile(
    rb"Content-(?:Type:\s*multipart/|Transfer-Encoding:\s*(?:quoted-printable|base64))",
    re.IGNORECASE,
)
_TYPE_FIELD = re.compile(rb"^content-type:.*+(?:\n[ \t].*+)*+", re.IGNORECASE | re.MULTILINE)


def load(page: Page, path: str, saved: Saved, load_sheet: SheetLoader) -> Page:
    """The file at `path`, with the frames and the style sheets that were saved with it."""
    page = _unzipped(page)
    if _is_mhtml(page.data):
        whole = _from_mhtml(page.data)
        return replace(whole, warnings=page.warnings + whole.warnings)

    def frame(place: str) -> Page | None:
        found = saved(place)
        return found and _document(_unzipped(found), place, load_sheet)

    return with_frames(_document(page, path, load_sheet), path, frame)


def load_file(root: Path, path: str) -> Page:
    """The page at `path` below `root`. Nothing above `root` is read for it."""

    def within(place: str) -> Path | None:
        try:
            file = (root / place).resolve(strict=True)
        except (OSError, RuntimeError, ValueError):  # missing, a loop of links, or a NUL
            return None
        return file if file.is_relative_to(root) and file.is_file() else None

    def load_sheet(place: str) -> bytes | None:
        return read_file(file) if is_sheet(place) and (file := within(place)) else None

    def saved(place: str) -> Page | None:
        file = within(place)
        if file and is_page(place, lambda: file_start(file)):
            return Page(read_file(file))
        return None

    return load(Page(read_file(root / path)), path, saved, load_sheet)


def _unzipped(page: Page) -> Page:
    """Content decides, as crawlers save gzip under .html too."""
    if not page.data.startswith(b"\x1f\x8b"):
        return page
    try:
        return replace(page, data=read_limited(gzip.GzipFile(fileobj=io.BytesIO(page.data))))
    except (OSError, EOFError, zlib.error) as error:
        raise PageError(f"damaged gzip file: {error}") from error


def _document(page: Page, path: str, load_sheet: SheetLoader) -> Page:
    if not page.content_type and _XHTML_ENDING.search(path):
        page = replace(page, content_type=XHTML_TYPE)
    return with_sheets(page, path, load_sheet)


def file_start(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(SNIFFED_BYTES)
    except OSError:
        return b""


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
    if any(field.count(b";") > MAX_PARAMETERS for field in _TYPE_FIELD.findall(data)):
        raise PageError(f"a Content-Type has more parameters than the limit of {MAX_PARAMETERS:,}")
    try:
        parts = list(email.message_from_bytes(data).walk())
    except RecursionError as error:
        raise PageError("damaged MHTML: its parts are nested too deeply") from error
    first, pages, sheets = None, dict[str, Page](), dict[str, bytes]()
    for part in parts:
        kind, url = part.get_content_type(), "".join(str(part.get("Content-Location", "")).split())
        places = address(url), "cid:" + str(part.get("Content-ID")).strip("<> ")
        content = part.get_payload(decode=True)
        if not isinstance(content, bytes):
            continue
        if kind == "text/css":
            sheets |= dict.fromkeys(places, content)
        elif kind in ("text/html", XHTML_TYPE):
            page = Page(content, f"{kind}; charset={part.get_content_charset('')}", url)
            pages |= dict.fromkeys(places, page)
            first = first or page
    if first is None:
        raise PageError("MHTML with no HTML part")

    def frame(place: str) -> Page | None:
        return with_sheets(pages[place], "", sheets.get) if place in pages else None

    return with_frames(with_sheets(first, "", sheets.get), "", frame)
