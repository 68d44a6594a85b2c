"""JSON-LD and microdata as one graph of things, with every reference followed."""

import json
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from ..tree import LINKED_DATA, TEXT_NODE, Node

# Where microdata finds an element's value, other than in `content` or in its text.
_VALUE_ATTRIBUTES = {"time": "datetime", "data": "value", "meter": "value", "object": "data"}
_VALUE_ATTRIBUTES |= dict.fromkeys(("a", "area", "link"), "href")
_VALUE_ATTRIBUTES |= dict.fromkeys(("audio", "embed", "iframe", "img", "source", "video"), "src")
_LONGEST_EXPONENT = 40


class Literal(Struct, gc=False):
    text: str
    source: str
    """The DOM path of the element that states it."""
    shown: bool = False
    """It is the text of the page, so its numbers are written as the page's language has them."""


class Thing(Struct, eq=False):
    format: str
    types: set[str] = set()
    properties: dict[str, list["Thing | Literal"]] = {}

    def add(self, name: str, value: "Thing | Literal") -> None:
        self.properties.setdefault(local_name(name), []).append(value)

    def text(self, *names: str) -> str:
        """The first value of these properties that is no thing."""
        values = (value for name in names for value in self.properties.get(name, ()))
        return next((value.text for value in values if isinstance(value, Literal)), "")


def local_name(name: str) -> str:
    """'Product' for 'schema:Product' and 'https://schema.org/Product'."""
    return name.rpartition("/")[2].rpartition(":")[2].rpartition("#")[2]


def elements(node: Node, path: str = "/html") -> Iterator[tuple[Node, str]]:
    """Those that have attributes, each with its DOM path, in document order."""
    stack = [(node, path)]
    while stack:
        node, path = stack.pop()
        if node.attrs:
            yield node, path
        stack += reversed(list(_children(node, path)))


def _children(node: Node, path: str) -> Iterator[tuple[Node, str]]:
    counts: dict[str, int] = {}
    for child in node.children:
        if child.tag != TEXT_NODE:
            counts[child.tag] = count = counts.get(child.tag, 0) + 1
            yield child, f"{path}/{child.tag}[{count}]"


def linked_data(page: list[tuple[Node, str]]) -> list[Thing]:
    """The things at the top of each script. A broken script states nothing."""
    found: list[Thing] = []
    by_id: dict[str, Thing] = {}
    for node, path in page:
        try:
            script = node.attrs.get(LINKED_DATA, "").strip()
            data = script and json.loads(script, strict=False, parse_float=Decimal)
            found += (one for one in _values(data, path, by_id) if isinstance(one, Thing))
        except (ValueError, ArithmeticError, RecursionError):
            continue
    return list(dict.fromkeys(found))


def _values(data: object, path: str, by_id: dict[str, Thing]) -> Iterator[Thing | Literal]:
    """Nodes with one `@id` are one thing, so a reference is the thing itself."""
    if isinstance(data, str):
        yield Literal(data.encode(errors="replace").decode(), path)
    elif isinstance(data, int | Decimal) and not isinstance(data, bool):
        if abs(Decimal(data).adjusted()) < _LONGEST_EXPONENT:
            yield Literal(format(Decimal(data), "f"), path)
    elif isinstance(data, list):
        for item in data:
            yield from _values(item, path, by_id)
    elif isinstance(data, dict):
        held = [data[key] for key in ("@value", "@list", "@set", "@graph") if key in data]
        if "@value" not in data and (not held or "@type" in data):
            yield _node(data, path, by_id)
        yield from _values(held, path, by_id)


def _node(data: dict[str, object], path: str, by_id: dict[str, Thing]) -> Thing:
    thing, name = Thing("JSON-LD"), data.get("@id")
    if name and isinstance(name, str):
        thing = by_id.setdefault(name, thing)
    kinds = _values(data.get("@type"), path, {})
    thing.types.update(local_name(kind.text) for kind in kinds if isinstance(kind, Literal))
    for key, values in data.items():
        for value in _values(values, path, by_id) if not key.startswith("@") else ():
            thing.add(key, value)
    return thing


def microdata(dom: Node, page: list[tuple[Node, str]]) -> list[Thing]:
    """The items that are no property of another. Properties outside any item are the page's."""
    return _Microdata(dom, page).items if any("itemprop" in node.attrs for node, _ in page) else []


class _Microdata:
    def __init__(self, dom: Node, page: list[tuple[Node, str]]) -> None:
        self.items = [Thing("microdata", {"WebPage"})]
        self._by_id = {node.attrs["id"]: (node, path) for node, path in page if "id" in node.attrs}
        self._referred = {i for node, _ in page for i in node.attrs.get("itemref", "").split()}
        self._read(dom, "/html", self.items[0])

    def _read(self, node: Node, path: str, owner: Thing, referred: bool = False) -> None:
        attrs = node.attrs
        if owner is self.items[0] and not referred and attrs.get("id") in self._referred:
            return
        names, value = attrs.get("itemprop", "").split(), None
        if "itemscope" in attrs:
            value = Thing("microdata", set(map(local_name, attrs.get("itemtype", "").split())))
            if not names or owner is self.items[0]:
                self.items.append(value)
        for name in names:
            owner.add(name, value or _literal(node, path))
        for child, own in _children(node, path):
            self._read(child, own, value or owner)
        for name in attrs.get("itemref", "").split() if value else ():
            if value and (other := self._by_id.pop(name, None)) and not path.startswith(other[1]):
                self._read(*other, value, referred=True)


def machine_value(node: Node) -> str:
    """What an element gives for machines in place of its text."""
    if node.tag in ("time", "data"):
        return node.attrs.get(_VALUE_ATTRIBUTES[node.tag], node.attrs.get("content", ""))
    return node.attrs.get("content", "") if "itemprop" in node.attrs else ""


def _literal(node: Node, path: str) -> Literal:
    """A link's text is its value unless the property asks for an address: pages put `author`
    and `name` on links, whatever the specification says."""
    text, own = node.text().strip(), node.attrs.get(_VALUE_ATTRIBUTES.get(node.tag, ""), "")
    if node.tag == "a" and text and "url" not in node.attrs["itemprop"].lower():
        own = own if "schema.org/" in own else ""
    given = node.attrs.get("content") or own
    return (
        Literal(given, path) if given else Literal("".join(n.val for n in node.walk()), path, True)
    )
