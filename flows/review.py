"""What a build gives the user to review: suggestions, the report and what changed."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ..config.thresholds import Thresholds
from ..config.topic import Topic
from ..tasks.layout.headers import headers
from ..tasks.layout.lines import lines
from ..tasks.review.changes import changes, snapshot
from ..tasks.review.columns import columns
from ..tasks.review.coverage import Coverage
from ..tasks.review.page_stats import page_stats
from ..tasks.review.reasons import reasons
from ..tasks.review.report import overview, report
from ..tasks.review.sheet import sheet
from ..tasks.schema.majority import bounds
from ..tasks.suggest.suggestions import suggestions_csv
from .concepts import suggestions_for
from .corrections import Applied
from .engine.ledger import SNAPSHOT
from .engine.results import Pages, Result
from .engine.run import Run
from .model import Model
from .schema import Delivered

EMBEDDED = 5_000_000  # bytes of pages, up to which report.html holds them itself
LISTED = 500  # values of each concept in report.html


class Built(NamedTuple):
    """A build's results in the cache, for `unrender review` to show and edit."""

    stages: Mapping[str, Pages[Any]]
    """By the names of the conversion's steps. They know of no correction."""
    applied: Applied
    overview: Result[str]


def with_layout(run: Run, stages: dict[str, Pages[Any]], model: Model) -> dict[str, Pages[Any]]:
    """The paper's rules read no layout, but the report does."""
    if "headers" in stages:
        return stages
    layouts = run.each(lines, stages["parse"], name="style")
    return stages | {"style": layouts, "headers": run.each(headers, layouts, model.separators)}


def review(
    run: Run,
    stages: Mapping[str, Pages[Any]],
    applied: Applied,
    identified: Result[Coverage],
    delivered: Delivered,
    topic: Topic,
    thresholds: Thresholds,
    out: Path,
) -> Built:
    layouts, headings = stages["style"], stages["headers"]
    documents = explained = applied.documents
    if "partition" not in stages:
        explained = run.each(reasons, documents, stages["identify"], layouts, topic.terms)

    suggestions = suggestions_for(run, stages, topic, delivered.screening)
    run.write("suggestions.csv", run.once(suggestions_csv, suggestions))
    if best := suggestions.load().instances[:3]:
        run.say(f"Suggested: {', '.join(f'{row.instance!r} for {row.concept}' for row in best)}")

    sheets = run.each(sheet, layouts, headings, explained)
    figures = run.each(page_stats, documents)
    # The report pairs figures with sheets by position, so both must have the same pages.
    figures.refs = {id: ref for id, ref in figures.refs.items() if id in sheets.refs}
    embedded = sum(ref.size for ref in sheets.by_name().values()) <= EMBEDDED
    if not embedded:
        run.write_each("report/{}.js", sheets)
    data = run.once(
        overview,
        figures.named(),
        [run.origins[name][0] for name in figures.by_name()],
        identified,
        delivered.paths,
        delivered.dtd,
        delivered.frozen,
        suggestions,
        topic.structure,
        bounds(thresholds, topic.structure)[:2],
        [(failure.page, failure.error) for failure in run.failures()],
        {gap.page: gap.cause for gap in run.record.incomplete},
        applied.remarks,
        applied.labelled,
        run.record.off_topic,
    )
    values = run.once(columns, documents.named(), LISTED) if embedded else None
    run.write("report.html", run.once(report, data, sheets.named() if embedded else [], values))

    run.write(SNAPSHOT, now := run.once(snapshot, figures.named(), delivered.dtd))
    with suppress(OSError):  # A first build has nothing to be compared with.
        for line in changes((out / SNAPSHOT).read_bytes(), now.load()):
            run.say(line)
    return Built(stages, applied, data)
