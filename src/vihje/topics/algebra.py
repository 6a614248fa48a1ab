"""Operations on rows of vectors."""

import numpy as np

from vihje.encoders.weights import Floats


def lengths(vectors: Floats) -> Floats:
    """As a column, and never quite zero."""
    return np.asarray(np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9))


def unit(vectors: Floats) -> Floats:
    return vectors / lengths(vectors)
