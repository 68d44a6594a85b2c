"""Tags and comments in unparsed markup, for what must be known before the parser runs."""

import re
from collections.abc import Iterator

INSIDE = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
"""A tag from after its name to before its `>`."""

TOKEN = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))"
    rf"|<(/?)([a-z][^\s/>]*+){INSIDE}",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
"""A comment, or a tag with its slash and its name."""

RAW_TEXT_END = {
    name: re.compile(f"</{name}", re.IGNORECASE)
    for name in ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes")
}
"""The elements in which tags are text, and what ends each."""


def left_open(html: str) -> str | None:
    """The comment or raw text element that swallows the rest of a page, if that holds tags."""
    for token, end in _tokens(html):
        if end == len(html) and TOKEN.search(html, token.start() + 1):
            if token[2]:
                return f"<{token[2].lower()}>" if end > token.end() else None
            return None if token[0].endswith(("-->", "--!>")) else "comment"
    return None


def may_be_open(markup: bytes) -> bool:
    """A quick test, on markup in lower case, that `left_open` could find something."""
    pairs = [("<!--", "-->"), *((f"<{name}", f"</{name}") for name in RAW_TEXT_END)]
    last = ((markup.rfind(start.encode()), end.encode()) for start, end in pairs)
    return any(place >= 0 and markup.find(end, place) < 0 for place, end in last)


def _tokens(html: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, and where it ends together with any raw text that it opens."""
    place = 0
    while token := TOKEN.search(html, place):
        place, raw_end = token.end(), RAW_TEXT_END.get((token[2] or "").lower())
        if raw_end and not token[1] and not token[0].endswith("/"):
            end = raw_end.search(html, place)
            place = end.start() if end else len(html)
        yield token, place
