"""A running review: the last build, and the thread that trains and builds the next."""

import heapq
import logging
import threading
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Literal

from msgspec import DecodeError, Struct, json

from ...config.errors import UnrenderError, UsageError
from ...config.load import load_topic
from ...tasks.review.columns import ColumnValue, columns
from ...tasks.suggest.accept import accept, add_concept, dismiss, dismissed
from ...tasks.tree import TEXT, Node
from ..cli.terminal import STAGES
from ..engine.codec import file_digest
from ..engine.files import replace_file
from ..engine.ledger import MARK
from ..engine.results import Result
from ..engine.summary import problems
from ..engine.tracker import on_progress
from ..review import Built
from .corrector import Corrector
from .estimate import Estimate, estimate
from .project import Project

OFFERED = 30  # pages, so that the user can skip some
CHANGES = 200  # pages that are listed as changed
_ESTIMATE = f"{MARK}/history/estimate.json"


class TopicEdit(Struct, forbid_unknown_fields=True):
    action: Literal["accept", "dismiss", "add"]
    concept: str = ""
    instance: str = ""
    kind: Literal["section", "field"] = "section"


class Session:
    def __init__(self, project: Project) -> None:
        """Makes the first build."""
        self.project, self.edition = project, project.build()
        self.corrector = Corrector(project, self.edition.built, load_topic(project.topic).structure)
        self._progress: tuple[str, int, int | None] | None = None
        self._jobs, self._error = 0, ""
        self._changed, self._changes = 0, list[tuple[str, str]]()
        self._offered: tuple[object, list[str]] = None, []
        self._accepted: list[str] = []
        self._lock = threading.RLock()
        self._waiting: list[bool] = []
        self._estimate = self._read_estimate()

    def state(self) -> dict[str, object]:
        """All that changes between builds. `build` and `jobs` tell a tab that it is behind."""
        progress, jobs = self._progress, self._jobs  # first, so that the rest is no older
        edition, corrected = self.edition, self.corrector.remarks()
        build = edition.built.overview.digest().hex()
        if self._offered[0] != (key := (jobs, set(corrected))):
            self._offered = key, edition.next_pages.after(corrected, OFFERED)
        return {
            "build": build,
            "jobs": jobs,
            "progress": progress,
            "error": self._error,
            "concepts": [(role.concept, role.kind) for role in self.corrector.structure.roles],
            "corrected": corrected,
            "next": self._offered[1],
            "settled": [*self._accepted, *dismissed(self.project.topic_text())],
            "changed": self._changed,
            "changes": self._changes,
            "estimate": self._estimate,
            "summary": [*edition.record.summary, *problems(edition.record)],
            "commands": self.project.commands(),
        }

    def column(self, concept: str, start: int, stop: int) -> dict[str, object]:
        """As it was built, but with the pages that were edited since as they are now."""
        fresh = {name: self.corrector.current(name).document for name in self.corrector.edited()}
        old = [value for value in self.edition.columns.get(concept, ()) if value.page not in fresh]
        new: list[ColumnValue] = columns(fresh.items()).get(concept, [])
        rows = list(islice(heapq.merge(old, new), start, stop))
        return {"rows": rows, "total": len(old) + len(new)}

    def edit_topic(self, edit: TopicEdit) -> None:
        with self._lock:
            topic = self.project.edit_topic(lambda text: self._changed_topic(text, edit))
            self.corrector.structure = topic.structure
        if edit.action != "dismiss":
            self._accepted.append(edit.instance)
            self.start(train=False)

    def _changed_topic(self, text: str, edit: TopicEdit) -> str:
        if edit.action == "dismiss":
            return dismiss(text, edit.instance)
        if edit.action == "accept" and edit.concept:
            return accept(text, [(edit.concept, edit.instance)])
        name = "-".join((edit.concept or edit.instance).lower().split())
        if any(role.concept.lower() == name for role in self.corrector.structure.roles):
            raise UsageError(f"The topic has the concept {name!r} already.")
        return add_concept(text, name, edit.kind)

    def start(self, train: bool) -> None:
        """What is asked for while a job runs becomes one more job."""
        with self._lock:
            self._waiting.append(train)
            if not self._progress:
                self._progress = "Starting", 0, None
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._lock:
                asked, self._waiting = self._waiting, []
                if not asked:
                    self._jobs += 1
                    self._progress = None
                    return
            try:
                self._job(train=any(asked))
                self._error = ""
            except Exception as error:  # The user must hear of it, and be able to try again.
                if not isinstance(error, UnrenderError):
                    logging.getLogger("unrender").exception("The rebuild failed")
                self._error = f"The rebuild failed: {error}"

    def _job(self, train: bool) -> None:
        project = self.project
        if train:
            on_progress.set(lambda _, done, total: self._tell("Training", done, total))
            project.train(project.model, [project.corrections] * project.has_corrections())
        on_progress.set(lambda step, done, total: self._tell(STAGES.get(step), done, total))
        before, edition = self.edition.built, project.build()
        self.corrector.built, self.edition = edition.built, edition
        self.corrector.structure = load_topic(project.topic).structure
        self._changed, self._changes = _changes(before, edition.built)
        if train:
            on_progress.set(lambda *_: None)
            self._estimate = estimate(
                project, self.corrector, lambda *fold: self._tell("Estimating accuracy", *fold)
            )
            kept = file_digest(project.model).hex(), self._estimate
            replace_file(project.out / _ESTIMATE, json.encode(kept))

    def _tell(self, stage: str | None, done: int, total: int | None) -> None:
        self._progress = stage or (self._progress or ["Building"])[0], done, total

    def _read_estimate(self) -> Estimate | None:
        """That of an earlier review, if the model is still the same."""
        with suppress(OSError, DecodeError):
            data = (self.project.out / _ESTIMATE).read_bytes()
            model, kept = json.decode(data, type=tuple[str, Estimate | None])
            return kept if model == file_digest(self.project.model).hex() else None
        return None


def _changes(before: Built, after: Built) -> tuple[int, list[tuple[str, str]]]:
    """How many uncorrected pages have other tags now, and what the first gained and lost."""
    old, new = before.applied.documents.by_name(), after.applied.documents.by_name()
    changed = []
    for name in (name for name in new if name in old and name not in after.applied.files):
        if old[name].digest != new[name].digest:
            was, now = (_tags(Result[Node](refs[name], Node).load()) for refs in (old, new))
            if was != now:
                changed.append((name, _difference(was, now)))
    return len(changed), changed[:CHANGES]


def _tags(document: Node) -> Counter[tuple[str, str]]:
    """Confidences and reasons are left out, as every training changes those."""
    nodes = (node for child in document.children for node in child.walk())
    return Counter((node.tag, node.text()) for node in nodes if node.tag != TEXT)


def _difference(was: Counter[tuple[str, str]], now: Counter[tuple[str, str]]) -> str:
    gained, lost = (dict.fromkeys(tag for tag, _ in tags) for tags in (now - was, was - now))
    kinds = {
        "gained": [tag for tag in gained if tag not in lost],
        "lost": [tag for tag in lost if tag not in gained],
        "changed": [tag for tag in gained if tag in lost],
    }
    return "; ".join(f"{verb} {', '.join(tags)}" for verb, tags in kinds.items() if tags)
