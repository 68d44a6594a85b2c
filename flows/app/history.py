"""Undo and redo of what the user does in the review. It is on disk, so it outlasts a restart.

A step holds the digests of its files before and after it, and each content is kept by its digest.
A step is reverted only while its files are as it left them, so no other writer's work is lost.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from filelock import FileLock
from msgspec import DecodeError, Meta, Struct, json

from ...config.errors import UsageError
from ..engine.codec import digest
from ..engine.files import replace_file

TOPIC, THRESHOLDS, ON_TOPIC = "/topic", "/thresholds", "/on-topic"
"""The subjects that are not pages. No page's name begins with a slash."""
_KEPT = 2000  # steps

Digest = Annotated[str, Meta(pattern="^[0-9a-f]*$")]
"""An empty one stands for no file."""


class Step(Struct):
    label: str
    subject: str
    """The page whose correction it changed, or one of the other subjects."""
    shown: str
    """The subject that was on show."""
    before: list[Digest]
    after: list[Digest]
    undone: bool = False


class History:
    def __init__(self, folder: Path, files_of: Callable[[str], Sequence[Path]]) -> None:
        """`files_of` gives the files of a subject. No other file is ever written.

        The first is the user's, and tells whether another writer was at work. The rest are notes
        on it, which a build may update.
        """
        self._folder, self._files_of = folder, files_of

    def revision(self, subject: str) -> str:
        """Changes whenever the subject does."""
        return self._digests(subject)[0]

    @contextmanager
    def step(self, label: str, subject: str, shown: str) -> Iterator[None]:
        """Record what the block does to the subject's files. Other writers wait for it."""
        with self._lock():
            before = self._keep(subject)
            yield
            if (after := self._keep(subject)) != before:
                steps = [s for s in self._read() if not (s.undone and s.subject == subject)]
                self._write([*steps, Step(label, subject, shown, before, after)])

    def labels(self, shown: str) -> tuple[str, str]:
        """Of the steps that undo and redo would take while this subject is on show."""
        steps = self._read()
        undo, redo = (self._next(steps, shown, redo) for redo in (False, True))
        return undo.label if undo else "", redo.label if redo else ""

    def revert(self, shown: str, seen: str, redo: bool) -> Step:
        """Undo the subject's last step, or redo the last that was undone. `seen` is the revision
        that the user is looking at."""
        verb = "redo" if redo else "undo"
        with self._lock():
            if not (step := self._next(steps := self._read(), shown, redo)):
                raise UsageError(f"There is nothing to {verb} here.")
            if seen != self.revision(shown) or not self._fits(step):
                raise UsageError(f"This was changed elsewhere since, so nothing is {verb}ne.")
            wanted = [self._content(key) for key in (step.after if redo else step.before)]
            for file, content in zip(self._files_of(step.subject), wanted, strict=True):
                if content is None:
                    file.unlink(missing_ok=True)
                else:
                    replace_file(file, content)
            step.undone = not redo
            self._write(steps)
            return step

    def _next(self, steps: list[Step], shown: str, redo: bool) -> Step | None:
        """A concept or a mark that was added on a page is its step, until their file changes."""
        waiting = (step for step in (steps if redo else reversed(steps)) if step.undone == redo)
        own = (s for s in waiting if s.subject == shown or (s.shown == shown and self._fits(s)))
        return next(own, None)

    def _fits(self, step: Step) -> bool:
        return self.revision(step.subject) == (step.before if step.undone else step.after)[0]

    def _digests(self, subject: str) -> list[str]:
        files = self._files_of(subject)
        return [digest(file.read_bytes()).hex() if file.exists() else "" for file in files]

    def _keep(self, subject: str) -> list[str]:
        keys = self._digests(subject)
        for file, key in zip(self._files_of(subject), keys, strict=True):
            if key and not (self._folder / key).exists():
                replace_file(self._folder / key, file.read_bytes())
        return keys

    def _content(self, key: str) -> bytes | None:
        if key and not (self._folder / key).exists():
            raise UsageError(f"That version is no longer in {self._folder}.")
        return (self._folder / key).read_bytes() if key else None

    def _read(self) -> list[Step]:
        try:
            return json.decode((self._folder / "steps.json").read_bytes(), type=list[Step])
        except (FileNotFoundError, DecodeError):
            return []

    def _write(self, steps: list[Step]) -> None:
        replace_file(self._folder / "steps.json", json.encode(steps[-_KEPT:]))

    def _lock(self) -> FileLock:
        self._folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self._folder / "lock")
