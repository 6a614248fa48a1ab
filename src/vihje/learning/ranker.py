"""The candidate ranker: a small network from a candidate's features to its probability.

It needs only NumPy, scores a candidate in a microsecond, and is calibrated by its log loss.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from vihje.cores import one_blas_thread
from vihje.learning.arrays import Floats

RATE, DECAY, BATCH = 0.004, 0.05, 512
STEPS = (600, 6000)  # the fewest and the most training steps, whatever the data's size


@dataclass(frozen=True)
class Ranker:
    sizes: list[int]  # of each layer, from the features to the one output
    weights: Floats  # all layers' matrices and biases, one after another
    mean: Floats
    std: Floats
    residual: bool = False  # whether it adds to the log odds of a probability, the first feature

    @classmethod
    def fit(
        cls,
        features: Floats,
        y: Floats,
        hidden: int = 64,
        epochs: int = 8,
        residual: bool = False,
    ) -> Self:
        """Learn from a row of features for each candidate. With `hidden=0` the model is linear."""
        random = np.random.default_rng(0)
        sizes = [features.shape[1], *([hidden, hidden // 2] if hidden else []), 1]
        count = sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))
        std = np.maximum(features.std(axis=0), np.float32(0.05))
        ranker = cls(sizes, np.zeros(count, np.float32), features.mean(axis=0), std, residual)
        layers = ranker._layers(ranker.weights)
        for matrix, _ in layers[:-1]:
            matrix[:] = random.normal(0, len(matrix) ** -0.5, matrix.shape)
        layers[0][0][np.ptp(features, axis=0) == 0] = 0  # ignore features constant in training
        if not residual:
            layers[-1][1][:] = np.log((y.sum() + 1) / (len(y) - y.sum() + 1))
        steps = int(np.clip(epochs * len(y) // BATCH, *STEPS))
        ranker._optimise(features, y, steps)
        return ranker

    def _optimise(self, features: Floats, y: Floats, steps: int) -> None:
        """AdamW at a falling rate, in place."""
        random = np.random.default_rng(1)
        weights, momentum, variance = self.weights, 0 * self.weights, 0 * self.weights
        with one_blas_thread:
            for step in range(1, steps + 1):
                rows = random.integers(len(y), size=BATCH)
                gradient = self._gradient(features[rows], y[rows])
                momentum += 0.1 * (gradient - momentum)
                variance += 0.01 * (gradient**2 - variance)
                direction = momentum / (np.sqrt(variance / (1 - 0.99**step)) + 1e-7)
                weights -= RATE * (1 - step / steps) * (direction + DECAY * weights)

    def __call__(self, features: Floats) -> Floats:
        return sigmoid(self._forward(features)[-1][:, 0])

    def _layers(self, flat: Floats) -> list[tuple[Floats, Floats]]:
        layers = []
        for inputs, outputs in pairwise(self.sizes):
            size = (inputs + 1) * outputs
            block, flat = flat[:size].reshape(-1, outputs), flat[size:]
            layers.append((block[:-1], block[-1]))
        return layers

    def _forward(self, features: Floats) -> list[Floats]:
        outputs: list[Floats] = [((features - self.mean) / self.std).astype(np.float32, copy=False)]
        for matrix, bias in self._layers(self.weights):
            if len(outputs) > 1:
                np.maximum(outputs[-1], 0, out=outputs[-1])
            outputs.append(outputs[-1] @ matrix + bias)
        if self.residual:
            start = np.clip(features[:, :1], 1e-5, 1 - 1e-5)
            outputs[-1] += np.log(start / (1 - start))
        return outputs

    def _gradient(self, features: Floats, y: Floats) -> Floats:
        *inputs, logits = self._forward(features)
        error = (sigmoid(logits) - y[:, None].astype(np.float32)) / len(y)
        gradient = np.empty_like(self.weights)
        layers = zip(inputs, self._layers(self.weights), self._layers(gradient), strict=True)
        for activation, (matrix, _), (matrix_gradient, bias_gradient) in reversed(list(layers)):
            matrix_gradient[:], bias_gradient[:] = activation.T @ error, error.sum(axis=0)
            if activation is not inputs[0]:
                error = (error @ matrix.T) * (activation > 0)
        return gradient


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-np.maximum(logits, -60)))
    return probabilities
