"""Where batches run: in this process, in joblib's worker processes or on a Dask cluster."""

import gc
import multiprocessing
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError

from ...config.errors import UnrenderError, UsageError
from ...config.settings import YOUNG_OBJECTS
from .batch import Batch, Job
from .store import DamageError, Index, Refusal

BATCH = 128  # pages at most, which bounds the work that a killed run loses
FEW = 64  # this many pages are done before a worker process has started
DEATHS = 50  # of worker processes, after which no page is to blame
DASK_SECONDS = 30  # the wait for a scheduler, and for its first worker
STALL_SECONDS = 900  # the wait for any one batch on a cluster


class Workers:
    """Processes on this machine."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.deaths = 0

    def map(self, job: Job, pages: Batch) -> Iterator[Index]:
        """Run the job on the pages in batches, yielding each batch's results when it is done."""
        if self.count == 1 or len(pages) <= FEW:
            return map(job.run, _split(pages, BATCH))
        return self._surviving(job, pages)

    def _surviving(self, job: Job, pages: Batch) -> Iterator[Index]:
        """When a worker dies, halve what is left until the page that kills it, if any, is alone."""
        done: set[bytes] = set()
        try:
            for results in self._parallel(job, pages):
                done.update(results)
                yield results
        except TerminatedWorkerError as error:
            self.deaths += 1
            if self.deaths > DEATHS:
                raise UnrenderError("worker processes keep dying; try fewer --workers") from error
            if len(pages) == 1:
                cause = f"{job.rule.__name__} killed its process, perhaps for want of memory"
                yield {pages[0][0]: Refusal(cause, lasting=False)}
                return
            left = [page for page in pages if page[0] not in done]
            for half in _split(left, len(left) // 2 or 1):
                yield from self._surviving(job, half)

    def _parallel(self, job: Job, pages: Batch, timeout: float | None = None) -> Iterator[Index]:
        # Many batches for each worker, so that none idles long at the end of a step.
        batches = _split(pages, min(BATCH, len(pages) // (12 * self.count) + 1))
        run = Parallel(self.count, return_as="generator_unordered", batch_size=1, timeout=timeout)
        yield from run(delayed(Job.run)(job, batch) for batch in batches)


class Cluster(Workers):
    """Dask's workers. Its scheduler gives the batches of a dead one to the others."""

    def map(self, job: Job, pages: Batch) -> Iterator[Index]:
        from distributed import KilledWorker

        try:
            yield from self._parallel(job, pages, STALL_SECONDS)
        except DamageError as error:
            raise DamageError(f"{error}. Do all workers see the cache at that path?") from error
        except (KilledWorker, CancelledError, multiprocessing.TimeoutError) as error:
            cause = str(error) or "no worker answers"
            raise UnrenderError(f"the Dask cluster failed: {cause}") from error


def _split(pages: Batch, size: int) -> Iterator[Batch]:
    return (pages[start : start + size] for start in range(0, len(pages), size))


@contextmanager
def start_workers(count: int | None, dask: str | None) -> Iterator[Workers]:
    if dask is None:
        with parallel_config("loky", initializer=_prepare, initargs=(os.getpid(),)):
            yield Workers(count or cpu_count())
    else:
        with _dask_client(dask) as client, parallel_config("dask"):
            # joblib would run a single job here, not on the cluster.
            yield Cluster(max(count or sum(client.nthreads().values()), 2))


def _dask_client(address: str) -> Any:
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise UsageError("--dask needs the extra: pip install 'unrender[dask]'") from error
    try:
        client = distributed.Client(address, timeout=DASK_SECONDS)
    except (OSError, ValueError) as error:
        raise UnrenderError(f"no Dask scheduler answers at {address}") from error
    try:
        client.wait_for_workers(1, DASK_SECONDS)
    except TimeoutError as error:
        client.close()
        raise UnrenderError(f"the Dask scheduler at {address} has no workers") from error
    return client


def _prepare(parent: int) -> None:
    def end_with_parent() -> None:
        """joblib's workers do not notice when the build is killed."""
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    gc.set_threshold(YOUNG_OBJECTS)
    threading.Thread(target=end_with_parent, daemon=True).start()
