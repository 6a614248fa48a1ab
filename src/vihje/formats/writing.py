"""`write`: results as text, JSONL, CSV, xlsx, Parquet or catalogue records."""

import io
import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Self

from vihje.document import Document
from vihje.errors import VihjeError, choose
from vihje.formats.cataloguing import Cataloguing, record_format
from vihje.formats.decoding import File, suffix
from vihje.formats.destinations import destination, is_special
from vihje.formats.dublin_core import write_dspace
from vihje.formats.parquet import write_parquet
from vihje.formats.sheets import write_csv, write_xlsx

ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str)
BINARY = {"xlsx": "xlsx", "parquet": "parquet", "marc": "mrc"}  # and the usual suffix of each
MARC = "marc", "marcxml", "aleph"
CATALOGUES = *MARC, "dspace"


def write(
    documents: Iterable[Document],
    output: File | None = None,
    format: str | None = None,  # noqa: A002 (the option's name)
    cataloguing: Cataloguing | None = None,
) -> None:
    """Write documents with their findings to the file `output`, or to standard output.

    `format` is one of text, jsonl, csv, csv-bom, tsv, xlsx, parquet, marc, marcxml, aleph and
    dspace. By default the suffix of `output` tells it. The last four write back the records that
    were read, with the headings that `cataloguing` makes of their subjects. A file is gzipped if
    its name ends in `.gz`, and replaces an earlier one only once it is whole.
    """
    Output.of(output, format, cataloguing).write(documents)


@dataclass(frozen=True)
class Output:
    path: Path | None  # standard output has none
    format: str
    cataloguing: Cataloguing | None = None

    @classmethod
    def of(cls, name: File | None, kind: str | None, rules: Cataloguing | None = None) -> Self:
        path = Path(name) if name and name != "-" else None
        on_terminal = path is None and sys.stdout.isatty()
        usual = SUFFIXES.get(suffix(path), "jsonl") if path else "text" if on_terminal else "jsonl"
        chosen = (kind or usual).lower()
        choose("format", chosen, WRITERS)
        if on_terminal and chosen in BINARY:
            raise VihjeError(f"A terminal cannot show {chosen}. Add -o results.{BINARY[chosen]}.")
        return cls(path, chosen, rules)

    @property
    def file(self) -> Path | None:
        return self.path if self.path and not is_special(self.path) else None

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    def write(self, documents: Iterable[Document]) -> None:
        more = [self.cataloguing or Cataloguing()] if self.format in CATALOGUES else []
        with destination(self.path) as stream:
            # UTF-8 whatever the locale. A file name that is not Unicode is written with escapes.
            file = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
            try:
                WRITERS[self.format](documents, file, *more)
            finally:
                file.detach()

    def write_lines(self, blocks: Iterable[bytes]) -> None:
        """Write records that `jsonl` has already encoded."""
        with destination(self.path) as stream:
            stream.writelines(blocks)
            stream.flush()


def catalogue_format(document: Document) -> str | None:
    """The format that writes this record back as it was read, if it came from a catalogue."""
    return record_format(document.original) if document.original else None


def jsonl(document: Document) -> bytes:
    line = ENCODER.encode(document.to_record())
    for end in "\x85\u2028\u2029":  # some readers take these for the end of the record
        if end in line:
            line = line.replace(end, f"\\u{ord(end):04x}")
    return f"{line}\n".encode(errors="backslashreplace")


def _lazy(writer: str, **options: str) -> Callable[..., None]:
    """A writer whose libraries are imported on first use."""
    return lambda *arguments: resolve_name(f"vihje.formats.{writer}")(*arguments, **options)


WRITERS: dict[str, Callable[..., None]] = {  # each takes the documents and a text file
    "text": _lazy("view:show"),
    "jsonl": lambda documents, file: file.buffer.writelines(map(jsonl, documents)),
    "csv": write_csv,
    "csv-bom": partial(write_csv, start="\ufeff"),  # Excel needs the mark to detect UTF-8
    "tsv": partial(write_csv, dialect="excel-tab"),
    "xlsx": write_xlsx,
    "parquet": write_parquet,
    **{name: _lazy("marc.writing:write_marc", name=name) for name in MARC},
    "dspace": write_dspace,
}
SUFFIXES = {f".{name}": name for name in WRITERS} | {".txt": "text", ".mrc": "marc"}
SUFFIXES |= {".xml": "marcxml", ".alephseq": "aleph", ".seq": "aleph"}
