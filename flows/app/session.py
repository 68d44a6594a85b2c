"""A running review: the last build, and the thread that trains and builds the next."""

import heapq
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Literal, TypeVar

from msgspec import Struct

from ...config.errors import UnrenderError, UsageError
from ...config.load import load_topic
from ...tasks.review.columns import ColumnValue, columns
from ...tasks.review.page_stats import page_stats
from ...tasks.suggest.accept import accept, add_concept, dismiss
from ...tasks.tree import Node
from ..engine.codec import file_digest
from ..engine.results import Result
from ..engine.store import DamageError
from ..engine.summary import problems
from ..engine.tracker import STAGES, on_progress
from ..marks import mark, read_marks
from .corrector import Corrector
from .estimate import estimate
from .history import ON_TOPIC, THRESHOLDS, TOPIC
from .outcomes import Outcomes, outcome
from .project import Project

T = TypeVar("T")

OFFERED = 30  # pages, so that the user can skip some
TRAINING = "training"


class TopicEdit(Struct, forbid_unknown_fields=True):
    action: Literal["accept", "dismiss", "add", "list"]
    """`list` adds the field `instance` to the `record` of the section `concept`."""
    concept: str = ""
    instance: str = ""
    kind: Literal["section", "field"] = "section"

    @property
    def label(self) -> str:
        """Completes 'Undo …'."""
        return f"{self.action}ing “{self.instance or self.concept}”"


class Session:
    def __init__(self, project: Project) -> None:
        """Makes the first build."""
        self.project, self.edition = project, project.build()
        self._topic = load_topic(project.topic)
        self.corrector = Corrector(project, self.edition.built, self._topic.structure)
        self._history = self.corrector.history
        project.save_thresholds()
        self._outcomes_file = project.history / "outcomes.json"
        self._outcomes = Outcomes.read(self._outcomes_file)
        self._progress: tuple[str, int, int | None] | None = None
        self._jobs, self._error = 0, ""
        self._offered: tuple[object, list[str]] = None, []
        self._counted: dict[str, tuple[object, list[dict[str, int]]]] = {}
        self._lock, self._building = threading.RLock(), threading.RLock()
        self._waiting: list[str] = []

    def state(self, page: str) -> dict[str, object]:
        """All that changes between builds, for a tab that shows this page or setting.

        `build`, `jobs` and `revision` tell the tab that it is behind.
        """
        progress, jobs = self._progress, self._jobs  # first, so that the rest is no older
        edition, corrected = self.edition, self.corrector.remarks()
        marks = read_marks([self.project.corrections])
        if self._offered[0] != (key := (jobs, set(corrected), marks)):
            off = (name for name, file in edition.files.items() if not marks.get(file, True))
            self._offered = key, edition.next_pages.after({*corrected, *off}, OFFERED)
        is_known = page in self.project.settings or self.corrector.has(page)
        instances = (instance for term in self._topic.terms for instance in term.instances)
        return {
            "build": edition.built.overview.digest().hex(),
            "jobs": jobs,
            "revision": self._history.revision(page) if is_known else "",
            "steps": self._history.labels(page) if is_known else ("", ""),
            "progress": progress,
            "error": self._error,
            "concepts": [(role.concept, role.kind) for role in self._topic.structure.roles],
            "corrected": corrected,
            "marks": marks,
            "counts": {name: self._counts(name) for name in self.corrector.edited()},
            "next": self._offered[1],
            "settled": [*instances, *self._topic.dismissed],
        }

    def results(self) -> dict[str, object]:
        kept, record = self._outcomes, self.edition.record
        return {
            "outcomes": kept.latest,
            "estimate": kept.estimate if kept.model == self._model_digest() else None,
            "summary": [*record.summary, *problems(record)],
            "commands": self.project.commands(),
        }

    def column(self, concept: str, start: int, stop: int) -> dict[str, object]:
        """As it was built, but with the pages that were edited since as they are now."""
        fresh = {name: self.corrector.current(name).document for name in self.corrector.edited()}
        old = [value for value in self.edition.columns.get(concept, ()) if value.page not in fresh]
        new: list[ColumnValue] = columns(fresh.items()).get(concept, [])
        rows = list(islice(heapq.merge(old, new), start, stop))
        return {"rows": rows, "total": len(old) + len(new)}

    def edit_topic(self, page: str, edit: TopicEdit) -> None:
        self._check_cache()
        with self._history.step(edit.label, TOPIC, page):
            self.project.edit_topic(lambda text: self._changed_topic(text, edit))
        self._follow(TOPIC, edit.label)

    def mark(self, page: str, on_topic: bool) -> None:
        """As a correction does, it shows in the tables after the next build."""
        if page not in self.edition.files:
            raise UsageError(f"No page is named {page!r}.")
        label = f"marking the page as {'on' if on_topic else 'off'} topic"
        with self._history.step(label, ON_TOPIC, page):
            mark(self.project.corrections, self.edition.files[page], on_topic)

    def apply_thresholds(self, support: float, ratio: float) -> None:
        self._check_cache()
        label = f"applying support {support:g} and ratio {ratio:g}"
        with self._history.step(label, THRESHOLDS, THRESHOLDS):
            self.project.save_thresholds(support=support, ratio=ratio, target="majority")
        self._follow(THRESHOLDS, label)

    def revert(self, page: str, revision: str, redo: bool) -> str:
        """Undo or redo a step, if the tab has seen the files as they are. Says what it did."""
        self._check_cache()
        step = self._history.revert(page, revision, redo)
        if step.subject in (TOPIC, THRESHOLDS):
            self._follow(step.subject, step.label if redo else f"undoing {step.label}")
        elif step.subject == page:
            self.corrector.touch(page)
        return f"{'Redid' if redo else 'Undid'} {step.label}."

    def train(self) -> None:
        self._check_cache()
        self._start(TRAINING)

    def with_cache(self, answer: Callable[[], T]) -> T:
        """The cache may be deleted at any time. Then a build fills it again."""
        edition = self.edition
        with suppress(DamageError):
            return answer()
        with self._building:
            if self.edition is edition:
                self._build()
        return answer()

    def _check_cache(self) -> None:
        """A job is compared with the present build, so that must be there before it starts."""
        self.edition.built.overview.load()

    def _counts(self, name: str) -> list[dict[str, int]]:
        """How many elements of each name the page has in the build, and how many now."""
        built = self.edition.built.applied.documents
        ref = built.refs[built.corpus.ids[name]]
        key = ref.digest, self._history.revision(name), self._topic.structure
        if name not in self._counted or self._counted[name][0] != key:
            documents = [Result[Node](ref, Node).load()] * 2
            with suppress(UsageError):  # The page itself says what is wrong with its file.
                documents[1] = self.corrector.current(name).document
            self._counted[name] = key, [page_stats(one).elements for one in documents]
        return self._counted[name][1]

    def _changed_topic(self, text: str, edit: TopicEdit) -> str:
        if edit.action == "dismiss":
            return text if edit.instance in self._topic.dismissed else dismiss(text, edit.instance)
        if edit.action == "list":
            return accept(text, [(edit.concept, edit.instance)], "record")
        if edit.action == "accept" and edit.concept:
            return accept(text, [(edit.concept, edit.instance)])
        name = "-".join((edit.concept or edit.instance).lower().split())
        if any(role.concept.lower() == name for role in self._topic.structure.roles):
            raise UsageError(f"The topic has the concept {name!r} already.")
        return add_concept(text, name, edit.kind)

    def _follow(self, setting: str, cause: str) -> None:
        """Read a setting's file, which has just changed, and rebuild."""
        (self._read_topic if setting == TOPIC else self.project.load_thresholds)()
        self._start(cause)

    def _read_topic(self) -> None:
        with self._lock:
            self._topic = load_topic(self.project.topic)
            self.corrector.structure = self._topic.structure

    def _start(self, cause: str) -> None:
        """What is asked for while a job runs becomes one more job."""
        with self._lock:
            self._waiting.append(cause)
            if not self._progress:
                self._progress = "Starting", 0, None
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                causes, self._waiting = self._waiting, []
                if not causes:
                    self._jobs += 1
                    self._progress = None
                    return
            try:
                self._job(causes)
                self._error = ""
            except Exception as error:  # The user must hear of it, and be able to try again.
                if not isinstance(error, UnrenderError):
                    logging.getLogger("unrender").exception("The rebuild failed")
                self._error = f"The rebuild failed: {error}"

    def _job(self, causes: list[str]) -> None:
        project, kept, before = self.project, self._outcomes, self.edition.built
        if TRAINING in causes:
            on_progress.set(lambda _, done, total: self._tell("Training", done, total))
            project.train(project.model, [project.corrections] * project.has_corrections())
        on_progress.set(lambda step, done, total: self._tell(STAGES.get(step), done, total))
        self._build()
        with suppress(DamageError):  # The earlier build was deleted meanwhile.
            kept.add(outcome(" and ".join(dict.fromkeys(causes)), before, self.edition.built))
            kept.write(self._outcomes_file)
        if TRAINING in causes:
            on_progress.set(lambda *_: None)
            kept.estimate = estimate(
                project, self.corrector, lambda *fold: self._tell("Estimating accuracy", *fold)
            )
            kept.model = self._model_digest()
            kept.write(self._outcomes_file)

    def _build(self) -> None:
        with self._building:
            edition = self.project.build()
            self.corrector.built, self.edition = edition.built, edition
            self._read_topic()

    def _model_digest(self) -> str:
        return file_digest(self.project.model).hex() if self.project.model.exists() else ""

    def _tell(self, stage: str | None, done: int, total: int | None) -> None:
        self._progress = stage or (self._progress or ["Building"])[0], done, total
