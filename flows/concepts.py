"""Finding concepts without a build: drafting a topic file, and adding instances to one."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..config.errors import UsageError
from ..config.fields import element_name
from ..config.files import read_text
from ..config.load import load_topic, topic_path
from ..config.settings import Resources
from ..tasks.extract.sections.headings import candidates
from ..tasks.extract.tokenize import tokenize
from ..tasks.read.parse import Parser
from ..tasks.review.accept import accept
from ..tasks.review.draft import SAMPLE, draft
from ..tasks.review.passages import passages
from ..tasks.review.suggest import Suggestion, Suggestions
from .engine.execute import execute
from .engine.files import replace_text
from .engine.record import Record
from .engine.run import Run, apply_each
from .model import Model
from .read import read_pages
from .review import suggestions_for
from .rules import full_rules, layout_rules, step


def draft_topic(
    sources: Sequence[str], name: str, parser: Parser, model: Model, resources: Resources
) -> tuple[str, Record]:
    """The topic file's text, which is empty if every page was refused."""
    drafts = [""]

    def steps(run: Run) -> None:
        rules = layout_rules(parser, model) | {
            "tokenize": step(tokenize, ["style", "headers", "partition"]),
            "candidates": step(candidates, ["tokenize"]),
            "passages": step(passages, ["tokenize", "candidates"]),
        }
        if (found := apply_each(run, rules, read_pages(run, sources))["passages"]).refs:
            drafts.append(run.once(draft, found.distinct(SAMPLE), name).load())

    record = execute(steps, None, resources)
    return drafts[-1], record


def find_suggestions(
    sources: Sequence[str], topic: str, parser: Parser, model: Model, resources: Resources
) -> tuple[Suggestions, Record]:
    """The same steps as a build's, so that either finds the other's results in the cache."""
    loaded, found = load_topic(topic), []

    def steps(run: Run) -> None:
        stages = apply_each(run, full_rules(loaded, parser, model), read_pages(run, sources))
        found.append(suggestions_for(run, stages, loaded).load())

    record = execute(steps, None, resources)
    return found[-1], record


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
