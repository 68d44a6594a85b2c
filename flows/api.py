"""unrender from Python. This is the one public module; docs/api.md describes it."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..config.errors import PageError, UnrenderError, UsageError
from ..config.load import load_topic
from ..config.settings import Rules
from ..config.thresholds import read_thresholds
from ..config.topic import Topic
from ..tasks.layout import outline as _outline
from ..tasks.read.parse import Parser
from ..tasks.xml import to_xml
from .convert import apply
from .engine.record import Record
from .model import load_model
from .rules import conversion, layout_rules, step

if TYPE_CHECKING:
    from ..tasks.publish.repository import Repository

__all__ = [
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
]


def convert(
    page: str | Path | bytes,
    topic: str | Path | Topic,
    *,
    rules: Rules = "full",
    parser: Parser = "lexbor",
    model: str | Path | None = None,
) -> str:
    """One page as concept XML. `page` is the path of a file, or the bytes of a page."""
    topic = topic if isinstance(topic, Topic) else load_topic(topic)
    steps = conversion(topic, rules, parser, load_model(model))
    xml: bytes = apply(steps | {"xml": step(to_xml, ["consolidate"])}, page)["xml"]
    return xml.decode()


def extract(
    page: str | Path | bytes,
    topic: str | Path | Topic,
    *,
    rules: Rules = "full",
    parser: Parser = "lexbor",
    model: str | Path | None = None,
) -> dict[str, Any]:
    """One page in the topic's own shape, with a key for each concept."""
    from ..tasks.publish.records import as_records

    topic = topic if isinstance(topic, Topic) else load_topic(topic)
    steps = conversion(topic, rules, parser, load_model(model))
    steps["json"] = step(as_records, ["consolidate"], topic.structure)
    found: dict[str, Any] = apply(steps, page)["json"]
    return found


def outline(
    page: str | Path | bytes, *, parser: Parser = "lexbor", model: str | Path | None = None
) -> dict[str, Any]:
    """One page's headings, as `{"outline": [[depth, heading], ...], "metadata": {...}}`."""
    found = apply(layout_rules(parser, load_model(model), "headers"), page)
    return _outline.outline(found["style"], found["headers"])


def partition(
    page: str | Path | bytes, *, parser: Parser = "lexbor", model: str | Path | None = None
) -> str:
    """One page's partition tree, as indented text."""
    found = apply(layout_rules(parser, load_model(model)), page)
    return _outline.partition_text(found["style"], found["partition"])


def build(
    sources: str | Path | Iterable[str | Path],
    topic: str | Path,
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
) -> Record:
    """What `unrender build` does, as a Prefect flow run. Returns the content of run.json."""
    from .build import build

    names = [sources] if isinstance(sources, str | Path) else [*sources]
    checked = read_thresholds(thresholds or {})
    return build.hosted(
        names, topic, out, rules, checked, parser, model, schema, cache, workers, dask, corrections
    )


def relayout(
    page: str | Path | bytes,
    like: str | Path | bytes,
    topic: str | Path | Topic | None = None,
    *,
    parser: Parser = "lexbor",
    model: str | Path | None = None,
) -> str:
    """One page's content in the design of the page `like`, as HTML to save beside the page.

    Warns if the result is plain because either page has no sections.
    """
    from .relayout import Relayout

    source = page if isinstance(page, bytes) else Path(page)
    result = Relayout.of(like, topic, parser, model).page(source)
    for note in result.notes:
        warnings.warn(note, stacklevel=2)
    return result.html


def relayout_folder(
    source: str | Path,
    like: str | Path,
    out: str | Path,
    topic: str | Path | None = None,
    *,
    parser: Parser = "lexbor",
    model: str | Path | None = None,
    cache: str | Path | None = None,
    workers: int | None = None,
) -> Record:
    """`relayout` for each page of a folder or an archive, as a Prefect flow run."""
    from .relayout import relayout

    return relayout.hosted(source, like, out, topic, parser, model, cache, workers)


def open_repository(folder: str | Path) -> "Repository":
    """A build's tables as DataFrames by name, with `sql` and `xpath` for questions."""
    from ..tasks.publish.repository import Repository

    return Repository(folder)
