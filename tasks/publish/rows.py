"""A mapped document as rows. The columns come from the schema, so a frozen schema fixes them."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct, json

from ...config.parts import Role, Structure
from ..attributes import COMMON
from ..mapping.edits import Edit, Mapped
from ..schema.model import Element, Schema
from ..schema.paths import FREE
from ..tree import ENTRY, OTHER, TEXT, TEXT_NODE, Node

DOCUMENTS, EDITS = "documents", "edits"
_OURS = {DOCUMENTS, EDITS, "page", "n", "heading", "links", "file", "cost", "outlier"}

Row = dict[str, str]


class Table(Struct):
    name: str
    columns: list[str]
    records: list[str]
    """The concepts of which each element makes a row."""
    strict: bool
    """The topic says what a record is, so text between records is none."""


class Plan(Struct):
    sections: dict[str, Table]
    """By concept."""
    columns: list[str]
    """Of the documents table."""


class Rows(Struct, array_like=True):
    document: Row
    sections: dict[str, list[Row]]
    edits: list[Edit]
    cost: int
    whole: bytes
    """The document as JSON."""


def plan_tables(schema: Schema, structure: Structure | None) -> Plan:
    """A table for each first-level element that holds others. The rest describe the document."""
    elements = schema.by_name()
    roles = {role.concept: role for role in structure.roles} if structure else {}

    def children(element: Element) -> list[Element]:
        return [elements[name] for name in dict.fromkeys(element.content.names()) if name != TEXT]

    def columns(element: Element) -> Iterator[str]:
        if element.concept != ENTRY:
            yield _name(element.concept)
        yield from _attribute_columns(element)
        for child in children(element):
            yield from columns(child)

    plan = Plan({}, [*_attribute_columns(schema.root)])
    for section in children(schema.root):
        if not section.content.items:
            plan.columns += columns(section)
        elif section.concept != OTHER:
            held, role = children(section), roles.get(section.concept, Role(section.concept))
            lists = structure is not None or len(held) == 1
            records = [c.concept for c in held if c.content.items and (lists or c.concept == ENTRY)]
            records += filter(None, [role.items])
            fields = [*_attribute_columns(section), *(name for c in held for name in columns(c))]
            names = list(dict.fromkeys(["heading", *fields, TEXT, "links"]))
            strict = bool(role.items or role.record)
            plan.sections[section.concept] = Table(_name(section.concept), names, records, strict)
    plan.columns = list(dict.fromkeys([*plan.columns, TEXT, "links"]))
    return plan


def _attribute_columns(element: Element) -> list[str]:
    names = sorted(element.attributes, key=lambda name: name != "start")
    return [f"{element.concept}_{name}" for name in names if name not in COMMON]


def _name(concept: str) -> str:
    return f"{concept}_" if concept.lower() in _OURS else concept


def rows(mapped: Mapped, plan: Plan) -> Rows:
    """
    experience Work
    ├─ entry                      heading  position  date  date_start  date_end
    │  ├─ position Cook      =>   Work     Cook      2001  2001        2001
    │  └─ date 2001
    └─ text See below

    What a section holds besides records makes one more row, unless it is only text between the
    records of a strict table: a subheading between ingredients is not an ingredient.
    """
    root, loose = mapped.tree, []
    sections: dict[str, list[Row]] = defaultdict(list)
    for node in root.children:
        if table := plan.sections.get(_concept(node)):
            sections[table.name] += _section_rows(node, table)
        elif _concept(node) != OTHER or not node.children:
            loose.append(node)
    document = _row([Node(TEXT, root.val), *loose]) | _attributes(root)
    return Rows(document, sections, mapped.edits, mapped.cost, json.encode(_plain(root)))


def _section_rows(section: Node, table: Table) -> list[Row]:
    records = [[node] for node in section.children if _concept(node) in table.records]
    rest = [node for node in section.children if _concept(node) not in table.records]
    if not (records and table.strict) or any(node.tag not in FREE for node in rest):
        records.append(rest)
    shared = _attributes(section) | ({"heading": section.val} if section.val else {})
    return [shared | row for row in map(_row, records) if row or (shared and len(records) == 1)]


def _row(nodes: list[Node]) -> Row:
    """Values of one concept share a cell, a line each. Attributes are those of the first."""
    cells: dict[str, list[str]] = defaultdict(list)
    row: Row = {}
    waiting = [(node, TEXT) for node in reversed(nodes)]
    while waiting:
        node, column = waiting.pop()
        if node.tag != TEXT_NODE:
            concept = _concept(node)
            column = TEXT if concept == ENTRY else _name(concept)
            if node.attrs and column not in cells:
                row |= _attributes(node)
        if node.val:
            cells[column].append(node.val)
        if "href" in node.attrs:
            cells["links"].append(node.attrs["href"])
        waiting += [(child, column) for child in reversed(node.children)]
    return row | {column: "\n".join(values) for column, values in cells.items()}


def _attributes(node: Node) -> Row:
    own = (name for name in node.attrs if name not in COMMON and name != "concept")
    return {f"{_concept(node)}_{name}": node.attrs[name] for name in own}


def _concept(node: Node) -> str:
    return node.attrs.get("concept", node.tag)


def _plain(node: Node) -> dict[str, object]:
    parts = {"val": node.val, "attributes": node.attrs, "children": [*map(_plain, node.children)]}
    return {"element": node.tag} | {key: part for key, part in parts.items() if part}
