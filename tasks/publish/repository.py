"""A build's folder, opened for questions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
from lxml import etree
from pyarrow import dataset

from ...config.errors import PageError, UnrenderError, UsageError
from ..xml import parse_xml
from .plan import DOCUMENTS

_TEXT = etree.XPath("descendant-or-self::*/@val | descendant::text()[normalize-space()]")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_WIDE_INTEGERS = ("UHUGEINT", "BIGNUM", "VARINT")
_LONGEST, _LISTED = 300, 20  # characters of an error's cause, and names in its mend


class Repository(Mapping[str, pd.DataFrame]):
    """The tables of a build as DataFrames, by name. It also answers SQL and XPath."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser()
        self._files = {file.stem: file for file in sorted(self.folder.glob("tables/*.parquet"))}
        if DOCUMENTS not in self._files:
            raise UsageError(f"{folder} holds no repository. Give the --out folder of a build")

    def __getitem__(self, table: str) -> pd.DataFrame:
        frame: pd.DataFrame = self._table(table).to_table().to_pandas()
        return frame

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __repr__(self) -> str:
        return f"<Repository {self.folder}: {', '.join(self)}>"

    def sql(
        self, query: str, params: Sequence[object] | Mapping[str, object] | None = None
    ) -> pd.DataFrame:
        """Ask DuckDB. It sees the tables, and no other file or address.

        `params` is a list of values for each `?` in the query, or a dict for each `$name`.
        """
        if not isinstance(query, str) or not isinstance(params, list | tuple | dict | None):
            raise UsageError("sql takes a query as text, and its parameters as a list or a dict")
        with duckdb.connect(config={"enable_external_access": False}) as database:
            for name in self:
                database.register(name, self._table(name))
            try:
                answer: Any = database.sql(query, params=params)
                if answer is None:
                    raise UsageError("the query asks nothing. Begin it with SELECT")
                table = _as_arrow(answer.select("*"))  # which numbers repeated column names
            except duckdb.Error as error:
                raise UsageError(self._explained(error, query, database)) from None
            except pa.ArrowInvalid as error:
                raise UsageError(f"{str(error)[:_LONGEST]}. Cast it to VARCHAR") from None
        frame: pd.DataFrame = table.to_pandas(types_mapper=pd.ArrowDtype)
        return frame

    def _explained(self, error: duckdb.Error, query: str, database: Any) -> str:
        """DuckDB's first line, without its guesses among system tables, and then our mend."""
        cause = re.sub(r"^\w+(?: \w+)? Error: ", "", str(error).splitlines()[0])[:_LONGEST]
        bare = _QUOTED.sub(" ", query)
        columns = {table: self._table(table).schema.names for table in self}
        reserved = (
            "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category != 'unreserved'"
        )
        keywords = {word for (word,) in database.sql(reserved).fetchall()}
        for name in dict.fromkeys([*columns, *(n for names in columns.values() for n in names)]):
            is_blamed = name.lower() in keywords and _blames(error, name, bare)
            if (is_blamed or not name.isidentifier()) and _mentions(bare, name):
                return f'{cause}\nPut the name {name} in double quotes: "{name}"'
        asked = [table for table in columns if _mentions(query, table)]
        if asked and isinstance(error, duckdb.BinderException) and "column" in cause:
            lists = (f"Columns of {table}: {_some(columns[table])}" for table in asked[:3])
            return "\n".join([cause, *lists])
        if isinstance(error, duckdb.CatalogException) and cause.startswith("Table"):
            return f"{cause}\nTables: {_some(list(self))}"
        return cause

    def xpath(self, expression: str, *, extracted: bool = False) -> pd.DataFrame:
        """A row of `page` and `value` for each match in conformed/, or else in xml/.

        An element's value is all the text in it.
        """
        documents = self._table(DOCUMENTS).to_table(columns=["page", "file"]).to_pylist()
        folder = self.folder / ("xml" if extracted else "conformed")
        try:
            find = etree.XPath(expression, smart_strings=False)
            matches = [
                (document["page"], value)
                for document in documents
                for value in _values(find(_root(folder / document["file"])))
            ]
        except (etree.XPathError, ValueError) as error:
            raise UsageError(f"{expression!r} is not valid XPath 1.0: {error}") from None
        return pd.DataFrame(matches, columns=["page", "value"])

    def _table(self, name: str) -> Any:
        try:
            return dataset.dataset(self._files[name])
        except (OSError, ValueError) as error:
            raise UnrenderError(f"{self._files[name]} cannot be read. Build again") from error


def _as_arrow(answer: Any) -> Any:
    """DuckDB hands over its widest integers as raw bytes or with a wrong sign, but not as text."""
    wide = [at for at, kind in enumerate(answer.types) if str(kind) in _WIDE_INTEGERS]
    names = ['"{}"'.format(answer.columns[at].replace('"', '""')) for at in wide]
    texts = ", ".join(f"{name}::VARCHAR AS {name}" for name in names)
    table = (answer.select(f"* REPLACE ({texts})") if wide else answer).to_arrow_table()
    for at in wide:
        table = table.set_column(at, table.column_names[at], table[at].cast(pa.decimal256(76)))
    return table


def _mentions(query: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", query, re.IGNORECASE))


def _blames(error: duckdb.Error, keyword: str, query: str) -> bool:
    """A keyword of a query is meant as a name where an operator or another clause follows it."""
    follows = r"\s*(?:$|[,;)=<>!]|(?:from|where|is|like|in|limit|desc|asc|join)\b)"
    as_name = re.search(rf"(?i)\b{keyword}\b{follows}", query)
    return isinstance(error, duckdb.ParserException) and bool(as_name)


def _some(names: list[str]) -> str:
    plain = [name for name in names if not name.endswith("_confidence")]
    return ", ".join(plain[:_LISTED]) + ", ..." * (len(names) > len(plain[:_LISTED]))


def _root(file: Path) -> etree._Element:
    try:
        return parse_xml(file.read_bytes())
    except OSError as error:
        raise UnrenderError(f"{file}: {error.strerror}") from None
    except PageError as error:
        raise UnrenderError(f"{file}: {error}") from None


def _values(result: Any) -> list[object]:
    if isinstance(result, list):
        return [_text(match) if etree.iselement(match) else str(match) for match in result]
    return [int(result) if isinstance(result, float) and result.is_integer() else result]


def _text(element: etree._Element) -> str:
    parts: Any = _TEXT(element)
    return " ".join(part.strip() for part in parts)
