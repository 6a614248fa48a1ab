"""Trains label trees with Omikuji, and converts them to a `Forest`, which runs without it."""

import json
import subprocess
import sys
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from vihje.cores import cores
from vihje.errors import VihjeError, needs_extra
from vihje.learning.forest import Forest
from vihje.learning.sparse import Csr

with needs_extra("classic"):
    import cbor2
    import omikuji  # noqa: F401

# Run in a subprocess, because Omikuji logs to standard output and ignores Ctrl-C.
TRAINER = """
import json, sys, omikuji
settings = omikuji.Model.default_hyper_param()
for name, value in json.loads(sys.argv[1]).items():
    setattr(settings, name, value)
omikuji.Model.train_on_data("data.txt", settings, int(sys.argv[2])).save("trees")
"""


def train_forest(vectors: Csr, labels: Csr, settings: Mapping[str, Any]) -> Forest:
    filled = np.flatnonzero(vectors.lengths)
    if not len(filled):
        raise VihjeError("The texts have no words to learn from. Give more or longer ones.")
    with TemporaryDirectory(prefix="vihje-") as folder:
        _write(vectors.take(filled), labels.take(filled), Path(folder, "data.txt"))
        command = sys.executable, "-c", TRAINER, json.dumps(settings), str(cores())
        if code := subprocess.run(command, cwd=folder, capture_output=True).returncode:
            remedy = "Free some memory, and some room for temporary files."
            raise VihjeError(f"Omikuji stopped with the status {code}. {remedy}")
        files = sorted(Path(folder, "trees").glob("*.cbor"))
        trees = [cbor2.loads(file.read_bytes(), object_hook=_matrix) for file in files]
    return _flatten(trees, vectors.width, labels.width)


def _write(vectors: Csr, labels: Csr, path: Path) -> None:
    """In the format of the Extreme Classification Repository."""
    with path.open("w", encoding="ascii") as file:
        print(len(vectors), vectors.width, labels.width, file=file)
        for own, gold in zip(pairwise(vectors.indptr), pairwise(labels.indptr), strict=True):
            entries = vectors.indices[slice(*own)].tolist(), vectors.data[slice(*own)].tolist()
            features = " ".join(map("{}:{:.4g}".format, *entries))
            print(",".join(map(str, labels.indices[slice(*gold)])), features, file=file)


def _matrix(found: Mapping[str, Any], _immutable: bool) -> Any:
    """A node's weights, as children by features. Lists of them would take ten times the room."""
    if dense := found.get("Dense"):
        return csr_array(np.array(dense["data"], np.float32).reshape(dense["dim"]).T)
    if sparse := found.get("Sparse"):
        features = np.repeat(np.array(sparse["outer_inds"], np.int32), np.diff(sparse["indptr"]))
        places = np.array(sparse["inner_inds"], np.int32), features
        shape = sparse["inner_dim"], sparse["outer_dim"]
        return csr_array((np.array(sparse["data"], np.float32), places), shape)
    return found


def _flatten(trees: list[Any], features: int, width: int) -> Forest:
    matrices, parents = [csr_array((1, features + 1), dtype=np.float32)], [0]
    leaves: list[tuple[int, int]] = []
    waiting = [(0, tree) for tree in trees]
    for parent, tree in waiting:
        [node] = tree.values()
        waiting += enumerate(node.get("children", ()), len(parents))
        leaves += enumerate(node.get("labels", ()), len(parents))
        matrices.append(node.pop("weights"))
        parents += [parent] * matrices[-1].shape[0]
    table = vstack(matrices).tocsc()
    biases, end = table[:, [features]].toarray().ravel(), table.indptr[features]  # the last column
    weights = Csr(table.indptr[:-1], table.indices[:end], table.data[:end], len(parents))
    nodes, labels = np.array(sorted(leaves, key=lambda leaf: leaf[1]), np.int32).T
    parts = np.array(parents, np.int32), nodes.copy(), np.unique(labels)
    return Forest(weights.quantised(), biases, *parts, width)
