"""Who is told of a run's steps. Flows tell Prefect; the quick commands tell nobody."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar

# Called with a step's name, the pages that it has done and the pages that it has to do, if known.
on_progress: ContextVar[Callable[[str, int, int | None], None]] = ContextVar(
    "on_progress", default=lambda step, done, total: None
)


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
