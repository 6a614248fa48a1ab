"""`write`: results as text, JSONL, CSV or xlsx."""

import gzip
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from vihje.document import Document
from vihje.errors import VihjeError, choose, problem
from vihje.formats.decoding import File, suffix
from vihje.formats.sheets import write_csv, write_xlsx

ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str)


def write(
    documents: Iterable[Document],
    output: File | None = None,
    format: str | None = None,  # noqa: A002 (the option's name)
) -> None:
    """Write to a file, which is replaced only once all is written, or to standard output."""
    path = Path(output) if output and output != "-" else None
    on_terminal = path is None and sys.stdout.isatty()
    implied = SUFFIXES.get(suffix(path), "jsonl") if path else "text" if on_terminal else "jsonl"
    writer = choose("format", (format or implied).lower(), WRITERS)
    if on_terminal and writer is write_xlsx:
        raise VihjeError("A workbook cannot be shown on a terminal. Add -o results.xlsx.")
    sys.stdout.flush()
    with _destination(path) as stream:
        # UTF-8 whatever the locale. A file name that is not Unicode is written with escapes.
        file = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
        try:
            writer(documents, file)
        finally:
            file.detach()


@contextmanager
def _destination(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():  # such as /dev/null, which must not be replaced
        with _create(path, path) as stream:
            yield stream
    else:
        is_packed = path.suffix.lower() == ".gz"
        with (
            _replacing(path) as stream,
            gzip.GzipFile(path, "wb", 6, stream) if is_packed else nullcontext(stream) as packed,
        ):
            yield cast(BinaryIO, packed)


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    stream = _create(draft, path)
    try:
        with stream:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield stream
    except BaseException:
        draft.unlink()
        raise
    try:
        draft.replace(target)
    except OSError as error:  # on Windows, while Excel has the earlier results open
        remedy = f"Close it if it is open. The results are in {draft}."
        raise problem(path, f"it cannot be replaced ({error.strerror})", remedy) from error


def _create(path: Path, known_as: Path) -> BinaryIO:
    try:
        return path.open("wb")
    except OSError as error:
        remedy = "Name a file in a folder that exists, and check your rights to it."
        raise problem(known_as, f"it cannot be written ({error.strerror})", remedy) from error


def _write_text(documents: Iterable[Document], file: TextIO) -> None:
    from vihje.formats.view import show

    show(documents, file)


def _write_jsonl(documents: Iterable[Document], file: TextIO) -> None:
    for document in documents:
        line = ENCODER.encode(document.to_record())
        for end in "\x85\u2028\u2029":  # some readers take these for the end of the record
            if end in line:
                line = line.replace(end, f"\\u{ord(end):04x}")
        file.write(line + "\n")


WRITERS: dict[str, Callable[[Iterable[Document], TextIO], None]] = {
    "text": _write_text,
    "jsonl": _write_jsonl,
    "csv": write_csv,
    "tsv": partial(write_csv, dialect="excel-tab"),
    "xlsx": write_xlsx,
}
SUFFIXES = {".txt": "text", ".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}
