"""A document in its topic's own shape: the JSON form. No schema has a say in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from ...config.parts import Structure
from ..attributes import BASE, CONFIDENCE, VALUES
from ..mapping.parts import whole_text
from ..schema.paths import FREE
from ..tree import ENTRY, OTHER, SECTION, TEXT, Node
from .links import record_link
from .shape import RecordNodes, content, records, shape_of, typed, unique

Json = dict[str, Any]


def as_records(document: Node, structure: Structure) -> Json:
    """
    offer                            {"price": "4 €", "price_value": 4, "price_unit": "EUR",
    ├─ price 4 €                      "option": ["-a"],
    └─ options Options         =>     "options": [{"heading": "Options", "option": ["-a"], ...}],
       └─ entry                       "section": [], "text": []}
          └─ option -a

    Every concept has its key. A section is a list of its records, a `one` field a text or null,
    and any other field a list of its texts, wherever on the page they stood.
    """
    return _JsonWriter(structure, document.attrs.get(BASE, "")).page(document)


class _JsonWriter:
    def __init__(self, structure: Structure, base: str) -> None:
        self.structure, self.shape, self.base = structure, shape_of(structure), base
        self.sections: dict[str, list[Json]] = defaultdict(list)

    def page(self, document: Node) -> Json:
        top = [child for child in document.children if child.tag != OTHER]
        loose = self._outside_sections(top, None)
        names = [role.concept for role in self.structure.roles]
        fields = [n for n in names if n not in self.shape.sections and n not in self.sections]
        found = self._by_concept(content(document))
        best = self.shape.best(document)
        for node in best.values():
            found |= self._by_concept(part for part in node.children if part.tag not in names)
            found[node.tag] = [node]
        cells = self._cells(fields, found)
        for name in fields:
            cells[f"{name}@{CONFIDENCE}"] = [
                typed(node, CONFIDENCE) for node in found.get(name, ())
            ]
        parts = {part for one in self.shape.ones for part in self.structure.role(one).parts}
        single = {*self.shape.ones, *parts.difference(names)}
        for key, values in cells.items():
            if key.partition("@")[0] in single:
                cells[key] = values[0] if values else None
        cells = dict.fromkeys(names) | cells
        cells |= {name: self.sections[name] for name in [*self.shape.sections, *self.sections]}
        cells[SECTION] = self.sections[SECTION]
        return _named(cells | {TEXT: [*filter(None, [document.val]), *self._free_text(loose)]})

    def _outside_sections(self, nodes: list[Node], outer: Node | None) -> list[Node]:
        """The nodes without the sections among them, whose records are made on the way."""
        rest = []
        for node in nodes:
            if self.shape.is_section(node, is_inner=outer is not None):
                self._section(node, outer)
            else:
                children = self._outside_sections(node.children, outer or node)
                rest.append(Node(node.tag, node.val, children, node.attrs))
        return rest

    def _section(self, section: Node, outer: Node | None) -> None:
        role, made = self.structure.role(section.tag), self.sections[section.tag]
        nodes = self._outside_sections(section.children, section)
        shared: Json = {"@heading": section.val or None}
        if section.tag in self.structure.inner:
            shared["@parent"] = outer and outer.tag
            shared["@parent_heading"] = (outer and outer.val) or None
        strict = bool(role.record or role.items)
        for record in records(nodes, lambda node: node.tag in (ENTRY, role.items), strict):
            made.append(_named(shared | self._record(record, section)))

    def _record(self, record: RecordNodes, section: Node) -> Json:
        found = self._by_concept(node for top in record.nodes for node in top.walk())
        cells = self._cells([*self.shape.own_fields(section.tag), *found], found)
        cells[TEXT] = list(self._free_text(record.nodes))
        for key, free in ("@text_before", record.before), ("@text_after", record.after):
            cells |= {key: list(self._free_text(free))} if free else {}
        if link := record_link(record.nodes, section, self.structure, self.base):
            cells["@link"] = link
        items = self.structure.role(section.tag).items
        own = [node for node in record.nodes if node.tag in (ENTRY, items)]
        sure = [typed(node, CONFIDENCE) for node in (*own, section) if CONFIDENCE in node.attrs]
        return cells | {f"@{CONFIDENCE}": sure[0] if sure else None}

    def _by_concept(self, nodes: Iterable[Node]) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = defaultdict(list)
        for node in nodes:
            if node.tag not in (*FREE, ENTRY):
                found[node.tag].append(node)
        return found

    def _cells(self, fields: list[str], found: dict[str, list[Node]]) -> Json:
        """Each field's texts, then its parts, with a list of like length for each typed value."""
        cells: Json = {}
        for field in fields:
            for name in field, *self.structure.role(field).parts:
                nodes = found.get(name, [])
                cells[name] = [self._text(node) for node in nodes]
                seen = (value for value in VALUES if any(value in node.attrs for node in nodes))
                for value in *self.shape.values(name), *seen:
                    cells[f"{name}@{value}"] = [typed(node, value) for node in nodes]
        return cells

    def _text(self, field: Node) -> str:
        return whole_text(field) if self.structure.role(field.tag).parts else field.val

    def _free_text(self, nodes: list[Node]) -> Iterator[str]:
        for node in nodes:
            if node.val and node.tag in (*FREE, ENTRY):
                yield node.val
            if not self.structure.role(node.tag).parts:
                yield from self._free_text(node.children)


def _named(cells: Json) -> Json:
    """Keys as the tables' columns have them, but that a concept always keeps its own name."""
    keys = sorted(cells, key=lambda key: "@" in key)
    names = unique((key, key.removeprefix("@").replace("@", "_")) for key in keys)
    return {names[key]: value for key, value in cells.items()}
