"""This machine's cores: threads, which hand their tasks to processes once a job proves long."""

import gc
import logging
import multiprocessing
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from pickle import PicklingError

import psutil

from vihje.batch.pool import CrashError, Promise
from vihje.batch.spec import JobSpec
from vihje.batch.tasks import Analyze, BatchResult, Task
from vihje.cores import use_only
from vihje.failures import FATAL

log = logging.getLogger(__name__)

SPAWN_AFTER = 2.0  # seconds of work in threads, which is about what starting a process costs
WORKER_MEMORY = 500_000_000  # with its caches of words full
ONE_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class LocalPool:
    """Without a spec it keeps to threads, which share the models that are loaded."""

    def __init__(self, analyze: Analyze, jobs: int, spec: JobSpec | None) -> None:
        if spec:
            jobs = min(jobs, psutil.virtual_memory().available // WORKER_MEMORY or 1)
        may_spawn = jobs > 1 and not multiprocessing.current_process().daemon
        self.width = 2 * jobs + 1
        self._analyze, self._spec = analyze, spec if may_spawn else None
        self._threads = ThreadPoolExecutor(jobs, "vihje-batch")
        self._workers: dict[int, Worker] = {}  # by the thread that waits for each
        self._starting = threading.Lock()
        self._spent = 0.0

    def submit(self, task: Task) -> Promise:
        return self._threads.submit(self._do, task).result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._starting:
            self._spec = None
        for worker in [*self._workers.values()]:
            worker.end()

    def _do(self, task: Task) -> BatchResult:
        if self._spent >= SPAWN_AFTER and (worker := self._worker()):
            try:
                if done := worker.do(task):
                    return done
            except CrashError:
                self._workers.pop(threading.get_ident()).end()
                raise
        start = time.thread_time()
        done = task(self._analyze)
        self._spent += time.thread_time() - start
        return done

    def _worker(self) -> "Worker | None":
        """This thread's own. Where none can be had, the threads go on by themselves."""
        thread = threading.get_ident()
        try:
            with self._starting:
                if not self._spec:
                    return None
                if thread in self._workers:
                    return self._workers[thread]
                worker = self._workers[thread] = Worker(self._spec)
            if worker.is_ready():
                return worker
        except OSError:
            log.debug("No process could be started.", exc_info=True)
        self._spec = None
        return None


class Worker:
    """A process with a pipe of its own.

    An executor's processes share a queue, which hangs if one is killed while it writes there.
    """

    def __init__(self, spec: JobSpec) -> None:
        from loky.backend import get_context  # which, unlike spawn, does not run the user's script

        context = get_context("loky")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(spec, theirs), daemon=True, env=ONE_THREAD
        )
        with theirs:
            self._process.start()

    def is_ready(self) -> bool:
        """Waits until it has loaded the models, which must not have changed meanwhile."""
        with suppress(EOFError):
            return bool(self._pipe.recv())
        return False

    def do(self, task: Task) -> BatchResult | None:
        """None if the task cannot travel, as when its metadata holds objects of the user's own."""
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
    use_only(1)
    with suppress(EOFError, *FATAL):
        logging.disable()  # the parent has said all that there is to say of the models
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
