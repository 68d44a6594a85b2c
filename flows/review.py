"""What a build gives the user to review: suggestions, the report and what changed."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..config.thresholds import Thresholds
from ..config.topic import Topic
from ..tasks.layout.headers import headers
from ..tasks.layout.lines import lines
from ..tasks.layout.model import Heading, Layout
from ..tasks.review.changes import changes, snapshot
from ..tasks.review.passages import passages
from ..tasks.review.reasons import reasons
from ..tasks.review.report import report
from ..tasks.review.sheet import sheet
from ..tasks.review.suggest import SAMPLE, Suggestions, learn_offers, suggest, suggestions_csv
from ..tasks.review.survey import heading_hits, survey
from ..tasks.review.vitals import vitals
from ..tasks.schema.majority import bounds
from ..tasks.tree import Node
from .engine.output import MARK
from .engine.results import Pages, Result
from .engine.run import Run
from .model import Model
from .schema import Delivered

EMBEDDED = 5_000_000  # bytes of pages, up to which report.html holds them itself
SNAPSHOT = f"{MARK}/snapshot.json"


def review(
    run: Run,
    stages: Mapping[str, Pages[Any]],
    delivered: Delivered,
    topic: Topic,
    thresholds: Thresholds,
    model: Model,
    out: Path,
) -> None:
    """`stages` are the results of the conversion's steps, by name."""
    documents = explained = stages["consolidate"]
    if "headers" in stages:
        layouts, headings = stages["style"], stages["headers"]
    else:  # The paper's rules read no layout.
        layouts = run.each(lines, stages["parse"], name="style")
        headings = run.each(headers, layouts, model.separators)
        explained = run.each(reasons, documents, topic.terms)

    suggestions = suggestions_for(run, layouts, headings, explained, topic)
    run.write("suggestions.csv", run.once(suggestions_csv, suggestions))
    if best := suggestions.load().instances[:3]:
        run.say(f"Suggested: {', '.join(f'{row.instance!r} for {row.concept}' for row in best)}")

    sheets = run.each(sheet, layouts, headings, explained)
    figures = run.each(vitals, documents)
    # The report pairs figures with sheets by position, so both must have the same pages.
    figures.refs = {id: ref for id, ref in figures.refs.items() if id in sheets.refs}
    embedded = sum(ref.size for ref in sheets.by_name().values()) <= EMBEDDED
    if not embedded:
        run.write_each("report/{}.js", sheets)
    html = run.once(
        report,
        figures.named(),
        sheets.named() if embedded else [],
        delivered.paths,
        delivered.dtd,
        suggestions,
        topic.structure,
        bounds(thresholds, topic.structure),
        [(failure.page, failure.error) for failure in run.failures()],
    )
    run.write("report.html", html)

    digests = [documents.refs[documents.corpus.ids[name]].digest for name in figures.by_name()]
    run.write(SNAPSHOT, now := run.once(snapshot, figures.named(), digests, delivered.dtd))
    with suppress(OSError):  # A first build has nothing to be compared with.
        for line in changes((out / SNAPSHOT).read_bytes(), now.load()):
            run.say(line)


def suggestions_for(
    run: Run,
    layouts: Pages[Layout],
    headings: Pages[list[Heading]],
    documents: Pages[Node],
    topic: Topic,
) -> Result[Suggestions]:
    found = run.each(passages, layouts, headings)
    hits = run.each(heading_hits, found, topic.terms)
    surveys = run.each(survey, found, hits, documents, topic.structure)
    offers = run.once(learn_offers, surveys.distinct(SAMPLE), topic.terms, name="offers")
    return run.once(suggest, surveys.distinct(), offers)
