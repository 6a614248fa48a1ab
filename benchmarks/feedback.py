"""Prints the tables of docs/feedback.md: python benchmarks/feedback.py DATA_FOLDER FINNA_MODEL

FINNA_MODEL is the one that benchmarks/subjects.py trains. It is copied, and stays as it is.
"""

import random
import shutil
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from peer_annif import row

import vihje


def f1(model: Path, gold: list) -> float:
    return vihje.evaluate("subjects", gold, subjects=model, language="fi").to_record()["f1_at_5"]


def gain(name: str, documents: list, first: int, more: int, vocab: Path, work: Path) -> None:
    """Train on the first documents, learn or retrain with the next, and score on the rest."""
    taught, retrained, rest = work / name, work / f"{name} retrained", documents[first + more :]
    vihje.train("subjects", documents[:first], taught, vocab=vocab, language="fi")
    vihje.train("subjects", documents[: first + more], retrained, vocab=vocab, language="fi")
    before, best = f1(taught, rest), f1(retrained, rest)
    vihje.learn(taught, documents[first : first + more])
    after = f1(taught, rest)
    share = (after - before) / (best - before)
    row(name, f"{first:,} + {more:,}", *(f"{f:.4f}" for f in (before, after, best)), f"{share:.0%}")


def speed(name: str, model: Path, documents: list) -> None:
    analyzer = vihje.Analyzer(only="subjects", subjects=model, language="fi")
    analyzer.batch(documents)
    steady = median(milliseconds(analyzer, document) for document in documents)
    times = [(milliseconds(vihje.learn, model, [d]), milliseconds(analyzer, d)) for d in documents]
    row(name, *(f"{took:.1f} ms" for took in (*map(median, zip(*times, strict=True)), steady)))


def milliseconds(function, *arguments) -> float:
    start = time.perf_counter()
    function(*arguments)
    return 1000 * (time.perf_counter() - start)


def main(data: Path, finna: Path, work: Path) -> None:
    train, test, links = (
        list(vihje.read(data / f"{name}.tsv"))
        for name in ("library-train", "library-test", "links-train")
    )
    yso = data / "yso-fi.tsv"
    row("Corpus", "Trained + learned", "F1@5 before", "Learned", "Retrained", "Share", rule=True)
    gain("library, in order", train + test, 1000, 500, yso, work)
    shuffled = random.Random(10).sample(train + test, len(train + test))
    gain("library, shuffled", shuffled, 1000, 500, yso, work)
    gain("links", random.Random(10).sample(links, 7000), 2000, 1000, data / "ykl.ttl", work)

    model = shutil.copytree(finna, work / "finna")
    before = f1(model, train[500:1500])
    vihje.learn(model, train[:500])
    row("library, into the Finna model", "1,037,451 + 500", f"{before:.4f}",
        f"{f1(model, train[500:1500]):.4f}", "", "")  # fmt: skip

    print()
    row("Learned before", "Learning one document", "The next suggestion", "Any other", rule=True)
    speed("500 answers", model, test[:30])
    vihje.learn(model, train + list(islice(vihje.read(data / "finna-train-1.tsv.gz"), 17_375)))
    speed("20,000 answers and titles", model, test[30:60])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1], "subjects"), Path(sys.argv[2]), Path(folder))
