"""Style sheets that were saved with a page. Nothing is ever fetched."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from urllib.parse import unquote, urljoin, urlsplit

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser
from tinycss2.bytes import decode_stylesheet_bytes

from ...config.errors import PageError
from ..tree import Node
from .decode import decode
from .limits import MAX_BYTES
from .page import Page

Shelf = Callable[[str], bytes | None]
"""The saved style sheet at a path within a source, or at a URL in the form of `address`."""

_LINK = re.compile(r"<link\s[^<>]{1,4000}>", re.IGNORECASE)
# Browsers save a sheet with no ending as `css` or `css(1)`, and wget keeps the query.
_SHEET_NAME = re.compile(r"(?:^|[./])css\d?(?:\(\d+\))?(?:[?@][^/]*)?$", re.IGNORECASE)


def is_sheet(path: str) -> bool:
    return bool(_SHEET_NAME.search(path))


def address(url: str) -> str:
    """One spelling for the ways to write a URL."""
    return unquote(re.sub(r"^https?://", "", url.partition("#")[0]))


def with_sheets(page: Page, path: str, shelf: Shelf) -> Page:
    """The page at `path`, with those of its linked sheets that are on the shelf."""
    sheets, room = {}, MAX_BYTES
    for href in _links(decode(page)):
        with suppress(ValueError, PageError):  # a malformed link, or a sheet that cannot be read
            sheet = next(filter(None, map(shelf, _places(href, path, page.url))), None)
            if sheet and len(sheet) <= room:
                sheets[href] = sheet
                room -= len(sheet)
    return replace(page, sheets=sheets) if sheets else page


def attach_sheets(root: Node, sheets: Mapping[str, bytes]) -> None:
    """Make each sheet the `val` of its link: the last, which wins the cascade, if it has two."""
    if sheets:
        links = (node for node in root.walk() if node.tag == "link" and _is_style(node.attrs))
        for href, link in {link.attrs.get("href", ""): link for link in links}.items():
            link.val, _ = decode_stylesheet_bytes(sheets.get(href, b""))


def _links(html: str) -> list[str]:
    # Every build loads every page, so only the link tags are parsed here.
    tags = "".join(tag for tag in _LINK.findall(html) if "stylesheet" in tag.lower())
    links = [link.attributes for link in LexborHTMLParser(tags).tags("link")] if tags else []
    return list(dict.fromkeys(link.get("href") or "" for link in links if _is_style(link)))


def _is_style(attrs: Mapping[str, str | None]) -> bool:
    rel = (attrs.get("rel") or "").lower().split()
    return "stylesheet" in rel and "alternate" not in rel


def _places(href: str, path: str, url: str | None) -> Iterator[str]:
    href = href.strip().replace("\\", "/")
    if url is not None:
        yield address(urljoin(url, href))
        return
    link = urlsplit(href)
    place = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.path)))
    if not (link.scheme or link.netloc or place.startswith("../")):
        if link.query:
            yield f"{place.lstrip('/')}?{link.query}"
        yield place.lstrip("/")
