"""Faceted search over 100,000 archived documents.

    python benchmarks/archive.py DATA FILE

FILE is built the first time, and then reused. A document is eight real Finnish or Estonian
sentences drawn at random, so words have their natural frequencies. Its findings are not analysed
but generated: real YSO concepts and real companies, drawn by Zipf's law. To build it cheaply,
10,000 documents are added, and their rows are then copied nine times to later dates.
"""

import gzip
import random
import sqlite3
import sys
from collections import defaultdict
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import accumulate, chain
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from fastapi import FastAPI
from fastapi.testclient import TestClient

from vihje.archive import Archive
from vihje.document import (
    Document,
    Name,
    Organisation,
    Sentiment,
    Span,
    Subject,
    Topic,
)
from vihje.organisations.reading import read_register
from vihje.server.archive import router
from vihje.text.tokens import WORD, sentences
from vihje.topics.labels import news_topics

DAYS, DAILY, ROUNDS = 100, 100, 10
SENTENCES, QUERIES = 8, 60
COPY = """
INSERT INTO stories SELECT number + {more}, datetime(arrived, '+{days} days'), NULL, record
    FROM stories WHERE number <= {count};
INSERT INTO sources SELECT randomblob(16), story + {more}, arrived, record
    FROM sources WHERE story <= {count};
INSERT INTO terms (rowid, running, loose) SELECT rowid + {more}, running, loose
    FROM terms WHERE rowid <= {count};
INSERT INTO cards SELECT NULL, story + {more}, moment + {days} * 86400, entries
    FROM cards WHERE story <= {count};
"""
TEXTS = {
    "fi": ["text/news-fi.txt", "subjects/library-train.tsv", "subjects/links-train.tsv"],
    "et": ["text/news-et.txt", "sentiment/valence-et.csv", "text/law-et.txt.gz"],
}
TONES = {"negative": 2, "neutral": 6, "positive": 2}
draw = random.Random(0)


class Zipf:
    def __init__(self, items):
        self.items = draw.sample(items, len(items))
        self.weights = list(accumulate(1 / rank for rank in range(1, len(items) + 1)))

    def __call__(self, count=1):
        return list(dict.fromkeys(draw.choices(self.items, cum_weights=self.weights, k=count)))


class World:
    def __init__(self, data):
        self.sentences = {code: self._sentences(data, code) for code in TEXTS}
        self.topics = Zipf(news_topics()["fi"])
        concepts = (line.split("\t") for line in lines(data / "subjects/yso-fi.tsv"))
        self.subjects = Zipf([(uri.strip("<>"), label) for uri, label, *_ in concepts])
        self.companies = Zipf([one[:2] for one in read_register(data / "register/ee-register.csv")])

    def _sentences(self, data, code):
        texts = chain.from_iterable(lines(data / name) for name in TEXTS[code])
        texts = (text.partition("\t")[0] for text in texts)
        found = (text[start:end] for text in texts for start, end in sentences(text, code))
        return [sentence for sentence in found if 40 < len(sentence) < 300]

    def document(self, number):
        code = draw.choice([*TEXTS])
        title, *body = draw.sample(self.sentences[code], SENTENCES + 1)
        text, companies, names = "", [], []
        for (name, id_), sentence in zip(self.companies(draw.randint(1, 7)), body, strict=False):
            start, text = len(text), f"{text}{name}: {sentence} "
            tone = draw.choices([*TONES], TONES.values())[0]
            said = Sentiment(tone, 0.9, Span(start, len(text) - 1, text[start:-1]))
            mention = Span(start, start + len(name), name)
            companies.append(Organisation(name, id_, 0.95, [mention], None, said))
            names.append(Name(mention.start, mention.end, name, type="ORG", base=name, score=0.9))
        text += " ".join(body[len(companies) :])
        return Document(
            *(text, number, code),
            {"title": title[:80], "url": f"https://example.org/{number}"},
            topics=[Topic(label, 0.7 / n) for n, label in enumerate(self.topics(3), 1)],
            subjects=[Subject(*one, 0.9 / n**0.5) for n, one in enumerate(self.subjects(6), 1)],
            names=names,
            organisations=companies,
        )

    def words(self, count):
        """From running text, and so as often common as its words are."""
        words = WORD.findall(draw.choice(self.sentences[draw.choice([*TEXTS])]))
        start = draw.randrange(max(len(words) - count, 0) + 1)
        return " ".join(words[start : start + count])

    def filters(self):
        every = {
            "topic": self.topics()[0],
            "subject": self.subjects()[0][0],
            "organisation": self.companies()[0][1],
            "sentiment": draw.choice([*TONES]),
            "from": draw.choice(["2024-06", "2025", "2026-03-15"]),
        }
        return dict(draw.sample([*every.items()], draw.randint(1, 3)))

    def queries(self):
        return {
            "no query": lambda: {"offset": draw.choice([0, 20, 1000])},
            "filters only": self.filters,
            "the commonest words": lambda: {"q": draw.choice(["ja", "on", "ei", "ja on", "et"])},
            "a word": lambda: {"q": self.words(1)},
            "three words": lambda: {"q": self.words(3)},
            "a phrase": lambda: {"q": f'"{self.words(draw.randint(2, 3))}"'},
            "a word and filters": lambda: {"q": self.words(1), **self.filters()},
        }


def lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        return file.read().splitlines()


def build(world, path):
    archive, start = Archive(path, create=True), process_time()
    for day in range(DAYS):
        documents = [world.document(day * DAILY + number) for number in range(DAILY)]
        archive.add(documents, datetime(2024, 1, 1, tzinfo=UTC) + timedelta(day))
    count = archive.search().total
    print(f"{count:,} added, {count / (process_time() - start):.0f} a second of CPU time")
    with closing(sqlite3.connect(path)) as db:
        for n in range(1, ROUNDS):
            db.executescript(COPY.format(count=count, more=n * count, days=n * DAYS))


def measure(world, path):
    """Through the HTTP route, with 20 hits and all the facets. Each query is drawn afresh."""
    app = FastAPI()
    app.include_router(router(path, lambda *_: None))
    draw.seed(1)
    times = defaultdict(list)
    with TestClient(app) as client:
        start = perf_counter()
        total = client.get("/api/archive/search", params={"q": "-x0"}).json()["total"]
        size = path.stat().st_size / 1e6
        print(f"{total:,} documents, {size:.0f} MB; first search {perf_counter() - start:.2f} s")
        for kind, make in [*world.queries().items()] * QUERIES:
            query, start = make(), np.array([perf_counter(), process_time()])
            client.get("/api/archive/search", params=query).raise_for_status()
            times[kind].append(1000 * ([perf_counter(), process_time()] - start))
    print(f"{'ms':22}{'median':>8}{'95th':>8}{'95th of CPU time':>18}")
    for kind, own in (times | {"all": [*chain(*times.values())]}).items():
        (median, _), (slow, cpu) = np.percentile(own, [50, 95], axis=0)
        print(f"{kind:22}{median:8.1f}{slow:8.1f}{cpu:18.1f}")


if __name__ == "__main__":
    folder, file = map(Path, sys.argv[1:3])
    made = World(folder)
    if not file.exists():
        build(made, file)
    measure(made, file)
