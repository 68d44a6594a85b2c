"""Where batches run: in this process, in joblib's worker processes or on a Dask cluster."""

import gc
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import AbstractContextManager, closing
from functools import cached_property, partial
from importlib import import_module
from itertools import islice
from typing import Any

from ...config.errors import UnrenderError, UsageError
from ...config.settings import YOUNG_OBJECTS
from .batch import Batch, Call, pages_in
from .store import DamageError, Index, Refusal

BATCH = 128  # pages at most, which bounds the work that a killed run loses
FEW = 64  # this many pages are done before a worker process has started
DEATHS = 50  # of worker processes, after which no page is to blame
DASK_SECONDS = 30  # the wait for a scheduler, and for a worker when it has none
CHECK_SECONDS = 5
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Workers:
    """Processes on this machine. They start with the first large step, and end with the run."""

    def __init__(self, count: int | None) -> None:
        self.asked, self.deaths = count, 0
        self.pool: Any = None

    @cached_property
    def count(self) -> int:
        return self.asked or import_module("joblib").cpu_count()

    def map(self, call: Call, pages: Batch) -> Iterator[Index]:
        """Make the call on the pages in batches, yielding each batch's results when it is done."""
        if pages_in(pages) <= FEW or self.count == 1:
            return map(call.run, _split(pages, BATCH))
        return self._surviving(call, pages)

    def close(self) -> None:
        if self.pool:
            self.pool.shutdown(kill_workers=True)
            self.pool = None

    def _surviving(self, call: Call, pages: Batch) -> Iterator[Index]:
        """When a worker dies, halve what is left until the page that kills it, if any, is alone."""
        done: set[bytes] = set()
        try:
            # Many batches for each worker, so that none idles long at the end of a step.
            size = min(BATCH, len(pages) // (12 * self.count) + 1)
            for results in self._parallel(call, _split(pages, size)):
                done.update(results)
                yield results
        except BrokenExecutor as error:
            self.deaths += 1
            if self.deaths > DEATHS:
                raise UnrenderError("worker processes keep dying; try fewer --workers") from error
            if len(pages) == 1:
                cause = f"{call.rule.__name__} killed its process, perhaps for want of memory"
                yield {pages[0][0]: Refusal(cause, lasting=False)}
                return
            left = [page for page in pages if page[0] not in done]
            for half in _split(left, len(left) // 2 or 1):
                yield from self._surviving(call, half)

    def _parallel(self, call: Call, batches: Iterator[Batch]) -> Iterator[Index]:
        from joblib.externals.loky import ProcessPoolExecutor

        self.pool = self.pool or ProcessPoolExecutor(
            self.count, initializer=_prepare, initargs=(os.getpid(),), env=ONE_THREAD
        )
        waiting: set[Future[Index]] = set()
        try:
            # With more than its queue holds, loky prints a traceback when it is told to stop.
            while waiting := waiting | {
                self.pool.submit(Call.run, call, batch)
                for batch in islice(batches, 2 * self.count - len(waiting))
            }:
                done, waiting = wait(waiting, return_when=FIRST_COMPLETED)
                yield from map(Future.result, done)
        except BaseException:
            self.close()
            raise


class Cluster(Workers):
    """Dask's workers. Its scheduler gives the batches of a dead one to the others."""

    def __init__(self, count: int | None, address: str) -> None:
        self.address, self.client = address, _dask_client(address)
        super().__init__(count or sum(self.client.nthreads().values()))

    def map(self, call: Call, pages: Batch) -> Iterator[Index]:
        return self._surviving(call, pages)

    def close(self) -> None:
        self.client.close()

    def _parallel(self, call: Call, batches: Iterator[Batch]) -> Iterator[Index]:
        from distributed import KilledWorker

        waiting = set()
        try:
            waiting = {self.client.submit(partial(Call.run, call, b), pure=False) for b in batches}
            while waiting:
                for future in self._some_of(waiting):
                    waiting.remove(future)
                    yield future.result()
        except KilledWorker as error:
            self.client.cancel(list(waiting))  # Or they would go on killing workers.
            raise BrokenExecutor from error
        except DamageError as error:
            raise DamageError(f"{error}. Do all workers see the cache at that path?") from error
        except Exception as error:
            if isinstance(error, CancelledError) or self.client.status != "running":
                raise UnrenderError(f"the Dask scheduler at {self.address} was lost") from error
            raise

    def _some_of(self, futures: set[Any]) -> set[Any]:
        """Those that are done, however long that takes, while the cluster has a worker."""
        distributed = import_module("distributed")
        while True:
            try:
                return set(distributed.wait(futures, CHECK_SECONDS, FIRST_COMPLETED).done)
            except TimeoutError:
                _await_worker(self.client, self.address)


def _split(pages: Batch, size: int) -> Iterator[Batch]:
    return (pages[start : start + size] for start in range(0, len(pages), size))


def start_workers(count: int | None, dask: str | None) -> AbstractContextManager[Workers]:
    return closing(Workers(count) if dask is None else Cluster(count, dask))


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
        _await_worker(client, address)
    except UnrenderError:
        client.close()
        raise
    return client


def _await_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, DASK_SECONDS)
    except TimeoutError as error:
        raise UnrenderError(f"the Dask scheduler at {address} has no workers") from error


def _prepare(parent: int) -> None:
    def end_with_parent() -> None:
        """joblib's workers do not notice when the build is killed."""
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    gc.set_threshold(YOUNG_OBJECTS)
    threading.Thread(target=end_with_parent, daemon=True).start()
