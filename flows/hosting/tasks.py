"""Steps as Prefect tasks."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import Task, get_client
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.events.worker import EventsWorker
from prefect.exceptions import ObjectNotFound
from prefect.logging.handlers import APILogWorker

from ..engine.tracker import Tracker

_latest: deque[UUID | None] = deque(maxlen=1)  # the last task run of this process


class PrefectTracker(Tracker):
    """Prefect caches each task under our key, but it cannot check the files behind a result.

    So a task whose files are not all there is told to refresh, and then computes only what is
    missing. Either way its files are verified when they are read.
    """

    def __init__(self, cache: Path) -> None:
        self.storage = cache / "tasks"

    def task(
        self,
        name: str,
        work: Callable[[], None],
        after: Sequence[object] = (),
        key: bytes | None = None,
        cached: bool = False,
    ) -> object:
        def step(inputs: Sequence[object]) -> dict[str, str]:
            work()
            return {"step": name}

        caching: dict[str, Any] = {"cache_policy": NO_CACHE}
        if key:
            caching = {
                "cache_key_fn": lambda context, arguments: f"{name}-{key.hex()}",
                "refresh_cache": not cached,
                "persist_result": True,
                "result_storage": self.storage,
                "result_serializer": "json",
            }
        state = Task(step, name=name, task_run_name=name, **caching)(after, return_state=True)
        _latest.append(state.state_details.task_run_id)
        return state.result()

    def show(self, key: str, markdown: str) -> None:
        create_markdown_artifact(markdown, key)


def wait_for_history(seconds: float = 30) -> None:
    """Task runs reach the server's database in the background. Wait until the last one has."""
    EventsWorker.drain_all(seconds)
    APILogWorker.drain_all(seconds)
    deadline = time.monotonic() + seconds
    with get_client(sync_client=True) as client:
        while _latest and _latest[0] and time.monotonic() < deadline:
            with suppress(ObjectNotFound):
                if (state := client.read_task_run(_latest[0]).state) and state.is_final():
                    _latest.clear()
            time.sleep(0.1)
