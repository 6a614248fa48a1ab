"""Near copies, found by a bottom-k MinHash sketch of their word triples.

They only share a story number. Nothing is dropped, so a wrong guess loses nothing.
"""

import sqlite3
from collections import Counter
from heapq import nsmallest

from xxhash import xxh3_64_intdigest

from vihje.text.normalise import label_key

SKETCH = 12  # hashes of a text, more than half of which a near copy shares
HOLDERS = 8  # of the stories with a hash, only the latest so many count: a template has thousands
RECENT = 14  # days, after which the same words are a new notice


def sketch(text: str) -> list[int]:
    words = label_key(text).encode().split()
    triples = zip(words, words[1:], words[2:], strict=False) if len(words) > 2 else [words]
    hashes = nsmallest(SKETCH, {*map(xxh3_64_intdigest, map(b" ".join, triples))})
    return [one & (1 << 47) - 1 for one in hashes]  # six bytes in the file


def assign_story(db: sqlite3.Connection, number: int, hashes: list[int], date: str | None) -> int:
    """The story of a new document, which is its own number unless it is a near copy."""
    query = "SELECT story FROM sketches WHERE hash = ? ORDER BY story DESC LIMIT ?"
    votes = Counter(story for one in hashes for (story,) in db.execute(query, [one, HOLDERS]))
    query = "SELECT abs(julianday(date) - julianday(?)) > ? FROM documents WHERE number = ?"
    for story, shared in votes.most_common(HOLDERS):
        if 2 * shared > len(hashes) and not db.execute(query, [date, RECENT, story]).fetchone()[0]:
            return int(story)
    db.executemany("REPLACE INTO sketches VALUES (?, ?)", [(one, number) for one in hashes])
    return number
