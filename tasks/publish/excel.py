"""Tables as an Excel workbook, in which accents stay accents and no text is taken for a date."""

import io
import re
from collections.abc import Iterable
from decimal import Decimal
from math import isfinite
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from xlsxwriter import Workbook

from ...config.errors import UsageError

# Excel's own limits.
MAX_ROWS, MAX_COLUMNS, MAX_CELL, MAX_NAME = 1_048_575, 16_384, 32_767, 31


def write_workbook(file: Path, tables: Iterable[tuple[str, pd.DataFrame]]) -> None:
    """A sheet for each table. The file must be new, as its user may have worked in it."""
    if file.exists():
        raise UsageError(f"{file} exists; remove it, or give another name")
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        bold, taken = book.add_format({"bold": True}), set[str]()
        for name, frame in tables:
            _check(name, frame)
            sheet = book.add_worksheet(_sheet_name(name, taken))
            sheet.freeze_panes(1, 0)
            table = pa.Table.from_pandas(frame, preserve_index=False)
            for column, title in enumerate(table.column_names):
                sheet.write_string(0, column, title, bold)
                for row, value in enumerate(table[column].to_pylist(), 1):
                    if isinstance(value, str) and len(value) > MAX_CELL:
                        raise _too_large(
                            f"{title} in row {row:,} of {name}", MAX_CELL, "characters"
                        )
                    _write(sheet, row, column, value)
    try:
        with file.open("xb") as new:
            new.write(data.getvalue())
    except OSError as error:
        raise UsageError(f"cannot write to {file}: {error.strerror}") from None


def _write(sheet: Any, row: int, column: int, value: object) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float | Decimal) and isfinite(value):
        sheet.write_number(row, column, value)
    elif value is not None:
        sheet.write_string(row, column, str(value))  # never a formula or a link


def _check(name: str, frame: pd.DataFrame) -> None:
    if len(frame) > MAX_ROWS:
        raise _too_large(name, MAX_ROWS, "rows")
    if len(frame.columns) > MAX_COLUMNS:
        raise _too_large(name, MAX_COLUMNS, "columns")


def _too_large(what: str, limit: int, unit: str) -> UsageError:
    return UsageError(f"{what} is past Excel's limit of {limit:,} {unit}; give a QUERY for less")


def _sheet_name(table: str, taken: set[str]) -> str:
    name, number = re.sub(r"(?i)^history$", r"\g<0>_", table)[:MAX_NAME], 1  # Excel reserves it
    while name.lower() in taken:
        number += 1
        name = f"{table[: MAX_NAME - len(str(number)) - 1]}~{number}"
    taken.add(name.lower())
    return name
