"""What a page states for machines: JSON-LD, microdata and Open Graph."""

import json
from collections.abc import Iterator
from html import unescape

from ..tree import LINKED_DATA, TEXT_NODE, Node
from .model import Statement

_LONGEST_VALUE = 500
_MOST_STATEMENTS = 400
_DEEPEST = 4
# The words of schema.org for what a page is not about, and for a thing's own text.
_ASIDES = frozenset(
    "BreadcrumbList WebSite SiteNavigationElement ItemList ListItem ImageObject Review Comment "
    "review reviews comment itemListElement breadcrumb isPartOf potentialAction image video logo "
    "isRelatedTo isSimilarTo".split()
)
_WRAPPERS = ("@graph", "mainEntity")
_OWN_TEXT = ("name", "value", "@value", "amount")

PropertyPath = tuple[str, ...]


def statements(dom: Node) -> list[Statement]:
    """{"offers": {"price": 12}, "author": {"name": "Ivo Tan"}}  →  price 12, author Ivo Tan"""
    found: list[Statement] = []
    _collect(dom, "/html", (), found)
    return sorted(found, key=lambda statement: statement.depth)[:_MOST_STATEMENTS]


def _collect(node: Node, source: str, scope: PropertyPath, found: list[Statement]) -> None:
    if attrs := node.attrs:
        own = tuple(attrs["itemprop"].split()[:1]) if "itemprop" in attrs else ()
        if LINKED_DATA in attrs:
            found += _stated("JSON-LD", source, _linked_data(attrs[LINKED_DATA]))
        elif "itemscope" in attrs:
            kind = attrs.get("itemtype", "").rpartition("/")[2]
            scope = (*scope, *own, *_ASIDES.intersection([kind])) if own or kind in _ASIDES else ()
        elif own:
            text = attrs.get("content") or attrs.get("datetime") or node.text()
            found += _stated("microdata", source, iter([(scope + own, text)]))
        elif node.tag == "meta" and ":" in (name := attrs.get("property", "")):
            path = tuple(name.split(":")[1:])
            found += _stated("Open Graph", source, iter([(path, attrs.get("content", ""))]))
    counts: dict[str, int] = {}
    for child in node.children:
        if child.tag != TEXT_NODE:
            counts[child.tag] = count = counts.get(child.tag, 0) + 1
            _collect(child, f"{source}/{child.tag}[{count}]", scope, found)


def _stated(
    format: str, source: str, values: Iterator[tuple[PropertyPath, str]]
) -> Iterator[Statement]:
    for path, value in values:
        text = " ".join(value.split())
        if len(path) > 1 and path[-1] in _OWN_TEXT:
            path = path[:-1]
        if path and 0 < len(text) <= _LONGEST_VALUE and _ASIDES.isdisjoint(path):
            yield Statement(format, path[-1], len(path), text, source)


def _linked_data(script: str) -> Iterator[tuple[PropertyPath, str]]:
    """A broken script states nothing. Its page is read from its text, as any other."""
    try:
        yield from _values(json.loads(script, strict=False, parse_float=str, parse_int=str), ())
    except (ValueError, RecursionError):
        return


def _values(data: object, path: PropertyPath) -> Iterator[tuple[PropertyPath, str]]:
    if isinstance(data, str):
        yield path, unescape(data.encode(errors="replace").decode())
    elif isinstance(data, list):
        # Of the things on a page, the one that it is about has most properties.
        for item in sorted(data, key=lambda item: -len(item) if isinstance(item, dict) else 0):
            yield from _values(item, path)
    elif isinstance(data, dict) and len(path) < _DEEPEST and str(data.get("@type")) not in _ASIDES:
        for key, value in data.items():
            if key in _WRAPPERS:
                yield from _values(value, path)
            elif key in _OWN_TEXT or not key.startswith("@"):
                yield from _values(value, (*path, key))
