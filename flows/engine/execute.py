"""Carrying out a flow's steps, from an empty `Run` to files in the output folder."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...config.errors import UnrenderError
from ...config.settings import Resources, cache_folder
from .output import publish
from .record import Record
from .run import Run
from .store import DamageError, StepStore
from .summary import artifacts
from .tracker import Tracker, asked_at, on_progress
from .workers import start_workers


def execute(
    steps: Callable[[Run], object],
    out: Path | None,
    resources: Resources,
    tracker: Tracker | None = None,
    flow: str = "build",
) -> Record:
    """Run the steps and write their files. Each `flow` removes only its own stale files."""
    cache, tracker = cache_folder(resources.cache), tracker or Tracker()
    try:
        with start_workers(resources.workers, resources.dask) as workers:
            started = time.perf_counter()
            run = _mending(lambda: Run(cache, workers, tracker), steps, out, flow)
            run.record.seconds = round(time.perf_counter() - started, 3)
            run.record.startup = round(started - (asked_at.get() or started), 3)
        if out and flow != "outline":  # There, run.json would be the outline of run.html.
            publish(out, {"run.json": run.record.to_json()}, "run", run.record.summary)
    except OSError as error:
        raise UnrenderError(_fault(error, cache, out)) from error
    for key, markdown in artifacts(run.record).items():
        tracker.show(key, markdown)
    return run.record


def _fault(error: OSError, cache: Path, out: Path | None) -> str:
    place = error.filename or " or ".join(str(folder) for folder in (cache, out) if folder)
    return f"cannot write to {place}: {error.strerror or error}"


def _mending(
    start: Callable[[], Run], steps: Callable[[Run], object], out: Path | None, flow: str
) -> Run:
    """Damage shows only when a result is read. Then all of it is dropped, and we start over."""
    run = start()
    try:
        return _attempt(run, steps, out, flow)
    except DamageError:
        for folder in run.cache.glob("steps/*"):
            StepStore(folder).drop_damaged()
        return _attempt(start(), steps, out, flow)


def _attempt(run: Run, steps: Callable[[Run], object], out: Path | None, flow: str) -> Run:
    steps(run)
    run.record.failed = run.failures()
    if out and not run.record.all_refused:  # A crawl gone wrong must not empty the repository.
        on_progress.get()("write", 0, None)
        write = partial(publish, out, run.outputs, flow, run.record.summary, run.spared)
        run.tracker.task("write", write, run.writers)
    return run
