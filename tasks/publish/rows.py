"""A document as rows: no text is left out, `other` aside, and all of it keeps the page's order."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from msgspec import Struct, json

from ..attributes import BASE, CONFIDENCE
from ..mapping.conform import conform
from ..mapping.edits import Edit, Mapped
from ..mapping.grammar import SchemaPlace, grammar
from ..mapping.parts import whole_text
from ..tree import ENTRY, OTHER, TEXT, TEXT_NODE, Node
from .links import record_link
from .plan import (
    AFTER,
    BEFORE,
    BODY,
    HEADING,
    LINK,
    LINKS,
    PARENT,
    PARENT_HEADING,
    SURE,
    PlannedTable,
    TablePlan,
)
from .records import as_records
from .shape import records, shape_of
from .wide import wide_row

Row = dict[str, str]
"""By the keys of the columns."""


class PageRows(Struct, array_like=True):
    document: Row
    sections: dict[str, list[Row]]
    """By concept."""
    elements: list[Row]
    wide: Row
    edits: list[Edit]
    cost: int
    whole: bytes
    """The conformed document as JSON."""
    shaped: bytes
    """The document in the topic's shape, as JSON. It is empty if there is no topic."""


def rows(document: Node, mapped: Mapped, plan: TablePlan) -> PageRows:
    """
    experience Work
    ├─ entry                      heading  position  date  date_start  date_end  text_after
    │  ├─ position Cook      =>   Work     Cook      2001  2001        2001      See below
    │  └─ date 2001
    └─ text See below

    Rows come from the mapped document. Where it lacks a concept that has a column, or has
    changed the order, the extracted `document` puts that right.
    """
    maker = _Maker(plan, document.attrs.get(BASE, ""))
    page = maker.page(document, mapped)
    elements = list(_elements(document, plan)) if plan.topic else []
    shaped = json.encode(as_records(document, plan.topic)) if plan.topic else b""
    whole = json.encode(_plain(mapped.tree))
    wide = wide_row(document, plan.topic) if plan.topic else {}
    return PageRows(page, maker.sections, elements, wide, mapped.edits, mapped.cost, whole, shaped)


class _Maker:
    def __init__(self, plan: TablePlan, base: str) -> None:
        self.base = base
        self.plan, self.structure, self.shape = plan, plan.structure, shape_of(plan.structure)
        self.root = grammar(plan.schema, plan.structure.inner)
        self.sections: dict[str, list[Row]] = defaultdict(list)

    def page(self, document: Node, mapped: Mapped) -> Row:
        """The row of `documents`. Those of the sections are made on the way."""
        left_out = {node.tag for node in document.children if self._is_left_out(node)}
        rest = self._without(document, {*left_out, *self.structure.inner}, {})
        if rest != document:
            mapped = conform(rest, self.plan.schema, self.plan.topic)
        root = _in_page_order(mapped.tree, rest) if mapped.edits else mapped.tree
        loose = [Node(TEXT, root.val)]
        for node in root.children:
            if self._has_rows(node):
                self._section(node, {})
            elif node.concept != OTHER or not node.children:
                loose.append(node)
        table, best = self.plan.documents, self.shape.best(document)
        loose = self._restored(loose, table)
        for i, node in enumerate(loose):
            if (chosen := best.get(node.concept)) is not None:
                text = whole_text(node)
                loose[i] = Node(TEXT, text * (text != whole_text(chosen)))
        return self._row([*best.values(), *loose], table) | _attributes(root)

    def _has_rows(self, node: Node) -> bool:
        """A section that the schema knows only by its heading is a column of the page."""
        place = self.root.children.get(node.concept)
        return bool(place and place.children and place.concept in self.plan.sections)

    def _without(self, node: Node, sections: Collection[str], outer: Row) -> Node:
        """Take out these sections, and make their rows as they were extracted."""
        if not sections or node.tag == OTHER:
            return node
        children = []
        for child in node.children:
            if child.tag not in sections:
                children.append(
                    self._without(child, self.structure.inner, outer or _as_outer(child))
                )
                continue
            self._section(child, outer)
            if not outer and child.tag in self.plan.documents.columns:
                children.append(Node(child.tag, child.val, [], child.attrs))
        return Node(node.tag, node.val, children, node.attrs)

    def _is_left_out(self, node: Node) -> bool:
        if node.tag not in self.shape.sections:
            return False
        has_entries = any(child.tag == ENTRY for child in node.children)
        return not self._has_rows(node) or (
            has_entries and ENTRY not in self.root.children[node.tag].children
        )

    def _section(self, section: Node, outer: Row) -> None:
        table = self.plan.sections[section.concept]
        made = self.sections[section.concept]
        nodes = self._restored(
            self._without(section, self.structure.inner, _as_outer(section)).children, table
        )
        found = []
        for record in records(nodes, lambda node: node.concept in table.records, table.strict):
            row = self._row(record.nodes, table)
            for key, free in (BEFORE, record.before), (AFTER, record.after):
                more = self._row(free, table) if free else {}
                row |= {key: more[BODY]} if BODY in more else {}
            first = record.nodes[0] if record.nodes else section
            own = first.attrs if first.concept in table.records else {}
            if row and (sure := own.get(CONFIDENCE) or section.attrs.get(CONFIDENCE)):
                row[SURE] = sure
            if row and (link := record_link(record.nodes, section, self.structure, self.base)):
                row[LINK] = link
            found += [row] if row else []
        shared = _attributes(section) | {HEADING: section.val}
        shared = {key: value for key, value in shared.items() if value and key in table.columns}
        made += [outer | shared | row for row in found or [{}] if row or shared]

    def _restored(self, nodes: list[Node], table: PlannedTable) -> list[Node]:
        """Text that was a concept too rare for the schema is that concept again."""
        restored = []
        for node in nodes:
            if node.children:
                node = Node(node.tag, node.val, self._restored(node.children, table), node.attrs)
            elif self.plan.topic and "was" in node.attrs:
                lost = _beyond(self.root, node.attrs["was"].split("/")[1:])
                if named := [name for name in lost if name in table.columns]:
                    node = Node(named[-1], node.val, [], node.attrs)
            restored.append(node)
        return restored

    def _row(self, nodes: list[Node], table: PlannedTable) -> Row:
        """Values of one concept share a cell, a line each. Attributes are those of the first."""
        cells: dict[str, list[str]] = defaultdict(list)
        row: Row = {}
        waiting = [(node, BODY) for node in reversed(nodes)]
        while waiting:
            node, key = waiting.pop()
            text, children = node.val, node.children
            if node.tag != TEXT_NODE:
                concept = node.concept
                key = concept if concept in table.columns else BODY
                if node.attrs and key not in cells:
                    row |= {k: v for k, v in _attributes(node).items() if k in table.columns}
                if children and (parts := self.structure.role(concept).parts):
                    text = whole_text(node)
                    children = [c for c in children if c.concept in parts and key != BODY]
            if text:
                cells[key].append(text)
            if "href" in node.attrs:
                several = node.attrs.get("links", "").split() if self.plan.topic else []
                cells[LINKS] += several or [node.attrs["href"]]
            waiting += [(child, key) for child in reversed(children)]
        return row | {key: "\n".join(values) for key, values in cells.items()}


def _as_outer(section: Node) -> Row:
    return {PARENT: section.tag} | ({PARENT_HEADING: section.val} if section.val else {})


def _beyond(place: SchemaPlace, path: list[str]) -> list[str]:
    """The steps of a path from where it leaves the schema."""
    for i, step in enumerate(path):
        if step not in place.children:
            return path[i:]
        place = place.children[step]
    return []


def _in_page_order(mapped: Node, document: Node) -> Node:
    """Undo the mapping's moves among siblings. A text is known by its words and its source."""
    marks = [(node.val, node.attrs.get("source")) for node in document.walk() if node.val]
    counts = Counter(marks)
    places = {mark: place for place, mark in enumerate(marks) if counts[mark] == 1}

    def ordered(node: Node) -> tuple[Node, int | None]:
        own = places.get((node.val, node.attrs.get("source")))
        if not node.children:
            return node, own
        placed, last, known = [], -1, [] if own is None else [own]
        for child, place in map(ordered, node.children):
            if place is not None:
                known.append(last := place)
            placed.append((last, child))
        placed.sort(key=lambda pair: pair[0])
        children = [child for _, child in placed]
        return Node(node.tag, node.val, children, node.attrs), min(known, default=None)

    return ordered(mapped)[0]


def _elements(document: Node, plan: TablePlan) -> Iterator[Row]:
    """A row for each element as it was extracted, with the number of the one that holds it."""
    columns = plan.elements.columns if plan.elements else {}
    waiting = [(node, "", "") for node in reversed(document.children) if node.tag != OTHER]
    number = 0
    while waiting:
        node, parent, section = waiting.pop()
        number += 1
        if node.tag in plan.sections and (not parent or node.tag in plan.structure.inner):
            section = node.tag
        row = {key: value for name, value in node.attrs.items() if (key := f"@{name}") in columns}
        own = {PARENT: parent, "@section": section, "@concept": node.tag, BODY: node.val}
        yield row | {key: value for key, value in own.items() if value}
        waiting += [(child, str(number), section) for child in reversed(node.children)]


def _attributes(node: Node) -> Row:
    concept = node.concept
    return {f"{concept}@{name}": value for name, value in node.attrs.items()}


def _plain(node: Node) -> dict[str, object]:
    parts = {"val": node.val, "attributes": node.attrs, "children": [*map(_plain, node.children)]}
    return {"element": node.tag} | {key: part for key, part in parts.items() if part}
