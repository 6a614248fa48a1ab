"""A logistic model for each concept, all trained at once in one sparse table.

Each feature has weights only for the concepts that it most often occurs with. A document then
touches a few thousand weights, however large the vocabulary, and every concept that could be
mistaken for one of its own serves as a negative example.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from vihje.learning.kernel import Kernel
from vihje.learning.sparse import Floats, Integers, Sparse
from vihje.progress import track

BLOCK = 20_000


def fit(
    vectors: Sparse, subjects: Sparse, support: Sparse, bias: float, epochs: int, rate: float
) -> Sparse:
    """Weights for the entries of `support`. Concepts are independent, so threads share them out."""
    threads = min(os.cpu_count() or 1, 8)
    shares = [support.columns % threads == thread for thread in range(threads)]
    tables = [support.where(share) for share in shares]
    for table in tables:
        table.values[:] = 0
    seen = np.zeros((threads, vectors.width), np.float32)

    def descend(thread: int, rows: Sparse, gold: Sparse) -> None:
        table, width = tables[thread], subjects.width
        _descend(
            *(rows.bounds, rows.columns, rows.values, gold.bounds, gold.columns),
            *(table.bounds, table.columns, table.values, seen[thread], bias, rate),
            *(
                np.zeros(width, np.float32),
                np.zeros(width, np.uint8),
                np.empty(width + 1, np.int32),
            ),
            turns=30 * len(rows.columns),
        )

    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(vectors)) for _ in range(epochs)])
    with ThreadPoolExecutor(threads) as pool:
        for start in track(range(0, len(order), BLOCK), "Learning"):
            block = (
                vectors.take(order[start : start + BLOCK]),
                subjects.take(order[start : start + BLOCK]),
            )
            for work in [pool.submit(descend, thread, *block) for thread in range(threads)]:
                work.result()
    weights = np.empty(len(support.columns), np.float32)
    for share, table in zip(shares, tables, strict=True):
        weights[share] = table.values
    return support.weighted(weights)


@Kernel
def _descend(
    bounds: Integers, features: Integers, amounts: Floats, gold_bounds: Integers, gold: Integers,
    table_bounds: Integers, concepts: Integers, weights: Floats, seen: Floats,
    bias: float, rate: float, scores: Floats, marks: Integers, touched: Integers,
) -> None:  # fmt: skip
    """One pass of stochastic descent, with steps that shrink by feature as in AdaGrad."""
    for row in range(len(bounds) - 1):
        count = 0
        for i in range(bounds[row], bounds[row + 1]):
            feature, amount = features[i], amounts[i]
            for j in range(table_bounds[feature], table_bounds[feature + 1]):
                concept = concepts[j]
                touched[count] = concept
                count += 1 - marks[concept]
                marks[concept] = 1
                scores[concept] += amount * weights[j]
        for i in range(count):
            scores[touched[i]] = 1 / (1 + math.exp(min(-bias - scores[touched[i]], 30.0)))
        for i in range(gold_bounds[row], gold_bounds[row + 1]):
            scores[gold[i]] -= marks[gold[i]]
        for i in range(bounds[row], bounds[row + 1]):
            feature, amount = features[i], amounts[i]
            seen[feature] += amount * amount
            step = rate * amount / math.sqrt(1 + seen[feature])
            for j in range(table_bounds[feature], table_bounds[feature + 1]):
                weights[j] -= step * scores[concepts[j]]
        for i in range(count):
            scores[touched[i]], marks[touched[i]] = 0.0, 0
