"""Refuse a page that would exhaust the parser, before the parser sees it.

An HTML parser searches its open elements at nearly every tag, and opens a fresh copy of each
unclosed formatting element in every later block. So 59 KB of `<p><font size=N>` grows to 4.5
million nodes, and counting them afterwards is too late.
"""

import re

from ...config.errors import PageError
from .limits import MAX_ATTRIBUTES, MAX_NESTING, MAX_NODES, MAX_SEARCH
from .open_elements import FORMATTING, OpenElements, weight

_INSIDE = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+"""
_TOKEN = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|<(script|style|textarea)(?=[\s>]).*?(?:</\1|\Z)"
    rf"|<(/?)([a-z][^\s/>]*+){_INSIDE}",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
_FORMATTING_TAG = re.compile(
    rf"<(?:a(?=[\s/>]){_INSIDE}()|(?:{'|'.join(sorted(FORMATTING))})(?=[\s/>]){_INSIDE})",
    re.IGNORECASE,
)
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")


def check_markup(html: str) -> None:
    """Raise PageError if parsing would pass a limit."""
    if _is_harmless(html):
        return
    model, search = OpenElements(), 0
    for token in _TOKEN.finditer(html):
        tag, (_, slash, name) = token[0], token.groups("")
        name = name.lower()
        if slash:
            model.close(name)
        elif name:
            _check_attributes(tag)
            model.open(name, tag)
        if not html.startswith("<", token.end() + 1):
            model.reopen()
        search += len(model.stack)
        check_nodes(model.nodes)
        if len(model.stack) > MAX_NESTING:
            raise PageError(f"tags are nested deeper than the limit of {MAX_NESTING:,}")
        if search > MAX_SEARCH:
            raise PageError(f"nesting, summed over all tags, passes the limit of {MAX_SEARCH:,}")


def check_nodes(count: int) -> None:
    if count > MAX_NODES:
        raise PageError(f"its tags make more nodes than the limit of {MAX_NODES:,}")


def _is_harmless(html: str) -> bool:
    """Whether even the worst order of its tags is cheap, which spares most pages the model."""
    tags = html.count("<")
    if tags > MAX_NESTING or len(html) > 250_000:
        return False
    link = others = 0
    for tag in _FORMATTING_TAG.finditer(html):
        if tag[1] is None:
            others += weight(tag[0])
        else:  # a link ends the one before it
            link = max(link, weight(tag[0]))
    return tags * (2 + link + others) <= MAX_NODES


def _check_attributes(tag: str) -> None:
    if len(tag) > MAX_ATTRIBUTES and len(_QUOTED.sub(" ", tag).split()) > MAX_ATTRIBUTES + 1:
        raise PageError(f"a tag has more attributes than the limit of {MAX_ATTRIBUTES:,}")
