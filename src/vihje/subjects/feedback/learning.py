"""Adds and removes a model's feedback, and includes it in the next training."""

import json
import logging
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from vihje import store
from vihje.document import Document
from vihje.errors import VihjeError, problem
from vihje.formats.corpus import Corpus
from vihje.progress import track
from vihje.subjects.feedback.examples import ExampleBuilder, uris_of
from vihje.subjects.feedback.storage import keys_of, last_trained, path_of, read, save, writing
from vihje.subjects.methods import open_models
from vihje.subjects.model import Model, model_path
from vihje.vocabulary import Vocabulary

log = logging.getLogger(__name__)
Folder = str | PathLike[str]


@runtime_checkable
class DecisionLog(Protocol):
    """A store of revocable decisions, such as an archive. A source string identifies each."""

    def changes(
        self, sources: set[str], languages: Collection[str]
    ) -> tuple[Iterable[Document], set[str]]:
        """Return the decisions missing from `sources`, and the sources that were withdrawn."""


def learn(model: Folder, data: Any) -> int:
    """Teach a model the `subjects` and `rejected_subjects` of files, records or documents.

    New feedback on a text replaces the old. Given `Archive.decided()`, the model also forgets
    what has been withdrawn or deleted there. Returns the number of texts that were learned.
    """
    builder = ExampleBuilder(_open(model))
    if isinstance(data, DecisionLog):
        # The archive is read under the lock, so that no learner writes an outdated state.
        with writing(model) as db:
            query = "SELECT source FROM examples WHERE source LIKE '%/%' OR language IS NULL"
            new, gone = data.changes({row[0] for row in db.execute(query)}, builder.models)
            save(db, examples := builder.examples(new))
            _delete(db, model, "source", gone)
        return len(examples)
    corpus = Corpus.of(data, "subjects")
    examples = builder.examples(track(corpus, "Learning"))
    builder.report(", ".join(map(str, corpus.paths)) or "The feedback", bool(examples))
    with writing(model) as db:
        _delete(db, model, "key", builder.withdrawn)
        replaced = ((example.key, example.source) for example in examples)
        db.executemany("DELETE FROM examples WHERE key = ? AND source != ?", replaced)
        save(db, examples)
    return len(examples)


def forget(model: Folder, data: Any) -> int:
    """Delete the feedback on some texts. Returns the number of them that had any."""
    _open(model)
    keys = {key for document in Corpus.of(data, "subjects") for key in keys_of(document)}
    with writing(model) as db:
        return _delete(db, model, "key", keys)


def learned(model: Folder) -> list[Document]:
    """The feedback that a model has been given, the earliest first."""
    return [document for _, _, document in _stored(model)]


@contextmanager
def with_feedback(corpus: Corpus, out: Folder) -> Iterator[tuple[Corpus, dict[str, int]]]:
    """Yield the corpus with the feedback in `out` added, and extra entries for `model.json`.

    No method trains on rejections, so those in the corpus become feedback once the model is saved.
    """
    out, vocabulary = Path(out).absolute(), None
    if stored := [row for row in _stored(out) if row[0] > 0]:
        log.info("Training includes the feedback on %d documents.", len(stored))
        with suppress(VihjeError):  # a damaged model may be what the training is to replace
            vocabulary = next(iter(_open(out).values())).vocabulary
    feedback = {key: document for _, key, document in stored}
    corrected = _CorrectedCorpus(**vars(corpus), feedback=feedback, vocabulary=vocabulary)
    yield corrected, {"learned": stored[-1][0]} if stored else {}
    if corrected.reviews or path_of(out).exists():
        examples = ExampleBuilder(_open(out)).examples(corrected.reviews.values())
        with writing(out) as db:
            db.execute("DELETE FROM examples WHERE serial < 0")
            save(db, examples, is_trained=True)


@dataclass(frozen=True)
class _CorrectedCorpus(Corpus):
    """A corpus with feedback applied. A text that is in both appears once, corrected."""

    feedback: Mapping[bytes, Document] = field(default_factory=dict)
    vocabulary: Vocabulary | None = None  # to tell which concept a label names
    reviews: dict[bytes, Document] = field(default_factory=dict)  # documents with rejections

    def __iter__(self) -> Iterator[Document]:
        rest = dict(self.feedback)
        for document in super().__iter__():
            keys = keys_of(document) if self.feedback else ()
            if key := next(filter(self.feedback.__contains__, keys), None):
                rest.pop(key, None)
                document = self._corrected(document, self.feedback[key])
            elif document.rejected_subjects:
                self.reviews[keys_of(document)[0]] = document
            yield document
        yield from (document for document in rest.values() if document.subjects)

    def _corrected(self, document: Document, review: Document) -> Document:
        rejected = uris_of(review.rejected_subjects or (), self.vocabulary)
        kept = [s for s in document.subjects or () if not rejected & uris_of([s], self.vocabulary)]
        return replace(document, subjects=kept + (review.subjects or []))


def _stored(model: Folder) -> list[tuple[int, bytes, Document]]:
    """Each example's serial number, key and document, the earliest first."""
    query = "SELECT serial, key, source, language, name, decisions, text FROM examples ORDER BY 1"
    stored = []
    for serial, key, source, language, name, decisions, text in read(path_of(model), query):
        record = {"id": name, "language": language, "text": text.decode(), **json.loads(decisions)}
        record["feedback"] = {"key": key.hex(), "source": source}
        stored.append((serial, key, Document.from_record(record)))
    return stored


def _delete(db: sqlite3.Connection, model: Folder, column: str, values: Iterable[object]) -> int:
    """Delete examples by key or source, and return how many texts now have no feedback."""
    query = f"DELETE FROM examples WHERE {column} = ? RETURNING key, serial"
    serials = {key: serial for value in values for key, serial in db.execute(query, [value])}
    query, trained = "SELECT 1 FROM examples WHERE key = ?", last_trained(model)
    gone = [serial for key, serial in serials.items() if not db.execute(query, [key]).fetchone()]
    if count := sum(serial <= trained for serial in gone):
        log.warning("%s was trained on %d of the forgotten texts. Train it again.", model, count)
    return len(gone)


def _open(model: Folder) -> dict[str, Model]:
    if Path(model).is_file():
        remedy = "Make a model with `vihje train subjects`, and give its folder."
        raise problem(model, "only a model can learn, and this is a file", remedy)
    folder = model_path(model).absolute()
    return _opened(folder, store.card(model_path(model), "subjects").get("arrays"))


@lru_cache(4)
def _opened(folder: Path, _version: str) -> dict[str, Model]:
    """Cache open models, because feedback often comes one document at a time."""
    return open_models(folder)
