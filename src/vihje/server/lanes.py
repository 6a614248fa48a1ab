"""Queues that gather the requests that wait into one batch. A request never waits for company."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

from fastapi import HTTPException

from vihje.document import Document

Work = Callable[[list[Document]], list[Document]]  # requests whose work is equal share a batch
MOST_WAITING = 256  # requests in a lane
# Turns of the event loop between batches, in which it sends the answers and reads what has come
# since. Otherwise clients stay in two crowds that take turns, in batches of half the size.
TURNS = 6
SHORT = 20_000  # characters, of a short request and of a batch of them


@dataclass(eq=False)
class _Job:
    work: Work
    documents: list[Document]
    result: asyncio.Future[list[Document]]
    size: int


class Lane:
    """Only the event loop touches its state, so it needs no lock."""

    def __init__(self, threads: int) -> None:
        self.waiting: list[_Job] = []
        self.done = 0  # documents
        self._pool, self._threads = ThreadPoolExecutor(threads), threads
        self._workers: list[asyncio.Task[None]] = []

    async def __call__(self, work: Work, documents: list[Document]) -> list[Document]:
        if len(self.waiting) >= MOST_WAITING:
            raise busy()
        job = _Job(work, documents, asyncio.get_running_loop().create_future(), size(documents))
        self.waiting.append(job)
        self._workers = [worker for worker in self._workers if not worker.done()]
        if len(self._workers) < self._threads:
            self._workers.append(asyncio.create_task(self._work()))
        return await job.result

    async def _work(self) -> None:
        while self.waiting:
            jobs = self._gather()
            documents = [document for job in jobs for document in job.documents]
            running = asyncio.wrap_future(self._pool.submit(jobs[0].work, documents))
            await asyncio.wait([running])
            self._answer(jobs, running)
            for _ in range(TURNS):
                await asyncio.sleep(0)

    def _gather(self) -> list[_Job]:
        first, *others = self.waiting
        jobs, room, self.waiting = [first], SHORT - first.size, []
        for job in others:
            if job.size <= room and job.work == first.work:
                jobs.append(job)
                room -= job.size
            else:
                self.waiting.append(job)
        return jobs

    def _answer(self, jobs: list[_Job], running: asyncio.Future[list[Document]]) -> None:
        error = running.exception()  # not a document's own, which is in its record
        done = iter([] if error else running.result())
        for job in jobs:
            own = [*islice(done, len(job.documents))]
            self.done += len(own)
            if job.result.cancelled():
                continue
            if error:
                job.result.set_exception(error)
            else:
                job.result.set_result(own)


class Lanes:
    """A request waits only behind its like: short or long, and with or without a network."""

    def __init__(self, jobs: int) -> None:
        # Short and light work is mostly Python's own, which a second thread would only slow.
        self.named = {"quick": Lane(1), **{n: Lane(jobs) for n in ("long", "neural", "both")}}

    def choose(self, documents: list[Document], is_neural: bool) -> Lane:
        if size(documents) > SHORT:
            return self.named["both" if is_neural else "long"]
        return self.named["neural" if is_neural else "quick"]


def size(documents: list[Document]) -> int:
    """The work in characters. The shortest document costs as much as a line."""
    return sum(len(document.titled_text) + 100 for document in documents)


def busy() -> HTTPException:
    return HTTPException(429, "Too much work is waiting. Ask again shortly.", {"Retry-After": "1"})
