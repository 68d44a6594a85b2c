"""Code blocks: telling them from plain text in `pre`, and setting each as one verbatim line."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..tree import TEXT_NODE, Node
from .elements import NEVER_TEXT
from .features import is_prose
from .model import LEVELS, TextRun
from .style import Look, Styler
from .zones import WIDGETS

_PRE = ("pre", "xmp", "listing")
_CODE_TAGS = frozenset(["code", "samp", "kbd"])
_PAGE_PARTS = frozenset([*LEVELS, "table"])
_NAMES = re.compile(
    r"(?<![a-z])(?:(?:source)?code|highlight|hljs|(?:program)?listing|literal|verbatim|verse|screen"
    r"|synopsis|example|prettyprint|brush|syntax|snippet|console|terminal|shell|language-|lang-)",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(r"(?:\blang(?:uage)?-|\bhighlight-(?:source-)?|\bbrush: ?)([\w+#-]+)")
_SYNTAX = re.compile(r"[;{}\\]$|\w\([^s]|\w\(s[^)]| [-+:!=]?= |^[$%] |\s--?[a-z]|</?\w+>|\w_\w|\w=")
# What people type: a bullet, an amount, a rule, a year, an address or a phone number.
_WRITTEN = re.compile(
    r"^(?:[-*•o]|\d[\d./)]*) +[^\W\d]|^[-=_]{4}|\b(?:19|20)\d\d\b|\w@\w|\d{3}[-. ]\d{4}"
)
_LONG_TEXT = 300

LeftOut = list[tuple[Node, Look]]
"""The hidden parts and the controls in a code block, which are no part of its code."""


class Listings:
    """Knows which of a page's preformatted elements hold code."""

    def __init__(self, dom: Node) -> None:
        self._dom = dom

    def is_code(self, node: Node, names: str, tags: str) -> bool:
        """`names` are its classes and those just around it, and `tags` the inline elements
        around it. A text file that was wrapped in `pre` is a page like any other."""
        inside = {inner.tag for inner in node.walk()}
        marked = bool(_NAMES.search(names) or inside & _CODE_TAGS or "code" in tags.split("/"))
        if inside & _PAGE_PARTS or not (marked or node.tag in _PRE):
            return False
        text = _text(node)
        rows = [row for row in map(str.strip, text.split("\n")) if row]
        if sum(bool(_SYNTAX.search(row)) for row in rows) > 0.3 * len(rows):
            return True
        length = _length(text)
        if marked:
            return length < _LONG_TEXT or length < 0.95 * self._page_length
        if length > (0.5 if length > _LONG_TEXT else 0.95) * self._page_length:
            return False
        return 3 * sum(bool(_WRITTEN.search(row)) or is_prose(row) for row in rows) < len(rows)

    @cached_property
    def _page_length(self) -> int:
        return _length(_text(self._dom))


def language_of(node: Node, names: str) -> str:
    """The programming language that a highlighter's classes name, if any."""
    own = (inner.attrs.get("class", "") for inner in node.children[:2] if inner.tag == "code")
    found = _LANGUAGE.search(" ".join([*own, names]))
    return found[1] if found and found[1] not in ("default", "none") else ""


def verbatim(node: Node, seen: Look, styler: Styler) -> tuple[str, list[TextRun], LeftOut]:
    """The text as it would be copied, without the blank rows around it. A highlighter's colours
    are no emphasis, so runs differ only in their links."""
    pieces: list[tuple[str, str]] = []
    left_out = list(_collect(node, seen, styler, "", pieces))
    whole = "".join(text for text, _ in pieces).rstrip()
    skipped = whole.rfind("\n", 0, len(whole) - len(whole.lstrip())) + 1
    runs: list[TextRun] = []
    end = -skipped
    for text, href in pieces:
        start, end = max(end, 0), min(end + len(text), len(whole) - skipped)
        if start < end and runs and runs[-1].href == href:
            runs[-1].end = end
        elif start < end:
            runs.append(TextRun(start, end, seen.style, href=href))
    return whole[skipped:], runs, left_out


def _collect(
    node: Node, seen: Look, styler: Styler, href: str, pieces: list[tuple[str, str]]
) -> Iterator[tuple[Node, Look]]:
    """Add each piece of text with its link, and yield the elements that are left out."""
    for child in node.children:
        if child.tag in (TEXT_NODE, "br"):
            pieces.append((child.val or "\n", href))
        elif child.tag not in NEVER_TEXT:
            look = styler.look(child, seen)
            if look.style.hidden > seen.style.hidden or child.tag in (*WIDGETS, "button"):
                yield child, look
                continue
            _end_row(pieces, look)
            yield from _collect(child, look, styler, child.attrs.get("href", href), pieces)
            _end_row(pieces, look)


def _end_row(pieces: list[tuple[str, str]], look: Look) -> None:
    if look.block and pieces and not pieces[-1][0].endswith("\n"):
        pieces.append(("\n", ""))


def _text(node: Node) -> str:
    if node.tag in (TEXT_NODE, "br"):
        return node.val or "\n"
    return "" if node.tag in ("head", "style") else "".join(map(_text, node.children))


def _length(text: str) -> int:
    return sum(map(len, text.split()))
