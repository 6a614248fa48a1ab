"""The one seam for threads, processes and Dask: tasks go in, and results come out in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from vihje.batch.tasks import BatchResult, Task
from vihje.errors import VihjeError
from vihje.failures import failed

MOST_CRASHES = 5  # documents in a row, after which the fault is hardly theirs
Promise = Callable[[], BatchResult]  # waits for the result


class CrashError(Exception):
    """The worker died with the task: of a fault in native code, or for want of memory."""


class Pool(Protocol):
    @property
    def width(self) -> int:
        """How many tasks to have under way, so that no worker waits."""

    def submit(self, task: Task) -> Promise: ...

    def close(self) -> None:
        """Drop the tasks that are left, and end any process that was started."""


def ordered_results(pool: Pool, tasks: Iterable[Task]) -> Iterator[BatchResult]:
    waiting: deque[tuple[Task, Promise]] = deque()
    crashes = 0

    def result(task: Task, promise: Promise, is_retry: bool = False) -> BatchResult:
        nonlocal crashes
        try:
            done = promise()
        except CrashError as error:
            if not is_retry:  # the cause may be one of its documents, or none
                alone = [(one, pool.submit(one)) for one in task.one_by_one()]
                return _joined([result(one, promised, True) for one, promised in alone])
            if (crashes := crashes + 1) >= MOST_CRASHES:
                remedy = "Give them more memory, or start fewer with --jobs."
                raise VihjeError(f"Workers die one after another. {remedy}") from error
            return BatchResult.of([failed(task.parts[0], "A worker", "it died twice")], task.forms)
        crashes = 0
        return done

    for task in tasks:
        waiting.append((task, pool.submit(task)))
        while len(waiting) >= pool.width:
            yield result(*waiting.popleft())
    while waiting:
        yield result(*waiting.popleft())


def _joined(parts: list[BatchResult]) -> BatchResult:
    documents = [document for part in parts for document in part.documents]
    return BatchResult(len(parts), b"".join(part.lines for part in parts), documents)
