"""Who is told of a run's steps. Flows tell Prefect; the quick commands tell nobody."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

# Called with a step's name, the pages that it has done and the pages that it has to do, if known.
STAGES = {
    "read": "Reading",
    "parse": "Parsing",
    "style": "Finding headings",
    "tokenize": "Finding concepts",
    "identify": "Finding concepts",
    "ask": "Asking the reader",
    "answer": "Finding concepts",
    "paths": "Finding the schema",
    "map": "Fitting pages to the schema",
    "rows": "Making tables",
    "sheet": "Making the report",
    "write": "Writing",
}
"""The work in the user's words, by the step with which each stage begins."""

on_progress: ContextVar[Callable[[str, int, int | None], None]] = ContextVar(
    "on_progress", default=lambda step, done, total: None
)

asked_at: ContextVar[float | None] = ContextVar("asked_at", default=None)


@contextmanager
def waiting() -> Iterator[None]:
    """The user waits from here on, unless they do already. Runs record it as their `startup`."""
    token = asked_at.set(asked_at.get() or time.perf_counter())
    try:
        yield
    finally:
        asked_at.reset(token)


class Tracker:
    reuse = True
    """Whether the results of earlier runs may be used."""

    def task(
        self,
        name: str,
        work: Callable[[], bool | None],
        after: Sequence[object] = (),
        key: bytes | None = None,
        cached: bool = False,
    ) -> object:
        """Do one step's work, unless its results are `cached`. Returns a token for `after`.

        Work that turns out to have nothing to do returns False.
        """
        if not cached:
            work()
        return None

    def show(self, key: str, markdown: str) -> None:
        """Attach something to the run, for people to read."""
