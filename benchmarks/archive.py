"""The archive's speed and the search's accuracy, beside an earlier version's in one run.

    python benchmarks/archive.py DATA FOLDER [EARLIER_CHECKOUT]

Each version has an archive of 100,000 documents in FOLDER, which is built once and then reused. A
document is eight real Finnish or Estonian sentences drawn at random, so words have their natural
frequencies. Its findings are not analysed but generated: real YSO concepts and real companies,
drawn by Zipf's law. To build it cheaply, 10,000 documents are added, and their rows are then copied
nine times to later dates.
"""

import csv
import gc
import gzip
import json
import os
import random
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from itertools import accumulate, chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np

from vihje.archive import Archive, Query
from vihje.archive.database import VERSION
from vihje.document import Document
from vihje.text.tokens import WORD, sentences

DAYS, DAILY, ROUNDS = 100, 100, 10
SENTENCES, QUERIES = 8, 60
FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)
REGISTER = "register/ee-register.csv"
EVENTS = "insolvency", "lawsuits", "losses", "accidents"
COPY_1 = """
INSERT INTO stories SELECT number + {more}, datetime(arrived, '+{days} days'), NULL, record
    FROM stories WHERE number <= {count};
INSERT INTO sources SELECT randomblob(16), story + {more}, arrived, record
    FROM sources WHERE story <= {count};
INSERT INTO terms (rowid, running, loose) SELECT rowid + {more}, running, loose
    FROM terms WHERE rowid <= {count};
INSERT INTO cards SELECT NULL, story + {more}, moment + {days} * 86400, entries
    FROM cards WHERE story <= {count};
"""
COPY_2 = """
INSERT INTO documents SELECT number + {more}, randomblob(20), story + {more}, language,
    date(date, '+{days} days'), strftime('%Y-%m-%dT%H:%M:%S+00:00', arrived, '+{days} days')
    FROM documents WHERE number <= {count};
INSERT INTO texts SELECT document + {more}, text FROM texts WHERE document <= {count};
INSERT INTO sources SELECT document + {more}, key, url, arrived, record
    FROM sources WHERE document <= {count};
INSERT INTO analyses SELECT document + {more}, project, fold - {more}, flags, confidence, entries,
    verdicts, decisions, findings FROM analyses WHERE document <= {count};
INSERT INTO terms (rowid, title, text, loose) SELECT rowid + {more}, title, text, loose
    FROM terms WHERE rowid <= {count};
INSERT INTO changes SELECT NULL, number + {more} FROM documents WHERE number <= {count};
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
        self.topics = Zipf([f"aihe {number}" for number in range(17)])
        concepts = (line.split("\t") for line in lines(data / "subjects/yso-fi.tsv"))
        self.subjects = Zipf([(uri.strip("<>"), label) for uri, label, *_ in concepts])
        self.companies = Zipf([*map(tuple, csv.reader(lines(data / REGISTER)[1:], delimiter=";"))])

    def _sentences(self, data, code):
        texts = chain.from_iterable(lines(data / name) for name in TEXTS[code])
        texts = (text.partition("\t")[0] for text in texts)
        found = (text[start:end] for text in texts for start, end in sentences(text, code))
        return [sentence for sentence in found if 40 < len(sentence) < 300]

    def record(self, number):
        code = draw.choice([*TEXTS])
        title, *body = draw.sample(self.sentences[code], SENTENCES + 1)
        text, companies, names = "", [], []
        for (name, id_), sentence in zip(self.companies(draw.randint(1, 7)), body, strict=False):
            start, text = len(text), f"{text}{name}: {sentence} "
            tone = draw.choices([*TONES], TONES.values())[0]
            said = {"score": 0.9, "sentence": {"start": start, "end": len(text) - 1}}
            mention = {"start": start, "end": start + len(name)}
            events = [said | {"kind": draw.choice(EVENTS)}] * (tone == "negative")
            found = {"mentions": [mention], "sentiment": said | {"label": tone}, "events": events}
            companies.append({"name": name, "code": id_, "score": 0.95} | found)
            names.append(mention | {"type": "ORG", "base": name, "score": 0.9})
        subjects = enumerate(self.subjects(6), 1)
        return {
            "id": number,
            "language": code,
            "text": text + " ".join(body[len(companies) :]),
            "title": title[:80],
            "url": f"https://example.org/{number}",
            "date": str((FIRST_DAY + timedelta(number // DAILY)).date()),
            "topics": [{"label": t, "score": 0.7 / n} for n, t in enumerate(self.topics(3), 1)],
            "subjects": [{"uri": u, "label": t, "score": 0.9 / n**0.5} for n, (u, t) in subjects],
            "names": names,
            "organisations": companies,
        }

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
            "start": draw.choice(["2024-06", "2025", "2026-03-15"]),
        }
        return dict(draw.sample([*every.items()], draw.randint(1, 3)))

    def queries(self):
        return {
            "no query": lambda: {"offset": draw.choice([0, 20, 1000])},
            "filters only": self.filters,
            "the commonest words": lambda: {"text": draw.choice(["ja", "on", "ei", "ja on", "et"])},
            "a word": lambda: {"text": self.words(1)},
            "three words": lambda: {"text": self.words(3)},
            "a phrase": lambda: {"text": f'"{self.words(draw.randint(2, 3))}"'},
            "a word and filters": lambda: {"text": self.words(1), **self.filters()},
        }


def lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        return file.read().splitlines()


def add(world, path, days):
    """Gives the documents added in a second of CPU time."""
    archive, spent = Archive(path, create=True), 0
    for day in range(days):
        documents = [Document.from_record(world.record(day * DAILY + n)) for n in range(DAILY)]
        start = process_time()
        archive.add(documents, FIRST_DAY + timedelta(day))
        spent += process_time() - start
    return days * DAILY / spent


def build(world, path):
    add(world, path, DAYS)
    count, script = DAYS * DAILY, COPY_1 if VERSION == 1 else COPY_2
    with closing(sqlite3.connect(path)) as db:
        for n in range(1, ROUNDS):
            db.executescript(script.format(count=count, more=n * count, days=n * DAYS))


def respond(archive, offset=0, **query):
    """With 20 hits and all the facets, as far as JSON."""
    return json.dumps(asdict(archive.search(Query(**query), offset)))


def serve(folder):
    """Times the calls that come from standard input, in ms of wall time and of CPU time."""
    archive = Archive(folder / f"large-{VERSION}.sqlite")
    for call in map(json.loads, sys.stdin):
        start = np.array([perf_counter(), process_time()])
        archive.decide_subject(**call) if "uri" in call else respond(archive, **call)
        print(*1000 * ([perf_counter(), process_time()] - start), flush=True)


def search(world, servers):
    """Each query is drawn afresh. The versions answer it in turn, so they meet the same load."""
    draw.seed(1)
    calls = [("the first search", {"text": "kissa"})]
    calls += [(kind, make()) for kind, make in [*world.queries().items()] * QUERIES]
    for number in draw.sample(range(1, DAYS * DAILY), QUERIES // 2):
        for accepted in True, None:
            calls.append(("a decision", {"number": number, "uri": "urn:a", "accepted": accepted}))
        calls.append(("a search after one", {}))
    ranked = ({"text": world.words(1), "sort": "relevance"} for _ in range(QUERIES))
    times = defaultdict(list)
    for kind, call in calls + [("a word, by relevance", call) for call in ranked]:
        for name, server in [*servers.items()][-1 if "sort" in call else 0 :]:
            print(json.dumps(call), file=server.stdin, flush=True)
            took = [*map(float, server.stdout.readline().split())]
            for row in {kind, "all by date" if kind in world.queries() else kind}:
                times[row, name].append(took)
    print(f"{'ms':40}{'median':>8}{'95th':>8}{'CPU median':>12}{'CPU 95th':>10}")
    for (kind, name), own in sorted(times.items()):
        (middle, cpu_middle), (slow, cpu_slow) = np.percentile(own, [50, 95], axis=0)
        print(f"{kind:24}{name:16}{middle:8.1f}{slow:8.1f}{cpu_middle:12.1f}{cpu_slow:10.1f}")


def copies(world, folder):
    record = world.record(0)
    for kind, footer in ("exact", ""), ("near", " Toimitus {}."):
        spent = defaultdict(list)
        for run, count in enumerate([100, 100, 1000] * (3 if VERSION > 1 else 1)):
            archive = Archive(folder / f"{kind}-{run}", create=True)
            records = [
                record | {"url": f"https://{n}.example/", "text": record["text"] + footer.format(n)}
                for n in range(count)
            ]
            gc.collect()
            start = process_time()
            archive.add(records)
            spent[count].append(process_time() - start)
        few, many = median(spent[100][1:]), median(spent[1000])  # the first fills the caches
        print(f"1,000 {kind} copies: {many:.2f} CPU s, {many / few:.1f} times 100's")


def nouns(data, folder):
    """Each distinct word of a treebank is a document, and each noun's gold lemma is a query.

    A hit is right if the word is the query, or has it as its lemma or as a part of its lemma.
    """
    rows = [line.split("\t") for line in lines(data / "text/fi_tdt-ud-dev.conllu")]
    rows = [row for row in rows if len(row) > 3 and WORD.fullmatch(row[1])]
    words, archive = sorted({row[1] for row in rows}), Archive(folder / "nouns", create=True)
    added = archive.add(Document(f"{word} {n}", n, "fi") for n, word in enumerate(words))
    archive.add([Document("Tere.", language="et")])  # as in an archive of both languages
    numbers, right = dict(zip(words, (n for n, _ in added), strict=True)), defaultdict(set)
    for _, word, lemma, *_ in rows:
        for form in word, lemma.replace("#", ""), *lemma.replace("-", "#").split("#"):
            right[form.lower()].add(numbers[word])
    inflected = [(row[1], row[2].replace("#", "").lower()) for row in rows if row[3] == "NOUN"]
    inflected = [(word, lemma) for word, lemma in inflected if word.lower() != lemma]
    hits = {lemma: {*archive.find(Query(lemma))} for lemma in {lemma for _, lemma in inflected}}
    found = np.mean([numbers[word] in hits[lemma] for word, lemma in inflected])
    wrong, total = (
        sum(map(len, sets)) for sets in ([hits[q] - right[q] for q in hits], hits.values())
    )
    print(
        f"{found:.1%} of {len(inflected):,} inflected nouns found; {wrong} of {total:,} hits wrong"
    )


def measure(data, folder):
    """All but the search, in this process's version."""
    print(f"Format {VERSION}")
    world, large = World(data), folder / f"large-{VERSION}.sqlite"
    gc.freeze()  # or collections would spend their time on the generator's sentences
    with TemporaryDirectory() as scratch:
        print(f"{add(world, Path(scratch, 'small'), 10):.0f} documents added in a CPU second")
        copies(world, Path(scratch))
        nouns(data, Path(scratch))
    if not large.exists():
        build(world, large)
    print(f"The large archive has {large.stat().st_size / 1e6:.0f} MB", flush=True)


def main(data, folder, checkouts):
    servers, pipes = {}, {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        for checkout in [*checkouts, Path(__file__).parents[1]]:
            command = [sys.executable, __file__, data, folder]
            environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
            subprocess.run([*command, "measure"], env=environment, check=True)
            server = subprocess.Popen([*command, "serve"], env=environment, **pipes)
            servers[checkout.resolve().name] = stack.enter_context(server)
        search(World(data), servers)


if __name__ == "__main__":
    data, folder, *rest = map(Path, sys.argv[1:])
    match sys.argv[3:]:
        case ["measure"]:
            measure(data, folder)
        case ["serve"]:
            serve(folder)
        case _:
            main(data, folder, rest)
