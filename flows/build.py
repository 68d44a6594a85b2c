"""The main job, step by step: pages in, a repository out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..config.load import load_topic
from ..config.thresholds import Thresholds, read_thresholds
from ..config.topic import Topic
from ..tasks.read.sources import find_pages
from ..tasks.rules.coverage import coverage
from ..tasks.schema.frozen import read_dtd
from ..tasks.xml import to_xml
from .engine.results import Pages
from .engine.run import Run
from .engine.summary import table
from .formats import total_coverage
from .model import Model, load_model
from .read import convert_pages
from .review import review
from .rules import Step
from .schema import Delivered, repository


class Build(Struct, frozen=True):
    """All that decides a build's output."""

    sources: Sequence[str | Path]
    topic: Topic
    out: Path
    rules: Mapping[str, Step]
    thresholds: Thresholds = Thresholds()
    model: Model = Model(1)
    schema: Path | None = None

    def __call__(self, run: Run) -> None:
        stages = convert_pages(run, self.rules, self.sources, self.out)
        documents = stages["consolidate"]
        run.write_each("xml/{}.xml", run.each(to_xml, documents, name="xml"))
        _tell_coverage(run, documents)
        delivered = repository(run, documents, self.thresholds, self.topic.structure, self.schema)
        if delivered:
            _show_supports(run, delivered)
            review(run, stages, delivered, self.topic, self.thresholds, self.model, self.out)


def check(
    sources: Sequence[str],
    topic: str | Path,
    thresholds: Mapping[str, object],
    model: str | Path | None,
    schema: str | Path | None,
) -> Thresholds:
    """Refuse a wrong call at once, and not after the wait for a server."""
    root = load_topic(topic).name
    if schema:
        read_dtd(Path(schema), root)
    load_model(model)
    next(find_pages(source for source in sources if not Path(source).exists()), None)
    return read_thresholds(thresholds)


def _tell_coverage(run: Run, documents: Pages[Any]) -> None:
    counts = run.each(coverage, documents)
    identified, tokens = run.once(total_coverage, counts.distinct()).load()
    line = f"Identified {identified:,} of {tokens:,} tokens ({identified / (tokens or 1):.0%})"
    run.say(line)
    run.show("identified-tokens", line)


def _show_supports(run: Run, delivered: Delivered) -> None:
    paths = delivered.paths.load().sort_values(["frequent", "path"], ascending=[False, True])
    columns = ["path", "documents", "support", "support_ratio", "frequent"]
    run.show("path-supports", table(columns, paths[columns].round(3).itertuples(index=False)))
