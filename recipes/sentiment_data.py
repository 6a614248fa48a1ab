"""The labelled and the unlabelled text that the packaged sentiment model learns from.

`passages/` holds model-written, model-labelled passages, one a line: `{A- Halliku Puit}` is a
mention of organisation A, whose label is `-`, `0` or `+`.

`sentiment_labels.txt` holds model-made labels for real text, of which it keeps no word. A line has
the `key` of two sentences of a name corpus, and a label for each ORG in them, `?` if it is unclear.
"""

import ast
import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from random import Random

from xxhash import xxh32_hexdigest

from vihje.document import Document, Organisation, Sentiment, Span
from vihje.formats.decoding import read_lines
from vihje.formats.tagged import read_tagged
from vihje.sentiment.gold import LABELS

HERE = Path(__file__).parent
MARK = re.compile(r"\{([A-Z])([-0+]) ([^{}]+)\}")
SIGNS = dict(zip("-0+", LABELS, strict=True))
POLARITIES = dict(zip((2, 4, 6), LABELS, strict=True))
CORPORA = {"fi": ["turku-train.tsv"], "et": ["EstNER_v1_dev.json", "EstNER_new_dev.json"]}
STATUTES = 5_000
Target = tuple[object, int, int, str]  # who is mentioned, the offsets, and the label


def gold(data: Path) -> dict[str, list[Document]]:
    """Each part by its name, which begins with the language and ends in `train` or `dev`."""
    parts = defaultdict(list)
    for language in CORPORA:
        for number, document in enumerate(written(language)):
            parts[f"{language}-written-{'train' if number % 8 else 'dev'}"].append(document)
        for number, document in enumerate(_corpus(data, language)):
            parts[f"{language}-real-{'train' if number % 4 else 'dev'}"] += _labelled(
                document, language
            )
    folder = data / "sentiment"
    return parts | {
        "en-news-train": [*newsmtsc(folder / "newsmtsc-train.jsonl")],
        "en-news-dev": [*newsmtsc(folder / "newsmtsc-devtest-mt.jsonl")],
        "en-headlines-train": [*_sentfin(folder / "SEntFiN.csv")],
        "en-finance-train": [*_finentity(folder / "FinEntity.json")],
    }


def unlabelled(data: Path) -> Iterator[tuple[str, str]]:
    """Each text after its source. The documents that the dev parts come from are left out."""
    for language in CORPORA:
        for number, document in enumerate(_corpus(data, language)):
            if number % 4:
                yield f"{language}-corpus", document.text
    for language in "fi", "et", "en":
        news = read_lines(data / f"text/news-{language}.txt")
        while passage := " ".join(map(str.strip, islice(news, 16))):
            yield f"{language}-parallel", passage
    for line in read_lines(data / "subjects/library-train.tsv"):
        yield "fi-library", line.partition("\t")[0][:600]
    for line in Random(0).sample([*read_lines(data / "text/law-et.txt.gz")], STATUTES):
        yield "et-law", line


def written(language: str) -> Iterator[Document]:
    for file in sorted(HERE.glob(f"passages/{language}-*.txt")):
        for line in filter(None, map(str.strip, read_lines(file))):
            targets = []
            for mark in MARK.finditer(line):
                start = len(MARK.sub(r"\3", line[: mark.start()]))
                targets.append((mark[1], start, start + len(mark[3]), SIGNS[mark[2]]))
            yield _document(MARK.sub(r"\3", line), language, targets)


def newsmtsc(file: Path) -> Iterator[Document]:
    for record in map(json.loads, read_lines(file)):
        targets = [
            (number, target["from"], target["to"], POLARITIES[target["polarity"]])
            for number, target in enumerate(record["targets"])
        ]
        yield _document(record["sentence_normalized"], "en", targets)


def key(text: str) -> str:
    return xxh32_hexdigest("".join(text.split()).encode())


def _corpus(data: Path, language: str) -> Iterator[Document]:
    for name in CORPORA[language]:
        yield from read_tagged(data / "names" / name)


def _labelled(document: Document, language: str) -> Iterator[Document]:
    lines = [line.span() for line in re.finditer(".+", document.text)]
    for (start, _), (_, end) in pairwise([*lines, *lines[-1:]]):
        text = document.text[start:end]
        if signs := REAL.get(key(text)):
            names = [n for n in document.names if n.type == "ORG" and start <= n.start < end]
            targets = [
                (
                    (name.text[:-3] or name.text, sign),
                    name.start - start,
                    name.end - start,
                    SIGNS[sign],
                )
                for name, sign in zip(names, signs, strict=True)
                if sign != "?"
            ]
            yield _document(text, language, targets)


def _sentfin(file: Path) -> Iterator[Document]:
    for row in csv.DictReader(read_lines(file)):
        with suppress(SyntaxError, ValueError):  # a few rows do not parse, or lack their target
            text, labels = row["Title"], ast.literal_eval(row["Decisions"])
            places = [(name, text.index(name), label) for name, label in labels.items()]
            yield _document(text, "en", [(n, at, at + len(n), label) for n, at, label in places])


def _finentity(file: Path) -> Iterator[Document]:
    for record in json.loads(file.read_bytes()):
        text = record["content"]
        targets = [
            ((span["value"], span["label"]), span["start"], span["end"], span["label"].lower())
            for span in record["annotations"]
            if text[span["start"] : span["end"]] == span["value"]
        ]
        yield _document(text, "en", targets)


def _document(text: str, language: str, targets: Iterable[Target]) -> Document:
    found = {}
    for who, start, end, label in targets:
        organisation = found.setdefault(
            who, Organisation(text[start:end], sentiment=Sentiment(label))
        )
        organisation.mentions.append(Span(start, end, text[start:end]))
    return Document(text, language=language, organisations=[*found.values()])


REAL = dict(map(str.split, read_lines(HERE / "sentiment_labels.txt")))
