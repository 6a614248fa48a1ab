"""Label trees as arrays. A label scores the product of the probabilities on the path to it."""

import math
from dataclasses import dataclass

import numpy as np

from vihje.learning.arrays import Floats, Integers
from vihje.learning.kernel import Kernel
from vihje.learning.sparse import Csr

MAX_SCORES = 1 << 20  # scores that are held at once


@dataclass(frozen=True)
class Forest:
    """Node 0 is the root of all the trees, and every node comes after its parent."""

    weights: Csr  # features by nodes: each node's linear classifier
    biases: Floats
    parents: Integers
    leaves: Integers  # the nodes that stand for a label: one in each tree, for label after label
    labels: Integers
    width: int  # the number of labels, with those that no tree has

    def predict(self, vectors: Csr, count: int) -> Csr:
        """Each vector's best labels, by the mean over the trees. An empty vector has none."""
        filled, count = np.flatnonzero(vectors.lengths), min(count, len(self.labels))
        places = np.empty((len(filled), count), np.int32)
        values = np.empty((len(filled), count), np.float32)
        step = MAX_SCORES // len(self.labels) + 1
        for block in (slice(at, at + step) for at in range(0, len(filled), step)):
            scores = self._scores(vectors.take(filled[block]))
            top = np.argpartition(-scores, count - 1)[:, :count]
            order = np.lexsort((top, -np.take_along_axis(scores, top, 1)))
            places[block] = np.take_along_axis(top, order, 1)
            values[block] = np.take_along_axis(scores, places[block], 1)
        shape = len(vectors), self.width
        return Csr.from_coo(
            filled.repeat(count), self.labels[places.ravel()], values.ravel(), shape
        )

    def _scores(self, vectors: Csr) -> Floats:
        weights, scores = self.weights, np.zeros((len(vectors), len(self.labels)), np.float32)
        work = weights.indptr[1:][vectors.indices] - weights.indptr[vectors.indices]
        _score_labels(
            *(vectors.indptr, vectors.indices, vectors.data * np.float32(weights.scale)),
            *(weights.indptr, weights.indices, weights.data, self.biases, self.parents),
            *(self.leaves, len(self.leaves) // len(self.labels), np.empty(len(self.biases))),
            scores.ravel(),
            iterations=int(work.sum()) + 4 * len(vectors) * len(self.biases),
        )
        return scores


@Kernel
def _score_labels(
    indptr: Integers, features: Integers, values: Floats,
    weight_indptr: Integers, nodes: Integers, weights: Floats, biases: Floats, parents: Integers,
    leaves: Integers, trees: int, sums: Floats, scores: Floats,
) -> None:  # fmt: skip
    """Every path is followed, with no beam. A node's probability is exp(-squared hinge loss)."""
    labels = len(leaves) // trees
    for row in range(len(indptr) - 1):
        for node in range(len(sums)):
            sums[node] = biases[node]
        for i in range(indptr[row], indptr[row + 1]):
            feature, value = features[i], float(values[i])
            for j in range(weight_indptr[feature], weight_indptr[feature + 1]):
                sums[nodes[j]] += value * weights[j]
        for node in range(1, len(sums)):  # from here on, the loss on the way to the node
            sums[node] = sums[parents[node]] + max(1 - sums[node], 0.0) ** 2
        for label in range(labels):
            total = 0.0
            for tree in range(trees):
                total += math.exp(-sums[leaves[label * trees + tree]])
            scores[row * labels + label] = total / trees
