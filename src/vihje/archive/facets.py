"""What a story is filed under. Its card lists those facets by number, for `catalogue.py`."""

import sqlite3
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from vihje.archive.database import storable
from vihje.archive.story import Story
from vihje.archive.terms import known_language
from vihje.document import Document, Organisation, Subject, Topic
from vihje.organisations.variants import profile, words_of
from vihje.text.spelling import readings

KINDS = ("topic", "subject", "organisation", "sentiment", "language")
TONES = ("unrated", "positive", "neutral", "negative")  # an entry's last two bits
ENTRY = np.dtype("<u4")
# A ranking runs on into the improbable, so only its best few and the likely are facets.
BEST_TOPICS, BEST_SUBJECTS, LIKELY = 1, 3, 0.3
Ranked = TypeVar("Ranked", Topic, Subject)


class Facet(NamedTuple):
    kind: str
    value: str
    label: str
    tone: int = 0


@lru_cache(maxsize=1 << 14)
def key_of(kind: str, label: str) -> str:
    """A label as labels are compared. A company's is without its legal form."""
    words = profile(label).words if kind == "organisation" else []
    return " ".join(words or storable(label).casefold().split())


def value_of(organisation: Organisation) -> str:
    return organisation.code or key_of("organisation", organisation.name)


def is_called(organisation: Organisation, name: str, language: str | None) -> bool:
    """Whether a mention is that name in some case, as `Omnivale` of Eesti Post is `Omniva`."""
    wanted, language = words_of(name), known_language(language)
    return any(
        said[:-1] == wanted[:-1] and wanted[-1] in readings(said[-1], language)
        for mention in organisation.mentions
        if wanted and (said := words_of(mention.text))
    )


def tone_of(organisation: Organisation) -> str:
    label = organisation.sentiment and organisation.sentiment.label.strip().lower()
    return label if label in TONES else "unrated"


def topics_of(document: Document) -> list[str]:
    return [topic.label for topic in _leading(document.topics, BEST_TOPICS)]


def file_under_facets(db: sqlite3.Connection, story: Story) -> None:
    tones: dict[int, int] = {}
    for facet in _facets(story):
        number = _number(db, facet)
        tones[number] = max(facet.tone, tones.get(number, 0))  # the worst, if it is named twice
    entries = np.array([number << 2 | tone for number, tone in tones.items()], ENTRY)
    seconds = (story.moment - datetime(1970, 1, 1)) // timedelta(seconds=1)
    db.execute("REPLACE INTO cards VALUES (NULL, ?, ?, ?)", [story.number, seconds, entries.data])


def withdraw(db: sqlite3.Connection, stories: Iterable[int]) -> None:
    """Blank the stories' cards, and forget every facet that no card has: a name may be private."""
    db.executemany("REPLACE INTO cards VALUES (NULL, ?, NULL, x'')", zip(stories))
    entries = b"".join(entries for (entries,) in db.execute("SELECT entries FROM cards"))
    used = set(np.unique(np.frombuffer(entries, ENTRY) >> 2).tolist())
    unused = [row for row in db.execute("SELECT number FROM facets") if row[0] not in used]
    db.executemany("DELETE FROM facets WHERE number = ?", unused)


def _leading(ranked: list[Ranked] | None, best: int) -> list[Ranked]:
    places = enumerate(ranked or [])
    return [one for at, one in places if at < best or one.score is None or one.score >= LIKELY]


def _facets(story: Story) -> Iterator[Facet]:
    document = story.document
    language = known_language(document.language)
    yield Facet("language", language, language)
    yield from (Facet("topic", label, label) for label in topics_of(document))
    accepted = [one for one in document.subjects or [] if one.uri in story.decisions.subjects]
    for subject in _leading(document.subjects, BEST_SUBJECTS) + accepted:
        if value := subject.uri or subject.label:
            yield Facet("subject", value, subject.label or value)
    for one in document.organisations or []:
        tone = tone_of(one)
        if value := value_of(one):
            yield Facet("organisation", value, one.name or value, TONES.index(tone))
        if tone != "unrated":
            yield Facet("sentiment", tone, tone)


def _number(db: sqlite3.Connection, facet: Facet) -> int:
    kind, value, label, _ = facet
    query = "SELECT number, label FROM facets WHERE kind = ? AND value = ?"
    number, known_as = db.execute(query, [kind, value]).fetchone() or (None, None)
    if number is None or (kind == "organisation" and label != known_as):  # firms are renamed
        row = [number, kind, value, label, key_of(kind, label)]
        number = db.execute("REPLACE INTO facets VALUES (?, ?, ?, ?, ?)", row).lastrowid
    return int(number or 0)
