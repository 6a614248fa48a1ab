"""Takes in people's verdicts on subjects, and hands them to the next training."""

import json
import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from vihje import store
from vihje.document import Document, Subject, batches
from vihje.errors import VihjeError, problem
from vihje.formats.corpus import Corpus
from vihje.learning.sparse import Csr
from vihje.progress import track
from vihje.subjects import lessons, likeness
from vihje.subjects.lessons import ACCEPTED, REJECTED, Folder, Lesson, text_key
from vihje.subjects.methods import open_models
from vihje.subjects.model import Model
from vihje.text.languages import language_code
from vihje.vocabulary import Vocabulary

log = logging.getLogger(__name__)
EXPECTED = 30  # of the model's suggestions for a text, so many are kept with the verdicts


def learn(model: Folder, data: Any) -> int:
    """Teach a model the `subjects` and `rejected_subjects` of files, records or documents.

    What a text has taught before is replaced. Gives the number of texts that were learned.
    """
    opened, corpus = _open(model), Corpus.of(data, "subjects")
    where = ", ".join(map(str, corpus.paths)) or "The feedback"
    taught: dict[bytes, Lesson | None] = {}
    unknown: Counter[str] = Counter()
    unused = 0
    for batch in batches(track(corpus, "Learning"), 256, 200_000):
        if any(map(_is_unreviewed, batch)):
            cause = "these subjects have scores, so they are suggestions that nobody has judged"
            remedy = "If they are reviewed, leave out the scores or add `rejected_subjects`."
            raise problem(where, cause, remedy)
        usable = [_by_uri(d, opened.vocabulary, unknown) for d in batch if _is_for(d, opened)]
        unused += len(batch) - len(usable)
        taught.update(_lessons(opened, usable))
    if not taught:
        cause = f"no document has both subjects and text in '{opened.language}'"
        raise problem(where, cause, "Give each its `subjects`, `rejected_subjects` or both.")
    kept = [lesson for lesson in taught.values() if lesson]
    examples = ", ".join(repr(name) for name, _ in unknown.most_common(3))
    if unknown and not kept:
        raise VihjeError(f"The model has no concept called {examples}. Give URIs or its labels.")
    lessons.write(model, kept, (key for key, lesson in taught.items() if not lesson))
    if unknown:
        message = "Concepts that the model's vocabulary lacks: %d, such as %s."
        log.warning(message, len(unknown), examples)
    if unused:
        log.warning(
            "Documents with no text, no subjects or another language, left out: %d.", unused
        )
    return len(kept)


def forget(model: Folder, data: Any) -> int:
    """Delete the feedback on some texts. Gives the number of them that had any."""
    _card(model)
    keys = [text_key(document.titled_text) for document in Corpus.of(data, "subjects")]
    return lessons.write(model, [], keys) if lessons.state(model) else 0


def learned(model: Folder) -> list[Document]:
    """The feedback that a model has been given, the earliest first."""
    return list(_by_serial(model).values())


def with_feedback(corpus: Corpus, out: Folder) -> tuple[Corpus, dict[str, int]]:
    """The corpus for a training into the folder `out`, and the facts to save with the model."""
    if not (documents := _by_serial(out)):
        return corpus, {}
    log.info("Training takes in the feedback on %d documents.", len(documents))
    feedback = {text_key(document.text): document for document in documents.values()}
    return _Corrected(**vars(corpus), feedback=feedback), {"learned": max(documents)}


@dataclass(frozen=True)
class _Corrected(Corpus):
    """A text that the corpus has too is there once, with the verdicts applied to its subjects."""

    feedback: Mapping[bytes, Document] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Document]:
        rest = dict(self.feedback)
        for document in super().__iter__():
            if taught := self.feedback.get(key := text_key(document.titled_text)):
                rest.pop(key, None)
                document = replace(document, subjects=_corrected(document, taught))
            yield document
        yield from (document for document in rest.values() if document.subjects)


def _corrected(document: Document, taught: Document) -> list[Subject]:
    wrong = {subject.uri for subject in taught.rejected_subjects or ()}
    kept = [subject for subject in document.subjects or () if subject.uri not in wrong]
    return kept + (taught.subjects or [])


def _by_serial(model: Folder) -> dict[int, Document]:
    rows = reversed(lessons.read(model, "serial, name, text, decisions"))
    return {
        serial: Document.from_record({"id": name, "text": text.decode(), **json.loads(decisions)})
        for serial, name, text, decisions in rows
    }


def _card(model: Folder) -> dict[str, Any]:
    if Path(model).is_file():
        remedy = "Make a model with `vihje train subjects`, and give its folder."
        raise problem(model, "only a model can learn, and this is a file", remedy)
    return store.card(model, "subjects")


def _open(model: Folder) -> Model:
    return _opened(Path(model).absolute(), _card(model).get("arrays"))


@lru_cache(4)
def _opened(folder: Path, _training: str) -> Model:
    """Feedback often comes a document at a time, and opening would be most of the work."""
    return next(iter(open_models(folder).values()))


def _is_unreviewed(document: Document) -> bool:
    """A model that learned its own guesses would be sure of them."""
    is_guess = any(0 < (subject.score or 0) < 1 for subject in document.subjects or ())
    return is_guess and document.rejected_subjects is None


def _is_for(document: Document, model: Model) -> bool:
    is_judged = bool(document.subjects) or document.rejected_subjects is not None
    language = language_code(document.language or model.language)
    return is_judged and language == model.language and bool(document.titled_text.strip())


def _by_uri(document: Document, vocabulary: Vocabulary, unknown: Counter[str]) -> Document:
    """An unknown URI is kept, since a later release of the vocabulary may have it."""

    def uris(subjects: list[Subject] | None) -> set[str]:
        found = set()
        for subject in subjects or ():
            rows = vocabulary.resolve(subject)
            if not rows:
                unknown[subject.uri or subject.label or ""] += 1
            found |= {vocabulary.uris[row] for row in rows} or {subject.uri or ""}
        return found - {""}

    if unread := document.metadata.get("rejected_subjects"):
        remedy = 'Give them as in: [{"uri": "..."}, {"label": "..."}].'
        raise problem(document.id or "A record", f"{unread!r:.40} are not subjects", remedy)
    rejected = uris(document.rejected_subjects)
    subjects = [Subject(uri) for uri in sorted(uris(document.subjects) - rejected)]
    if document.rejected_subjects is None:
        return replace(document, subjects=subjects)
    return replace(document, subjects=subjects, rejected_subjects=[*map(Subject, sorted(rejected))])


def _lessons(model: Model, documents: Sequence[Document]) -> Iterator[tuple[bytes, Lesson | None]]:
    if not (texts := [document.titled_text for document in documents]):
        return
    suggested = _split(model.suggest(texts, EXPECTED))
    described = _split(likeness.describe(texts, model.language))
    for document, text, best, features in zip(documents, texts, suggested, described, strict=True):
        scores = {model.vocabulary.uris[row]: score for row, score in best}
        verdicts = {str(s.uri): ACCEPTED for s in document.subjects or ()}
        verdicts |= {str(s.uri): REJECTED for s in document.rejected_subjects or ()}
        # A reviewer may leave a suggestion undecided, but an indexer's list is all that fit.
        judged = verdicts if document.rejected_subjects is not None else verdicts | scores
        entries = [(lessons.concept_key(u), scores.get(u, 0), verdicts.get(u, 0)) for u in judged]
        record = document.to_record()
        decisions = {key: record[key] for key in ("subjects", "rejected_subjects") if key in record}
        lesson = Lesson(
            text_key(text),
            str(document.id or "feedback").encode(errors="replace").decode(),
            np.array(features, likeness.FEATURE).tobytes(),
            np.array(entries, lessons.VERDICT).tobytes(),
            json.dumps(decisions),
            text.encode(errors="replace"),
        )
        yield lesson.key, lesson if verdicts else None


def _split(table: Csr) -> Iterator[list[tuple[int, float]]]:
    entries = list(zip(table.indices.tolist(), table.data.tolist(), strict=True))
    return (entries[start:end] for start, end in pairwise(table.indptr.tolist()))
