"""The interface of thread, process and Dask pools, and collecting their results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from vihje.batch.tasks import BatchResult, Task
from vihje.errors import VihjeError
from vihje.failures import failed

MAX_CRASHES = 5  # consecutive documents; more suggests that the documents are not the cause
ResultGetter = Callable[[], BatchResult]  # blocks until the result is ready


class CrashError(Exception):
    """A worker process died during a task, from a crash in native code or lack of memory."""


class Pool(Protocol):
    @property
    def max_pending(self) -> int:
        """The number of tasks to keep in flight so that no worker is idle."""

    def submit(self, task: Task) -> ResultGetter: ...

    def close(self) -> None:
        """Drop the tasks that are left, and end any process that was started."""


def ordered_results(pool: Pool, tasks: Iterable[Task]) -> Iterator[BatchResult]:
    waiting: deque[tuple[Task, ResultGetter]] = deque()
    crashes = 0

    def result(task: Task, get_result: ResultGetter, is_retry: bool = False) -> BatchResult:
        nonlocal crashes
        try:
            done = get_result()
        except CrashError as error:
            if not is_retry:  # retry each document alone to find the one that crashes
                retries = [(one, pool.submit(one)) for one in task.one_by_one()]
                return _joined([result(one, getter, True) for one, getter in retries])
            if (crashes := crashes + 1) >= MAX_CRASHES:
                remedy = "Give them more memory, or start fewer with --jobs."
                raise VihjeError(f"Workers die one after another. {remedy}") from error
            return BatchResult.of([failed(task.parts[0], "A worker", "it died twice")], task.forms)
        crashes = 0
        return done

    for task in tasks:
        waiting.append((task, pool.submit(task)))
        while len(waiting) >= pool.max_pending:
            yield result(*waiting.popleft())
    while waiting:
        yield result(*waiting.popleft())


def _joined(parts: list[BatchResult]) -> BatchResult:
    documents = [document for part in parts for document in part.documents]
    return BatchResult(len(parts), b"".join(part.lines for part in parts), documents)
