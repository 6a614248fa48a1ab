"""Turns reviewed documents into feedback examples: a person's decisions and the model's scores."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from vihje.document import Document, Subject, batches
from vihje.errors import problem
from vihje.learning.sparse import Csr
from vihje.subjects.feedback import similarity
from vihje.subjects.feedback.storage import (
    ACCEPTED,
    DECISION,
    REJECTED,
    Example,
    concept_key,
    keys_of,
)
from vihje.subjects.model import Model
from vihje.text.identify import identify
from vihje.text.languages import language_code
from vihje.vocabulary import Vocabulary

log = logging.getLogger(__name__)
MAX_SUGGESTIONS = 30  # suggestions whose scores are stored with an example


class ExampleBuilder:
    """Builds examples from reviewed documents, and counts the documents that it skips."""

    def __init__(self, models: Mapping[str, Model]) -> None:
        self.models = models
        self.withdrawn: set[bytes] = set()  # the keys of texts whose feedback is to be removed
        self._unknown: Counter[str] = Counter()
        self._skipped = self._unreviewed = 0

    def examples(self, documents: Iterable[Document]) -> list[Example]:
        examples: dict[str, Example] = {}
        for batch in batches(filter(None, map(self._reviewed, documents)), 256, 200_000):
            for code, model in self.models.items():
                own = [document for document in batch if document.language == code]
                examples |= {one.source: one for one in _examples(model, own)}
        return [one for one in examples.values() if one.key not in self.withdrawn]

    def report(self, where: str, has_examples: bool) -> None:
        unknown = ", ".join(repr(name) for name, _ in self._unknown.most_common(3))
        remedy = "Remove the score of each one that a person has accepted."
        if not (has_examples or self.withdrawn):
            if self._unreviewed:
                cause = "these subjects have scores, so they are suggestions that nobody has judged"
                raise problem(where, cause, remedy)
            if unknown:
                raise problem(where, f"the model has no concept called {unknown}", "Give URIs.")
            languages = " or ".join(map(repr, self.models))
            cause = f"no document has both subjects and text in {languages}"
            raise problem(where, cause, "Give each its `subjects`, `rejected_subjects` or both.")
        if self._unreviewed:
            log.warning("Suggestions with a score, left out: %d. %s", self._unreviewed, remedy)
        if unknown:
            message = "Concepts that the model's vocabulary lacks: %d, such as %s."
            log.warning(message, len(self._unknown), unknown)
        if self._skipped:
            message = "Documents with no text, no subjects or another language, left out: %d."
            log.warning(message, self._skipped)

    def _reviewed(self, document: Document) -> Document | None:
        """Return the document with its language and its reviewed subjects as URIs, or None."""
        if unread := document.metadata.get("rejected_subjects"):
            remedy = 'Give them as in: [{"uri": "..."}, {"label": "..."}].'
            raise problem(document.id or "A record", f"{unread!r:.40} are not subjects", remedy)
        text, given = document.titled_text, document.subjects or []
        code = language_code(document.language or "") or next(iter(self.models))
        if not document.language and len(self.models) > 1:
            code = identify(text, self.models)
        # Scored subjects are unreviewed suggestions. Learning them would reinforce errors.
        chosen = [subject for subject in given if subject.score in (None, 1)]
        self._unreviewed += len(given) - len(chosen)
        is_review = document.rejected_subjects is not None
        if code in self.models and text.strip() and (is_review or chosen == given):
            vocabulary, named = self.models[code].vocabulary, document.rejected_subjects or []
            chosen = [*filter(vocabulary.covers, chosen)]  # not the headings of other thesauri
            self._unknown.update(
                s.uri or s.label or "" for s in chosen + named if not vocabulary.resolve(s)
            )
            rejected = uris_of(named, vocabulary)
            accepted = uris_of(chosen, vocabulary) - rejected
            if accepted or rejected:
                self.withdrawn.difference_update(keys_of(document))
                is_review |= "unreviewed_subjects" in document.metadata  # as in a catalogue record
                return replace(
                    document,
                    language=code,
                    subjects=[*map(Subject, sorted(accepted))],
                    rejected_subjects=[*map(Subject, sorted(rejected))] if is_review else None,
                )
            if is_review and not given and not named:
                self.withdrawn.update(keys_of(document))
                return None
        self._skipped += 1
        return None


def uris_of(subjects: Iterable[Subject], vocabulary: Vocabulary | None) -> set[str]:
    """Resolve subjects to URIs. An unknown URI is kept, as a later vocabulary may have it."""
    uris = set[str | None]()
    for subject in subjects:
        known = [vocabulary.uris[row] for row in vocabulary.resolve(subject)] if vocabulary else []
        uris.update(known or [subject.uri])
    return {*filter(None, uris)}


def _examples(model: Model, documents: Sequence[Document]) -> Iterator[Example]:
    if not (texts := [document.titled_text for document in documents]):
        return
    suggested = _rows(model.suggest(texts, MAX_SUGGESTIONS))
    vectors = _rows(similarity.features(texts, model.language))
    for document, text, best, features in zip(documents, texts, suggested, vectors, strict=True):
        scores = {model.vocabulary.uris[row]: score for row, score in best}
        labels = {str(s.uri): ACCEPTED for s in document.subjects or ()}
        labels |= {str(s.uri): REJECTED for s in document.rejected_subjects or ()}
        # In a review, unlisted suggestions are undecided. In plain gold data they are wrong.
        judged = labels if document.rejected_subjects is not None else labels | scores
        entries = [(concept_key(uri), scores.get(uri, 0), labels.get(uri, 0)) for uri in judged]
        record = document.to_record()
        decisions = {key: record[key] for key in ("subjects", "rejected_subjects") if key in record}
        yield Example(
            *_identity(document),
            model.language,
            str(document.id or "feedback").encode(errors="replace").decode(),
            np.array(features, similarity.FEATURE).tobytes(),
            np.array(entries, DECISION).tobytes(),
            json.dumps(decisions),
            text.encode(errors="replace"),
        )


def _identity(document: Document) -> tuple[bytes, str]:
    """Return the example's key and source, which an archive or another model may have set."""
    key, given = keys_of(document)[0], document.metadata.get("feedback")
    given = given if isinstance(given, dict) else {}
    with suppress(KeyError, TypeError, ValueError):
        key = bytes.fromhex(given["key"])
    return key, str(given.get("source") or key.hex())


def _rows(table: Csr) -> Iterator[list[tuple[int, float]]]:
    entries = list(zip(table.indices.tolist(), table.data.tolist(), strict=True))
    return (entries[start:end] for start, end in pairwise(table.indptr.tolist()))
