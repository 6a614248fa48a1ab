"""A logistic model for each concept, all trained at once in one sparse table.

Each feature has weights only for the concepts that it most often occurs with. A document then
touches a few thousand weights, however large the vocabulary, and every concept that could be
mistaken for one of its own serves as a negative example.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from vihje.cores import cores
from vihje.errors import VihjeError
from vihje.learning.arrays import Floats, Integers
from vihje.learning.kernel import Kernel
from vihje.learning.sparse import Csr
from vihje.progress import track

BLOCK = 20_000
MOST_WEIGHTS = 6_000_000  # the smaller ones beyond these are not worth their room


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
    # Concepts are independent, so any number of threads can share them out to the same result.
    threads = min(cores(), 8)
    shares = [support.indices % threads == thread for thread in range(threads)]
    tables = [support.where(share) for share in shares]
    for table in tables:
        table.data[:] = 0
    seen = np.zeros((threads, vectors.width), np.float32)

    def descend(thread: int, rows: Csr, gold: Csr) -> None:
        table, width = tables[thread], subjects.width
        _descend(
            *(rows.indptr, rows.indices, rows.data, gold.indptr, gold.indices),
            *(table.indptr, table.indices, table.data, seen[thread], bias, options.rate),
            *(
                np.zeros(width, np.float32),
                np.zeros(width, np.uint8),
                np.empty(width + 1, np.int32),
            ),
            iterations=30 * len(rows.indices),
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
    weights = np.empty(len(support.indices), np.float32)
    for share, table in zip(shares, tables, strict=True):
        weights[share] = table.data
    sizes = np.abs(weights)
    return support.with_data(weights).where(sizes >= np.sort(sizes)[-MOST_WEIGHTS:][:1]), bias


@Kernel
def _descend(
    indptr: Integers, features: Integers, amounts: Floats, gold_indptr: Integers, gold: Integers,
    table_indptr: Integers, concepts: Integers, weights: Floats, seen: Floats,
    bias: float, rate: float, scores: Floats, marks: Integers, touched: Integers,
) -> None:  # fmt: skip
    """One pass of stochastic descent, with steps that shrink by feature as in AdaGrad."""
    for row in range(len(indptr) - 1):
        count = 0
        for i in range(indptr[row], indptr[row + 1]):
            feature, amount = features[i], amounts[i]
            for j in range(table_indptr[feature], table_indptr[feature + 1]):
                concept = concepts[j]
                touched[count] = concept
                count += 1 - marks[concept]
                marks[concept] = 1
                scores[concept] += amount * weights[j]
        for i in range(count):
            scores[touched[i]] = 1 / (1 + math.exp(min(-bias - scores[touched[i]], 30.0)))
        for i in range(gold_indptr[row], gold_indptr[row + 1]):
            scores[gold[i]] -= marks[gold[i]]
        for i in range(indptr[row], indptr[row + 1]):
            feature, amount = features[i], amounts[i]
            seen[feature] += amount * amount
            step = rate * amount / math.sqrt(1 + seen[feature])
            for j in range(table_indptr[feature], table_indptr[feature + 1]):
                weights[j] -= step * scores[concepts[j]]
        for i in range(count):
            scores[touched[i]], marks[touched[i]] = 0.0, 0
