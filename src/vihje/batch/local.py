"""A pool on this machine: threads, which pass their tasks to processes once a job grows long."""

import gc
import logging
import multiprocessing
import signal
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from pickle import PicklingError

import psutil

from vihje.batch.pool import CrashError, ResultGetter
from vihje.batch.spec import JobSpec
from vihje.batch.tasks import Analyze, BatchResult, Task
from vihje.cores import limit_cores
from vihje.failures import FATAL

log = logging.getLogger(__name__)

TASKS_PER_WORKER = 4  # one more process is started each time that so many have been submitted
LONG_JOB = 200  # tasks; after this many, the main process only reads and writes
POLL_INTERVAL = 0.02  # seconds between checks for a worker that has become ready
WORKER_MEMORY = 500_000_000  # with its caches of words full
ONE_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class LocalPool:
    """Without a `spec` it uses only threads, which share the loaded models."""

    def __init__(self, analyze: Analyze, jobs: int, spec: JobSpec | None) -> None:
        if spec:
            jobs = min(jobs, psutil.virtual_memory().available // WORKER_MEMORY or 1)
        may_spawn = jobs > 1 and not multiprocessing.current_process().daemon
        self.max_pending = 2 * jobs + 1
        self._analyze, self._spec = analyze, spec if may_spawn else None
        self._jobs, self._submitted, self._has_crashed = jobs, 0, False
        self._threads = ThreadPoolExecutor(jobs, "vihje-batch")
        self._workers: set[Worker] = set()
        self._idle: deque[Worker] = deque()
        self._own_turn = threading.Lock()  # a second thread here would only wait for the GIL

    def submit(self, task: Task) -> ResultGetter:
        self._submitted += 1
        works_too = self._submitted < LONG_JOB and not self._has_crashed
        if len(self._workers) < min(self._submitted // TASKS_PER_WORKER, self._jobs - works_too):
            self._start_worker()
        return self._threads.submit(self._do, task).result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._spec = None
        for worker in [*self._workers]:
            worker.end()

    def _start_worker(self) -> None:
        try:
            if spec := self._spec:
                self._workers.add(worker := Worker(spec))
                self._idle.append(worker)
        except OSError:
            log.debug("No process could be started.", exc_info=True)
            self._spec = None

    def _do(self, task: Task) -> BatchResult:
        """Run a task in a worker or in this process, whichever is free first."""
        if not self._spec:
            return task(self._analyze)
        while not (worker := self._ready_worker()):
            if self._has_crashed and not all(one.is_usable is False for one in [*self._workers]):
                time.sleep(POLL_INTERVAL)  # what killed a worker would kill the whole job here
            elif self._own_turn.acquire(timeout=POLL_INTERVAL):
                try:
                    return task(self._analyze)
                finally:
                    self._own_turn.release()
        try:
            done = worker.do(task)
        except CrashError:
            self._has_crashed = True
            self._start_worker()
            self._workers.remove(worker)
            worker.end()
            raise
        self._idle.append(worker)
        return done or task(self._analyze)

    def _ready_worker(self) -> "Worker | None":
        with suppress(IndexError):
            if (worker := self._idle.pop()).is_ready():
                return worker
            self._idle.appendleft(worker)  # those that are ready come first
        return None


class Worker:
    """A process with a pipe of its own.

    An executor's processes share a queue, which hangs if one is killed while it writes there.
    """

    def __init__(self, spec: JobSpec) -> None:
        from loky.backend import get_context  # which, unlike spawn, does not run the user's script

        context = get_context("loky")
        self._pipe, child_end = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(spec, child_end), daemon=True, env=ONE_THREAD
        )
        with child_end:
            self._process.start()
        self.is_usable: bool | None = None  # not known while it starts

    def is_ready(self) -> bool:
        """Whether it has loaded the models. If they have changed meanwhile, it never is ready."""
        try:
            if self.is_usable is None and self._pipe.poll():
                self.is_usable = self._pipe.recv()
        except (EOFError, OSError):
            self.is_usable = False
        return bool(self.is_usable)

    def do(self, task: Task) -> BatchResult | None:
        """Run a task. Return None if it cannot be pickled, as with custom objects in metadata."""
        try:
            self._pipe.send(task)
            reply: BatchResult | Exception | None = self._pipe.recv()
        except (PicklingError, AttributeError, TypeError):
            return None
        except (EOFError, OSError) as error:
            raise CrashError from error
        if isinstance(reply, Exception):
            raise reply
        return reply

    def end(self) -> None:
        self._process.terminate()
        self._process.join()


def _serve(spec: JobSpec, pipe: Connection) -> None:
    """The pipe closes when the parent ends, however it does, and so no worker is left behind."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    gc.set_threshold(100_000)  # records hold no cycles
    limit_cores(1)
    with suppress(EOFError, *FATAL):
        logging.disable()  # the parent has already logged these messages
        analyze = spec.load(spec.settings)
        logging.disable(logging.NOTSET)
        pipe.send(not any(spec.differences()))
        while True:
            pipe.send(_reply(pipe, analyze))


def _reply(pipe: Connection, analyze: Analyze) -> BatchResult | Exception | None:
    try:
        task: Task = pipe.recv()
    except (AttributeError, ImportError):  # a class that only the parent has
        return None
    try:
        return task(analyze)
    except FATAL as error:
        return error
