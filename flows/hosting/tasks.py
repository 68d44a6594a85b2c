"""Steps as Prefect tasks."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import Any, Self

from prefect import Task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.settings import get_current_settings
from prefect.states import Completed

from ...config.settings import make_private
from ..engine.tracker import Tracker
from .loopback import is_closed
from .server import last_task

log = logging.getLogger("unrender")


class PrefectTracker(Tracker):
    """Prefect caches each task under our key, but it cannot check the files behind a result.

    So a task whose files are not all there is told to refresh, and then computes only what is
    missing. Either way its files are verified when they are read.

    A local server that has died is told no more, as Prefect would retry each event for seconds.
    """

    def __init__(self, cache: Path) -> None:
        self.storage, self.settings = cache / "tasks", get_current_settings()
        self.reuse = not (self.settings.tasks.refresh_cache or self.settings.tasks.disable_caching)
        self.sender, self.sent = ThreadPoolExecutor(1), list[Future[object]]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._server_is_gone():
            log.warning("The Prefect server stopped answering, so it lacks the end of this run.")
            self.settings.client.max_retries = 0  # Or ending the flow run would take minutes.
        self.sender.shutdown()
        if failed := next(filter(None, map(Future.exception, self.sent)), None):
            log.warning(f"The Prefect server did not take an artifact: {failed}")

    def task(
        self,
        name: str,
        work: Callable[[], bool | None],
        after: Sequence[object] = (),
        key: bytes | None = None,
        cached: bool = False,
    ) -> object:
        if self._server_is_gone():
            return super().task(name, work, after, key, cached)

        def step(inputs: Sequence[object]) -> object:
            idle = cached or work() is False
            make_private(self.storage.parent)  # Or Prefect would make it, open to all.
            return Completed(name="Cached" if idle else "Completed", data={"step": name})

        caching: dict[str, Any] = {"cache_policy": NO_CACHE, "persist_result": False}
        if key and not self.settings.tasks.disable_caching:
            caching = {
                "cache_key_fn": lambda context, arguments: f"{name}-{key.hex()}",
                "refresh_cache": not cached,
                "persist_result": True,
                "result_storage": self.storage,
                "result_serializer": "json",
            }
        with _logging_as(name):
            state = Task(step, name=name, task_run_name=name, **caching)(after, return_state=True)
        last_task.append(state.state_details.task_run_id)
        return state.result()

    def show(self, key: str, markdown: str) -> None:
        """The steps go on meanwhile: a server that is busy with our tasks is slow to answer."""
        if not self._server_is_gone():
            send = partial(create_markdown_artifact, markdown, key)
            self.sent.append(self.sender.submit(copy_context().run, send))

    def _server_is_gone(self) -> bool:
        return is_closed(self.settings.api.url or "")


@contextmanager
def _logging_as(step: str) -> Iterator[None]:
    """The UI lists a run's log lines without their tasks."""

    def named(record: logging.LogRecord) -> bool:
        if getattr(record, "task_name", None) == step:
            record.msg = f"{step}: {record.msg}"
        return True

    logger = logging.getLogger("prefect.task_runs")
    logger.addFilter(named)
    try:
        yield
    finally:
        logger.removeFilter(named)
