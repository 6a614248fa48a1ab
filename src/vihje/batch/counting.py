"""Estimates the number of documents in the input from a sample, for the progress display."""

import gzip
import zlib
from collections import Counter
from collections.abc import Sized
from contextlib import suppress
from pathlib import Path
from threading import Event

from vihje.errors import VihjeError
from vihje.formats.decoding import suffix
from vihje.formats.parquet import count_rows
from vihje.formats.reading import READERS, SINGLE_READERS, DocumentStream
from vihje.formats.records import Columns, InputFile

SAMPLED_FILES = 20  # of each kind
SAMPLE = 20_000_000  # bytes from the start of a file
# The bytes that end a record in each streamed format. Such files are too large to count fully.
TERMINATORS = {
    **dict.fromkeys([".jsonl", ".ndjson", ".csv", ".tsv", ".tab"], b"\n"),
    **dict.fromkeys([".mrc", ".marc", ".iso2709"], b"\x1d"),
    **dict.fromkeys([".xml", ".marcxml"], b"leader>"),
}


def count_documents(items: object, ended: Event) -> int | None:
    if not isinstance(items, DocumentStream):
        return len(items) if isinstance(items, Sized) else None
    files, size, sampled_size, sampled = (Counter[str]() for _ in range(4))
    for path in items.files():
        if ended.is_set():
            return None
        kind = suffix(path)
        files[kind] += 1
        with suppress(OSError, VihjeError, ValueError, EOFError, zlib.error):  # the job reports it
            if kind not in SINGLE_READERS and path.is_file():
                size[kind] += path.stat().st_size
                if files[kind] <= SAMPLED_FILES:
                    sampled[kind] += _count(path, items.columns)
                    sampled_size[kind] += path.stat().st_size
    single = sum(files[kind] for kind in SINGLE_READERS)
    return single + sum(n * size[k] // sampled_size[k] for k, n in sampled.items() if n) or None


def _count(path: Path, columns: Columns) -> int:
    kind, size = suffix(path), path.stat().st_size
    if kind == ".parquet":
        return count_rows(path)
    if kind not in TERMINATORS or (kind == ".xml" and size < SAMPLE):  # count by reading it
        source = InputFile(path, "", columns, date_warned=True)
        return sum(1 for _ in READERS[kind](source)) if kind in READERS and size < 5 * SAMPLE else 0
    with path.open("rb") as file:
        sample = (gzip.open(file) if path.suffix.lower() == ".gz" else file).read(SAMPLE)  # noqa: SIM115
        share = file.tell() / (size or 1)
    if kind == ".csv":  # a line may end inside quotes
        sample = b"".join(sample.split(b'"')[::2])
    count = sample.count(TERMINATORS[kind]) / (2 if "xml" in kind else 1)  # a tag opens and closes
    return round(count / (share or 1))
