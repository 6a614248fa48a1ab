"""Move a zero-shot classifier toward a collection, as far as the evidence goes."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import logsumexp

from vihje.encoders.weights import Floats, softmax
from vihje.topics.algebra import lengths, unit

ROUNDS = 2  # with more, a large topic begins to swallow its neighbours
DOUBT = 5  # the documents that it takes to move a label half as far as it may go


def adapt(
    start: Floats, vectors: Floats, terms: Floats, rivals: Floats, answers: Floats
) -> tuple[Floats, Floats, Floats]:
    """Weights for vectors, biases, and weights for terms. An unlabelled text's answers are 0."""
    weights, biases = start, np.zeros(len(start), np.float32)
    for _ in range(ROUNDS):
        shares = _guesses(vectors @ weights.T + biases, answers)
        weights, biases = _discriminant(start, vectors, shares)
    # Evened out, so that a topic which is rare today can still be found tomorrow.
    biases += 0.8 * np.log(shares.sum(axis=0) + DOUBT + len(shares) / len(start))

    # The collection's own words, names above all, vote for the topics that they occur with.
    overlaps = terms @ terms.T
    factor = cho_factor(overlaps + np.eye(len(terms), dtype=np.float32), overwrite_a=True)
    shares = _known(softmax(vectors @ weights.T + biases), answers)
    votes = 4 * cho_solve(factor, shares - shares.mean(axis=0))
    logits = vectors @ weights.T + biases + overlaps @ votes

    # Guesses cannot tell how often "none of these" is right, so that stays as it was.
    shift = np.mean(logsumexp(vectors @ start.T, axis=1) - logsumexp(logits, axis=1))
    if len(taught := np.flatnonzero(answers.any(axis=1))):
        kernel = vectors[taught] @ vectors[taught].T / 2 + overlaps[np.ix_(taught, taught)]
        lessons = _corrections(kernel, (logits + shift - rivals[:, None])[taught], answers[taught])
        weights += lessons.T @ vectors[taught] / 2
        votes[taught] += lessons
    return weights, biases + shift, votes.T @ terms


def _known(guesses: Floats, answers: Floats) -> Floats:
    return np.where(answers.any(axis=1, keepdims=True), answers, guesses)


def _guesses(logits: Floats, answers: Floats) -> Floats:
    """Each document's topics and each topic's size, estimated in turn from the other."""
    sizes = np.ones(logits.shape[1], np.float32)
    for _ in range(6):
        shares = _known(softmax(1.25 * logits + np.log(sizes)), answers)
        sizes = shares.sum(axis=0) + DOUBT
    return shares


def _discriminant(start: Floats, vectors: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Linear discriminant analysis on guessed topics, shrunk toward the labels' own vectors."""
    sure = shares**2 * (shares == shares.max(axis=1, keepdims=True))
    support = sure.sum(axis=0)[:, None]
    centroids, trust = sure.T @ vectors / support.clip(min=1e-9), support / (support + DOUBT)
    # What all topics have in common. Each counts once, or the largest would be taken for it.
    common = (trust * centroids).sum(axis=0) / (trust.sum() + 1)
    moved = unit((2 - trust) * unit(start) + trust * unit(centroids - common))
    noise = vectors - shares @ centroids
    scatter = noise.T @ noise / (len(noise) + 100)
    weights = np.linalg.solve(65 * scatter + np.eye(len(scatter), dtype=np.float32), moved.T).T
    weights *= lengths(start) / (weights * moved).sum(axis=1, keepdims=True)
    return weights, -weights @ common


def _corrections(kernel: Floats, logits: Floats, answers: Floats) -> Floats:
    """Kernel logistic regression on top of the logits, by Newton steps with a fixed curvature."""
    factor = cho_factor(kernel + 0.2 * np.eye(len(kernel), dtype=np.float32))
    duals = np.zeros_like(logits)
    for _ in range(15):
        change = kernel @ duals
        chances = softmax(np.pad(logits + change, [(0, 0), (0, 1)]))[:, :-1]  # "none" is the zero
        duals = cho_solve(factor, change + 2 * (answers - chances))
    return duals
