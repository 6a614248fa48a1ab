"""A logistic model for each concept, all trained at once in one sparse table.

Each feature has weights only for the concepts that it most often occurs with. A document then
touches a few thousand weights, however large the vocabulary, and every concept that could be
mistaken for one of its own serves as a negative example.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from vihje.errors import VihjeError
from vihje.learning.arrays import Floats, Integers
from vihje.learning.kernel import Kernel
from vihje.learning.sparse import Csr
from vihje.progress import track

BLOCK = 20_000
MAX_WEIGHTS = 6_000_000  # only this many of the largest weights are kept


@dataclass(frozen=True)
class Options:
    breadth: int = field(default=100, metadata={"search": (30, 300)})  # concepts for each feature
    epochs: int | None = field(default=None, metadata={"search": (1, 5)})
    rate: float = field(default=8.0, metadata={"search": (3.0, 14.0)})

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not 0 < value <= 1000:
                raise VihjeError(f"'{name}' is {value}, but must be above 0 and at most 1000.")


def fit(vectors: Csr, subjects: Csr, support: Csr, options: Options) -> tuple[Csr, float]:
    """Weights for the entries of `support`, and the bias that all concepts share."""
    # The more documents, the rarer each concept is among them, and the less repetition helps.
    bias = float(np.interp(np.log10(len(vectors)), [3.3, 4.2], [-5, -7]))
    epochs = options.epochs or (2 if len(vectors) < 200_000 else 1)
    weights, squared_sums = (
        np.zeros(len(support.indices), np.float32),
        np.zeros(vectors.width, np.float32),
    )
    width = subjects.width
    scratch = np.zeros(width, np.float32), np.zeros(width, np.uint8), np.empty(width + 1, np.int32)
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(vectors)) for _ in range(epochs)])
    for start in track(range(0, len(order), BLOCK), "Learning"):
        rows, gold = (table.take(order[start : start + BLOCK]) for table in (vectors, subjects))
        _sgd_pass(
            *(rows.indptr, rows.indices, rows.data, gold.indptr, gold.indices),
            *(support.indptr, support.indices, weights, squared_sums, bias, options.rate, *scratch),
            iterations=30 * len(rows.indices),
        )
    sizes = np.abs(weights)
    return support.with_data(weights).where(sizes >= np.sort(sizes)[-MAX_WEIGHTS:][:1]), bias


@Kernel
def _sgd_pass(
    indptr: Integers, features: Integers, values: Floats, gold_indptr: Integers, gold: Integers,
    table_indptr: Integers, concepts: Integers, weights: Floats, squared_sums: Floats,
    bias: float, rate: float, scores: Floats, is_touched: Integers, touched: Integers,
) -> None:  # fmt: skip
    """One pass of stochastic descent, with steps that shrink by feature as in AdaGrad."""
    for row in range(len(indptr) - 1):
        count = 0
        for i in range(indptr[row], indptr[row + 1]):
            feature, value = features[i], values[i]
            for j in range(table_indptr[feature], table_indptr[feature + 1]):
                concept = concepts[j]
                touched[count] = concept
                count += 1 - is_touched[concept]
                is_touched[concept] = 1
                scores[concept] += value * weights[j]
        for i in range(count):
            scores[touched[i]] = 1 / (1 + math.exp(min(-bias - scores[touched[i]], 30.0)))
        for i in range(gold_indptr[row], gold_indptr[row + 1]):
            scores[gold[i]] -= is_touched[gold[i]]
        for i in range(indptr[row], indptr[row + 1]):
            feature, value = features[i], values[i]
            squared_sums[feature] += value * value
            step = rate * value / math.sqrt(1 + squared_sums[feature])
            for j in range(table_indptr[feature], table_indptr[feature + 1]):
                weights[j] -= step * scores[concepts[j]]
        for i in range(count):
            scores[touched[i]], is_touched[touched[i]] = 0.0, 0
