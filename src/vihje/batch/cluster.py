"""A pool of workers on other machines, reached through a Dask scheduler."""

import logging
import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import count
from typing import Any

from vihje import __version__
from vihje.batch.pool import CrashError, ResultGetter
from vihje.batch.spec import JobSpec
from vihje.batch.tasks import Analyze, BatchResult, Task
from vihje.cores import limit_cores
from vihje.errors import VihjeError, needs_extra, problem
from vihje.failures import FATAL, read_all

with needs_extra("cluster"):
    import distributed

log = logging.getLogger(__name__)

CONNECT_TIMEOUT = 10  # seconds
RECOUNT_INTERVAL = 2  # seconds between counts of the workers, which come and go
LOAD_LOCK = threading.Lock()


class DaskPool:
    def __init__(self, address: str, spec: JobSpec) -> None:
        self._address, self._work = address, RemoteJob(spec, __version__)
        with self._reporting_errors():
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=CONNECT_TIMEOUT, set_as_default=False
            )
        self._numbers = count()
        self._threads, self._counted = 0, float("-inf")
        if self.max_pending == 1:
            log.info("%s has no workers yet. The job starts when one comes.", address)

    @property
    def max_pending(self) -> int:
        if time.monotonic() > self._counted + RECOUNT_INTERVAL:
            with self._reporting_errors():
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return 4 * self._threads + 1

    def submit(self, task: Task) -> ResultGetter:
        """Earlier tasks get a higher priority, because results are written in order."""
        task = Task(read_all(task.parts), task.forms)  # only this machine need see the input
        number = next(self._numbers)
        key = ("vihje", self._client.id, number)
        with self._reporting_errors():
            future = self._client.submit(self._work, task, key=key, priority=-number)
        return partial(self._result, future)

    def close(self) -> None:
        self._client.close()

    def _result(self, future: Any) -> BatchResult:
        try:
            with self._reporting_errors():
                done: BatchResult = future.result()
        except distributed.KilledWorker as error:
            raise CrashError from error
        return done

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, CancelledError, RuntimeError, ValueError, ImportError) as error:
            remedy = "Check that the Dask scheduler runs there, and that it and workers have Vihje."
            raise problem(self._address, f"the cluster cannot be used ({error})", remedy) from error


class RemoteJob:
    """The callable that Dask runs on a worker for each task."""

    def __init__(self, spec: JobSpec, release: str) -> None:
        self.spec, self.release = spec, release

    def __call__(self, task: Task) -> BatchResult:
        try:
            with LOAD_LOCK:
                analyze = _loaded(self.spec, self.release)
            return task(analyze)
        except FATAL as error:
            raise VihjeError(f"On the worker {socket.gethostname()}: {error}") from error


@lru_cache(maxsize=2)  # two jobs may share a cluster
def _loaded(spec: JobSpec, release: str) -> Analyze:
    if __version__ != release:
        raise VihjeError(f"Vihje is version {__version__}. Install {release}, as here.")
    for path, is_there in spec.differences():
        cause = (
            "this has changed since the job began" if is_there else "the worker cannot find this"
        )
        raise problem(path, cause, "Keep it on a shared disk, at one path for all machines.")
    limit_cores(distributed.get_worker().state.nthreads)
    return spec.load(spec.settings)
