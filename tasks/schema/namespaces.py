"""Plain names for XML from elsewhere. A DTD knows no namespaces, so they go into the names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lxml import etree

from ..xml import parse_xml

_OWN, _NONE = "", "-"  # the root's namespace, and none where a name occurs both with it and without
_PREFIXES = {"http://www.w3.org/XML/1998/namespace": "xml", _NONE: "plain"}


class Use(NamedTuple):
    """A name in one document."""

    name: str
    """Without its prefix. An attribute's begins with @."""
    namespace: str
    prefix: str

    @property
    def key(self) -> str:
        return f"{self.name} {self.namespace}"


def names_in(data: bytes) -> list[Use]:
    return sorted({use for _, uses in _uses(parse_xml(data)) for use in uses})


def tell_apart(documents: Iterable[list[Use]]) -> dict[str, str]:
    """A new name for each that would otherwise be mixed up with another, by `Use.key`.

    link, media:link, dc:creator   =>   link, media-link, creator

    The corpus decides, so that a namespace has one name whatever a file calls it. The root's
    namespace keeps the plain name, or else the one that most files use.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    prefixes: dict[str, Counter[str]] = defaultdict(Counter)
    for uses in documents:
        for name, namespace, prefix in uses:
            counts[name][namespace] += 1
            prefixes[namespace].update(filter(None, [prefix]))
    taken, renamed = set(counts), {}
    for name, used in sorted(counts.items()):
        mark, local = "@" * name.startswith("@"), name.removeprefix("@")
        for _, _, namespace in sorted((ns != _OWN, -count, ns) for ns, count in used.items())[1:]:
            new = f"{_prefix(namespace, prefixes[namespace])}-{local}"
            while mark + new in taken:
                new += "_"
            taken.add(mark + new)
            renamed[Use(name, namespace, "").key] = new
    return renamed


def rename(root: etree._Element, renamed: Mapping[str, str]) -> None:
    for element, (tag, *attributes) in _uses(root) if renamed else ():
        element.tag = renamed.get(tag.key, element.tag)
        for use, (name, value) in zip(attributes, element.items(), strict=True):
            if use.key in renamed:
                del element.attrib[name]
                element.set(renamed[use.key], value)


def _prefix(namespace: str, used: Counter[str]) -> str:
    """The commonest. One that is only ever a default goes by the last word of its address."""
    words = re.findall(r"[A-Za-z][A-Za-z0-9]*", namespace) or ["ns"]
    return _PREFIXES.get(namespace) or max(sorted(used), key=used.__getitem__, default=words[-1])


def _uses(root: etree._Element) -> list[tuple[etree._Element, list[Use]]]:
    """Each element with its own name, then those of its attributes."""
    own = etree.QName(root).namespace
    elements = [element for element in root.iter() if isinstance(element.tag, str)]
    tags = {element.tag for element in elements}
    found = []
    for element in elements:
        name = etree.QName(element)
        namespace = _OWN if name.namespace in (own, None) else name.namespace
        if own and not name.namespace and f"{{{own}}}{name.localname}" in tags:
            namespace = _NONE
        uses = [Use(name.localname, namespace, element.prefix or "")]
        for attribute in map(etree.QName, element.keys()):
            uri = attribute.namespace or _OWN
            bound = (p for p, to in element.nsmap.items() if p and to == uri) if uri else ()
            uses.append(Use(f"@{attribute.localname}", uri, min(bound, default="")))
        found.append((element, uses))
    return found
