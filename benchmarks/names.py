"""The figures of docs/measurements/names.md.

    python benchmarks/names.py DATA [PART...] [--spacy PYTHON]

The parts are `speed` and `accuracy`, which run by default, `training`, and `corpora`, which
takes ten minutes. PYTHON is the interpreter of an environment with spaCy's Finnish model.
"""

import argparse
import json
import re
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from process import run

from vihje import Analyzer
from vihje.evaluation import evaluate
from vihje.formats.tagged import read_tagged
from vihje.training import train

SPACY = """
import json, sys, time, spacy
nlp = spacy.load("spacy_fi_experimental_web_md")
nlp.select_pipes(enable=[name for name, part in nlp.pipeline if name == "ner"]
    + ["tok2vec"] * ("ner" in nlp.get_pipe("tok2vec").listening_components))
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
list(nlp.pipe(texts[:3]))
start = time.process_time()
list(nlp.pipe(texts))
print(time.process_time() - start)
"""


def only(documents, *types):
    return [replace(d, names=[name for name in d.names if name.type in types]) for d in documents]


def as_written(documents, treebank):
    """Tokenized documents with the spacing that they have in a treebank, as running paragraphs."""
    spaced = " ".join(document.text.replace("\n", " ") for document in treebank)
    letters = [match.start() for match in re.finditer(r"\S", spaced)]
    done = 0
    for document in documents:
        places = {
            m.start(): letters[at] for at, m in enumerate(re.finditer(r"\S", document.text), done)
        }
        first, done = letters[done], done + len(places)
        text = list(spaced[first : letters[done - 1] + 1])
        for heading in re.finditer(r"[^.!?]\n", document.text):
            text[places[heading.start()] + 1 - first] = "\n"
        names = [
            replace(name, start=places[name.start] - first, end=places[name.end - 1] + 1 - first)
            for name in document.names
        ]
        assert "".join("".join(text).split()) == "".join(document.text.split())
        yield replace(document, text="".join(text), names=names)


def calibration_error(gold, found):
    """The mean gap between score and precision, over ten bins of equal size."""
    pairs = [
        (
            name.score,
            any((name.start, name.end, name.type) == (g.start, g.end, g.type) for g in right.names),
        )
        for right, document in zip(gold, found, strict=True)
        for name in document.names
    ]
    bins = np.array_split(np.array(sorted(pairs, key=lambda pair: pair[0])), 10)
    return np.mean([abs(np.subtract(*part.mean(axis=0))) for part in bins])


def accuracy(data, _):
    dev = [*read_tagged(data / "names/turku-dev.tsv")]
    sets = {
        ("turku-test", "fi"): [*read_tagged(data / "names/turku-test.tsv")],
        ("EstNER_v1_test", "et"): [*read_tagged(data / "names/EstNER_v1_test.json")],
        ("turku-dev", "fi"): dev,
        ("turku-dev as written", "fi"): [
            *as_written(dev, read_tagged(data / "text/fi_tdt-ud-dev.conllu"))
        ],
    }
    for tagger in "accurate", "fast", "rules":
        for (name, language), gold in sets.items():
            found = list(Analyzer(only="names", names=tagger, language=language).stream(gold))
            result = evaluate("names", gold, predictions=found)
            f1, types = result.metrics["f1"], result.tables[0].rows
            print(f"{tagger}, {name}: F1 {f1.value:.2%} ({f1.low:.1%}-{f1.high:.1%}),", end=" ")
            print(f"overlap {result.metrics['overlap_f1'].value:.1%};", end=" ")
            print(*(f"{kind} {row['f1'].value:.1%}" for kind, row in types.items()))
            if language == "et":
                common = evaluate("names", only(gold, "PER", "ORG", "LOC"), predictions=found)
                print(f"  F1 of PER, ORG and LOC {common.metrics['f1'].value:.2%}")
            elif tagger != "rules":
                print(f"  calibration error {calibration_error(gold, found):.3f}")


def speed(data, spacy):
    """Processor time, of all threads, for words that the taggers have not met in this process."""
    lines = (data / "text/news-fi.txt").read_text(encoding="utf-8").splitlines()
    texts = [" ".join(lines[at : at + 16]) for at in range(0, len(lines), 16)]
    with TemporaryDirectory() as folder:
        file = Path(folder, "news.jsonl")
        file.write_text("\n".join(json.dumps({"text": text}) for text in texts))
        if spacy:
            seconds = float(run(spacy, "-c", SPACY, file).output)
            print(f"spaCy: {len(' '.join(texts).split()) / seconds:,.0f} words a processor second")
        file.write_text("\n".join(json.dumps({"text": text}) for text in texts[:50]))
        for tagger in "accurate", "fast":
            job = run(
                sys.executable, "-m", "vihje", "analyze", file, "--only=names", "--names", tagger
            )
            print(
                f"{tagger}, whole process for 50 texts: {job.seconds:.1f} s, {job.megabytes:.0f} MB"
            )

    def report(name, tag, texts):
        tag(["Suomi on maa."])
        start, clock = time.process_time(), time.perf_counter()
        tag(texts)
        words = len(" ".join(texts).split())
        print(
            f"{name}: {words / (time.process_time() - start):,.0f} words a processor second,",
            end=" ",
        )
        print(f"{words / (time.perf_counter() - clock):,.0f} a second")

    for tagger, count in ("fast", None), ("accurate", 50):
        analyzer = Analyzer(only="names", names=tagger, language="fi")
        report(tagger, lambda texts, analyzer=analyzer: list(analyzer.stream(texts)), texts[:count])


def training(data, _):
    """A user's own small corpus: 50 articles of FiNER, which the packaged tagger has not seen."""
    own = [*read_tagged(data / "names/finer-news-train.tsv")][::13][:50]
    with TemporaryDirectory() as model:
        start, clock = time.process_time(), time.perf_counter()
        train("names", own, model)
        print(f"{time.perf_counter() - clock:.0f} s, {time.process_time() - start:.0f} CPU s")
        for name, tagger in ("before", "accurate"), ("after", model):
            result = evaluate("names", data / "names/finer-news-dev.tsv", names=tagger)
            print(f"finer-news-dev {name} training: F1 {result.metrics['f1'].value:.2%}")


def corpora(data, _):
    """The study's table of corpora against each other."""
    both = ["turku", "finer-news"]

    def report(name, model, tests):
        for test in tests:
            result = evaluate("names", data / f"names/{test}-test.tsv", names=model, language="fi")
            print(f"{name}, {test}-test: F1 {result.metrics['f1'].value:.2%}")

    for parts in both[:1], both[1:], both:
        with TemporaryDirectory() as model:
            files = [data / f"names/{part}-train.tsv" for part in parts]
            train("names", files, model, method="crf", language="fi")
            report(f"crf on {' and '.join(parts)}", model, both)
    for tagger in "fast", "accurate":
        report(tagger, tagger, both[1:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["speed", "accuracy"])
    parser.add_argument("--spacy")
    given = parser.parse_args()
    parts = {part.__name__: part for part in (accuracy, speed, training, corpora)}
    for name in given.parts:
        parts[name](given.data, given.spacy)
