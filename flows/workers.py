"""Where batches run: in this process, in joblib's worker processes or on a Dask cluster."""

import gc
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from joblib import Parallel, cpu_count, delayed, parallel_config

from ..config.errors import UnrenderError, UsageError
from ..config.settings import YOUNG_OBJECTS
from .batch import Batch, Job
from .cache.store import Index

BATCH = 128  # pages at most, which bounds the work that a killed run loses
FEW = 64  # this many pages are done before a worker process has started
DASK_SECONDS = 10  # the wait for a scheduler


class Workers:
    def __init__(self, count: int, remote: bool = False) -> None:
        self.count = count
        self.remote = remote

    def map(self, job: Job, pages: Batch) -> Iterator[Index]:
        """Run the job on the pages in batches, yielding each batch's results when it is done."""
        if not self.remote and (self.count == 1 or len(pages) <= FEW):
            yield from map(job.run, _split(pages, BATCH))
            return
        batches = _split(pages, min(BATCH, len(pages) // (4 * self.count) + 1))
        parallel = Parallel(self.count, return_as="generator_unordered", batch_size=1)
        try:
            yield from parallel(delayed(Job.run)(job, batch) for batch in batches)
        except BrokenExecutor as error:
            raise UnrenderError(
                "a worker process was killed, perhaps for want of memory. "
                "Finished work is kept: run again, with fewer --workers if need be"
            ) from error


def _split(pages: Batch, size: int) -> Iterator[Batch]:
    return (pages[start : start + size] for start in range(0, len(pages), size))


@contextmanager
def start_workers(count: int | None, dask: str | None) -> Iterator[Workers]:
    if dask is None:
        with parallel_config("loky", initializer=_prepare, initargs=(os.getpid(),)):
            yield Workers(count or cpu_count())
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise UsageError("--dask needs the extra: pip install 'unrender[dask]'") from error
    try:
        client = Client(dask, timeout=DASK_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UnrenderError(f"no Dask scheduler answers at {dask}: {error}") from error
    with client, parallel_config("dask"):
        threads = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        yield Workers(max(count or threads, 2), remote=True)


def _prepare(parent: int) -> None:
    def end_with_parent() -> None:
        """joblib's workers do not notice when the build is killed."""
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    gc.set_threshold(YOUNG_OBJECTS)
    threading.Thread(target=end_with_parent, daemon=True).start()
