"""Training or gold data, which can be read more than once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Self

from vihje import store
from vihje.document import Document, Organisation, Sentiment, Topic
from vihje.errors import VihjeError, problem
from vihje.formats.decoding import File, suffix
from vihje.formats.reading import SINGLE_READERS, read
from vihje.formats.records import Columns, as_documents, subjects_named
from vihje.formats.tables import TABLES, Table, column_key, read_tables
from vihje.formats.tagged import read_tagged

GOLD_COLUMNS = {
    "topics": ("topics", "topic", "label"),
    "subjects": ("subjects", "asiasanat", "aiheet", "märksõnad"),
}
RATING_COLUMNS = "article", "positive", "negative", "neutral"


@dataclass(frozen=True)
class Corpus:
    """Documents with gold labels. It is an error if there are none, or one cannot be read."""

    layer: str
    paths: tuple[Path, ...] = ()
    documents: tuple[Document, ...] = ()
    columns: Columns | None = None
    language: str | None = None  # overrides each document's own language

    @classmethod
    def of(cls, data: Any, layer: str, columns: Columns | None = None) -> Self:
        """Build a corpus from a path, a list of paths, or records or documents in memory."""
        if isinstance(data, cls):
            return data
        if isinstance(data, str | PathLike):
            data = [data]
        if isinstance(data, list | tuple) and data and isinstance(data[0], str | PathLike):
            return cls(layer, paths=tuple(map(Path, data)), columns=columns)
        documents = tuple(as_documents(data, columns))
        if not documents:
            raise VihjeError("No documents were given. Give files, records or documents.")
        return cls(layer, documents=documents)

    def seen_by(self, model: str) -> list[str]:
        """The names of these files that a saved model was trained on."""
        trained_on = store.card(model, self.layer).get("trained_on", ())
        return [path.name for path in self.paths if path.name in trained_on]

    def __iter__(self) -> Iterator[Document]:
        for document in chain(self.documents, self._read()):
            document = _with_gold(document, self.layer, self.columns.gold if self.columns else None)
            yield replace(document, language=self.language) if self.language else document

    def _read(self) -> Iterator[Document]:
        for path in self.paths:
            document = None
            special = GOLD_READERS[self.layer](path) if self.layer in GOLD_READERS else None
            for document in special or read(path, columns=self.columns):
                if document.error and not document.text and document.error_code != "empty":
                    raise VihjeError(document.error, document.error_code)
                yield document
            if document is None:
                raise problem(path, "there are no documents in it", "Give data that has some.")


def _with_gold(document: Document, layer: str, column: str | None) -> Document:
    """Fill in the layer's gold from a column of labels separated by `;` or `|`, if there is one."""
    if layer == "names" and document.names:  # types are upper-cased, as in the tagged formats
        names = [replace(name, type=name.type.strip().upper()) for name in document.names]
        return replace(document, names=names)
    if layer not in GOLD_COLUMNS or (getattr(document, layer) is not None and not column):
        return document
    cells = {column_key(key): value for key, value in document.metadata.items()}
    keys = [column_key(column)] if column else GOLD_COLUMNS[layer]
    given = next(filter(None, map(cells.get, keys)), "")
    labels = map(str, given) if isinstance(given, list) else re.split("[;|\n]", str(given))
    found = [*filter(None, map(str.strip, labels))]
    if not found and (not column or keys[0] not in cells):
        return document
    if layer == "topics":
        return replace(document, topics=[*map(Topic, found)])
    return replace(document, subjects=subjects_named(found))


def read_ratings(path: File) -> Iterator[Document] | None:
    """Read a table of article files and their organisations by sentiment, as in Uustalu (2019)."""
    is_table = suffix(path) in TABLES and Path(path).is_file()
    tables = read_tables(path, RATING_COLUMNS.__contains__) if is_table else []
    if not tables or len({*map(column_key, tables[0].header)} & {*RATING_COLUMNS}) < 2:
        return None
    return chain.from_iterable(map(_rated, tables))


def _rated(table: Table) -> Iterator[Document]:
    for missing in sorted({*RATING_COLUMNS} - {*map(column_key, table.header)}):
        remedy = f"Give the columns {', '.join(RATING_COLUMNS)}."
        raise table.column_error(f"no column is called {missing!r}", remedy)
    for line, cells in table.rows:
        row = {column_key(name): cell.strip() for name, cell in table.record(line, cells).items()}
        file = Path(table.path).parent / row["article"].replace("\\", "/")
        if suffix(file) not in SINGLE_READERS or not file.is_file():
            remedy = "Name a text, HTML, PDF or docx file, by its path from the table's folder."
            cause = f"{row['article']!r:.60} is not an article"
            raise problem(table.path, cause, remedy, table.place(line))
        organisations = [
            Organisation(name, sentiment=Sentiment(label))
            for label in RATING_COLUMNS[1:]
            for name in filter(None, map(str.strip, re.split("[,;\n]", row[label])))
        ]
        yield replace(next(read(file)), id=row["article"], organisations=organisations)


# A layer's own gold formats. Each reader gives None for a file that is not in its format.
GOLD_READERS = {"names": read_tagged, "organisations": read_ratings, "sentiment": read_ratings}
