"""Build the packaged tables of word frequency: python recipes/frequencies.py DATA_FOLDER"""

import json
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

import vihje
from vihje import store
from vihje.text.frequency import TABLES, Frequencies, key
from vihje.text.identify import identify
from vihje.text.morphology import analyse
from vihje.text.tokens import WORD

KEPT = 50_000
COMMONEST, RAREST = -2.0, -6.5  # log10 of a word's share of the text


def sources(data: Path) -> dict[str, dict[str, list[str]]]:
    def texts(name: str, count: int | None = None) -> list[str]:
        return [document.text for document in islice(vihje.read(data / name), count)]

    def lines(name: str) -> list[str]:
        return (data / name).read_text(encoding="utf-8").strip().split("\n")

    def estner(name: str) -> list[str]:
        documents = json.loads((data / name).read_text(encoding="utf-8"))["documents"]
        return [w["word"] for d in documents for part in d["sentences"] for w in part["words"]]

    titles = texts("subjects/finna-train-1.tsv.gz", 300_000)
    halves = [half for title in titles if " = " in title for half in title.split(" = ")]
    return {
        "fi": {
            "Turku NER": [line.partition("\t")[0] for line in lines("names/turku-train.tsv")],
            "NTREX": lines("text/news-fi.txt"),
            "Finna": titles,
        },
        "et": {
            "EstNER": estner("names/EstNER_v1_dev.json") + estner("names/EstNER_new_dev.json"),
            "NTREX": lines("text/news-et.txt"),
            "Estonian statutes": texts("text/law-et.txt.gz"),
        },
        "sv": {"Finna": [half for half in halves if identify(half) == "sv"]},
        "en": {
            "NewsMTSC": [
                json.loads(line)["sentence_normalized"]
                for line in lines("sentiment/newsmtsc-train.jsonl")
            ],
            "NTREX": lines("text/news-en.txt"),
        },
    }


def frequencies(corpora: dict[str, list[str]], language: str) -> Frequencies:
    """Each corpus weighs the same, so that no one genre decides."""
    shares = Counter()
    for texts in corpora.values():
        counts = Counter(word for text in texts for word in WORD.findall(text.lower()))
        total = counts.total() * len(corpora)
        for word, count in counts.items():
            shares[key(analyse(word, language).lemma)] += count / total
    keys, kept = zip(*sorted(shares.most_common(KEPT)), strict=True)
    rarities = np.interp(-np.log10(kept), [-COMMONEST, -RAREST], [0, 255])
    return Frequencies(np.array(keys, np.uint32), rarities.round().astype(np.uint8))


if __name__ == "__main__":
    for language, corpora in sources(Path(sys.argv[1])).items():
        table = frequencies(corpora, language)
        store.save(table, TABLES / language, "text", "frequencies", trained_on=list(corpora))
