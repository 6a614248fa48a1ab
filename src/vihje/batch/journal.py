"""The finished batches of a job, kept beside its output until that is whole.

The results are a JSONL file. A ledger has a line for each batch: the length of its results, and one
digest of them and of the input. So results serve again only for the very same input, wherever that
comes from, and a write that was cut short shows.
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
from xxhash import xxh3_128, xxh3_128_digest

from vihje.batch.recipe import digest_of
from vihje.batch.tasks import Batches, Done, Wanted
from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import suffix
from vihje.formats.destinations import is_packed, publish, writable
from vihje.formats.reading import Part
from vihje.formats.texts import gold_files
from vihje.formats.writing import Output, jsonl

log = logging.getLogger(__name__)

Compute = Callable[[Batches, Wanted], Generator[Done, None, None]]


@dataclass(frozen=True)
class Journal:
    batches: Batches
    path: Path
    draft: Output | None  # where to write the output, unless the journal can become that

    def results(self, compute: Compute, wanted: Wanted) -> Generator[Done, None, None]:
        """Those that were kept, as far as the input is the same, and then the rest."""
        with self.path.open("a+b") as lines, self.path.with_suffix(".ledger").open("a+b") as ledger:
            lines.seek(0)
            ledger.seek(0)
            rest, count = iter(self.batches), 0
            for batch in rest:
                if not (kept := _kept(_digest(batch), lines, ledger)):
                    rest = chain([batch], rest)
                    break
                count += len(batch)
                yield Done(len(batch), kept, _documents(kept, batch, wanted), is_resumed=True)
            if count:
                log.info("Resuming after the %d documents that an earlier run finished.", count)
            elif any(other.stat().st_size for other in self.path.parent.glob("*.ledger")):
                log.info("Starting afresh: an earlier run had other input, settings or models.")
            lines.truncate(lines.tell())
            ledger.truncate(ledger.tell())
            digests: deque[bytes] = deque()
            with closing(compute(_noting(rest, digests), wanted)) as results:
                for done in results:
                    lines.write(done.lines)
                    lines.flush()
                    ledger.write(_entry(digests.popleft(), done.lines))
                    ledger.flush()
                    yield done


@contextmanager
def journal_for(output: Output, key: str, batches: Batches) -> Iterator[Journal]:
    """Each `key` and beginning has its own, so that a mistyped command costs no earlier work."""
    assert output.file
    with _workplace(output.file) as folder:
        batches = iter(batches)
        first = list(islice(batches, 1))
        name = xxh3_128(key.encode() + b"".join(map(_digest, first))).hexdigest()
        path, draft = folder / f"{name}.jsonl", folder / f"new-{output.file.name}"
        for stale in folder.glob(".*.part"):
            stale.unlink()
        is_plain = output.format == "jsonl" and not is_packed(output.file)
        yield Journal(
            chain(first, batches), path, None if is_plain else replace(output, path=draft)
        )
        publish(path if is_plain else draft, output.file)


@contextmanager
def _workplace(output: Path) -> Iterator[Path]:
    """A hidden folder that one job has at a time. It stays only if there is work to resume."""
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
        if is_finished or not any(ledger.stat().st_size for ledger in folder.glob("*.ledger")):
            with suppress(OSError):  # Windows removes the lock's file only on release
                for path in sorted(folder.iterdir(), key=lambda path: path.name == "lock"):
                    path.unlink()
        lock.release()
        with suppress(OSError):
            folder.rmdir()


def _noting(batches: Batches, digests: deque[bytes]) -> Batches:
    for batch in batches:
        digests.append(_digest(batch))
        yield batch


def _kept(digest: bytes, lines: BinaryIO, ledger: BinaryIO) -> bytes | None:
    """The next results if they are for this input. If not, both files stay where they were."""
    entry = ledger.readline(100)
    kept = lines.read(int(entry[:12])) if entry[:12].isdigit() else b""
    if entry == _entry(digest, kept):
        return kept
    lines.seek(-len(kept), 1)
    ledger.seek(-len(entry), 1)
    return None


def _entry(digest: bytes, lines: bytes) -> bytes:
    return f"{len(lines):012} {xxh3_128(digest + lines).hexdigest()}\n".encode()


def _digest(batch: Sequence[Part]) -> bytes:
    return xxh3_128_digest(b"".join(map(_stamp, batch)))


def _stamp(part: Part) -> bytes:
    if isinstance(part, Document):
        return jsonl(part)
    path, digests = Path(part.path), []
    with suppress(OSError):  # which the reader will report
        digests = [*map(digest_of, [path, *(gold_files(path) if suffix(path) == ".txt" else [])])]
    return ascii([part.name, digests]).encode()


def _documents(lines: bytes, batch: Sequence[Part], wanted: Wanted) -> list[Document]:
    """What JSON does not hold is taken from the input again."""
    return [
        replace(Document.from_record(json.loads(line)), original=getattr(part, "original", None))
        for line, part in zip(lines.splitlines(), batch, strict=True)
        if wanted.documents or b'"error"' in line
    ]
