"""Computes a document's facets in a project, in the packed form that `index.py` reads.

`entries` has the number of each facet's label, with bit flags for an organisation's sentiment and
events. `flags` is the union of the flags of all organisations. `fold` is the collapse key:
documents that share it are shown as one hit.
"""

import sqlite3
from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from xxhash import xxh3_64_intdigest

from vihje.archive.database import scalar, to_json, to_utf8
from vihje.archive.stored import Stored
from vihje.document import EVENT_KINDS, LISTS, SENTIMENTS, Document, Organisation, Subject, Topic
from vihje.text.companies import company_key, split_name
from vihje.text.normalise import label_key

KINDS = ("topic", "subject", "organisation")
FLAGS = {name: 1 << at for at, name in enumerate([*SENTIMENTS, *EVENT_KINDS])}
REVIEWED, ANALYSED, EVERY_FLAG = 1 << 14, 1 << 15, 0xFFFF
ENTRY = np.dtype([("label", "<u4"), ("flags", "<u2")])
# A topic or subject is a facet if it is among the best few, or scores at least `MIN_SCORE`.
BEST_TOPICS, BEST_SUBJECTS, MIN_SCORE = 1, 3, 0.3
Ranked = TypeVar("Ranked", Topic, Subject)


def key_of(kind: str, label: str) -> str:
    """Normalise a label for comparison. A company's legal form is dropped."""
    words = split_name(label)[0] if kind == "organisation" else []
    return " ".join(words) or label_key(to_utf8(label))


def value_of(organisation: Organisation) -> str:
    """Return an organisation's facet value: its registry code, or else its normalised name."""
    name = organisation.name
    return organisation.code or company_key(name) or label_key(name)


def sentiment_of(organisation: Organisation) -> str:
    label = organisation.sentiment and label_key(organisation.sentiment.label)
    return label if label in SENTIMENTS else "unrated"


def events_of(organisation: Organisation) -> list[str]:
    """Return the kinds of an organisation's events, the most serious first."""
    kinds = {event.kind for event in organisation.events or ()}
    return [kind for kind in EVENT_KINDS if kind in kinds]


def topics_of(document: Document) -> list[str]:
    return [topic.label for topic in _top(document.topics, BEST_TOPICS)]


def save_analysis(db: sqlite3.Connection, project: str, stored: Stored) -> None:
    """Write a project's findings and decisions, with all that is derived from them."""
    document = stored.document
    companies = _organisation_flags(document)
    entries = {
        (kind, value): (_label_number(db, kind, value, label), flags)
        for kind, value, label, flags in _facets(stored, companies)
    }
    organisations = document.organisations
    flags = REVIEWED * stored.is_reviewed
    flags |= ANALYSED * (organisations is not None and all(one.sentiment for one in organisations))
    for bits in companies.values():
        flags |= bits
    # Outlets rewrite the headlines of company news. Other texts with different titles stay apart.
    title = "" if companies and stored.sources[0].name else label_key(stored.title or "")
    collapse_key = _hash([stored.story, title, flags, sorted(companies.items())])
    record = stored.analysed.to_record()
    findings = {key: record[key] for key in (*LISTS, "error", "error_code") if key in record}
    row = (
        *(stored.number, project, collapse_key, flags, _confidence(stored.analysed)),
        np.array([*entries.values()], ENTRY).tobytes(),
        decisions_hash(stored),
        *(stored.decisions.to_json(), to_json(findings)),
    )
    db.execute("REPLACE INTO analyses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    db.execute("REPLACE INTO changes VALUES (NULL, ?)", [stored.number])


def decisions_hash(stored: Stored) -> int | None:
    verdicts = sorted(stored.decisions.subjects.items())
    return _hash([stored.number, verdicts]) if verdicts else None


def drop_unused_labels(db: sqlite3.Connection) -> None:
    """Delete labels that no document uses, so that a deleted document's names are erased too."""
    entries = b"".join(entries for (entries,) in db.execute("SELECT entries FROM analyses"))
    used = set(np.frombuffer(entries, ENTRY)["label"].tolist())
    unused = [row for row in db.execute("SELECT number FROM labels") if row[0] not in used]
    db.executemany("DELETE FROM labels WHERE number = ?", unused)


def _organisation_flags(document: Document) -> dict[str, int]:
    """Return each organisation's flags. If it is listed twice, the worse sentiment is kept."""
    companies: dict[str, int] = {}
    for one in document.organisations or []:
        flags = sum(FLAGS.get(name, 0) for name in (sentiment_of(one), *events_of(one)))
        flags |= companies.get(value_of(one), 0)
        worst = next((name for name in SENTIMENTS if flags & FLAGS[name]), None)
        companies[value_of(one)] = flags & ~sum(FLAGS[name] for name in SENTIMENTS if name != worst)
    return companies


def _facets(stored: Stored, companies: dict[str, int]) -> Iterator[tuple[str, str, str, int]]:
    document = stored.document
    yield from (("topic", label, label, EVERY_FLAG) for label in topics_of(document))
    accepted = [one for one in document.subjects or [] if one.uri in stored.decisions.subjects]
    for subject in _top(document.subjects, BEST_SUBJECTS) + accepted:
        if value := subject.uri or subject.label:
            yield "subject", value, subject.label or value, EVERY_FLAG
    for one in document.organisations or []:
        if value := value_of(one):
            yield "organisation", value, one.name or value, companies[value]


def _top(ranked: list[Ranked] | None, best: int) -> list[Ranked]:
    places = enumerate(ranked or [])
    return [one for at, one in places if at < best or one.score is None or one.score >= MIN_SCORE]


def _confidence(document: Document) -> float | None:
    """Return the mean score of the top subjects, or else the lowest link or sentiment score."""
    if document.subjects is not None:
        return sum(one.score or 0 for one in document.subjects[:BEST_SUBJECTS]) / BEST_SUBJECTS
    organisations = document.organisations or []
    scores = [one.score for one in organisations if one.code]
    scores += [one.sentiment.score for one in organisations if one.sentiment]
    return min((score for score in scores if score is not None), default=None)


def _label_number(db: sqlite3.Connection, kind: str, value: str, label: str) -> int:
    value, label = to_utf8(value), to_utf8(label)
    query = "SELECT number FROM labels WHERE kind = ? AND value = ? AND label = ?"
    if not (number := scalar(db, query, kind, value, label)):
        query = """INSERT INTO labels VALUES (NULL, (SELECT coalesce(facet, number) FROM labels
                   WHERE kind = ?1 AND value = ?2), ?1, ?2, ?3, ?4)"""
        number = db.execute(query, [kind, value, label, key_of(kind, label)]).lastrowid
    return int(number or 0)


def _hash(value: object) -> int:
    return xxh3_64_intdigest(to_json(value).encode()) >> 1  # SQLite's integers are signed
