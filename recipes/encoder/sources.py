"""The labelled and the unlabelled text that the encoder learns from.

A source is named `LANGUAGE-KIND`. The model card, docs/model-card.md, credits each one.

`corpus_labels.txt` holds model-made labels for real text, of which it keeps no word. A line has the
hash of two sentences of a name corpus, and a sign for each ORG in them. `news_labels.txt` does the
same for Finnish headlines: a hash, and the companies in the markup of `markup.py`.
"""

import ast
import csv
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from random import Random

from markup import SIGNS, parse
from xxhash import xxh32_hexdigest

from vihje.document import SENTIMENTS, Document, Event, Organisation, Sentiment, Span
from vihje.formats.decoding import read_lines
from vihje.formats.tagged import read_tagged

HERE = Path(__file__).parent
NAME_CORPORA = {"fi": ["turku-train.tsv"], "et": ["EstNER_v1_dev.json", "EstNER_new_dev.json"]}
POLARITIES = dict(zip((2, 4, 6), SENTIMENTS, strict=True))
INNER_CAPITAL = re.compile(r"[a-zäöõü,] [A-ZÄÖÕÜ][a-zäöõü]")
WORD_SAMPLE = 20_000  # lines of each file
HELD_OUT = 4  # one in so many documents of FinEntity and of the labelled name corpora
SAMPLES = {  # in thousands of characters
    **{"fi-ntrex": 500, "fi-tabloid": 400, "fi-web": 500, "fi-library": 300, "fi-links": 100},
    **{"fi-answers": 80, "et-ntrex": 500, "et-parliament": 400, "et-law": 50, "en-ntrex": 80},
    **{"fi-concepts": 40, "sv-concepts": 20, "en-concepts": 20},
}
Target = tuple[object, int, int, str]  # who is mentioned, the offsets, and the label


def name_gold(data: Path) -> dict[str, list[Document]]:
    """EstNER's training files are not public in full, so its dev files train."""
    return {
        f"{language}-names": [one for name in files for one in read_tagged(data / "names" / name)]
        for language, files in NAME_CORPORA.items()
    }


def sentiment_gold(data: Path) -> dict[str, list[Document]]:
    """The training documents of each source, whose organisations have sentiments and events."""
    gold = {
        "fi-headlines": [*news(data / "news/headlines-fi-train.jsonl"), *labelled_headlines(data)],
        "en-newsmtsc": [*newsmtsc(data / "sentiment/newsmtsc-train.jsonl")],
        "en-sentfin": [*sentfin(data / "sentiment/SEntFiN.csv")],
        "en-finentity": split([*finentity(data / "sentiment/FinEntity.json")])[0],
    }
    for language in "fi", "et", "sv", "en":
        gold[f"{language}-written"] = marked(f"labels/{language}-articles-*.txt")
        gold[f"{language}-statements"] = marked(f"labels/{language}-statements-*.txt")
    for language in NAME_CORPORA:
        gold[f"{language}-written"] += news(data / f"news/written-{language}-train.jsonl")
        gold[f"{language}-generated"] = [*news(data / f"news/generated-{language}-train.jsonl")]
        gold[f"{language}-passages"] = marked(f"passages/{language}-*.txt", has_events=False)
        gold[f"{language}-corpus"] = labelled_corpus(data, language)[0]
    return gold


def sentiment_dev(data: Path) -> list[Document]:
    """What the sentiment head is calibrated on. The news files' companies are found by name."""
    documents = [one for language in NAME_CORPORA for one in labelled_corpus(data, language)[1]]
    return documents + [one for file in sorted(data.glob("news/*-dev.jsonl")) for one in news(file)]


def words(data: Path) -> set[str]:
    """The words of a sample of all four languages, by which the subwords are chosen."""
    files = [*data.glob("text/*.txt*"), *data.glob("subjects/yso-*.tsv"), *HERE.glob("*/*.txt")]
    files += [*data.glob("subjects/finna-??-train*"), *data.glob("sentiment/newsmtsc-train*")]
    lines = chain(*(islice(read_lines(file), WORD_SAMPLE) for file in files))
    texts = (one.text for part in name_gold(data).values() for one in part)
    return {word for text in chain(lines, texts) for word in re.findall(r"[^\W\d]+|\d+", text)}


def unlabelled(data: Path, scale: float) -> dict[str, list[str]]:
    """A random sample of each source, `scale` times its size in SAMPLES. Most of it has names."""
    texts = {}
    for language in "fi", "et", "en":
        lines = map(str.strip, read_lines(data / f"text/news-{language}.txt"))
        texts[f"{language}-ntrex"] = [*iter(lambda rest=lines: " ".join(islice(rest, 4)), "")]
    for language in "fi", "sv", "en":
        rows = csv.reader(read_lines(data / f"subjects/yso-{language}.tsv"), delimiter="\t")
        texts[f"{language}-concepts"] = [row[1] for row in rows]
    for source, file in {
        "fi-tabloid": "text/headlines-fi.txt.gz",
        "fi-web": "text/web-fi.txt.gz",
        "fi-answers": "text/answers-fi.txt.gz",
        "fi-library": "subjects/library-train.tsv",
        "fi-links": "subjects/links-train.tsv",
        "et-parliament": "text/parliament-et.txt.gz",
        "et-law": "text/law-et.txt.gz",
    }.items():
        lines = (line.partition("\t")[0].strip() for line in read_lines(data / file))
        parts = (part for line in lines for part in re.findall(r"\S.{200,}?\.(?= |$)|\S.+", line))
        texts[source] = [part for part in parts if INNER_CAPITAL.search(part)]
    return {name: [*_sample(texts[name], 1000 * size * scale)] for name, size in SAMPLES.items()}


def split(documents: list) -> tuple[list, list]:
    """Those to train on, and those held out."""
    return [one for at, one in enumerate(documents) if at % HELD_OUT], documents[::HELD_OUT]


def marked(pattern: str, **options: bool) -> list[Document]:
    files = sorted(HERE.glob(pattern))
    lines = ((line, file.name[:2]) for file in files for line in read_lines(file))
    return [parse(line, language, **options) for line, language in lines if line.strip()]


def news(file: Path) -> Iterator[Document]:
    """Records that list their `companies`, each with its `spans` or only its first `mention`."""
    for record in map(json.loads, read_lines(file)):
        text, organisations = Document.from_record(record).titled_text, []
        for company in record["companies"]:
            name, label = company["mention"], company["sentiment"]
            spans = [Span(a, b, text[a:b]) for a, b in company.get("spans", ())]
            organisations.append(
                Organisation(
                    name,
                    mentions=spans or _mentions(name, text),
                    sentiment=Sentiment(label) if label in SENTIMENTS else None,
                    events=[*map(Event, company["events"])],
                )
            )
        yield Document(text, language=record["language"], organisations=organisations)


def labelled_headlines(data: Path) -> Iterator[Document]:
    labels = dict(line.split(" ", 1) for line in read_lines(HERE / "news_labels.txt"))
    for text in map(str.strip, read_lines(data / "text/headlines-fi.txt.gz")):
        if marks := labels.pop(key(text), None):
            organisations = parse(marks, "fi").organisations
            for organisation in organisations:
                organisation.mentions[:] = _mentions(organisation.name, text)
            yield Document(text, language="fi", organisations=organisations)


def labelled_corpus(data: Path, language: str) -> tuple[list[Document], list[Document]]:
    """The labelled sentence pairs of the name corpora: to train on, and held out."""
    labels = dict(map(str.split, read_lines(HERE / "corpus_labels.txt")))
    documents = [one for f in NAME_CORPORA[language] for one in read_tagged(data / "names" / f)]
    train, held_out = (
        [pair for document in part for pair in _sentence_pairs(document, language, labels)]
        for part in split(documents)
    )
    return train, held_out


def newsmtsc(file: Path) -> Iterator[Document]:
    for record in map(json.loads, read_lines(file)):
        targets = [
            (number, target["from"], target["to"], POLARITIES[target["polarity"]])
            for number, target in enumerate(record["targets"])
        ]
        yield _document(record["sentence_normalized"], "en", targets)


def sentfin(file: Path) -> Iterator[Document]:
    for row in csv.DictReader(read_lines(file)):
        with suppress(SyntaxError, ValueError):  # a few rows do not parse, or lack their target
            text, labels = row["Title"], ast.literal_eval(row["Decisions"])
            places = [(name, text.index(name), label) for name, label in labels.items()]
            yield _document(text, "en", [(n, at, at + len(n), label) for n, at, label in places])


def finentity(file: Path) -> Iterator[Document]:
    for record in json.loads(file.read_bytes()):
        text = record["content"]
        targets = [
            ((span["value"], span["label"]), span["start"], span["end"], span["label"].lower())
            for span in record["annotations"]
            if text[span["start"] : span["end"]] == span["value"]
        ]
        yield _document(text, "en", targets)


def key(text: str) -> str:
    return xxh32_hexdigest("".join(text.split()).encode())


def _sample(texts: list[str], limit: float) -> Iterator[str]:
    for text in Random(0).sample(texts, len(texts)):
        if (limit := limit - len(text)) < 0:
            return
        yield text


def _mentions(first: str, text: str) -> list[Span]:
    """The first mention, and its other inflected forms."""
    stem = re.sub(r"(:\w+|(?<=\w{4})(ss[aä]|st[aä]|ll[aäe]|lt[aä]|n))$", "", first)
    found = re.finditer(rf"(?<!\w){re.escape(stem)}:?\w{{0,4}}\b|{re.escape(first)}", text)
    return [Span(*match.span(), match[0]) for match in found]


def _sentence_pairs(document: Document, language: str, labels: dict) -> Iterator[Document]:
    lines = [line.span() for line in re.finditer(".+", document.text)]
    for (start, _), (_, end) in pairwise([*lines, *lines[-1:]]):
        text = document.text[start:end]
        if signs := labels.get(key(text)):
            names = [n for n in document.names if n.type == "ORG" and start <= n.start < end]
            targets = [
                ((n.text[:-3] or n.text, sign), n.start - start, n.end - start, SIGNS[sign].label)
                for n, sign in zip(names, signs, strict=True)
                if sign in SIGNS
            ]
            yield _document(text, language, targets)


def _document(text: str, language: str, targets: Iterable[Target]) -> Document:
    """These sources label no events, but an organisation that is not in bad news has none."""
    found = {}
    for who, start, end, label in targets:
        events = None if label == "negative" else []
        new = Organisation(text[start:end], sentiment=Sentiment(label), events=events)
        found.setdefault(who, new).mentions.append(Span(start, end, text[start:end]))
    return Document(text, language=language, organisations=[*found.values()])
