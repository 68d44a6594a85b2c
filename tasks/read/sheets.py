"""Style sheets that were saved with a page. Nothing is ever fetched."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser
from tinycss2.bytes import decode_stylesheet_bytes

from ...config.errors import PageError
from ..tree import Node
from .decode import decode
from .limits import MAX_BYTES
from .page import Page

SheetLoader = Callable[[str], bytes | None]
"""The saved style sheet at a path within a source, or at a URL in the form of `address`."""

# Attributes of a document's root. With a space in their names, no markup can set them.
STANDARDS = "standards mode"
IMPORTED = "@import "
"""Before the address of an imported sheet, as it would be written in the page."""

_MOST_SHEETS = 1000
_TAG = re.compile(r"<(?:link|base)\s[^<>]{1,4000}>", re.IGNORECASE)
_IMPORT = re.compile(
    r"""@(?i:import\s*+(?:url\(\s*+)?)(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'()@;]+)\s*\))"""
)
_ABSOLUTE = re.compile(r"/|[a-zA-Z][\w+.-]*:")
_DOCTYPE = re.compile(r"(?is)(?:\s|<\?[^>]*>|<!--.*?-->)*+(<!doctype[^>]{0,300}>)")
# Browsers save a sheet with no ending as `css` or `css(1)`, and wget keeps the query.
_SHEET_NAME = re.compile(r"(?:^|[./])css\d?(?:\(\d+\))?(?:[?@][^/]*)?$", re.IGNORECASE)


def is_sheet(path: str) -> bool:
    return bool(_SHEET_NAME.search(path))


def address(url: str) -> str:
    """One spelling for the ways to write a URL."""
    return unquote(re.sub(r"^https?://", "", url.partition("#")[0]))


def resolve(base: str, href: str) -> str:
    """As `urljoin`, but a base that is itself relative may climb out of its folder.

    '../css/main.css', 'parts/type.css'   →   '../css/parts/type.css'
    """
    base, href = (text.strip().replace("\\", "/") for text in (base, href))
    if _ABSOLUTE.match(base) or _ABSOLUTE.match(href):
        with suppress(ValueError):
            return urljoin(base, href)
    path, mark, query = href.partition("?")
    folder = posixpath.dirname(base.partition("?")[0])
    return posixpath.normpath(posixpath.join(folder, path)) + mark + query


def with_sheets(page: Page, path: str, load_sheet: SheetLoader) -> Page:
    """The page at `path`, with those of its linked and imported sheets that `load_sheet` finds."""
    html = decode(page)
    base, keys = _links(html)
    keys += _imports(html, "")
    sheets, room, tried = {}, MAX_BYTES, set[str]()
    for key in keys:  # which grows by each sheet's imports
        if key in tried or len(tried) >= _MOST_SHEETS:
            continue
        tried.add(key)
        href = key.removeprefix(IMPORTED)
        with suppress(ValueError, PageError):  # a malformed link, or a sheet that cannot be read
            sheet = next(filter(None, map(load_sheet, places(href, base, path, page.url))), None)
            if sheet and len(sheet) <= room:
                sheets[key] = sheet
                room -= len(sheet)
                keys += _imports(_text(sheet), href)
    return replace(page, sheets=sheets) if sheets else page


def attach_sheets(root: Node, html: str, sheets: Mapping[str, bytes]) -> None:
    """Make each linked sheet the `val` of its last link. The root's attributes get the imported
    sheets, and the mode in which all are to be read."""
    doctype = _DOCTYPE.match(html)
    if doctype and _is_standard(doctype[1]):
        root.attrs[STANDARDS] = ""
    if sheets:
        links = (node for node in root.walk() if node.tag == "link" and is_style(node.attrs))
        for href, link in {link.attrs.get("href", ""): link for link in links}.items():
            link.val = _text(sheets.get(href, b""))
        root.attrs |= {key: _text(sheets[key]) for key in sheets if key.startswith(IMPORTED)}


def is_style(attrs: Mapping[str, str | None]) -> bool:
    rel = (attrs.get("rel") or "").lower().split()
    return "stylesheet" in rel and "alternate" not in rel


def _text(sheet: bytes) -> str:
    return str(decode_stylesheet_bytes(sheet)[0])


@lru_cache(maxsize=64)
def _is_standard(doctype: str) -> bool:
    """The parser does not tell its mode, but only in quirks mode can a `p` hold a table."""
    return not LexborHTMLParser(f"{doctype}<p><table>").css_first("p table")


def _links(html: str) -> tuple[str, list[str]]:
    """The page's base and its links' targets. Every build loads every page, so little is parsed."""
    tags = [tag for tag in _TAG.findall(html) if tag[1] in "bB" or "stylesheet" in tag.lower()]
    if not tags:
        return "", []
    found = LexborHTMLParser("".join(tags))
    base = found.css_first("base[href]")
    links = [link.attributes for link in found.tags("link")]
    hrefs = [link.get("href") or "" for link in links if is_style(link)]
    return (base and base.attributes["href"]) or "", hrefs


def _imports(text: str, href: str) -> list[str]:
    """Whether each applies is for the cascade to say."""
    return [IMPORTED + resolve(href, "".join(target)) for target in _IMPORT.findall(text)]


def places(href: str, base: str, path: str, url: str | None) -> Iterator[str]:
    """Where the target of a link in the page at `path` or `url` may have been saved."""
    if url is not None:
        yield address(urljoin(urljoin(url, base), href.strip().replace("\\", "/")))
        return
    # A base on another host names the site that the page was saved from.
    link = urlsplit(resolve("" if urlsplit(base).netloc else base, href))
    place = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link.path)))
    if not (link.scheme or link.netloc or place.startswith("../")):
        if link.query:
            yield f"{place.lstrip('/')}?{link.query}"
        yield place.lstrip("/")
