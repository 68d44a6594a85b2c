"""The tables folder: each table as Parquet and CSV, and documents as JSON Lines."""

import csv
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from msgspec import Raw, json
from pyarrow.parquet import ParquetWriter

from ..mapping.costs import Costs
from ..mapping.edits import COSTS
from .cells import as_text
from .plan import DOCUMENTS, EDITS, PARENT, Plan, Table
from .rows import Row, Rows
from .shape import number

ROW_GROUP = 10_000
_ARROW = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}


class _Column(NamedTuple):
    key: str
    name: str
    kind: type = str

    def cells(self, rows: list[Mapping[str, Any]]) -> list[Any]:
        cells = [row.get(self.key) for row in rows]
        if self.kind in (int, float):
            return [number(cell, self.kind) if isinstance(cell, str) else cell for cell in cells]
        return cells


def _ours(**kinds: type) -> list[_Column]:
    return [_Column(f"#{name}", name, kind) for name, kind in kinds.items()]


class _Writer:
    """One table, written a group of rows at a time."""

    def __init__(self, path: Path, columns: list[_Column], files: ExitStack) -> None:
        self.columns = [*_ours(page=str), *columns]
        self.schema = pa.schema([(column.name, _ARROW[column.kind]) for column in self.columns])
        self.parquet = files.enter_context(ParquetWriter(f"{path}.parquet", self.schema))
        text = files.enter_context(Path(f"{path}.csv").open("w", encoding="utf-8", newline=""))  # noqa: SIM115
        self.csv = csv.writer(text)
        self.csv.writerow(self.schema.names)
        self.rows: list[Mapping[str, object]] = []
        files.callback(self._flush)

    def add(self, row: Mapping[str, object]) -> None:
        self.rows.append(row)
        if len(self.rows) == ROW_GROUP:
            self._flush()

    def add_numbered(self, page: str, rows: list[Row]) -> None:
        for n, row in enumerate(rows, 1):
            self.add({"#page": page, "#n": n, **row})

    def _flush(self) -> None:
        columns = [column.cells(self.rows) for column in self.columns]
        self.parquet.write_table(pa.table(columns, schema=self.schema))
        self.csv.writerows(zip(*(map(as_text, column) for column in columns), strict=True))
        self.rows = []


def write_tables(
    folder: Path,
    pages: Iterable[tuple[str, Rows]],
    plan: Plan,
    costs: Costs,
    origins: Mapping[str, str],
) -> None:
    """`origins` gives the source page of each document by its name."""
    outliers = set(costs.outliers)
    with ExitStack() as files:
        whole = files.enter_context((folder / f"{DOCUMENTS}.jsonl").open("wb"))
        shaped = files.enter_context((folder / "records.jsonl").open("wb")) if plan.topic else None
        tables = {name: _Writer(folder / name, c, files) for name, c in _columns(plan).items()}
        for name, rows in pages:
            page = origins[name]
            mapping = {"#edits": len(rows.edits), "#cost": rows.cost, "#outlier": name in outliers}
            tables[DOCUMENTS].add({"#page": page, "#file": f"{name}.xml"} | rows.document | mapping)
            for section, records in rows.sections.items():
                tables[plan.sections[section].name].add_numbered(page, records)
            if plan.elements:
                tables[plan.elements.name].add_numbered(page, rows.elements)
            for kind, path in rows.edits:
                edit = {"#edit": kind, "#path": path, "#cost": COSTS[kind]}
                tables[EDITS].add({"#page": page} | edit)
            whole.write(json.encode({"page": page, "document": Raw(rows.whole)}) + b"\n")
            if shaped:
                shaped.write(_with_page(rows.shaped, page) + b"\n")


def _columns(plan: Plan) -> dict[str, list[_Column]]:
    """By table."""

    def planned(table: Table) -> list[_Column]:
        return [_Column(key, name, plan.number(key) or str) for key, name in table.columns.items()]

    columns = {table.name: [*_ours(n=int), *planned(table)] for table in plan.sections.values()}
    mapping = _ours(edits=int, cost=int, outlier=bool)
    columns[DOCUMENTS] = [*_ours(file=str), *planned(plan.documents), *mapping]
    columns[EDITS] = _ours(edit=str, path=str, cost=int)
    if plan.elements:
        held = [c._replace(kind=int) if c.key == PARENT else c for c in planned(plan.elements)]
        columns[plan.elements.name] = [*_ours(n=int), *held]
    return columns


def _with_page(shaped: bytes, page: str) -> bytes:
    record, key = json.decode(shaped, type=dict[str, Raw]), "page"
    while key in record:
        key += "_"
    return json.encode({key: page, **record})
