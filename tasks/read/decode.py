"""From a page's bytes to its HTML."""

import codecs
import re

from w3lib.encoding import html_to_unicode

from ...config.errors import PageError
from .limits import check_size
from .page import Page

_FIELD = r"[\w-]+:.*\n(?:[ \t]+[^\s<].*\n)*"
_HEADER = re.compile(rf"\s*(HTTP/\d.*\n)?(?:{_FIELD})*(?: *\n|(?=<)|\Z)", re.ASCII)
_CONTENT_TYPE = re.compile(r"^content-type:\s*(\w+/.*\S)", re.IGNORECASE | re.MULTILINE)
_LONGEST_HEADER = 65_536

_CONTROL = re.compile(r"\0+|[\x01-\x08\x0e-\x19\x1c-\x1f]")
# Formats that can begin with a long stretch free of control characters.
_SIGNATURES = {b"%PDF-": "PDF", b"%!PS": "PostScript", b"{\\rtf": "RTF", b"\x89PNG": "PNG"}


def decode(page: Page) -> str:
    """The page's text as a browser decodes it, less any HTTP header saved on top."""
    check_size(len(page.data))
    start, content_type = http_header(page.data[:_LONGEST_HEADER].decode("latin-1"))
    body = _unpadded(page.data[start:])
    _, html = html_to_unicode(content_type or page.content_type, body, url=page.url)
    # Behind a byte-order mark, the header shows only now.
    start, _ = http_header(html[:_LONGEST_HEADER])
    html = html[start:]
    _refuse_unless_text(body, html)
    return html


def http_header(text: str) -> tuple[int, str | None]:
    """Where the HTTP header on top of a text ends (0 if it has none), and its Content-Type.

    `curl -iL` saves a header for each redirect. Some crawlers leave out the status line; then it
    takes a Content-Type to tell a header from a page that begins with "Name: Ada".
    """
    end, content_type = 0, None
    if text.startswith("<"):
        return end, content_type
    text = text.replace("\r\r\n", "  \n").replace("\r\n", " \n").replace("\r", "\n")  # same length
    while header := _HEADER.match(text, end):
        field = _CONTENT_TYPE.search(header[0])
        if not (header[1] or field):
            break
        end, content_type = header.end(), field[1] if field else None
    return end, content_type


def _unpadded(body: bytes) -> bytes:
    """An interrupted download is padded with NULs. In UTF-16, the first may end a character."""
    size = len(body.rstrip(b"\0"))
    return body[: size + size % 2 * body.startswith((codecs.BOM_UTF16_LE, b"<\0"))]


def _refuse_unless_text(body: bytes, html: str) -> None:
    if not html or html.isspace():
        raise PageError("empty: it holds no text")
    for signature, kind in _SIGNATURES.items():
        if body.startswith(signature):
            raise PageError(f"a {kind} file, not HTML")
    head = html[:2048]
    if head.startswith(("<\0", "\0<")):
        raise PageError("UTF-16 with no byte-order mark, or UTF-32: save it as UTF-8")
    # A tenth of compressed data is control characters; a page has a stray few at most.
    if len(_CONTROL.findall(head)) > max(2, len(head) // 25):
        raise PageError("a binary file, not HTML")
