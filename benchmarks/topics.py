"""Topics on the dev sets: accuracy, scores, adaptation, the choice of SVD size, and speed.

python benchmarks/topics.py DATA [--peer-python PYTHON_THAT_HAS_SENTENCE_TRANSFORMERS]
"""

import json
import random
import subprocess
import time
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click
import numpy as np

import vihje
from vihje import training
from vihje.encoders import Encoder
from vihje.topics.algebra import unit
from vihje.topics.background import packaged
from vihje.topics.reduction import LARGEST, truncated_svd
from vihje.topics.space import open_encoder
from vihje.vocabulary import read_vocabulary

SETS = "sib-fi", "sib-et", "links-fi"
TIMED = 400  # documents
PEER = """
import json, sys, time
from sentence_transformers import SentenceTransformer
texts, model = json.load(sys.stdin), SentenceTransformer(sys.argv[1], device="cpu")
model.encode(texts[:32])
start = time.perf_counter()
model.encode(texts)
print(len(texts) / (time.perf_counter() - start))
"""


def remembering(embed):
    """The accuracy figures embed the same texts many times over."""
    known = {}

    def remembered(encoder, texts, *more):
        if new := [*{*texts} - known.keys()]:
            known.update(zip(new, embed(encoder, new, *more), strict=True))
        return np.array([known[text] for text in texts])

    return remembered


class Task:
    def __init__(self, data, name):
        self.labels = (data / f"topics/{name}.labels.txt").read_text("utf-8").splitlines()
        self.gold = [*vihje.read(data / f"topics/{name}.jsonl")]
        self.groups = {x: [d for d in self.gold if d.topics[0].label == x] for x in self.labels}
        self.largest = sorted(self.labels, key=lambda label: -len(self.groups[label]))

    def found(self, documents, topics=None):
        return vihje.Analyzer(only="topics", topics=topics or self.labels).batch(documents)

    def accuracy(self, documents, topics=None):
        pairs = zip(documents, self.found(documents, topics), strict=True)
        return fmean(gold.topics[0].label == found.topics[0].label for gold, found in pairs)

    def adapted(self, collection, scored, examples=()):
        data = [*examples, *(vihje.Document(d.text, language=d.language) for d in collection)]
        with TemporaryDirectory(ignore_cleanup_errors=True) as model:
            training.train("topics", data, model, topics=self.labels)
            return self.accuracy(scored, model)

    def joined(self, picks):
        """Longer documents, each made of texts drawn from the given labels."""
        draw = random.Random(0).choice
        return [
            vihje.Document(
                " ".join(draw(self.groups[label]).text for label in labels),
                language=self.gold[0].language,
                topics=self.groups[labels[0]][0].topics,
            )
            for labels in picks
        ]


def accuracies(task):
    gold, odd, even = task.gold, task.gold[1::2], task.gold[::2]
    default = cache(lambda: task.accuracy(gold))
    yield "The default", default()
    yield "Adapted to the same texts, unlabelled", task.adapted(gold, gold)
    yield "Half of the texts: the default", task.accuracy(odd)
    yield "Half of the texts: adapted to the other half", task.adapted(even, odd)
    yield "The same, with 50 of those labelled", task.adapted(even[50:], odd, even[:50])
    yield "The same, with all of those labelled", task.adapted([], odd, even)
    main, absent = task.groups[task.largest[0]], task.largest[1:3]
    others = [d for d in gold if d not in main]
    for name, part in {
        "One topic has 80%": main + others[: len(main) // 4],
        "Two topics are absent": [d for d in gold if d.topics[0].label not in absent],
    }.items():
        yield f"{name}: change on that collection", task.adapted(part, part) - task.accuracy(part)
        yield f"{name}: change on all texts", task.adapted(part, gold) - default()
    draw = random.Random(0).choices
    picks = [[label] * 5 + draw(task.labels, k=5) for label in draw(task.labels, k=40)]
    yield "Ten texts joined, five of them on the topic", task.accuracy(task.joined(picks))


def scores(task):
    found = task.found(task.gold)
    best = np.array([document.topics[0].score for document in found])
    right = [g.topics[0].label == f.topics[0].label for g, f in zip(task.gold, found, strict=True)]
    gaps = np.bincount((best * 10).astype(int), best - right)
    yield "Expected calibration error", np.abs(gaps).sum() / len(best)
    kept = [label for at, label in enumerate(task.labels) if at % 3]
    passes = np.array([d.topics[0].score >= 0.5 for d in task.found(task.gold, kept)])
    listed = np.array([document.topics[0].label in kept for document in task.gold])
    yield (
        "A third of the labels removed: their texts with no score of 0.5",
        (~passes[~listed]).mean(),
    )
    yield "The other texts with one", passes[listed].mean()
    pairs = [random.Random(seed).sample(task.labels, 2) for seed in range(50)]
    found = task.found(task.joined(pair * 2 for pair in pairs))
    kept = [{topic.label for topic in d.topics if topic.score >= 0.3} for d in found]
    hits = sum(len(some & {*pair}) for some, pair in zip(kept, pairs, strict=True))
    yield "Texts of two topics joined: F1 at 0.3", 2 * hits / (sum(map(len, kept)) + 2 * len(pairs))


def sizes(task):
    encoder = open_encoder(packaged().encoder, "cpu")
    texts, labels = unit(encoder.embed([d.text for d in task.gold])), encoder.embed(task.labels)
    right = [task.labels.index(document.topics[0].label) for document in task.gold]

    def accuracy(axes):
        return np.mean((texts @ axes @ unit(labels @ axes).T).argmax(axis=1) == right)

    axes, chosen = truncated_svd(texts, labels, LARGEST), truncated_svd(texts, labels, None)
    by_size = {size: accuracy(axes[:, :size]) for size in range(1, LARGEST + 1)}
    yield "Nearest label by cosine", accuracy(np.eye(texts.shape[1]))
    yield "With SVD of the chosen size", accuracy(chosen)
    yield "With SVD of the best size", max(by_size.values())
    yield "The chosen size", chosen.shape[1]
    yield "The best size", max(by_size, key=by_size.get)


def table(measure, tasks):
    print("\n| |", " | ".join([*tasks, "Mean"]), "|\n|---|" + "---|" * (len(tasks) + 1))
    for row in zip(*map(measure, tasks.values()), strict=True):
        values = [value for _, value in row]
        shape = ".0f" if isinstance(values[0], int) else ".3f"
        print(
            "|", " | ".join([row[0][0], *(f"{v:{shape}}" for v in (*values, fmean(values)))]), "|"
        )


def speeds(data, documents, peer_python):
    concepts = [c.label("fi") for c in read_vocabulary(data / "subjects/yso-fi.tsv")]
    print("\n| | Documents a second | Seconds to start |\n|---|---|---|")
    open_encoder(packaged().encoder, "cpu")
    for count in 10, 1000:
        start = time.perf_counter()
        analyzer = vihje.Analyzer(only="topics", topics=concepts[::30][:count])
        ready = time.perf_counter() - start
        analyzer.batch(documents[:32])
        start = time.perf_counter()
        speed = len([*analyzer.stream(documents)]) / (time.perf_counter() - start)
        print(f"| {count:,} labels | {speed:.0f} | {ready:.1f} |")
    if peer_python:
        texts = json.dumps([document.text for document in documents])
        command = [peer_python, "-c", PEER, packaged().encoder]
        speed = float(subprocess.check_output(command, input=texts, text=True))
        print(f"| sentence-transformers | {speed:.0f} | |")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--peer-python")
def main(data, peer_python):
    tasks = {name: Task(data, name) for name in SETS}
    with patch.object(Encoder, "embed", remembering(Encoder.embed)):
        for measure in accuracies, scores, sizes:
            table(measure, tasks)
    documents = [document for task in tasks.values() for document in task.gold]
    speeds(data, random.Random(0).sample(documents, TIMED), peer_python)


if __name__ == "__main__":
    main()
