"""Reads Parquet tables of documents, and writes results with typed, nested columns."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, TextIO, get_args, get_origin

from vihje.document import Document, batches
from vihje.errors import needs_extra, problem
from vihje.formats.decoding import LIMIT, File, open_bytes, too_large
from vihje.formats.records import COLUMN_REMEDY, SURROGATE, InputFile, key_roles, to_python
from vihje.formats.rows import CONTEXT
from vihje.formats.tables import listed

ROWS = 128  # rows converted to or from Python objects at a time
ROW_GROUP = 16_000_000  # bytes before compression


def read_parquet(source: InputFile) -> Iterator[Document]:
    for number, row in enumerate(_rows(source), 1):
        yield source.document_or_error(_record(row, source), f"row {number}", number)


def count_rows(path: File) -> int:
    with needs_extra("parquet"):
        from pyarrow.parquet import read_metadata

    return int(read_metadata(path).num_rows)


def _rows(source: InputFile) -> Iterator[dict[str, Any]]:
    with needs_extra("parquet"):
        from pyarrow import ArrowException
        from pyarrow.parquet import ParquetFile

    with open_bytes(source.path) as stream:
        try:
            # With a buffer, even a file that is one huge row group is read a page at a time.
            file = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            names = file.schema_arrow.names
            if name := source.columns.lacking(names):
                cause = f"no column is called {name!r}; the columns are {listed(names)}"
                raise problem(source.path, cause, COLUMN_REMEDY, code="column")
            for number in range(file.num_row_groups):
                group = file.metadata.row_group(number)
                row_size = group.total_byte_size // max(group.num_rows, 1) + 1
                if row_size > LIMIT:
                    raise too_large(source.path, f"row group {number + 1}")
                rows = min(ROWS, ROW_GROUP // row_size + 1)
                for batch in file.iter_batches(rows, [number], use_threads=False):
                    yield from batch.to_pylist(maps_as_pydicts="lossy")
        except (ArrowException, OSError, ValueError, OverflowError) as error:
            cause = f"the Parquet file cannot be read ({error})"
            raise problem(source.path, cause, "Copy or write it again.") from error


def _record(row: dict[str, Any], source: InputFile) -> dict[str, Any]:
    """Convert a row to a record, treating nulls as missing keys."""
    texts, _ = key_roles(tuple(row), source.columns)
    record = {key: part for key, part in row.items() if to_python(part) is not None}
    record = dict.fromkeys(texts) | record
    if isinstance(packed := record.get("metadata"), str) and packed.startswith("{"):
        with suppress(ValueError, RecursionError):  # then it is the user's own text
            record["metadata"] = json.loads(packed)
    return record


def write_parquet(documents: Iterable[Document], file: TextIO) -> None:
    """Write a fixed set of columns, so that the files of many jobs can be read as one table."""
    with needs_extra("parquet"):
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

    def converted(some: list[Document]) -> Any:
        try:
            return pa.RecordBatch.from_pylist([*map(_row, some)], schema)
        except UnicodeEncodeError:  # Arrow rejects the lone surrogates that file names may have
            text = json.dumps([*map(_row, some)], ensure_ascii=False)
            text = SURROGATE.sub(lambda half: f"\\\\u{ord(half[0]):x}", text)
            return pa.RecordBatch.from_pylist(json.loads(text), schema)

    texts = dict.fromkeys(["id", "language", *CONTEXT, "text", "metadata"], pa.string())
    others = (field for field in fields(Document) if field.name not in (*texts, "original"))
    schema = pa.schema(texts | {field.name: _arrow_type(field.type) for field in others})
    parts = map(converted, batches(documents, ROWS, ROW_GROUP))
    with ParquetWriter(file.buffer, schema, compression="zstd") as writer:
        for group in batches(parts, ROW_GROUP, ROW_GROUP, lambda part: part.nbytes):
            writer.write_table(pa.Table.from_batches(group))


def _arrow_type(kind: Any) -> Any:
    import pyarrow as pa

    if isinstance(kind, UnionType):
        return _arrow_type(get_args(kind)[0])
    if get_origin(kind) is list:
        return pa.list_(_arrow_type(get_args(kind)[0]))
    if is_dataclass(kind):
        return pa.struct({field.name: _arrow_type(field.type) for field in fields(kind)})
    return {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}[kind]


def _row(document: Document) -> dict[str, Any]:
    """Convert a document to a row. Metadata other than title, date and url is stored as JSON."""
    rest = dict(document.metadata)
    row = document.to_record() | {k: rest.pop(k) for k in CONTEXT if isinstance(rest.get(k), str)}
    row["id"] = None if document.id is None else str(document.id)
    row["metadata"] = json.dumps(rest, ensure_ascii=False, default=str) if rest else None
    return row
