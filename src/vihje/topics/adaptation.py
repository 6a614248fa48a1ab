"""Adapt a zero-shot classifier to a collection: by self-training, and by any gold labels."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import logsumexp

from vihje.encoders.weights import Floats, softmax
from vihje.topics.terms import norms, unit

ROUNDS = 2  # with more, a large topic begins to absorb its neighbours
PRIOR_COUNT = 5  # a pseudo-count: with this many documents, a label is shrunk halfway


def adapt(
    start: tuple[Floats, Floats], vectors: Floats, terms: Floats, none_logits: Floats, y: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return adapted weights and biases, and term weights. Unlabelled rows of `y` are zero."""
    weights, biases = start
    zero_shot, gram = vectors @ weights.T + biases, terms @ terms.T
    labelled = np.flatnonzero(y.any(axis=1))

    def fit_gold(logits: Floats) -> tuple[Floats, Floats]:
        """The changes to the weights and to the labelled documents' dual weights."""
        kernel = 6 * vectors[labelled] @ vectors[labelled].T + gram[np.ix_(labelled, labelled)]
        duals = _kernel_logistic(kernel, (logits - none_logits[:, None])[labelled], y[labelled])
        return 6 * duals.T @ vectors[labelled], duals

    # Gold labels come first as well as last, or a misleading name would spoil the pseudo-labels.
    anchors = weights = norms(weights) * unit(weights + fit_gold(zero_shot)[0])
    for _ in range(ROUNDS):
        posteriors = _with_estimated_priors(vectors @ weights.T + biases, y)
        weights, biases = _discriminant(anchors, vectors, posteriors)
    # The priors are smoothed, so that a topic which is rare today can still be found tomorrow.
    biases += 0.8 * np.log(posteriors.sum(axis=0) + PRIOR_COUNT + len(y) / len(weights))

    # Kernel ridge regression ties the collection's own words, names above all, to the topics.
    factor = cho_factor(gram + np.eye(len(terms), dtype=np.float32), overwrite_a=True)
    posteriors = _with_gold(softmax(vectors @ weights.T + biases), y)
    duals = 4 * cho_solve(factor, posteriors - posteriors.mean(axis=0))
    logits = vectors @ weights.T + biases + gram @ duals

    # Self-training cannot tell how often "none of these" is right, so that stays as it was.
    shift = np.mean(logsumexp(zero_shot, axis=1) - logsumexp(logits, axis=1))
    weight_changes, dual_changes = fit_gold(logits + shift)
    duals[labelled] += dual_changes
    return weights + weight_changes, biases + shift, duals.T @ terms


def _with_gold(posteriors: Floats, y: Floats) -> Floats:
    return np.where(y.any(axis=1, keepdims=True), y, posteriors)


def _with_estimated_priors(logits: Floats, y: Floats) -> Floats:
    """Expectation maximisation of each document's posteriors and each topic's size."""
    sizes = np.ones(logits.shape[1], np.float32)
    for _ in range(6):
        posteriors = _with_gold(softmax(1.25 * logits + np.log(sizes)), y)
        sizes = posteriors.sum(axis=0) + PRIOR_COUNT
    return posteriors


def _discriminant(start: Floats, vectors: Floats, posteriors: Floats) -> tuple[Floats, Floats]:
    """Linear discriminant analysis on pseudo-labels, shrunk toward the labels' own vectors."""
    confident = posteriors**2 * (posteriors == posteriors.max(axis=1, keepdims=True))
    support = confident.sum(axis=0)[:, None]
    centroids, steps = confident.T @ vectors / support.clip(1e-9), support / (support + PRIOR_COUNT)
    # Each topic counts once in the grand mean, or the largest topic would dominate it.
    grand_mean = (steps * centroids).sum(axis=0) / (steps.sum() + 1)
    means = unit((2 - steps) * unit(start) + steps * unit(centroids - grand_mean))
    residuals = vectors - posteriors @ centroids
    scatter = residuals.T @ residuals / (len(residuals) + 100)
    weights = np.linalg.solve(65 * scatter + np.eye(len(scatter), dtype=np.float32), means.T).T
    weights *= norms(start) / (weights * means).sum(axis=1, keepdims=True)
    return weights, -weights @ grand_mean


def _kernel_logistic(kernel: Floats, offsets: Floats, y: Floats) -> Floats:
    """Dual weights that correct the given logits, by Newton steps of fixed curvature."""
    if not len(y):  # SciPy 1.13 refuses an empty matrix
        return y
    factor = cho_factor(kernel + 0.2 * np.eye(len(kernel), dtype=np.float32))
    duals = np.zeros_like(offsets)
    for _ in range(15):
        change = kernel @ duals
        probabilities = softmax(np.pad(offsets + change, [(0, 0), (0, 1)]))[:, :-1]  # "none" is 0
        duals = cho_solve(factor, change + 2 * (y - probabilities))
    return duals
