"""Micro-batching: queued requests are analysed together, with no delay to fill a batch."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

from vihje.document import Document
from vihje.server.problems import busy

Work = Callable[[list[Document]], list[Document]]  # requests whose work is equal share a batch
MAX_WAITING = 256  # requests in one queue
# Event loop iterations between batches, in which it sends answers and reads new requests.
# Without them the clients split into two groups that alternate, and batches are half the size.
LOOP_ITERATIONS = 6
MAX_SHORT_SIZE = 20_000  # characters, in a short request and in a batch of them


@dataclass(eq=False)
class _Job:
    work: Work
    documents: list[Document]
    result: asyncio.Future[list[Document]]
    size: int


class MicroBatcher:
    """One queue and its threads. Only the event loop touches its state, so it needs no lock."""

    def __init__(self, threads: int) -> None:
        self.waiting: list[_Job] = []
        self.done = 0  # documents
        self._pool, self._threads = ThreadPoolExecutor(threads), threads
        self._workers: list[asyncio.Task[None]] = []

    async def __call__(self, work: Work, documents: list[Document]) -> list[Document]:
        if len(self.waiting) >= MAX_WAITING:
            raise busy()
        job = _Job(work, documents, asyncio.get_running_loop().create_future(), _size(documents))
        self.waiting.append(job)
        self._workers = [worker for worker in self._workers if not worker.done()]
        if len(self._workers) < self._threads:
            self._workers.append(asyncio.create_task(self._work()))
        return await job.result

    async def _work(self) -> None:
        while self.waiting:
            jobs = self._next_batch()
            documents = [document for job in jobs for document in job.documents]
            running = asyncio.wrap_future(self._pool.submit(jobs[0].work, documents))
            await asyncio.wait([running])
            self._answer(jobs, running)
            for _ in range(LOOP_ITERATIONS):
                await asyncio.sleep(0)

    def _next_batch(self) -> list[_Job]:
        first, *others = self.waiting
        jobs, capacity, self.waiting = [first], MAX_SHORT_SIZE - first.size, []
        for job in others:
            if job.size <= capacity and job.work == first.work:
                jobs.append(job)
                capacity -= job.size
            else:
                self.waiting.append(job)
        return jobs

    def _answer(self, jobs: list[_Job], running: asyncio.Future[list[Document]]) -> None:
        error = running.exception()  # of the whole batch: a document's own is in its record
        done = iter([] if error else running.result())
        for job in jobs:
            results = [*islice(done, len(job.documents))]
            self.done += len(results)
            if job.result.cancelled():
                continue
            if error:
                job.result.set_exception(error)
            else:
                job.result.set_result(results)


class Queues:
    """Short and long requests, with and without a neural layer, each have their own queue."""

    def __init__(self, jobs: int) -> None:
        # Quick work is mostly pure Python, which a second thread would only slow down.
        threads = {"quick": 1, "long": jobs, "neural": jobs, "both": jobs}
        self.batchers = {name: MicroBatcher(count) for name, count in threads.items()}

    def choose(self, documents: list[Document], is_neural: bool) -> MicroBatcher:
        if _size(documents) > MAX_SHORT_SIZE:
            return self.batchers["both" if is_neural else "long"]
        return self.batchers["neural" if is_neural else "quick"]


def _size(documents: list[Document]) -> int:
    """Estimate the work in characters, with a fixed overhead for each document."""
    return sum(len(document.titled_text) + 100 for document in documents)
