"""`write`: results as text, JSONL, CSV or xlsx."""

import csv
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from vihje.document import FINDINGS, Document
from vihje.errors import VihjeError, choose, problem
from vihje.formats.decoding import File, suffix
from vihje.formats.rows import CONTEXT, cells, columns

# All layers share the columns of one sheet, where what was found is always under `label`.
LABELS = {"text": "label", "name": "label"}
FOUND = dict.fromkeys(LABELS.get(n, n) for kind in FINDINGS.values() for n in columns(kind))
HEADER = ["id", "language", "excerpt", "layer", *FOUND, *CONTEXT, "metadata", "error"]
EXCERPT = 80
SHEET_ROWS = 1_048_576 - 1  # below the header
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
    if on_terminal and writer is _xlsx:
        raise VihjeError("A workbook cannot be shown on a terminal. Add -o results.xlsx.")
    if path:
        with _replacing(path) as stream:
            writer(documents, stream)
    else:
        sys.stdout.flush()
        writer(documents, sys.stdout.buffer)
        sys.stdout.buffer.flush()


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    import gzip
    import shutil

    is_device = path.exists() and not path.is_file()  # such as /dev/null, which must stay one
    target = path if is_device else path.resolve()
    draft = target if is_device else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        file = draft.open("wb")
    except OSError as error:
        remedy = "Check that its folder exists, and your rights to it."
        raise problem(path, f"it cannot be written ({error.strerror})", remedy) from error
    try:
        with file:
            if target.is_file():
                shutil.copymode(target, draft)
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile(path.name, "wb", 6, file) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield file
    except BaseException:
        if not is_device:
            draft.unlink()
        raise
    try:
        if not is_device:
            draft.replace(target)
    except OSError as error:  # on Windows, while Excel has the earlier results open
        remedy = f"Close it if it is open. The results are in {draft}."
        raise problem(path, f"it cannot be replaced ({error.strerror})", remedy) from error


@contextmanager
def _as_text(stream: BinaryIO) -> Iterator[TextIO]:
    """UTF-8 whatever the locale. A file name that is not Unicode is written with escapes."""
    text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
    try:
        yield text
    finally:
        text.detach()


def _text(documents: Iterable[Document], stream: BinaryIO) -> None:
    from vihje.formats.view import show

    with _as_text(stream) as text:
        show(documents, text)


def _jsonl(documents: Iterable[Document], stream: BinaryIO) -> None:
    for document in documents:
        line = ENCODER.encode(document.to_record())
        for end in "\x85\u2028\u2029":  # some readers take these for the end of the record
            if end in line:
                line = line.replace(end, f"\\u{ord(end):04x}")
        stream.write(line.encode(errors="backslashreplace") + b"\n")


def _csv(documents: Iterable[Document], stream: BinaryIO) -> None:
    def inert(cell: Any) -> Any:
        """After an apostrophe, a spreadsheet does not run a cell as a formula."""
        risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if risky else cell

    with _as_text(stream) as text:
        rows = _rows(documents)
        first = list(islice(rows, 1))  # input that cannot be read fails before any output
        csv.writer(text).writerows(map(inert, row) for row in chain([HEADER], first, rows))


def _xlsx(documents: Iterable[Document], stream: BinaryIO) -> None:
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook

    with TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with Workbook(stream, options) as book:
            sheet = _new_sheet(book)
            for number, row in enumerate(_rows(documents)):
                if number and number % SHEET_ROWS == 0:
                    sheet = _new_sheet(book)
                for column, cell in enumerate(row):
                    if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 1e15):
                        sheet.write_number(number % SHEET_ROWS + 1, column, cell)
                    elif cell:
                        text = str(cell).encode(errors="backslashreplace").decode()
                        sheet.write_string(number % SHEET_ROWS + 1, column, text)


def _new_sheet(book: Any) -> Any:
    sheet = book.add_worksheet()
    for column, name in enumerate(HEADER):
        sheet.set_column(column, column, 36 if name in ("excerpt", "label", "uri", "title") else 14)
    sheet.write_row(0, 0, HEADER, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    return sheet


def _rows(documents: Iterable[Document]) -> Iterator[list[Any]]:
    """One row for each finding, and one for a document that has none."""
    for number, document in enumerate(documents):
        rest = {key: value for key, value in document.metadata.items() if key not in CONTEXT}
        shared = {
            "id": number if document.id is None else document.id,
            "language": document.language,
            "excerpt": " ".join(document.text[:EXCERPT].split()),
            **{key: str(value) for key in CONTEXT if (value := document.metadata.get(key))},
            "metadata": ENCODER.encode(rest) if rest else None,
            "error": document.error,
        }
        findings = [
            {"layer": layer} | {LABELS.get(name, name): v for name, v in cells(finding).items()}
            for layer in FINDINGS
            for finding in getattr(document, layer) or ()
        ]
        for finding in findings or [{}]:
            yield [*map((shared | finding).get, HEADER)]


WRITERS: dict[str, Callable[[Iterable[Document], BinaryIO], None]] = {
    "text": _text,
    "jsonl": _jsonl,
    "csv": _csv,
    "xlsx": _xlsx,
}
SUFFIXES = {".txt": "text", ".csv": "csv", ".xlsx": "xlsx"}
