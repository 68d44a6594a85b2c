"""Refuse a page that would exhaust the parser, before the parser sees it.

An HTML parser searches its open elements at nearly every tag, and opens a fresh copy of each
unclosed formatting element in every later block. So 59 KB of `<p><font size=N>` grows to 4.5
million nodes, and counting them afterwards is too late.
"""

import re

from ...config.errors import PageError
from .limits import MAX_ATTRIBUTES, MAX_NESTING, MAX_NODES, MAX_SEARCH, MB
from .markup import INSIDE, RAW_TEXT_END, TOKEN
from .open_elements import FORMATTING, OpenElements, weight

_FORMATTING_TAG = re.compile(
    rf"<(?:a(?=[\s/>]){INSIDE}()|(?:{'|'.join(sorted(FORMATTING))})(?=[\s/>]){INSIDE})",
    re.IGNORECASE,
)
_LONG_TAG = re.compile(rf"<[^<>]{{{2 * MAX_ATTRIBUTES}}}")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")


def check_markup(html: str) -> None:
    """Raise PageError if parsing would pass a limit."""
    tags = html.count("<")
    check_nodes(tags // 2)
    if _is_harmless(html, tags):
        return
    model, search, place = OpenElements(), 0, 0
    while token := TOKEN.search(html, place):
        tag, slash, name, place = token[0], token[1], (token[2] or "").lower(), token.end()
        if slash:
            model.close(name)
        elif name in RAW_TEXT_END and not model.in_drawing():
            end = RAW_TEXT_END[name].search(html, place)
            place = end.end() if end else len(html)
        elif name:
            model.nodes += _many_attributes(tag)
            model.open(name, tag)
        if not html.startswith("<", place + 1):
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


def _is_harmless(html: str, tags: int) -> bool:
    """Whether even the worst order of its tags is cheap, which spares most pages the model."""
    if tags > MAX_NESTING or len(html) > MB or _LONG_TAG.search(html):
        return False
    link = others = 0
    for tag in _FORMATTING_TAG.finditer(html):
        if tag[1] is None:
            others += weight(tag[0])
        else:  # a link ends the one before it
            link = max(link, weight(tag[0]))
    return tags * (2 + link + others) <= MAX_NODES


def _many_attributes(tag: str) -> int:
    """How many attributes a tag has, if it is long enough to pass the limit on them."""
    count = len(_QUOTED.sub(" ", tag).split()) - 1 if len(tag) >= 2 * MAX_ATTRIBUTES else 0
    if count > MAX_ATTRIBUTES:
        raise PageError(f"a tag has more attributes than the limit of {MAX_ATTRIBUTES:,}")
    return count
