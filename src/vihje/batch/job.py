"""From any number of documents to their results, in Python or in a file."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from vihje.batch.forecast import count_documents
from vihje.batch.pool import Pool, in_order
from vihje.batch.recipe import Recipe
from vihje.batch.tasks import Analyze, Batches, Done, Task, Wanted, size_of
from vihje.config import Settings
from vihje.cores import cores
from vihje.document import Document, batches
from vihje.failures import has_failed
from vihje.formats import as_documents
from vihje.formats.reading import Reading
from vihje.formats.writing import Output
from vihje.progress import Progress

log = logging.getLogger(__name__)

BATCH = 256, 100_000  # documents or characters
SLOW_BATCH = 256, 10_000  # for encoders on a CPU, so that a batch still takes only a second or two
NAMED_ERRORS = 10
Tap = Callable[[Iterable[Document]], Iterable[Document]]  # sees each result on its way out


@dataclass
class Summary:
    documents: int = 0
    resumed: int = 0  # of those, the ones that an earlier run had finished
    errors: int = 0  # documents that have an `error`
    failures: int = 0  # of those, the ones that could not be read or analyzed


@dataclass(frozen=True)
class Job:
    items: Iterable[object]
    settings: Settings
    analyze: Analyze
    recipe: Recipe
    # Processes share the models that are mapped, but each would have its own copy of an encoder.
    # Threads share that too, and suit it, since it runs without the interpreter's lock.
    has_encoder: bool

    def stream(self) -> Iterator[Document]:
        with closing(self._results(self._batches(), Wanted())) as results:
            for done in results:
                yield from done.documents

    def run(self, output: Output, tap: Tap | None) -> Summary:
        wanted = Wanted(
            lines=output.format == "jsonl" or bool(output.file),
            documents=output.format != "jsonl" or bool(tap),
        )
        summary = Summary()

        def write(results: Generator[Done, None, None], to: Output | None) -> None:
            count = partial(count_documents, self.items)
            with closing(results), Progress(count, hidden=output.is_terminal) as progress:
                _write(_noted(results, summary, progress), to, tap)

        if not output.file:
            write(self._results(self._batches(), wanted), output)
        else:
            from vihje.batch.journal import journal_for

            with journal_for(output, self.recipe.key, self._batches()) as journal:
                write(journal.results(self._results, wanted), journal.draft)
        if summary.errors > NAMED_ERRORS:
            log.warning("%d documents in all say what went wrong in 'error'.", summary.errors)
        return summary

    def _batches(self) -> Batches:
        parts = self.items.parts if isinstance(self.items, Reading) else as_documents(self.items)
        is_slow = self.has_encoder and self.settings.device == "cpu"
        return batches(parts, *(SLOW_BATCH if is_slow else BATCH), size_of)

    def _results(self, work: Batches, wanted: Wanted) -> Generator[Done, None, None]:
        tasks = (Task(parts, wanted) for parts in work)
        first = list(islice(tasks, 2))
        if len(first) < 2 and not self.settings.cluster:  # too short a job for even a thread
            yield from (task(self.analyze) for task in first)
        else:
            with closing(self._pool()) as pool:
                yield from in_order(pool, chain(first, tasks))

    def _pool(self) -> Pool:
        if self.settings.cluster:
            from vihje.batch.cluster import Cluster

            return Cluster(self.settings.cluster, self.recipe)
        from vihje.batch.local import Local

        jobs = self.settings.jobs or cores()
        return Local(self.analyze, jobs, None if self.has_encoder else self.recipe)


def _noted(results: Iterable[Done], summary: Summary, progress: Progress) -> Iterator[Done]:
    """Counts the results, and names the first few that have an error."""
    for done in results:
        for document in (document for document in done.documents if document.error):
            summary.errors += 1
            summary.failures += has_failed(document)
            if summary.errors <= NAMED_ERRORS:
                name = f"{document.id}: " if document.text and document.id is not None else ""
                log.warning("%s%s", name, document.error)
        summary.documents += done.count
        summary.resumed += done.count if done.is_resumed else 0
        progress.advance(done.count, is_work=not done.is_resumed)
        yield done


def _write(results: Iterable[Done], output: Output | None, tap: Tap | None) -> None:
    """With no output, the journal itself is the file that was asked for."""
    if not tap and output and output.format == "jsonl":
        output.write_lines(done.lines for done in results)
        return
    documents: Iterable[Document] = (d for done in results for d in done.documents)
    documents = tap(documents) if tap else documents
    if output:
        output.write(documents)
    for _ in documents:
        pass
