"""Sentiment: quality on the test sets beside the study's methods, calibration, and speed.

python benchmarks/sentiment.py DATA
"""

import re
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import click

import vihje
from vihje import sentiment
from vihje.document import Organisation
from vihje.evaluation import evaluate
from vihje.evaluation.result import shown
from vihje.formats.tagged import read_tagged
from vihje.training import train

sys.path.insert(0, str(Path(__file__).parents[1] / "recipes"))
from sentiment_data import newsmtsc, written

WORDS, ARTICLES = 300, 20
STUDY = ["svm", "bayes", "tree", "boosted", "dummy"]


def score(step, gold):
    """The metrics as cells of a table, and each sentiment's score with whether it was right."""
    found = [replace(d, organisations=own) for d, own in zip(gold, step(gold), strict=True)]
    metrics = evaluate("sentiment", gold, predictions=found).metrics
    outcomes = [
        (guess.sentiment.score, guess.sentiment.label == right.sentiment.label)
        for one, other in zip(gold, found, strict=True)
        for right, guess in zip(one.organisations, other.organisations, strict=True)
    ]
    cells = ["{} ({})".format(*shown(metrics[name])) for name in ("macro_f1", "negative_f1")]
    return cells, outcomes


def articles(data):
    """The first 300 words of texts that name five organisations or more in them."""
    for language, name in ("fi", "turku-test.tsv"), ("et", "EstNER_v1_test.json"):
        found = []
        for document in read_tagged(data / "names" / name):
            if text := re.match(rf"(?:\W*+\w\S*+){{{WORDS}}}", document.text):
                names = [n for n in document.names if n.type == "ORG" and n.end <= text.end()]
                listed = [Organisation(name.text, mentions=[name]) for name in names]
                found.append(vihje.Document(text[0], language=language, organisations=listed))
        yield from [each for each in found if len(each.organisations) >= 5][: ARTICLES // 2]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--speed", is_flag=True, help="Measure only the speed.")
def main(data, speed):
    step, times = sentiment.load(None, "cpu"), []
    for article in articles(data):
        wall, cpu = time.perf_counter(), time.process_time()
        step([article])
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = map(median, zip(*times, strict=True))
    print(
        f"{len(times)} articles of {WORDS} words, the median: {wall:.2f} s, {cpu:.2f} s of CPU.\n"
    )
    if speed:
        return
    folder = data / "sentiment"
    tests = {
        language: [
            replace(document, language=language)
            for document in vihje.read(folder / f"organisations-{language}-test.jsonl")
        ]
        for language in ("et", "fi")
    }
    english = [*newsmtsc(folder / "newsmtsc-devtest-rw.jsonl")]
    row("Test set", "Organisations", "Macro-F1", "Negative F1", "Accuracy", "Mean score")
    for name, gold in (tests | {"en": english}).items():
        cells, outcomes = score(step, gold)
        means = [f"{fmean(column):.3f}" for column in zip(*outcomes, strict=True)]
        row(name, len(outcomes), *cells, *reversed(means))
    print()
    row("Method", "Macro-F1, et", "Macro-F1, fi")
    for method in STUDY:
        cells = []
        for language, gold in tests.items():
            with TemporaryDirectory() as model:
                train(
                    "sentiment",
                    written(language),
                    model,
                    method=method,
                    options={"context": "lemmas"},
                )
                cells.append(score(sentiment.load(model, "cpu"), gold)[0][0])
        row(method, *cells)


if __name__ == "__main__":
    main()
