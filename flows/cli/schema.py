"""`unrender schema` and `unrender query`."""

import csv
import io
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .terminal import print_table, progress, tell

if TYPE_CHECKING:
    import pandas as pd

WIDEST = 60  # characters of a column, past which a cell is no longer aligned

_SQL = re.compile(
    r"[\s(]*(--|/\* |(select|with|from|show|describe|summarize|pivot|explain)\b(?![-/\[]))", re.I
)
_XPATH = re.compile(r"[\s(]*([/.@*]|[\w-]+([/(\[]|::|$))")
_NO_MATCH = (
    "No match. XPath uses the names in schema.dtd, where an entry may be an education-entry; "
    "--extracted uses those in xml/."
)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@options.out
@click.option("--topic", metavar="NAME|FILE", help="Prune by this topic's constraints.")
@options.thresholds
@click.option("--schema", type=options.FILE, help="Map onto this DTD, not a discovered one.")
@options.cache
@options.workers
def schema(folder: Path, out: Path, topic: str | None, schema: Path | None, **given: Any) -> None:
    """Find the schema of any folder of XML, map the files onto it and write their tables."""
    from ..schema import schema as job

    thresholds = options.take_thresholds(given)
    with progress():
        record = job.here(folder, out, topic, thresholds, schema, **given)
    sys.exit(tell(record, out))


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("question", metavar="[QUERY]", required=False)
@click.option("--sql", is_flag=True, help="Read QUERY as SQL, whatever it looks like.")
@click.option("--xpath", is_flag=True, help="Read QUERY as XPath, whatever it looks like.")
@click.option("--extracted", is_flag=True, help="Run XPath over xml/, not conformed/.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "jsonl"]),
    default="table",
    show_default=True,
)
@click.option(
    "--excel",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.xlsx",
    help="Write the answer to a new Excel workbook. Without a QUERY, every table.",
)
def query(
    folder: Path,
    question: str | None,
    sql: bool,
    xpath: bool,
    extracted: bool,
    form: str,
    excel: Path | None,
) -> None:
    """Answer SQL over a repository's tables, or XPath over its XML.

    Without a QUERY, list the tables and their columns.
    """
    from ...tasks.publish.repository import Repository

    if sql and xpath:
        raise click.UsageError("give --sql or --xpath, not both")
    repository = Repository(folder)
    if excel and question is None:
        _export(excel, repository.items())
        return
    if question is None:
        columns = "array_to_string(column_names, ', ') AS columns"
        answer = repository.sql(f'SELECT name AS "table", {columns} FROM (SHOW ALL TABLES)')
    elif xpath or (not sql and _XPATH.match(question) and not _SQL.match(question)):
        answer = repository.xpath(question, extracted=extracted)
        if answer.empty and not extracted:
            click.echo(_NO_MATCH, err=True)
    else:
        answer = repository.sql(question)
    if excel:
        _export(excel, [("answer", answer)])
    else:
        _print(answer, form)


def _export(file: Path, tables: Iterable[tuple[str, "pd.DataFrame"]]) -> None:
    from ...tasks.publish.excel import write_workbook

    if file.suffix.lower() != ".xlsx":
        raise click.UsageError(f"Excel knows a workbook by its ending; name it {file.stem}.xlsx")
    write_workbook(file, tables)
    click.echo(f"Wrote {file}")


def _print(answer: "pd.DataFrame", form: str) -> None:
    import pyarrow as pa
    from msgspec import json

    from ...tasks.publish.cells import as_text
    from ..engine.summary import count

    def cell(value: object) -> object:
        return encoder.encode(value).decode() if isinstance(value, list | dict) else value

    # A sum of integers is a decimal to Arrow. JSON has no NaN or infinity, so those become null.
    encoder = json.Encoder(enc_hook=str, decimal_format="number")
    records = pa.Table.from_pandas(answer, preserve_index=False).to_pylist()
    rows = [list(answer.columns), *(map(cell, record.values()) for record in records)]
    if form == "csv":
        csv.writer(text := io.StringIO()).writerows(map(as_text, row) for row in rows)
        click.echo(text.getvalue().encode(), nl=False)
    elif form == "jsonl":
        click.echo(encoder.encode_lines(records), nl=False)
    else:
        print_table(([*map(_one_line, row)] for row in rows), WIDEST)
        click.echo(f"({count(len(records), 'row')})", err=True)


def _one_line(value: object) -> str:
    """Page text must not reach the terminal as control codes."""
    text = "" if value is None else str(value).replace("\n", "; ")
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
