"""Finding concepts: drafting a topic file, suggesting instances, and adding them to one."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..config.errors import UsageError
from ..config.fields import element_name
from ..config.files import read_text
from ..config.load import load_topic, topic_path
from ..config.settings import Resources
from ..config.topic import Topic
from ..tasks.extract.tokenize import tokenize
from ..tasks.read.parse import Parser
from ..tasks.suggest import draft, suggestions
from ..tasks.suggest.accept import accept
from ..tasks.suggest.headings import heading_proposals, named_concepts
from ..tasks.suggest.listing import listing
from ..tasks.suggest.passages import Passages, passages
from ..tasks.suggest.suggestions import Suggestion, Suggestions, propose, sightings, suggest
from ..tasks.suggest.survey import survey
from .engine.execute import execute
from .engine.files import replace_text
from .engine.record import Record
from .engine.results import Pages, Result
from .engine.run import Run, apply_each
from .model import Model
from .read import read_pages
from .relevance import Screening, screen
from .rules import full_rules, layout_rules


def draft_topic(
    sources: Sequence[str], name: str, parser: Parser, model: Model, resources: Resources
) -> tuple[str, Record]:
    """The topic file's text, which is empty if every page was refused."""
    drafts = [""]

    def steps(run: Run) -> None:
        stages = apply_each(run, layout_rules(parser, model), read_pages(run, sources))
        layouts = stages["style"].sample(draft.LISTING_SAMPLE)
        documents = run.each(tokenize, layouts, stages["headers"], stages["partition"])
        listings = run.each(listing, documents).distinct()
        if (found := _sampled(run, stages, draft.SAMPLE)).refs:
            drafts.append(run.once(draft.draft, found.distinct(), listings, name).load())

    record = execute(steps, None, resources)
    return drafts[-1], record


def find_suggestions(
    sources: Sequence[str], topic: str, parser: Parser, model: Model, resources: Resources
) -> tuple[Suggestions, Record]:
    """The same steps as a build's, so that either finds the other's results in the cache."""
    loaded, found = load_topic(topic), []

    def steps(run: Run) -> None:
        stages = apply_each(run, full_rules(loaded, parser, model), read_pages(run, sources))
        screening = screen(run, stages, loaded, model.relevance, {})
        found.append(suggestions_for(run, stages, loaded, screening).load())

    record = execute(steps, None, resources)
    return found[-1], record


def suggestions_for(
    run: Run, stages: Mapping[str, Pages[Any]], topic: Topic, screening: Screening
) -> Result[Suggestions]:
    """An added page costs its own survey and its group's count, unless it falls in the sample."""
    stages = {**stages, "style": screening.on_topic(stages["style"])}
    read = (stages[name] for name in ("style", "headers", "consolidate"))
    surveys = run.each(survey, *read, topic.structure)
    sample = _sampled(run, stages, suggestions.SAMPLE)
    named = run.once(named_concepts, sample.distinct(), topic.terms, topic.structure)
    of_headings = run.once(heading_proposals, sample.distinct(), named, topic.structure)
    proposals = run.once(propose, of_headings, surveys.only(sample.refs).distinct(), topic.terms)
    corpus = surveys.corpus
    firsts = {id: name for name, id in reversed(corpus.ids.items()) if id not in corpus.repeats}
    groups = surveys.groups(lambda name: name if firsts.get(corpus.ids[name]) == name else "")
    seen = run.each_group(sightings, groups, proposals, topic.terms, topic.structure)
    return run.once(suggest, seen, proposals, topic.dismissed)


def _sampled(run: Run, stages: Mapping[str, Pages[Any]], most: int) -> Pages[Passages]:
    return run.each(passages, stages["style"].sample(most), stages["headers"], name="sample")


def copy_topic(topic: str, name: str | None) -> str:
    """The text of a topic file with its comments, and with another root element if one is given."""
    load_topic(topic)
    text = read_text(topic_path(topic))
    try:
        return re.sub(r"(?m)^name:.*", f"name: {element_name(name)}", text) if name else text
    except ValueError as error:
        raise UsageError(f"--name: {error}") from None


def own_topic(topic: str) -> Path:
    """The file that `accept_into` may change."""
    if (path := topic_path(topic)) != Path(topic):
        raise UsageError(
            f"{topic} is a shipped topic; copy it with `unrender init --from {topic} -o FILE`"
        )
    return path


def accept_into(path: Path, suggestions: Sequence[Suggestion]) -> None:
    text = accept(read_text(path), [(row.concept, row.instance) for row in suggestions])
    write_topic(path, text)


def write_topic(path: Path, text: str) -> None:
    try:
        replace_text(path, text)
    except OSError as error:
        raise UsageError(f"cannot write to {path}: {error.strerror}") from error
