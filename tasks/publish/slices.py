"""A slice of every table, for a group of pages. An added page costs only its group's slice."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec import Raw, Struct, json

from ...config.parts import Structure
from ..attributes import NUMBERS
from ..mapping.edits import COSTS
from .cells import as_text
from .plan import DOCUMENTS, EDITS, PARENT, PlannedTable, TablePlan, wide_table
from .rows import PageRows, Row
from .shape import number, unique


class Listing(NamedTuple):
    """What the tables say of a page that its content does not."""

    name: str
    origin: str
    outlier: bool
    on_topic: bool = True
    relevance: float | None = None


class Slice(Struct):
    cells: dict[str, list[list[Any]]]
    """By table, then by column."""
    lines: dict[str, bytes]
    """By the name of a CSV or JSON Lines file."""


class Column(NamedTuple):
    key: str
    name: str
    kind: type = str

    def cells(self, rows: list[Mapping[str, Any]]) -> list[Any]:
        cells = [row.get(self.key) for row in rows]
        if self.kind in (int, float):
            return [number(cell, self.kind) if isinstance(cell, str) else cell for cell in cells]
        return cells


def table_slice(pages: Iterable[tuple[Listing, PageRows]], plan: TablePlan) -> Slice:
    tables: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
    whole, shaped = [], []
    for (name, page, outlier, on_topic, relevance), rows in pages:
        mapping: dict[str, object] = {
            "#edits": len(rows.edits),
            "#cost": rows.cost,
            "#outlier": outlier,
        }
        mapping |= {"#on_topic": on_topic, "#relevance": relevance}
        tables[DOCUMENTS].append({"#page": page, "#file": f"{name}.xml"} | rows.document | mapping)
        for section, records in rows.sections.items():
            tables[plan.sections[section].name] += _numbered(page, records)
        if plan.elements:
            tables[plan.elements.name] += _numbered(page, rows.elements)
        if plan.pages:
            tables[plan.pages.name].append({"#page": page} | rows.wide)
        for kind, path in rows.edits:
            edit = {"#edit": kind, "#path": path, "#cost": COSTS[kind]}
            tables[EDITS].append({"#page": page} | edit)
        whole.append(json.encode({"page": page, "document": Raw(rows.whole)}) + b"\n")
        if plan.topic:
            shaped.append(_with_page(rows.shaped, page) + b"\n")
    cells = {name: [c.cells(tables[name]) for c in own] for name, own in columns(plan).items()}
    lines = {
        f"{name}.csv": as_csv(zip(*(map(as_text, column) for column in table), strict=True))
        for name, table in cells.items()
    }
    lines[f"{DOCUMENTS}.jsonl"] = b"".join(whole)
    return Slice(cells, lines | ({"records.jsonl": b"".join(shaped)} if plan.topic else {}))


def columns(plan: TablePlan) -> dict[str, list[Column]]:
    """By table."""

    def planned(table: PlannedTable) -> list[Column]:
        return [Column(key, name, plan.number(key) or str) for key, name in table.columns.items()]

    tables = {table.name: [*_ours(n=int), *planned(table)] for table in plan.sections.values()}
    mapping = _ours(edits=int, cost=int, outlier=bool)
    tables[DOCUMENTS] = [*_ours(file=str), *planned(plan.documents), *mapping]
    if plan.topic:
        tables[DOCUMENTS] += _yielding(tables[DOCUMENTS], _ours(on_topic=bool, relevance=float))
    tables[EDITS] = _ours(edit=str, path=str, cost=int)
    if plan.elements:
        held = [c._replace(kind=int) if c.key == PARENT else c for c in planned(plan.elements)]
        tables[plan.elements.name] = [*_ours(n=int), *held]
    if plan.pages:
        tables[plan.pages.name] = planned(plan.pages)
    return {name: [*_ours(page=str), *own] for name, own in tables.items()}


def wide_columns(structure: Structure) -> list[Column]:
    """Those of the table `pages`, which needs no schema, and `error` for a page that is refused."""
    names = wide_table(structure).columns
    own = (Column(k, name, NUMBERS.get(k.partition("@")[2], str)) for k, name in names.items())
    error = unique([*names.items(), ("#error", "error")], str.casefold)["#error"]
    return [*_ours(page=str), *own, Column("#error", error)]


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def _ours(**kinds: type) -> list[Column]:
    return [Column(f"#{name}", name, kind) for name, kind in kinds.items()]


def _yielding(first: list[Column], later: list[Column]) -> list[Column]:
    """The later columns, renamed where a concept has their name."""
    names = unique(((column.key, column.name) for column in first + later), str.casefold)
    return [column._replace(name=names[column.key]) for column in later]


def _numbered(page: str, rows: list[Row]) -> list[dict[str, object]]:
    return [{"#page": page, "#n": n, **row} for n, row in enumerate(rows, 1)]


def _with_page(shaped: bytes, page: str) -> bytes:
    record, key = json.decode(shaped, type=dict[str, Raw]), "page"
    while key in record:
        key += "_"
    return json.encode({key: page, **record})
