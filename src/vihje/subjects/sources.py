"""Candidate concepts from every source, with what each source thinks of each."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from vihje import store
from vihje.learning.arrays import Floats, Integers, unique
from vihje.learning.ranker import Ranker, sigmoid
from vihje.learning.sparse import Csr
from vihje.subjects import features
from vihje.subjects.associative import AssociativeModel
from vihje.subjects.candidates import Candidates, rank_features, ranked
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.reranker import Reranker
from vihje.text.words import WordBatch

LABEL_RANKER = Path(__file__).with_name("label-ranker")
# How many of each source's best concepts become candidates.
OFFERED = {"lexical": 20, "linear": 30, "neighbours": 12, "cooccurring": 4, "related": 2}
OFFERED |= {"background": 25, "background_linear": 20, "background_neighbours": 5}


@dataclass(frozen=True)
class Background:
    """Another model, as one more source."""

    sources: "Sources"
    reranker: Reranker
    concepts: Csr  # its concepts by ours

    def rankings(self, words: WordBatch) -> dict[str, Csr]:
        table = self.sources.candidates(words)
        shape = len(words), len(self.concepts)
        own = Csr.from_cells(table.cells, self.reranker(table.features), shape)
        return {"background": own.matmul_topk(self.concepts, 50)}


@dataclass(frozen=True)
class AssociativeBackground:
    """A background in a model of format 1, which kept only the other model's associative source."""

    char_ngrams: bool
    associative: AssociativeModel
    concepts: Csr  # its concepts by ours
    concept_stats: Floats  # for each of ours

    def rankings(self, words: WordBatch) -> dict[str, Csr]:
        own = self.associative.rankings(features.count(words, self.char_ngrams))
        return {f"background_{name}": r.matmul_topk(self.concepts, 50) for name, r in own.items()}


@dataclass(frozen=True)
class Sources:
    lexical: LexicalModel
    label_ranker: Ranker
    associative: AssociativeModel | None = None
    background: Background | None = None
    associative_background: AssociativeBackground | None = None
    embeddings: Integers | None = None  # of a general model's concepts: unit vectors times 127

    @classmethod
    def of(cls, lexical: LexicalModel, background: Background | None = None) -> Self:
        ranker = store.load(LABEL_RANKER, "subjects", {"label-ranker": Ranker})
        return cls(lexical, ranker, background=background)

    def candidates(self, words: WordBatch) -> Candidates:
        """The concepts worth ranking. Their first feature is a probability that needs no ranker."""
        counts = features.count(words, self.lexical.char_ngrams)
        labels = self.lexical.describe(words, counts)
        by_labels = self.label_ranker(labels.features)
        if not self.associative:
            return Candidates.of(labels.cells, prior=by_labels)
        lexical = ranked(labels.cells, by_labels, (len(words), len(self.lexical)))
        rankings = {"lexical": lexical, **self.associative.rankings(counts)}
        likely = rankings["linear"].head(10)
        likely = likely.with_data(sigmoid(likely.data + self.associative.bias))
        rankings["cooccurring"] = likely.matmul_topk(self.associative.cooccurrence, 20)
        rankings["related"] = likely.matmul_topk(self.lexical.relations, 20)
        if background := self.background or self.associative_background:
            rankings |= background.rankings(words)
        cells = unique(np.concatenate([r.head(OFFERED[n]).cells for n, r in rankings.items()]))
        texts, concepts = np.divmod(cells, len(self.lexical))
        votes = rankings["neighbours"].at(cells) if "neighbours" in rankings else 0
        columns = {
            "prior": 1 - (1 - rankings.get("background", lexical).at(cells)) / (1 + votes),
            **{name: rank_features(ranking, cells) for name, ranking in rankings.items()},
            "labels": labels.at(cells),
            "concept_stats": self.associative.concept_stats[concepts],
            "log_features": np.log1p(counts.lengths)[texts],
        }
        if self.associative_background:
            columns["background_stats"] = self.associative_background.concept_stats[concepts]
        if self.embeddings is not None:
            columns["embedding"] = vectors = self.embeddings[concepts] / np.float32(127)
            for name, best in ("linear", likely), ("lexical", lexical.head(15)):
                centroids = best.row_sums(self.embeddings[best.indices] * best.data[:, None] / 127)
                others = centroids[texts] - best.at(cells)[:, None] * vectors
                columns[f"{name}_coherence"] = _similarities(vectors, others)
        return Candidates.of(cells, **columns)


def _similarities(concepts: Floats, others: Floats) -> Floats:
    """How near each candidate is to its text's other likely concepts: dot product and cosine.

    It tells the senses of a word apart, and a fish from an author of the same name.
    """
    products = np.einsum("ij,ij->i", others, concepts)
    norms = np.sqrt(np.einsum("ij,ij->i", others, others))
    return np.column_stack([products, products / (norms + 1e-3)])
