"""The checkpoint of a job: its finished batches, kept beside the output until the job ends.

The results are in a JSONL file. An index file has a line for each batch, with the length of its
results and a hash of its input and results. The hash ensures that results are reused only for
identical input, and detects a truncated write.
"""

import json
import logging
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from vihje.batch.tasks import Batches, BatchResult, ResultForms
from vihje.cache import digest
from vihje.document import Document
from vihje.errors import problem
from vihje.formats.destinations import is_gzipped, publish, writable
from vihje.formats.reading import Part
from vihje.formats.texts import gold_files
from vihje.formats.writing import Output, jsonl

log = logging.getLogger(__name__)

Compute = Callable[[Batches, ResultForms], Generator[BatchResult, None, None]]


@dataclass(frozen=True)
class Checkpoint:
    batches: Batches
    path: Path
    draft: Output | None  # the temporary output, or None if the checkpoint becomes the output

    def results(self, compute: Compute, forms: ResultForms) -> Generator[BatchResult, None, None]:
        """Yield the saved results for as long as the input matches, then compute the rest."""
        with self.path.open("a+b") as lines, self.path.with_suffix(".index").open("a+b") as index:
            lines.seek(0)
            index.seek(0)
            rest, count = iter(self.batches), 0
            for batch in rest:
                if not (saved := _read_saved(_digest(batch), lines, index)):
                    rest = chain([batch], rest)
                    break
                count += len(batch)
                yield BatchResult(
                    len(batch), saved, _documents(saved, batch, forms), is_resumed=True
                )
            if count:
                log.info("Resuming after the %d documents that an earlier run finished.", count)
            elif any(other.stat().st_size for other in self.path.parent.glob("*.index")):
                log.info("Starting afresh: an earlier run had other input, settings or models.")
            lines.truncate(lines.tell())
            index.truncate(index.tell())
            digests: deque[str] = deque()
            with closing(compute(_recording_digests(rest, digests), forms)) as results:
                for done in results:
                    lines.write(done.lines)
                    lines.flush()
                    index.write(_entry(digests.popleft(), done.lines))
                    index.flush()
                    yield done


@contextmanager
def checkpoint_for(output: Output, key: str, batches: Batches) -> Iterator[Checkpoint]:
    """Open the checkpoint for this `key` and first batch, leaving those of other runs intact."""
    assert output.file
    with _work_folder(output.file) as folder:
        batches = iter(batches)
        first = list(islice(batches, 1))
        name = digest(key, *map(_digest, first))
        path, draft = folder / f"{name}.jsonl", folder / f"new-{output.file.name}"
        for stale in folder.glob(".*.part"):
            stale.unlink()
        is_plain = output.format == "jsonl" and not is_gzipped(output.file)
        yield Checkpoint(
            chain(first, batches), path, None if is_plain else replace(output, path=draft)
        )
        publish(path if is_plain else draft, output.file)


@contextmanager
def _work_folder(output: Path) -> Iterator[Path]:
    """Lock a hidden folder for this job. It is removed unless there is work to resume."""
    target = output.resolve()
    folder = target.with_name(f".{target.name}.unfinished")
    lock = FileLock(folder / "lock", blocking=False)
    with writable(output):
        folder.mkdir(exist_ok=True)
        folder.chmod(folder.stat().st_mode & ~0o077)  # the output may be private
        try:
            lock.acquire()
        except Timeout as error:
            remedy = "Wait for it to end, or name another output."
            raise problem(output, "another job is writing this", remedy) from error
    is_finished = False
    try:
        yield folder
        is_finished = True
    finally:
        if is_finished or not any(index.stat().st_size for index in folder.glob("*.index")):
            with suppress(OSError):  # Windows removes the lock's file only on release
                for path in sorted(folder.iterdir(), key=lambda path: path.name == "lock"):
                    path.unlink()
        lock.release()
        with suppress(OSError):
            folder.rmdir()


def _recording_digests(batches: Batches, digests: deque[str]) -> Batches:
    for batch in batches:
        digests.append(_digest(batch))
        yield batch


def _read_saved(input_digest: str, lines: BinaryIO, index: BinaryIO) -> bytes | None:
    """Read the next batch's results if they match this input. Otherwise rewind both files."""
    entry = index.readline(100)
    saved = lines.read(int(entry[:12])) if entry[:12].isdigit() else b""
    if entry == _entry(input_digest, saved):
        return saved
    lines.seek(-len(saved), 1)
    index.seek(-len(entry), 1)
    return None


def _entry(input_digest: str, lines: bytes) -> bytes:
    return f"{len(lines):012} {digest(input_digest, lines)}\n".encode()


def _digest(batch: Sequence[Part]) -> str:
    return digest(*map(_identity, batch))


def _identity(part: Part) -> object:
    if isinstance(part, Document):
        return jsonl(part)
    with suppress(OSError):  # the reader reports the error later
        return part.name, part.columns, digest(Path(part.path), *gold_files(Path(part.path)))
    return part.name


def _documents(lines: bytes, batch: Sequence[Part], forms: ResultForms) -> list[Document]:
    """Parse saved results. `original` is not in the JSON, so it is taken from the input."""
    return [
        replace(Document.from_record(json.loads(line)), original=getattr(part, "original", None))
        for line, part in zip(lines.splitlines(), batch, strict=True)
        if forms.documents or b'"error"' in line
    ]
