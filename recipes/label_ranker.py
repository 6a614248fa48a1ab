"""Fit the packaged ranker that indexes by labels alone: python recipes/label_ranker.py DATA_FOLDER

It learns from the model-written, model-labelled texts in `indexed/`, and from Finna's titles so
that it knows short texts too. It keeps no word and no concept of either.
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
from vihje.subjects import features
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.sources import LABEL_RANKER
from vihje.text.tokens import WORD
from vihje.text.words import WordBatch
from vihje.vocabulary import Vocabulary, read_vocabulary


def written():
    for path in sorted(Path(__file__).with_name("indexed").glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            text, labels = line.split("\t")
            yield Document(text, subjects=[Subject(label=label) for label in labels.split("; ")])


def examples(documents, vocabulary):
    """The features of each candidate, and whether it is right."""
    words = WordBatch.of((WORD.findall(document.text) for document in documents), "fi")
    gold = [[row for s in d.subjects for row in vocabulary.resolve(s)] for d in documents]
    table = LexicalModel.of(vocabulary, "fi", char_ngrams=True).describe(
        words, features.count(words, True)
    )
    return table.features, Csr.from_lists(gold, len(vocabulary)).at(table.cells)


if __name__ == "__main__":
    data = Path(sys.argv[1], "subjects")
    yso, texts = read_vocabulary(data / "yso-fi.tsv"), list(written())
    titles = list(islice(vihje.read(data / "finna-train-1.tsv.gz"), 0, 300_000, 120))
    # In a small vocabulary, even the label that resembles a text most may be far from it.
    used = sorted({row for d in texts for subject in d.subjects for row in yso.resolve(subject)})
    small = [Vocabulary.of(yso[row] for row in used[start::12]) for start in range(12)]
    parts = [
        examples(3 * texts + titles, yso),
        *(examples(texts, vocabulary) for vocabulary in small),
    ]
    ranker = Ranker.fit(*map(np.concatenate, zip(*parts, strict=True)), hidden=0)
    trained_on = ["model-written texts", "Finna titles"]
    store.save(ranker, LABEL_RANKER, "subjects", "label-ranker", trained_on=trained_on)
