"""From any number of documents to their results, in Python or in a file."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from vihje.batch.counting import count_documents
from vihje.batch.pool import Pool, ordered_results
from vihje.batch.spec import JobSpec
from vihje.batch.tasks import Analyze, Batches, BatchResult, ResultForms, Task, size_of
from vihje.config import Settings
from vihje.cores import cores
from vihje.document import Document, batches
from vihje.failures import has_failed
from vihje.formats import as_documents
from vihje.formats.reading import DocumentStream
from vihje.formats.writing import Output
from vihje.progress import Progress

log = logging.getLogger(__name__)

BATCH = 256, 100_000  # documents or characters
SLOW_BATCH = 256, 10_000  # for encoders on a CPU, so that a batch still takes only a second or two
# Threads share one encoder, which runs without the interpreter's lock. But a fifth of the work is
# Python, so more cores than these need processes.
NEURAL_THREADS = 4
MAX_ERRORS_LOGGED = 10
Callback = Callable[[Iterable[Document]], Iterable[Document]]  # sees each result as it passes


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
    spec: JobSpec
    is_neural: bool

    def stream(self) -> Iterator[Document]:
        with closing(self._results(self._batches(), ResultForms())) as results:
            for done in results:
                yield from done.documents

    def run(self, output: Output, callback: Callback | None) -> Summary:
        forms = ResultForms(
            lines=output.format == "jsonl" or bool(output.file),
            documents=output.format != "jsonl" or bool(callback),
        )
        summary = Summary()

        def write(results: Generator[BatchResult, None, None], to: Output | None) -> None:
            count = partial(count_documents, self.items)
            with closing(results), Progress(count, hidden=output.is_terminal) as progress:
                _write(_counted(results, summary, progress), to, callback)

        if not output.file:
            write(self._results(self._batches(), forms), output)
        else:
            from vihje.batch.checkpoint import checkpoint_for

            with checkpoint_for(output, self.spec.key, self._batches()) as checkpoint:
                write(checkpoint.results(self._results, forms), checkpoint.draft)
        if summary.errors > MAX_ERRORS_LOGGED:
            log.warning(
                "%d documents in all have an error. See their field 'error'.", summary.errors
            )
        return summary

    def _batches(self) -> Batches:
        items, columns = self.items, self.settings.columns
        parts = items.parts if isinstance(items, DocumentStream) else as_documents(items, columns)
        is_slow = self.is_neural and self.settings.device == "cpu"
        return batches(parts, *(SLOW_BATCH if is_slow else BATCH), size_of)

    def _results(self, work: Batches, forms: ResultForms) -> Generator[BatchResult, None, None]:
        tasks = (Task(parts, forms) for parts in work)
        first = list(islice(tasks, 2))
        if len(first) < 2 and not self.settings.cluster:  # too short a job for even a thread
            yield from (task(self.analyze) for task in first)
        else:
            with closing(self._pool()) as pool:
                yield from ordered_results(pool, chain(first, tasks))

    def _pool(self) -> Pool:
        if self.settings.cluster:
            from vihje.batch.cluster import DaskPool

            return DaskPool(self.settings.cluster, self.spec)
        from vihje.batch.local import LocalPool

        jobs = self.settings.jobs or cores()
        if self.is_neural and (jobs <= NEURAL_THREADS or self.settings.device != "cpu"):
            # A spare thread keeps the encoder busy while the others are in Python.
            return LocalPool(self.analyze, self.settings.jobs or jobs + 1, None)
        return LocalPool(self.analyze, jobs, self.spec)


def _counted(
    results: Iterable[BatchResult], summary: Summary, progress: Progress
) -> Iterator[BatchResult]:
    """Counts the results, and names the first few that have an error."""
    for done in results:
        for document in (document for document in done.documents if document.error):
            summary.errors += 1
            summary.failures += has_failed(document)
            if summary.errors <= MAX_ERRORS_LOGGED:
                name = f"{document.id}: " if document.text and document.id is not None else ""
                log.warning("%s%s", name, document.error)
        summary.documents += done.count
        summary.resumed += done.count if done.is_resumed else 0
        progress.advance(done.count, is_work=not done.is_resumed)
        yield done


def _write(
    results: Iterable[BatchResult], output: Output | None, callback: Callback | None
) -> None:
    """Write the results. `output` is None when the checkpoint itself becomes the output file."""
    if not callback and output and output.format == "jsonl":
        output.write_lines(done.lines for done in results)
        return
    documents: Iterable[Document] = (d for done in results for d in done.documents)
    documents = callback(documents) if callback else documents
    if output:
        output.write(documents)
    for _ in documents:
        pass
