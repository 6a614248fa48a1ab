"""Rebuild the packaged YSO model: python recipes/yso.py DATA_FOLDER [--out FOLDER]

It takes about four minutes on one core. docs/yso.md lists the files that it reads.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from label_ranker import indexed_texts
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import svds

from vihje import store
from vihje.formats.corpus import Corpus
from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Csr
from vihje.subjects import linear, passages
from vihje.subjects.associative import AssociativeModel, cooccurrence
from vihje.subjects.features import Tfidf
from vihje.subjects.fusion import MultilingualFusion
from vihje.subjects.model import PACKAGED
from vihje.subjects.reranker import Reranker, f1_at_5
from vihje.subjects.sources import Sources
from vihje.subjects.training_set import Fold, TrainingSet
from vihje.vocabulary import Concept, Vocabulary, read_vocabulary

TITLES = {"fi": "finna-train-*", "sv": "finna-sv-train*", "en": "finna-en-train*"}
WEIGHTS = {"fi": 2_500_000, "sv": 1_000_000, "en": 1_300_000}  # as many as fit in 40 MB
HELD_OUT = 2500  # titles of each language, for the ranker
FOLDS = 5
DIMENSIONS = 48
PASSAGE_LENGTH = 200  # words, as in the longer texts that the ranker sees
CARD = {
    "trained_on": ["Finna titles", "library-train.tsv", "thesis-titles-dev.tsv"],
    "credits": [
        "YSO and YSO places, 2019: National Library of Finland, CC BY 4.0",
        "Finna titles and subjects, from Annif-corpora: National Library of Finland, CC0",
        "Only the ranker, which keeps no word of them, is also fitted on "
        "Ask a Librarian answers from Annif-corpora, on titles of theses from the University "
        "of Jyväskylä, and on model-written, model-labelled texts",
    ],
}


class Labelled(NamedTuple):
    """The candidates of some texts, and those texts' subjects."""

    cells: np.ndarray
    features: np.ndarray
    gold: Csr


def trilingual_vocabulary(folder):
    labels = {}
    for language in TITLES:
        for concept in read_vocabulary(folder / f"yso-{language}.tsv"):
            labels.setdefault(concept.uri, {})[language] = concept.label(language)
    return Vocabulary.of(Concept(uri, preferred) for uri, preferred in labels.items())


def pruned_model(data):
    """Linear models with only the weights that matter most, trained again without the rest."""
    subjects, (tfidf, vectors) = data.subjects, data.vectors()
    postings = vectors.transposed()
    weights, _ = linear.fit(
        vectors, subjects, postings.matmul_topk(subjects, 100), linear.Options()
    )
    importance = np.abs(weights.data) * (postings.lengths**0.3)[weights.rows]
    weights = weights.where(importance >= np.sort(importance)[-WEIGHTS[data.language] :][0])
    kept = np.flatnonzero(weights.lengths)
    tfidf = Tfidf(tfidf.keys[kept], tfidf.idf[kept])
    vectors, options = tfidf.vectors(data.counts.take(data.rows)), linear.Options(epochs=2, rate=5)
    weights, bias = linear.fit(vectors, subjects, weights.take(kept), options)
    nothing, no_ids = Csr.from_lists([], subjects.width), np.zeros(0, np.uint8)
    return AssociativeModel(
        tfidf, weights.quantised(), bias, None, nothing, nothing, data.concept_stats(), no_ids
    )


def learn_titles(folder, vocabulary, language):
    """A language's sources, the subjects that they learned from, and the held-out titles."""
    corpus = Corpus.of(sorted(folder.glob(TITLES[language])), "subjects")
    data = TrainingSet.read(corpus, vocabulary, language)
    # The fold is in the order of a heap, so its end is as random as any part of it.
    fold = Fold(data.folds[0].rows[-HELD_OUT:], data.folds[0].texts[-HELD_OUT:])
    rest = data.without(fold)
    sources = replace(Sources.of(data.lexical), associative=pruned_model(rest))
    return sources, rest.subjects, (language, fold.texts, data.gold.take(fold.rows))


def concept_embeddings(subjects):
    """The singular vectors of the concepts' positive pointwise mutual information."""
    # A title such as "Annual report" has the subjects of many books, and millions of false pairs.
    subjects = subjects.take(np.flatnonzero(subjects.lengths <= 50))
    weights = subjects.lengths[subjects.rows].astype(np.float32) ** -0.5
    documents = csr_array((weights, subjects.indices, subjects.indptr), shape=subjects.shape)
    pairs = (documents.T @ documents).tocoo()
    pairs.data[pairs.row == pairs.col] = 0
    pairs.eliminate_zeros()
    totals = pairs.sum(axis=1)
    expected = totals[pairs.row] * (totals**0.75)[pairs.col] / (totals**0.75).sum()
    pairs.data = np.maximum(np.log(pairs.data / expected), 0) * np.minimum(pairs.data, 1) ** 0.5
    pairs = pairs.tocsr().astype(np.float32)
    pairs.eliminate_zeros()
    pairs = diags_array(1 / np.sqrt(pairs.power(2).sum(axis=1) + 1e-12)) @ pairs
    vectors, values, _ = svds(pairs, DIMENSIONS, tol=1e-3, random_state=0)
    vectors = vectors * values**0.5
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    return np.rint(127 * vectors).astype(np.int8)


def without_ranker(folder):
    """The model, and the held-out titles of each language."""
    vocabulary = trilingual_vocabulary(folder)
    learned = [learn_titles(folder, vocabulary, language) for language in TITLES]
    sources, subjects, titles = zip(*learned, strict=True)
    subjects = Csr.vstack(subjects)
    shared = cooccurrence(subjects), concept_embeddings(subjects)
    return MultilingualFusion(vocabulary, [*TITLES], sources, Reranker(), *shared), titles


def candidates(model, language, texts, gold):
    words = passages.read(texts, language)
    table = model.by_language[language].sources.candidates(words)
    return Labelled(table.cells, table.features, gold)


def fit_ranker(titles, others):
    """The other kinds of text count three times, as the rest of the model is made for titles."""
    features = np.concatenate([part.features for part in titles + 3 * others])
    y = np.concatenate([part.gold.at(part.cells) for part in titles + 3 * others])
    return Ranker.fit(features, y, hidden=48, epochs=2)


def cross_validated(titles, others):
    """F1@5 on each of the other kinds of text, by rankers that were not fitted on the document."""
    probabilities = {name: np.zeros(len(part.cells)) for name, part in others.items()}
    for fold in range(FOLDS):
        is_held_out = {n: p.cells // p.gold.width % FOLDS == fold for n, p in others.items()}
        rest = [
            Labelled(part.cells[~is_held_out[name]], part.features[~is_held_out[name]], part.gold)
            for name, part in others.items()
        ]
        ranker = fit_ranker(titles, rest)
        for name, part in others.items():
            probabilities[name][is_held_out[name]] = ranker(part.features[is_held_out[name]])
    return {
        f"f1_at_5 on {name}": f1_at_5(part.cells, probabilities[name], part.gold)
        for name, part in others.items()
    }


def with_ranker(model, titles, folder):
    titles = [candidates(model, *part) for part in titles]
    files = {name: folder / f"{name}.tsv" for name in ("library-train", "thesis-titles-dev")}
    others = {
        name: candidates(model, "fi", *indexed_texts(model.vocabulary, file))
        for name, file in (files | {"model-written texts": None}).items()
    }
    ranker, scores = fit_ranker(titles, [*others.values()]), cross_validated(titles, others)
    return replace(model, reranker=Reranker(ranker, 1.0, PASSAGE_LENGTH, scores))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=PACKAGED["yso"])
    given = parser.parse_args()
    store.check_target(given.out)
    model, titles = without_ranker(given.data / "subjects")
    model = with_ranker(model, titles, given.data / "subjects")
    store.save(model, given.out, "subjects", "multilingual-fusion", **CARD)
    print(model.reranker.scores)
