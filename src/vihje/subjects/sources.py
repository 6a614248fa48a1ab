"""Candidate concepts from every source, with each source's scores as features."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from vihje import store
from vihje.learning.arrays import Floats, Integers, unique
from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Csr
from vihje.subjects import features
from vihje.subjects.associative import AssociativeModel, ConceptStat
from vihje.subjects.candidates import Candidates, rank_features, ranked
from vihje.subjects.lexical import LexicalModel
from vihje.text.words import WordBatch

LABEL_RANKER = Path(__file__).with_name("label-ranker")
# How many of each source's best concepts become candidates.
TOP_K = {"lexical": 20, "linear": 30, "neighbours": 12, "cooccurring": 4, "related": 2}
TOP_K |= {"general_linear": 20, "general_neighbours": 5, "general_cooccurring": 4}


@dataclass(frozen=True)
class Background:
    """What a general model has learned, as one more source."""

    char_ngrams: bool
    associative: AssociativeModel
    concepts: Csr  # its concepts by ours
    concept_stats: Floats  # for each of ours, as are the embeddings
    embeddings: Integers | None = None

    @classmethod
    def of(cls, general: "Sources", concepts: Csr) -> Self:
        def remapped(theirs: Any) -> Any:
            ours = np.zeros((concepts.width, theirs.shape[1]), theirs.dtype)
            ours[concepts.indices] = theirs[concepts.rows]
            return ours

        assert general.associative
        return cls(
            general.lexical.char_ngrams,
            general.associative,
            concepts.quantised(),
            remapped(general.associative.concept_stats),
            None if general.embeddings is None else remapped(general.embeddings),
        )

    def rankings(self, words: WordBatch) -> dict[str, Csr]:
        own = self.associative.rankings(features.count(words, self.char_ngrams))
        if self.embeddings is None:
            del own["cooccurring"], own["likely"]  # as in format 1, which has no embeddings
        return {f"general_{name}": r.matmul_topk(self.concepts, 50) for name, r in own.items()}


@dataclass(frozen=True)
class Sources:
    lexical: LexicalModel
    label_ranker: Ranker
    associative: AssociativeModel | None = None
    background: Background | None = None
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
        rankings["related"] = rankings["likely"].matmul_topk(self.lexical.relations, 20)
        if self.background:
            rankings |= self.background.rankings(words)
        proposing = {name: ranking for name, ranking in rankings.items() if name in TOP_K}
        cells = unique(np.concatenate([r.head(TOP_K[n]).cells for n, r in proposing.items()]))
        texts, concepts = np.divmod(cells, len(self.lexical))
        votes = rankings["neighbours"].at(cells) if "neighbours" in rankings else 0
        general = rankings["general_likely"].at(cells) if "general_likely" in rankings else 0
        columns = {
            "prior": 1 - (1 - lexical.at(cells)) * (1 - general) / (1 + votes),
            **{name: rank_features(ranking, cells) for name, ranking in proposing.items()},
            "labels": labels.at(cells),
            "concept_stats": self.associative.concept_stats[concepts],
            "log_features": np.log1p(counts.lengths)[texts],
        }
        if self.background:
            columns["general_stats"] = self.background.concept_stats[concepts]
        if self.embeddings is not None:
            columns["embedding"] = self.embeddings[concepts] / np.float32(127)
        if (embeddings := (self.background or self).embeddings) is not None:
            best = lexical.head(15)
            stats = self.associative.concept_stats[best.indices]
            reliable = best.with_data(best.data * np.exp(stats[:, ConceptStat.LOG_MATCH_PRECISION]))
            contexts = best, reliable, *(r for n, r in rankings.items() if n.endswith("likely"))
            columns["coherence"] = _coherence(cells, contexts, embeddings)
        return Candidates.of(cells, **columns)


def _coherence(cells: Integers, contexts: tuple[Csr, ...], embeddings: Integers) -> Floats:
    """How near each candidate is to its text's other likely concepts: dot product and cosine.

    It tells the senses of a word apart, and a fish from an author of the same name.
    """
    texts, concepts = np.divmod(cells, len(embeddings))
    vectors, columns = embeddings[concepts] / np.float32(127), []
    for likely in contexts:
        centroids = likely.row_sums(embeddings[likely.indices] * (likely.data / 127)[:, None])
        others = centroids[texts] - likely.at(cells)[:, None] * vectors
        products = np.einsum("ij,ij->i", others, vectors)
        columns += [products, products / (np.sqrt(np.einsum("ij,ij->i", others, others)) + 1e-3)]
    return np.column_stack(columns)
