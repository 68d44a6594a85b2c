"""What a page that converts is known to lack, for the run's summary."""

from collections.abc import Iterator

from ..tree import TEXT_NODE, Node
from .decode import decode
from .frames import SOURCES, UNREAD, has_documents
from .markup import left_open, may_be_open
from .names import printable
from .page import Page
from .xhtml import as_html

# What these hold is not shown, or stands in for the content: "Please enable JavaScript".
_NOT_CONTENT = frozenset(
    ["head", "title", "style", "link", "iframe", "noscript", "noframes", "noembed"]
)


def gaps(page: Page, dom: Node) -> list[str]:
    """The parts that are missing, and the likely cause if the page gives no text at all."""
    # Nearly every page lacks nothing, which its bytes show sooner than its text or its tree.
    wide = b"\0" in page.data[:1024]
    signs, found = (decode(page).encode() if wide else page.data).lower(), list(page.warnings)
    if may_be_open(signs) and (unclosed := left_open(as_html(decode(page), page.content_type))):
        found.append(f"an unclosed {unclosed} hides the rest of the page")
    if b"<frame" in signs or has_documents(page, signs):
        found += _missing_frames(list(dom.walk()))
    found = list(dict.fromkeys(map(printable, found)))  # they quote the page, for a terminal
    if any(text.strip() for text in _texts(dom)):
        return found
    return [f"no text: {'; '.join(found) or _likely_cause(list(dom.walk()))}"]


def _missing_frames(nodes: list[Node]) -> Iterator[str]:
    """Most unsaved iframes are adverts and players, so only a frameset's frames count here."""
    yield from (f"a frame is left out: {n.attrs[UNREAD]}" for n in nodes if UNREAD in n.attrs)
    if unsaved := [_source(node) for node in nodes if node.tag == "frame" and _is_unsaved(node)]:
        yield _not_saved(unsaved)


def _likely_cause(nodes: list[Node]) -> str:
    if any(node.attrs.get("http-equiv", "").lower() == "refresh" for node in nodes):
        return "it only redirects to another page"
    # One in `noscript` is a tracker's.
    spare = {id(child) for node in nodes if node.tag == "noscript" for child in node.children}
    frames = [node for node in nodes if node.tag == "iframe" and id(node) not in spare]
    if unsaved := [_source(frame) for frame in frames if _is_unsaved(frame)]:
        return _not_saved(unsaved)
    tags = {node.tag for node in nodes}
    if tags & {"script", "template"}:
        return "it is probably drawn by a script; save it from a browser once it has loaded"
    if tags & {"img", "svg", "canvas", "video", "object", "embed"}:
        return "it holds only images or other media"
    return "its body is empty"


def _is_unsaved(frame: Node) -> bool:
    filled = frame.tag == "frame" and frame.children
    return not (filled or UNREAD in frame.attrs) and _source(frame) not in ("", "about:blank")


def _source(frame: Node) -> str:
    return frame.attrs.get(SOURCES[frame.tag], "").strip()


def _not_saved(sources: list[str]) -> str:
    names = ", ".join(source[:80] for source in sources[:3])
    return f"frames were not saved with it ({names}{', ...' * (len(sources) > 3)})"


def _texts(dom: Node) -> Iterator[str]:
    pending = [dom]
    while pending:
        node = pending.pop()
        if node.tag == TEXT_NODE:
            yield node.val
        elif node.tag not in _NOT_CONTENT:
            pending.extend(node.children)
