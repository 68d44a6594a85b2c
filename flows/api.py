"""unrender from Python. This is the one public module; docs/api.md describes it."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..config.errors import PageError, UnrenderError, UsageError
from ..config.load import GivenTopic, load_topic
from ..config.settings import Rules
from ..config.thresholds import read_thresholds
from ..config.topic import Topic
from ..tasks.layout import outline as _outline
from ..tasks.read.parse import Parser
from ..tasks.xml import to_xml
from .apply import apply
from .converter import Converter
from .engine.record import Record
from .given import (
    GivenPage,
    GivenPages,
    Page,
    as_sources,
    check_paths,
    in_order,
    one_page,
    wrong_type,
)
from .model import load_model
from .reader import GivenReader, load_reader
from .rules import layout_rules

if TYPE_CHECKING:
    import pandas as pd

    from ..tasks.publish.repository import Repository

__all__ = [
    "Page",
    "PageError",
    "Record",
    "Topic",
    "UnrenderError",
    "UsageError",
    "build",
    "convert",
    "extract",
    "load_topic",
    "open_repository",
    "outline",
    "partition",
    "relayout",
    "relayout_folder",
    "table",
]


def convert(
    page: GivenPage,
    topic: GivenTopic,
    reader: GivenReader | None = None,
    *,
    rules: Rules = "full",
    parser: Parser = "lexbor",
    model: str | Path | None = None,
    reader_model: str | None = None,
    reader_limit: int | None = None,
) -> str:
    """One page as concept XML. `page` is the path of a file, a page's bytes or a `Page`."""
    reading = load_reader(reader, reader_model, reader_limit, rules)
    converter = Converter(load_topic(topic), rules, parser, load_model(model), reading)
    return to_xml(converter.whole(one_page(page))).decode()


def extract(
    page: GivenPage,
    topic: GivenTopic,
    reader: GivenReader | None = None,
    *,
    rules: Rules = "full",
    parser: Parser = "lexbor",
    model: str | Path | None = None,
    reader_model: str | None = None,
    reader_limit: int | None = None,
) -> dict[str, Any]:
    """One page in the topic's own shape, with a key for each concept."""
    from ..tasks.publish.records import as_records

    topic, reading = load_topic(topic), load_reader(reader, reader_model, reader_limit, rules)
    converter = Converter(topic, rules, parser, load_model(model), reading)
    return as_records(converter.whole(one_page(page)), topic.structure)


def table(
    pages: GivenPages,
    topic: GivenTopic,
    reader: GivenReader | None = None,
    *,
    rules: Rules = "full",
    parser: Parser = "lexbor",
    model: str | Path | None = None,
    reader_model: str | None = None,
    reader_limit: int | None = None,
    cache: str | Path | None = None,
) -> "pd.DataFrame":
    """A row for each page, in their order, with each `one` field and the text of each section.

    A page that is refused, or lacks the reader's answers, keeps its row with the cause in `error`.
    With `cache`, the reader's answers are kept in that folder.
    """
    from ..tasks.publish.slices import wide_columns
    from ..tasks.publish.tables import as_frame
    from ..tasks.publish.wide import wide_row

    check_paths(cache=cache)
    topic, reading = load_topic(topic), load_reader(reader, reader_model, reader_limit, rules)
    converter = Converter(topic, rules, parser, load_model(model), reading, cache)
    rows: list[Mapping[str, str | None]] = [
        {"#page": name, "#error": error} | (wide_row(tree, topic.structure) if tree else {})
        for name, tree, error in converter.each(in_order(pages))
    ]
    return as_frame(rows, wide_columns(topic.structure))


def outline(
    page: GivenPage, *, parser: Parser = "lexbor", model: str | Path | None = None
) -> dict[str, Any]:
    """One page's headings, as `{"outline": [[depth, heading], ...], "metadata": {...}}`."""
    found = apply(layout_rules(parser, load_model(model), "headers"), one_page(page))
    return _outline.outline(found["style"], found["headers"])


def partition(
    page: GivenPage, *, parser: Parser = "lexbor", model: str | Path | None = None
) -> str:
    """One page's partition tree, as indented text."""
    found = apply(layout_rules(parser, load_model(model)), one_page(page))
    return _outline.partition_text(found["style"], found["partition"])


def build(
    sources: GivenPages,
    topic: GivenTopic,
    out: str | Path,
    *,
    rules: Rules = "full",
    thresholds: Mapping[str, Any] | None = None,
    parser: Parser = "lexbor",
    model: str | Path | None = None,
    schema: str | Path | None = None,
    cache: str | Path | None = None,
    workers: int | None = None,
    dask: str | None = None,
    corrections: str | Path | None = None,
    reader: GivenReader | None = None,
    reader_model: str | None = None,
    reader_limit: int | None = None,
) -> Record:
    """What `unrender build` does, as a Prefect flow run. Returns the content of run.json."""
    from .build import build

    check_paths(out=out, schema=schema, cache=cache, corrections=corrections)
    if not isinstance(thresholds, Mapping | None):
        raise wrong_type("thresholds", "a dict", thresholds)
    names, topic = as_sources(sources), _for_a_flow(topic)
    checked = read_thresholds(thresholds or {})
    given = names, topic, out, rules, checked, parser, model, schema, cache, workers, dask
    return build.hosted(*given, corrections, load_reader(reader, reader_model, reader_limit, rules))


def relayout(
    page: GivenPage,
    like: GivenPage,
    topic: GivenTopic | None = None,
    *,
    parser: Parser = "lexbor",
    model: str | Path | None = None,
) -> str:
    """One page's content in the design of the page `like`, as HTML to save beside the page.

    Warns if the result is plain because either page has no sections.
    """
    from .relayout import Relayout

    loaded = None if topic is None else load_topic(topic)
    source, other = (p if isinstance(p, Path) else p.data for p in map(one_page, (page, like)))
    result = Relayout.of(other, loaded, parser, model).page(source)
    for note in result.notes:
        warnings.warn(note, stacklevel=2)
    return result.html


def relayout_folder(
    source: str | Path,
    like: str | Path,
    out: str | Path,
    topic: GivenTopic | None = None,
    *,
    parser: Parser = "lexbor",
    model: str | Path | None = None,
    cache: str | Path | None = None,
    workers: int | None = None,
) -> Record:
    """`relayout` for each page of a folder or an archive, as a Prefect flow run."""
    from .relayout import relayout

    check_paths(source=source, like=like, out=out, cache=cache)
    topic = None if topic is None else _for_a_flow(topic)
    return relayout.hosted(source, like, out, topic, parser, model, cache, workers)


def open_repository(folder: str | Path) -> "Repository":
    """A build's tables as DataFrames by name, with `sql` and `xpath` for questions."""
    from ..tasks.publish.repository import Repository

    if not isinstance(folder, str | Path):
        raise wrong_type("folder", "a path", folder)
    return Repository(folder)


def _for_a_flow(topic: GivenTopic) -> str | Path | Topic:
    """A path stays one, so that the run's parameters name the file."""
    return topic if isinstance(topic, str | Path) else load_topic(topic)
