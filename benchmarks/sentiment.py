"""Sentiment and events: quality on news and on the test sets, calibration, and the study's methods.

python benchmarks/sentiment.py DATA [news] [given] [study]
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

import vihje
from vihje import sentiment
from vihje.document import Organisation
from vihje.evaluation import evaluate
from vihje.evaluation.result import format_cell
from vihje.training import train

sys.path.insert(0, str(Path(__file__).parents[1] / "recipes" / "encoder"))
import sources

STUDY = ["svm", "bayes", "tree", "boosted", "dummy"]
BINS = 10


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def cell(layer, metric, gold, found):
    predictions = [replace(d, organisations=own) for d, own in zip(gold, found, strict=True)]
    return "{} ({})".format(
        *format_cell(evaluate(layer, gold, predictions=predictions).metrics[metric])
    )


def matched(company, organisations):
    """The organisation that was found at one of the company's mentions, or one with no labels."""
    for mention in company.mentions:
        for found in organisations:
            if any(s.start < mention.end and mention.start < s.end for s in found.mentions):
                return replace(found, name=company.name)
    return Organisation(company.name)


def calibration_error(gold, found):
    """The mean gap between the sentiments' scores and their accuracy, in bins by score."""
    scores, correct = np.array(
        [
            (guess.sentiment.score, guess.sentiment.label == company.sentiment.label)
            for document, own in zip(gold, found, strict=True)
            for company, guess in zip(document.organisations, own, strict=True)
            if company.sentiment and guess.sentiment
        ]
    ).T
    gaps = np.bincount((scores * BINS).astype(int), scores - correct)
    return f"{np.abs(gaps).sum() / len(scores):.3f}"


def news(data):
    """From raw text. A company that is not found counts as wrong."""
    sets = {file.stem: [*sources.news(file)] for file in sorted(data.glob("news/*-dev.jsonl"))}
    sets |= {
        name: sources.marked(f"labels/{name}.txt", nouns=False) for name in ("sv-test", "en-test")
    }
    analyzer = vihje.Analyzer(only=["names", "organisations", "sentiment"])
    row("Set", "Companies", "Found", "Macro-F1", "Bad news F1", "Events F1", "Calibration error")
    for name, gold in sets.items():
        results = analyzer.batch([replace(document, organisations=None) for document in gold])
        found = [
            [matched(company, result.organisations) for company in document.organisations]
            for document, result in zip(gold, results, strict=True)
        ]
        hits = [bool(one.mentions) for own in found for one in own]
        metrics = ("sentiment", "macro_f1"), ("sentiment", "negative_f1"), ("events", "f1")
        cells = (cell(*metric, gold, found) for metric in metrics)
        row(name, len(hits), f"{np.mean(hits):.2f}", *cells, calibration_error(gold, found))


def passages(data, language):
    documents = vihje.read(data / f"sentiment/organisations-{language}-test.jsonl")
    return [replace(document, language=language) for document in documents]


def given(data):
    """With the mentions given."""
    sets = {f"organisations-{code}-test": passages(data, code) for code in ("fi", "et")}
    sets["FinEntity"] = sources.split([*sources.finentity(data / "sentiment/FinEntity.json")])[1]
    sets["NewsMTSC"] = [*sources.newsmtsc(data / "sentiment/newsmtsc-devtest-rw.jsonl")]
    step = sentiment.load()
    row("Set", "Targets", "Macro-F1", "Bad news F1", "Calibration error")
    for name, gold in sets.items():
        found = step(gold)
        cells = (cell("sentiment", metric, gold, found) for metric in ("macro_f1", "negative_f1"))
        row(name, sum(map(len, found)), *cells, calibration_error(gold, found))


def study(data):
    """On TF-IDF of lemmas, each trained on one language's written passages."""
    row("Method", "Macro-F1, Finnish", "Macro-F1, Estonian")
    for method in STUDY:
        cells = []
        for language in "fi", "et":
            written, gold = sources.marked(f"passages/{language}-*.txt"), passages(data, language)
            with TemporaryDirectory() as model:
                train("sentiment", written, model, method=method, options={"context": "lemmas"})
                cells.append(cell("sentiment", "macro_f1", gold, sentiment.load(model)(gold)))
        row(method, *cells)


TABLES = {table.__name__: table for table in (news, given, study)}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("tables", nargs=-1, type=click.Choice(TABLES))
def main(data, tables):
    for name in tables or TABLES:
        TABLES[name](data)
        print()


if __name__ == "__main__":
    main()
