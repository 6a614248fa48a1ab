"""Linear maps that are fitted with no labels and applied to documents and labels alike."""

import numpy as np

from vihje.encoders.weights import Floats
from vihje.topics.terms import unit

MAX_SIZE = 300


def truncated_svd(documents: Floats, labels: Floats, size: int | None) -> Floats:
    """The documents' first singular vectors as columns. With no size given, one is chosen."""
    axes = _axes(documents)
    size = size or consensus_size(documents @ axes[:, :MAX_SIZE], labels @ axes[:, :MAX_SIZE])
    return np.ascontiguousarray(axes[:, :size])


def consensus_size(documents: Floats, labels: Floats) -> int:
    """The size whose predictions agree best with those of all sizes.

    Both are given along the singular vectors. Sizes are spaced evenly on a logarithmic scale.
    """
    width = labels.shape[1]
    sizes = np.unique(np.geomspace(min(2, width), width, 40).round()).astype(int)
    predictions = np.array([(documents[:, :k] @ unit(labels[:, :k]).T).argmax(1) for k in sizes])
    agreement = [(predictions == one).mean() for one in predictions]
    return int(sizes[np.argmax(agreement)])


def ridge(source: Floats, target: Floats) -> Floats:
    """Fit a ridge regression from the words' vectors in one space to those in another."""
    source, target = unit(source), unit(target)
    kernel = source @ source.T + np.eye(len(source), dtype=np.float32)
    return np.asarray(source.T @ np.linalg.solve(kernel, target), np.float32)


def _axes(documents: Floats) -> Floats:
    """The right singular vectors, from the smaller Gram matrix, which is faster than a full SVD."""
    if documents.shape[1] <= len(documents):
        return np.asarray(np.linalg.eigh(documents.T @ documents)[1][:, ::-1])
    return unit(np.linalg.eigh(documents @ documents.T)[1][:, ::-1].T @ documents).T
