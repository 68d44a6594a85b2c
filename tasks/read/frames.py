"""The documents in a page's frames: found when it is loaded, and put in when it is parsed."""

import codecs
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser
from w3lib.url import parse_data_uri

from ...config.errors import PageError
from ..tree import SCOPE, Node
from .decode import decode
from .limits import MAX_BYTES, MAX_FRAME_DEPTH, MAX_FRAMES, MB
from .markup import INSIDE
from .page import Page
from .sheets import address, places, resolve

Saved = Callable[[str], Page | None]
"""The saved page at a path within a source, or at a URL in the form of `address`."""

SOURCES = {"frame": "src", "iframe": "src", "embed": "src", "object": "data"}
"""The elements that can show a document, and the attribute that names it."""

UNREAD = "data-unrender-unread"
"""On a frame whose document was saved but is left out: the cause."""

_NAMES = "|".join(SOURCES)
_SIGN = re.compile(f"<(?:{_NAMES})".encode(), re.IGNORECASE)
_TAG = re.compile(rf"<(base|{_NAMES})(\s{INSIDE})", re.IGNORECASE)
_ADDRESSES = {"a": "href", "img": "src"}
_SPECK = re.compile(r"\s*[01](?:px)?\s*")


class Room:
    """What is left of the limits on all the frames of one page."""

    def __init__(self) -> None:
        self.frames, self.size = MAX_FRAMES, MAX_BYTES

    def take(self, frame: Page, depth: int) -> None:
        self.frames -= 1
        self.size -= len(frame.data) + sum(map(len, frame.sheets.values()))
        if self.frames < 0 or self.size < 0 or depth > MAX_FRAME_DEPTH:
            raise PageError(
                f"past the limit of {MAX_FRAMES} frames, "
                f"{MAX_FRAME_DEPTH} deep and {MAX_BYTES // MB} MB together"
            )


def with_frames(page: Page, path: str, saved: Saved) -> Page:
    """The page at `path`, with those of its frames that were saved, and theirs."""
    room = Room()

    def filled(page: Page, above: tuple[str, ...]) -> Page:
        frames, warnings = {}, list(page.warnings)
        for source, candidates in _sources(page, above[-1]).items():
            try:
                for place in candidates:
                    if place not in above and (frame := saved(place)):
                        room.take(frame, len(above))
                        frames[source] = frame = filled(frame, (*above, place))
                        warnings += [f"in a frame: {warning}" for warning in frame.warnings]
                        break
            except PageError as error:
                warnings.append(f"a frame is left out: {error}")
                if room.frames < 0 or room.size < 0:
                    break
        return replace(page, frames=frames, warnings=tuple(dict.fromkeys(warnings)))

    return filled(page, (address(page.url) if page.url else path,))


def _sources(page: Page, path: str) -> dict[str, list[str]]:
    """Where each frame may have been saved. Every build loads every page, so little is parsed."""
    if not (_SIGN.search(page.data) or page.data.startswith((codecs.BOM_LE, codecs.BOM_BE))):
        return {}
    base, sources = None, {}
    for name, inside in _TAG.findall(decode(page))[: 10 * MAX_FRAMES]:
        tag = LexborHTMLParser(f"<p{inside[:8000]}>").css_first("p")
        attrs = tag.attributes if tag else {}
        if name.lower() == "base":
            base = base or attrs.get("href")
        elif source := attrs.get(SOURCES[name.lower()]):
            with suppress(ValueError):  # a malformed address
                sources[source] = list(_places(source, base or "", path, page.url))
    return sources


def _places(source: str, base: str, path: str, url: str | None) -> Iterator[str]:
    for place in places(source, base, path, url):
        yield place
        if url is None and urlsplit(source.strip()).path:  # else it is the page's own address
            yield posixpath.normpath(posixpath.join(place, "index.html"))


def has_documents(page: Page, markup: bytes) -> bool:
    """Whether any frame can be filled, given the markup in lower case."""
    return bool(page.frames) or b"srcdoc" in markup or b"data:text/html" in markup


def fill_frames(root: Node, page: Page, parse: Callable[[Page], Node]) -> None:
    """Make each frame's document its one child.

    iframe src=a.html ─ "No frames"    →    frame src=a.html, a scope ─ html ─ head, body
    """
    pending = [root]
    while pending:
        node = pending.pop()
        try:
            frame = _document(node, page) if node.tag in SOURCES else None
            if frame:
                _fill(node, parse(frame))
                continue
        except PageError as error:
            node.attrs[UNREAD] = str(error)
        pending.extend(reversed(node.children))


def _document(frame: Node, page: Page) -> Page | None:
    if frame.tag == "iframe" and (markup := frame.attrs.get("srcdoc", "").strip()):
        # Its addresses start from the page's. The mark outranks any charset that it declares.
        return replace(page, data=f"<!doctype html>{markup}".encode("utf-8-sig"), content_type=None)
    source = frame.attrs.get(SOURCES[frame.tag], "")
    if source.lower().startswith("data:text/html"):
        with suppress(ValueError):
            uri = parse_data_uri(source)
            charset = uri.media_type_parameters.get("charset", "")
            return Page(uri.data, f"text/html; charset={charset}") if uri.data.strip() else None
    return page.frames.get(source)


def _fill(frame: Node, document: Node) -> None:
    if "srcdoc" not in frame.attrs:
        _rebase(document, frame.attrs.get(SOURCES[frame.tag], ""))
    for head in (child for child in document.children if child.tag == "head"):
        head.children = [node for node in head.children if node.tag in ("style", "link")]
    frame.tag, frame.children = "frame", [document]
    frame.attrs.pop("srcdoc", None)
    frame.attrs[SCOPE] = "frame"
    if _is_speck(frame.attrs):
        frame.attrs["hidden"] = ""


def _rebase(document: Node, source: str) -> None:
    """Make the addresses of links and images start from the page, as the frame's own does."""
    nodes = list(document.walk())
    if base := next((n.attrs["href"] for n in nodes if n.tag == "base" and "href" in n.attrs), ""):
        source = _joined(source, base)
    for node in nodes:
        if (name := _ADDRESSES.get(node.tag)) and node.attrs.get(name, "#")[:1] not in "#?":
            node.attrs[name] = _joined(source, node.attrs[name])


def _joined(base: str, href: str) -> str:
    joined = resolve(base, href)
    return f"{joined.removesuffix('/')}/" if href.endswith("/") else joined


def _is_speck(attrs: Mapping[str, str]) -> bool:
    """Trackers load in frames too small to read."""
    return any(_SPECK.fullmatch(attrs.get(side, "")) for side in ("width", "height"))
