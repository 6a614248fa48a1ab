"""Finds near copies by a bottom-k MinHash sketch of word trigrams.

Near copies only get the same story number. Nothing is discarded, so a false match loses no data.
"""

import sqlite3
from collections import Counter
from heapq import nsmallest

from xxhash import xxh3_64_intdigest

from vihje.archive.database import scalar
from vihje.text.normalise import label_key

SKETCH_SIZE = 12  # hashes for each text; a near copy shares more than half of them
MAX_STORIES = 8  # the latest stories to try for a hash; boilerplate matches thousands
STORY_DAYS = 14  # texts dated further apart than this are different stories


def sketch(text: str) -> list[int]:
    words = label_key(text).encode().split()
    trigrams = zip(words, words[1:], words[2:], strict=False) if len(words) > 2 else [words]
    hashes = nsmallest(SKETCH_SIZE, {*map(xxh3_64_intdigest, map(b" ".join, trigrams))})
    return [one & (1 << 47) - 1 for one in hashes]  # six bytes in the file


def assign_story(db: sqlite3.Connection, number: int, hashes: list[int], date: str | None) -> int:
    """The story of a new document, which is its own number unless it is a near copy."""
    query = "SELECT story FROM sketches WHERE hash = ? ORDER BY story DESC LIMIT ?"
    votes = Counter(story for one in hashes for (story,) in db.execute(query, [one, MAX_STORIES]))
    query = "SELECT abs(julianday(date) - julianday(?)) > ? FROM documents WHERE number = ?"
    for story, shared in votes.most_common(MAX_STORIES):
        if 2 * shared > len(hashes) and not scalar(db, query, date, STORY_DAYS, story):
            return int(story)
    db.executemany("REPLACE INTO sketches VALUES (?, ?)", [(one, number) for one in hashes])
    return number
