"""The address from which a page's relative links start."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin, urlsplit

from ..tree import Node

# As browsers and SingleFile write it, at the top of the file.
_SAVED_FROM = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with \w+\s+url: )(\S+?)\s*(?:-->|\s)"
)
_TOP = 4096


def base_url(root: Node, html: str, url: str | None) -> str:
    """The page's `base` or else its own address, or nothing if neither is on the web.

    `url` is the address that a crawler saved with it. That beats what the page says of itself,
    as a canonical link may name another copy.
    """
    head = [node for top in root.children if top.tag == "head" for node in top.children]
    saved = _SAVED_FROM.findall(html, 0, _TOP)
    own = next(filter(_is_on_the_web, [url or "", *saved, *_stated(head)]), "")
    base = next((n.attrs["href"] for n in head if n.tag == "base" and "href" in n.attrs), "")
    return joined if _is_on_the_web(joined := absolute(base, own)) else own


def absolute(href: str, base: str) -> str:
    """What cannot be read as an address stays as it was written."""
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return href


def _stated(head: list[Node]) -> Iterator[str]:
    for node in head:
        if node.tag == "link" and "canonical" in node.attrs.get("rel", "").lower().split():
            yield node.attrs.get("href", "").strip()
    for node in head:
        if node.tag == "meta" and "og:url" in (node.attrs.get("property"), node.attrs.get("name")):
            yield node.attrs.get("content", "").strip()


def _is_on_the_web(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.netloc)
