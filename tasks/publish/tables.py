"""The tables folder: each table as Parquet and CSV, and whole documents as JSON Lines."""

import csv
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
from msgspec import Raw, json
from pyarrow.parquet import ParquetWriter

from ..mapping.costs import Costs
from ..mapping.edits import COSTS
from .cells import as_text
from .rows import DOCUMENTS, EDITS, Plan, Rows

ROW_GROUP = 10_000
_TYPES = {"n": pa.int64(), "cost": pa.int64(), "edits": pa.int64(), "outlier": pa.bool_()}


class _Writer:
    """One table, written a group of rows at a time."""

    def __init__(self, path: Path, columns: list[str], files: ExitStack) -> None:
        self.schema = pa.schema([(name, _TYPES.get(name, pa.string())) for name in columns])
        self.columns = columns
        self.parquet = files.enter_context(ParquetWriter(f"{path}.parquet", self.schema))
        text = files.enter_context(Path(f"{path}.csv").open("w", encoding="utf-8", newline=""))  # noqa: SIM115
        self.csv = csv.writer(text)
        self.csv.writerow(columns)
        self.rows: list[Mapping[str, object]] = []
        files.callback(self._flush)

    def add(self, row: Mapping[str, object]) -> None:
        self.rows.append(row)
        if len(self.rows) == ROW_GROUP:
            self._flush()

    def _flush(self) -> None:
        columns = [[row.get(name) for row in self.rows] for name in self.columns]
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
    columns = {table.name: ["n", *table.columns] for table in plan.sections.values()}
    columns[DOCUMENTS] = ["file", *plan.columns, "edits", "cost", "outlier"]
    columns[EDITS] = ["edit", "path", "cost"]
    outliers = set(costs.outliers)
    with ExitStack() as files:
        lines = files.enter_context((folder / f"{DOCUMENTS}.jsonl").open("wb"))
        tables = {name: _Writer(folder / name, ["page", *c], files) for name, c in columns.items()}
        for name, rows in pages:
            page = origins[name]
            mapping = {"edits": len(rows.edits), "cost": rows.cost, "outlier": name in outliers}
            tables[DOCUMENTS].add({"page": page, "file": f"{name}.xml", **rows.document, **mapping})
            for table, records in rows.sections.items():
                for number, record in enumerate(records, 1):
                    tables[table].add({"page": page, "n": number, **record})
            for kind, path in rows.edits:
                tables[EDITS].add({"page": page, "edit": kind, "path": path, "cost": COSTS[kind]})
            lines.write(json.encode({"page": page, "document": Raw(rows.whole)}) + b"\n")
