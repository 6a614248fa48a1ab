"""Platt scaling: a logistic curve from a name's log-odds to the probability that it is right."""

from collections.abc import Sequence
from math import exp, log

import numpy as np
from numpy.typing import NDArray

from vihje.document import Document, Name

UNCALIBRATED = [1.0, 0.0]


def calibrate(probability: float, slope: float, intercept: float) -> float:
    return 1 / (1 + exp(-slope * _log_odds(probability) - intercept))


def fit_calibration(gold: Sequence[Document], found: Sequence[Sequence[Name]]) -> list[float]:
    from scipy.optimize import minimize

    log_odds, signs = [], []
    for document, names in zip(gold, found, strict=True):
        correct = {(name.start, name.end, name.type) for name in document.names or []}
        log_odds += [_log_odds(name.score or 0) for name in names]
        signs += [1 if (name.start, name.end, name.type) in correct else -1 for name in names]

    def loss(coefficients: NDArray[np.float64]) -> float:
        """With an L2 penalty toward no change, which decides where there is little data."""
        log_loss = np.logaddexp(0, -np.array(signs) * np.polyval(coefficients, log_odds))
        return float(log_loss.sum() + ((coefficients - UNCALIBRATED) ** 2).sum())

    return [*minimize(loss, UNCALIBRATED).x.round(4).tolist()]


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-5), 1 - 1e-5)
    return log(probability / (1 - probability))
