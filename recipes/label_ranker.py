"""Fit the packaged ranker that indexes by labels alone: python recipes/label_ranker.py DATA_FOLDER

It learns from the model-written, model-labelled texts in `indexed/`, and from titles of theses.
It keeps no word and no concept of either.
"""

import sys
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


def indexed_texts(vocabulary, file=None):
    """The texts and subjects of a file's documents, or else of the model-written ones."""
    documents = list(vihje.read(file) if file else written())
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
    parts = [candidates(lexical, texts, gold)]
    parts += 6 * [candidates(lexical, *indexed_texts(yso, data / "thesis-titles-dev.tsv"))]
    # In a small vocabulary, even the label that resembles a text most may be far from it.
    for start in range(12):
        small = Vocabulary.of(yso[row] for row in np.unique(gold.indices)[start::12].tolist())
        parts.append(
            candidates(LexicalModel.of(small, "fi", char_ngrams=True), *indexed_texts(small))
        )
    ranker = Ranker.fit(*map(np.concatenate, zip(*parts, strict=True)), hidden=0)
    trained_on = ["model-written texts", "thesis-titles-dev.tsv"]
    store.save(ranker, LABEL_RANKER, "subjects", "label-ranker", trained_on=trained_on)
