"""The files that a review works on, and the flows that it runs on them."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from msgspec import json
from msgspec.structs import replace

from ...config.errors import PageError, UsageError
from ...config.files import read_text
from ...config.load import load_topic, topic_path
from ...config.parts import Structure
from ...config.thresholds import Thresholds, read_thresholds
from ...config.topic import Topic
from ...tasks.review.columns import ColumnValue, columns
from ...tasks.review.next_pages import NextPages, next_pages, page_confidence
from ...tasks.schema.foreign import find_xml
from ...tasks.train.sites import TEMPLATE_SAMPLE, outline
from ..build import MODEL, build
from ..engine.files import replace_text
from ..engine.ledger import MARK
from ..engine.record import Record
from ..engine.results import Corpus, Pages, Stream
from ..engine.run import Run
from ..engine.summary import problems
from ..engine.tracker import Tracker
from ..marks import MARKS, marks_file
from ..review import Built
from ..train import train
from .history import ON_TOPIC, THRESHOLDS, TOPIC

_FLAGS = {"rules": "--rules", "parser": "--parser", "schema_file": "--schema", "dask": "--dask"}
_READER = {"reader": "--reader", "reader_model": "--reader-model", "reader_limit": "--reader-limit"}
_FLAGS |= _READER


class Edition(NamedTuple):
    """One build, as the application shows it until the next is done."""

    built: Built
    record: Record
    next_pages: NextPages
    columns: dict[str, list[ColumnValue]]
    files: dict[str, str]
    """The origin of each page, by which it is marked."""


@dataclass(frozen=True)
class Project:
    sources: Sequence[str]
    given_topic: str
    out: Path
    corrections: Path
    cache: Path | None = None
    workers: int | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """Further arguments of `build`. A `model` among them serves until the first training."""
    thresholds: dict[str, Any] = field(default_factory=dict)
    """Those of the next build that are not the defaults."""

    @property
    def model(self) -> Path:
        return self.out / MODEL

    @property
    def history(self) -> Path:
        return self.out / MARK / "history"

    @property
    def settings(self) -> dict[str, list[Path]]:
        """The files other than corrections that the user can change, by their subject in undo."""
        return {
            TOPIC: [self._own_topic],
            THRESHOLDS: [self.history / "thresholds.json"],
            ON_TOPIC: [self.corrections / MARKS],
        }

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

    def save_thresholds(self, **changes: object) -> None:
        """To a file, so that undo treats them as it does the topic."""
        chosen = read_thresholds(self.thresholds | changes).model_dump_json(exclude_defaults=True)
        replace_text(self.settings[THRESHOLDS][0], chosen)

    def load_thresholds(self) -> None:
        saved = json.decode(self.settings[THRESHOLDS][0].read_bytes())
        self.thresholds.clear()
        self.thresholds.update(saved)

    def has_corrections(self) -> bool:
        """Or marks, which are kept with them."""
        folder = self.corrections
        return folder.is_dir() and bool(marks_file(folder) or any(find_xml(folder, [])))

    def build(self) -> Edition:
        """The flow of `unrender build`, and a few more cached steps."""
        plan = build.plan(
            self.sources,
            self.topic,
            self.out,
            thresholds=read_thresholds(self.thresholds),
            cache=self.cache,
            workers=self.workers,
            corrections=self.corrections if self.corrections.is_dir() else None,
            **self.options,
        )
        editions, structure = [], load_topic(self.topic).structure

        def steps(run: Run) -> None:
            if isinstance(built := plan.steps(run), Built):
                editions.append(_edition(run, built, structure))

        record = build.carry_out(plan._replace(steps=steps), Tracker())
        if not editions:
            raise PageError("\n".join(["every page was refused", *problems(record)]))
        return editions[-1]

    def train(self, model: Path, labels: Sequence[Path]) -> Record:
        """Only the project's own model is worth asking the reader for."""
        names = ["parser", *(_READER if model == self.model else ())]
        given = {name: self.options.get(name) for name in names}
        record = train.here(
            model, labels, self.sources, self.topic, cache=self.cache, workers=self.workers, **given
        )
        if model == self.model:
            self.options.pop("model", None)
        return record

    def commands(self) -> list[str]:
        """Those that make the same model and the same build without the application."""
        shared = [*self.sources, "--topic", self.topic]
        corrected = [self.corrections] * self.has_corrections()
        training = ["train", *shared, *_options("--labels", corrected), "--out", self.model]
        building = ["build", *shared, "--out", self.out, *_options("--corrections", corrected)]
        given = self.options.get("model")
        training += self._flags("parser", *_READER)
        building += self._flags(*_FLAGS) + _threshold_flags(read_thresholds(self.thresholds))
        commands = [training, [*building, "--model", self.model]]
        if given or not self.model.exists():
            commands = [building + _options("--model", [given] if given else [])]
        cache = _options("--cache", [self.cache] if self.cache else [])
        return [shlex.join(map(str, ["unrender", *command, *cache])) for command in commands]

    def _flags(self, *names: str) -> list[str]:
        given = (name for name in names if name in self.options)
        return [word for name in given for word in (_FLAGS[name], self.options[name])]


def _threshold_flags(thresholds: Thresholds) -> list[str]:
    flagged = {"support", "ratio", "target", "form", "compare"}
    given = thresholds.model_dump(include=flagged, exclude_defaults=True)
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in given.items()]


def _options(name: str, values: Sequence[Path]) -> list[str | Path]:
    return [word for value in values for word in (name, value)]


def _edition(run: Run, built: Built, structure: Structure) -> Edition:
    aside = set(run.record.off_topic)
    on_topic = [id for origin, id in run.origins.values() if origin not in aside]
    layouts, documents = (
        built.stages["style"].only(on_topic),
        built.applied.documents.only(on_topic),
    )
    corrected = [layouts.corpus.ids[name] for name in built.applied.files]
    outlines = run.each(outline, layouts.only([*corrected, *layouts.sample(TEMPLATE_SAMPLE).refs]))
    confidences = run.each(page_confidence, documents, structure)
    order = run.once(next_pages, *(_once_each(own, built) for own in (outlines, confidences)))
    merged: dict[str, list[ColumnValue]] = {}
    for part in run.each_group(columns, built.applied.documents.groups(str)):
        for concept, values in part.items():
            merged.setdefault(concept, []).extend(values)
    for values in merged.values():
        values.sort()
    files = {name: origin for name, (origin, _) in run.origins.items()}
    return Edition(built, run.record, order.load(), merged, files)


def _once_each(pages: Pages[Any], built: Built) -> Stream[tuple[str, Any]]:
    """Copies of a page share their correction, so one name stands for them all."""
    ids = pages.corpus.ids
    names = {ids[name]: name for name in [*reversed(ids), *built.applied.files]}
    return replace(pages, corpus=Corpus({names[id]: id for id in sorted(names)})).named()
