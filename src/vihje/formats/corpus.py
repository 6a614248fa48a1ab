"""Training or gold data, which can be read more than once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Self

from vihje import store
from vihje.document import Document, Subject, Topic
from vihje.errors import VihjeError, problem
from vihje.formats import Columns, as_documents, read
from vihje.formats.ratings import read_ratings
from vihje.formats.tables import column_key
from vihje.formats.tagged import read_tagged

# A layer's own gold formats. Each reader gives None for a file that is not in its format.
READERS = {"names": read_tagged, "organisations": read_ratings, "sentiment": read_ratings}


@dataclass(frozen=True)
class Corpus:
    """Unlike input to an analysis, it may not be empty, and an unreadable document stops it."""

    layer: str
    paths: tuple[Path, ...] = ()
    documents: tuple[Document, ...] = ()
    columns: Columns | None = None
    language: str | None = None  # of every document, whatever it says itself

    @classmethod
    def of(cls, data: Any, layer: str, columns: Columns | None = None) -> Self:
        """From a path, a list of paths, or records or documents in memory."""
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
            document = GOLD[self.layer](document) if self.layer in GOLD else document
            yield replace(document, language=self.language) if self.language else document

    def _read(self) -> Iterator[Document]:
        for path in self.paths:
            document = None
            special = READERS[self.layer](path) if self.layer in READERS else None
            for document in special or read(path, columns=self.columns):
                if document.error and not document.text:
                    raise VihjeError(document.error)
                yield document
            if document is None:
                raise problem(path, "there are no documents in it", "Give data that has some.")


def _with_topics(document: Document) -> Document:
    if document.topics is None and (labels := _labels(document, "topics", "topic", "label")):
        return replace(document, topics=[*map(Topic, labels)])
    return document


def _with_subjects(document: Document) -> Document:
    names = "subjects", "asiasanat", "aiheet", "märksõnad"
    if document.subjects is None and (labels := _labels(document, *names)):
        return replace(document, subjects=[Subject(label=label) for label in labels])
    return document


def _with_types(document: Document) -> Document:
    """`org` is ORG, as it is in the tagged formats."""
    names = document.names and [replace(n, type=n.type.strip().upper()) for n in document.names]
    return replace(document, names=names)


def _labels(document: Document, *names: str) -> list[str]:
    """In a table or a plain record, gold may be labels in a column, with `;` or `|` between."""
    columns = {column_key(key): value for key, value in document.metadata.items()}
    given = next(filter(None, map(columns.get, names)), "")
    labels = map(str, given) if isinstance(given, list) else re.split("[;|\n]", str(given))
    return [*filter(None, map(str.strip, labels))]


GOLD = {"topics": _with_topics, "subjects": _with_subjects, "names": _with_types}
