"""Prints the tables of docs/measurements/feedback.md: python benchmarks/feedback.py DATA

What the packaged model learns here is kept in a temporary folder.
"""

import os
import random
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import vihje
from vihje.archive import Archive


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def finnish(path, limit=None):
    return [replace(document, language="fi") for document in islice(vihje.read(path), limit)]


def f1(model, gold):
    report = vihje.evaluate("subjects", gold, subjects=model, language="fi", jobs=1)
    return report.to_record()["f1_at_5"]


def gain(name, documents, first, more, vocab, work):
    """Train on the first documents, learn or retrain with the next, and score on the rest."""
    model, retrained, rest = work / name, work / f"{name} retrained", documents[first + more :]
    vihje.train("subjects", documents[:first], model, vocab=vocab, language="fi")
    vihje.train("subjects", documents[: first + more], retrained, vocab=vocab, language="fi")
    before = f1(model, rest)
    vihje.learn(model, documents[first : first + more])
    scores = before, f1(model, rest), f1(retrained, rest)
    row(name, f"{first:,}", f"{more:,}", f"{len(rest):,}", *(f"{score:.3f}" for score in scores))


def milliseconds(function, *arguments):
    start = process_time()
    function(*arguments)
    return 1000 * (process_time() - start)


def speed(archive, documents):
    """A decision in an archive, and the model following it, as in the server."""
    analyzer = vihje.Analyzer(only="subjects", subjects="yso", language="fi")
    analyzer.batch(documents)
    steady, times = median(milliseconds(analyzer, document) for document in documents), []
    for document, (number, _) in zip(documents, archive.add(documents), strict=True):
        archive.decide_subject(number, document.subjects[0].uri, True)
        learning = milliseconds(vihje.learn, "yso", archive.decided())
        times.append((learning, milliseconds(analyzer, document)))
    medians = *map(median, zip(*times, strict=True)), steady
    row(f"{len(vihje.subjects.learned('yso')):,}", *(f"{took:.0f} ms" for took in medians))


def main(data, work):
    names = "library-train", "library-test", "links-train"
    train, test, links = (finnish(data / f"{name}.tsv") for name in names)
    row("Corpus", "Trained on", "Feedback", "Scored on", "Before", "With feedback", "Retrained")
    shuffled = random.Random(10).sample(train, 2100)
    gain("library", shuffled, 1000, 500, data / "yso-fi.tsv", work)
    gain("links", random.Random(10).sample(links, 5000), 2000, 1000, data / "ykl.ttl", work)
    before = f1("yso", shuffled[1500:])
    vihje.learn("yso", shuffled[1000:1500])
    after = f1("yso", shuffled[1500:])
    row("library, with `yso`", "", "500", "600", f"{before:.3f}", f"{after:.3f}", "")

    row("Texts with feedback", "Learning a decision", "The next suggestion", "Any other")
    archive = Archive(work / "archive.sqlite", create=True)
    speed(archive, test[:15])
    titles = finnish(data / "finna-train-1.tsv.gz", 5000)
    for title, (number, _) in zip(titles, archive.add(titles), strict=True):
        archive.decide_subject(number, title.subjects[0].uri, True)
    vihje.learn("yso", archive.decided())
    speed(archive, test[15:30])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["VIHJE_DATA"] = folder
        main(Path(sys.argv[1], "subjects"), Path(folder))
