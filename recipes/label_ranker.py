"""Fit the packaged ranker that indexes by labels alone: python recipes/label_ranker.py DATA_FOLDER

It learns from the model-written, model-labelled texts in `indexed/`, and from the titles of theses
and of Finna. It keeps no word and no concept of any of them.
"""

import sys
from itertools import islice
from pathlib import Path

import numpy as np

import vihje
from vihje import store
from vihje.document import Document, Subject
from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Csr
from vihje.subjects import features, passages
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.sources import LABEL_RANKER
from vihje.vocabulary import Vocabulary, read_vocabulary


def written():
    for path in sorted(Path(__file__).with_name("indexed").glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            text, labels = line.split("\t")
            yield Document(text, subjects=[Subject(label=label) for label in labels.split("; ")])


def indexed_texts(vocabulary, file=None, count=None):
    """The texts and subjects of a file's first documents, or else of the model-written ones."""
    documents = [*islice(vihje.read(file) if file else written(), count)]
    gold = [sorted({row for s in d.subjects for row in vocabulary.resolve(s)}) for d in documents]
    return [document.text for document in documents], Csr.from_lists(gold, len(vocabulary))


def candidates(lexical, texts, gold):
    """The features of each candidate, and whether it is correct."""
    words = passages.read(texts, "fi")
    table = lexical.describe(words, features.count(words, char_ngrams=True))
    return table.features, gold.at(table.cells)


if __name__ == "__main__":
    data = Path(sys.argv[1], "subjects")
    yso = read_vocabulary(data / "yso-fi.tsv")
    lexical, (texts, gold) = LexicalModel.of(yso, "fi", char_ngrams=True), indexed_texts(yso)
    parts = 4 * [candidates(lexical, texts, gold)]
    parts += 2 * [candidates(lexical, *indexed_texts(yso, data / "thesis-titles-dev.tsv"))]
    parts += [candidates(lexical, *indexed_texts(yso, data / "finna-dev.tsv", 2500))]
    # In a small vocabulary, even the label that resembles a text most may be far from it.
    for start in range(12):
        small = Vocabulary.of(yso[row] for row in np.unique(gold.indices)[start::12].tolist())
        parts.append(
            candidates(LexicalModel.of(small, "fi", char_ngrams=True), *indexed_texts(small))
        )
    ranker = Ranker.fit(*map(np.concatenate, zip(*parts, strict=True)), hidden=0)
    trained_on = ["model-written texts", "thesis-titles-dev.tsv", "Finna titles"]
    store.save(ranker, LABEL_RANKER, "subjects", "label-ranker", trained_on=trained_on)
