"""The files that a review works on, and the flows that it runs on them."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from ...config.errors import PageError, UsageError
from ...config.files import read_text
from ...config.load import load_topic, topic_path
from ...config.topic import Topic
from ...tasks.review.columns import ColumnValue, columns
from ...tasks.review.teaching import Curriculum, Doubts, doubts
from ...tasks.schema.foreign import find_xml
from ..build import build
from ..engine.files import replace_text
from ..engine.record import Record
from ..engine.results import Pages, Result
from ..engine.run import Run
from ..engine.summary import problems
from ..engine.tracker import Tracker
from ..review import Built
from ..train import train

CANDIDATES = 500
"""The next page is chosen from so many, picked by their content, so that choosing stays quick."""


class Edition(NamedTuple):
    """One build, as the application shows it until the next is done."""

    built: Built
    record: Record
    curriculum: Curriculum
    columns: dict[str, list[ColumnValue]]


@dataclass(frozen=True)
class Project:
    sources: Sequence[str]
    given_topic: str
    out: Path
    corrections: Path
    cache: Path | None = None
    workers: int | None = None

    @property
    def model(self) -> Path:
        return self.out / "model.json"

    @property
    def topic(self) -> str:
        """A shipped topic is never changed. Its first edit makes a copy, which takes its place."""
        return str(self._own_topic if self._own_topic.exists() else self.given_topic)

    @property
    def _own_topic(self) -> Path:
        path = topic_path(self.given_topic)
        return path if path == Path(self.given_topic) else self.out / path.name

    def topic_text(self) -> str:
        return read_text(topic_path(self.topic))

    def edit_topic(self, change: Callable[[str], str]) -> Topic:
        """The file is replaced only by one that loads."""
        text = change(self.topic_text())
        with TemporaryDirectory() as folder:
            (draft := Path(folder, "topic.yaml")).write_bytes(text.encode())
            try:
                topic = load_topic(draft)
            except UsageError as error:
                raise UsageError(str(error).partition(": ")[2]) from None
        replace_text(self._own_topic, text)
        return topic

    def has_corrections(self) -> bool:
        return self.corrections.is_dir() and any(find_xml(self.corrections, []))

    def build(self) -> Edition:
        """The flow of `unrender build`, and two more cached steps."""
        plan = build.plan(
            self.sources,
            self.topic,
            self.out,
            model=self.model if self.model.exists() else None,
            cache=self.cache,
            workers=self.workers,
            corrections=self.corrections if self.corrections.is_dir() else None,
        )
        editions = []

        def steps(run: Run) -> None:
            if isinstance(built := plan.steps(run), Built):
                editions.append(_edition(run, built))

        record = build.carry_out(plan._replace(steps=steps), Tracker())
        if not editions:
            raise PageError("\n".join(["every page was refused", *problems(record)]))
        return editions[-1]

    def train(self, model: Path, labels: Sequence[Path]) -> Record:
        return train.here(
            model, labels, self.sources, self.topic, cache=self.cache, workers=self.workers
        )

    def commands(self) -> list[str]:
        """Those that make the same model and the same build without the application."""
        shared = [*self.sources, "--topic", self.topic]
        corrected = [self.corrections] * self.has_corrections()
        training = ["train", *shared, *_options("--labels", corrected), "--out", self.model]
        building = ["build", *shared, "--out", self.out, *_options("--corrections", corrected)]
        commands = [training, [*building, "--model", self.model]]
        cache = _options("--cache", [self.cache] if self.cache else [])
        return [
            shlex.join(map(str, ["unrender", *command, *cache]))
            for command in (commands if self.model.exists() else [building])
        ]


def _options(name: str, values: Sequence[Path]) -> list[str | Path]:
    return [word for value in values for word in (name, value)]


def _edition(run: Run, built: Built) -> Edition:
    ruled = built.stages["consolidate"]
    corrected = {ruled.corpus.ids[name] for name in built.applied.files}
    sample = {*sorted(ruled.refs.keys() - ruled.corpus.repeats)[:CANDIDATES], *corrected}
    doubted = run.each(
        doubts, replace(ruled, refs={i: ruled.refs[i] for i in sample & ruled.refs.keys()})
    )
    merged: dict[str, list[ColumnValue]] = {}
    for part in run.each_group(columns, built.applied.documents.groups(str)):
        for concept, values in part.items():
            merged.setdefault(concept, []).extend(values)
    for values in merged.values():
        values.sort()
    return Edition(built, run.record, Curriculum(_once_each(doubted)), merged)


def _once_each(pages: Pages[Doubts]) -> dict[str, Doubts]:
    """Copies of a page would seem to be other pages like it."""
    names = {id: name for name, id in reversed(pages.corpus.ids.items()) if id in pages.refs}
    return {name: Result[Doubts](pages.refs[id], pages.kind).load() for id, name in names.items()}
