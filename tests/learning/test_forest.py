from pathlib import Path

import numpy as np
import omikuji
import pytest

from vihje.errors import VihjeError
from vihje.learning import label_trees
from vihje.learning.sparse import Csr


@pytest.fixture(scope="module")
def data():
    """Labels with a few features each, among noise. The odd labels are never used."""
    random = np.random.default_rng(0)
    labels = [sorted({*(2 * random.integers(30, size=2)).tolist()}) for _ in range(200)]
    features = [
        sorted({*(2 * label + random.integers(4) for label in own), *random.integers(300, size=4)})
        for own in labels
    ]
    return Csr.from_lists(features, 300).normalised(), Csr.from_lists(labels, 60)


@pytest.mark.parametrize(
    "shape", [{}, {"cluster_balanced": False, "cluster_k": 5}, {"collapse_every_n_layers": 1}]
)
def test_scores_are_omikujis_own(data, shape, monkeypatch, tmp_path):
    vectors, labels = data
    kept = f"import shutil; shutil.copytree('trees', {str(tmp_path / 'trees')!r})"
    monkeypatch.setattr(label_trees, "TRAINER", label_trees.TRAINER + kept)
    forest = label_trees.train_forest(vectors, labels, {"min_branch_size": 5, **shape})
    theirs = omikuji.Model.load(str(Path(tmp_path, "trees")))
    assert len(forest.biases) > len(forest.leaves) + 3  # the trees have branches
    for row in range(0, 200, 20):
        vector = vectors.take(np.array([row]))
        pairs = zip(vector.indices.tolist(), vector.data.tolist(), strict=True)
        ours = forest.predict(vector, 100)
        assert dict(zip(ours.indices.tolist(), ours.data.tolist(), strict=True)) == pytest.approx(
            dict(theirs.predict(pairs, beam_size=100, top_k=100)), abs=0.03
        )
        assert (np.diff(ours.data) <= 0).all()


def test_an_empty_vector_has_no_labels_and_blocks_change_nothing(data, monkeypatch, capfd):
    forest = label_trees.train_forest(*data, {})
    assert capfd.readouterr() == ("", "")
    vectors = Csr.from_lists([[1, 5], [], [8], [40, 41]], 300).normalised()
    whole = forest.predict(vectors, 3)
    monkeypatch.setattr("vihje.learning.forest.MAX_SCORES", 1)
    assert whole.lengths.tolist() == [3, 0, 3, 3]
    assert forest.predict(vectors, 3).cells.tolist() == whole.cells.tolist()


def test_a_trainer_that_dies_is_one_line(data, monkeypatch):
    monkeypatch.setattr(label_trees, "TRAINER", "raise SystemExit(9)")
    with pytest.raises(VihjeError, match="Omikuji stopped with the status 9"):
        label_trees.train_forest(*data, {})
