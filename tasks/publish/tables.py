"""The tables folder: each table as Parquet and CSV, and documents as JSON Lines."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from .plan import TablePlan
from .slices import Column, Slice, as_csv, columns

if TYPE_CHECKING:
    import pandas as pd

ROW_GROUP = 10_000
_ARROW = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}


class _Parquet:
    """One table, written a group of rows at a time."""

    def __init__(self, path: Path, columns: list[Column], files: ExitStack) -> None:
        self.schema = _schema(columns)
        self.writer = files.enter_context(ParquetWriter(path, self.schema))
        self.cells: list[list[Any]] = [[] for _ in columns]
        files.callback(self._flush)

    def add(self, cells: list[list[Any]]) -> None:
        for column, more in zip(self.cells, cells, strict=True):
            column += more
        if len(self.cells[0]) >= ROW_GROUP:
            self._flush()

    def _flush(self) -> None:
        self.writer.write_table(pa.table(self.cells, schema=self.schema))
        self.cells = [[] for _ in self.cells]


def _schema(columns: list[Column]) -> Any:
    return pa.schema([(column.name, _ARROW[column.kind]) for column in columns])


def as_frame(rows: list[Mapping[str, Any]], columns: list[Column]) -> "pd.DataFrame":
    """With the types that the same rows have when they are read from Parquet."""
    cells = [column.cells(rows) for column in columns]
    frame: pd.DataFrame = pa.table(cells, schema=_schema(columns)).to_pandas()
    return frame


def write_tables(folder: Path, slices: Iterable[Slice], plan: TablePlan) -> None:
    with ExitStack() as files:

        @cache
        def text(name: str) -> BinaryIO:
            return files.enter_context((folder / name).open("wb"))

        tables = {}
        for name, own in columns(plan).items():
            tables[name] = _Parquet(folder / f"{name}.parquet", own, files)
            text(f"{name}.csv").write(as_csv([[column.name for column in own]]))
        for part in slices:
            for name, cells in part.cells.items():
                tables[name].add(cells)
            for name, lines in part.lines.items():
                text(name).write(lines)
