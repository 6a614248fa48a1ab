from pathlib import Path

import numpy as np
import omikuji
import pytest

from vihje.errors import VihjeError
from vihje.learning import planting
from vihje.learning.sparse import Sparse


@pytest.fixture(scope="module")
def data():
    """Labels with a few features each, among noise. The odd labels are never used."""
    random = np.random.default_rng(0)
    labels = [sorted({*(2 * random.integers(30, size=2)).tolist()}) for _ in range(200)]
    features = [
        sorted({*(2 * label + random.integers(4) for label in own), *random.integers(300, size=4)})
        for own in labels
    ]
    return Sparse.from_lists(features, 300).normalised(), Sparse.from_lists(labels, 60)


@pytest.mark.parametrize(
    "shape", [{}, {"cluster_balanced": False, "cluster_k": 5}, {"collapse_every_n_layers": 1}]
)
def test_scores_are_omikujis_own(data, shape, monkeypatch, tmp_path):
    vectors, labels = data
    kept = f"import shutil; shutil.copytree('trees', {str(tmp_path / 'trees')!r})"
    monkeypatch.setattr(planting, "TRAINER", planting.TRAINER + kept)
    forest = planting.plant(vectors, labels, {"min_branch_size": 5, **shape})
    theirs = omikuji.Model.load(str(Path(tmp_path, "trees")))
    assert len(forest.biases) > len(forest.tips) + 3  # the trees have branches
    for row in range(0, 200, 20):
        vector = vectors.take(np.array([row]))
        pairs = zip(vector.columns.tolist(), vector.values.tolist(), strict=True)
        ours = forest.best(vector, 100)
        assert dict(zip(ours.columns.tolist(), ours.values.tolist(), strict=True)) == pytest.approx(
            dict(theirs.predict(pairs, beam_size=100, top_k=100)), abs=0.03
        )
        assert (np.diff(ours.values) <= 0).all()


def test_an_empty_vector_has_no_labels_and_blocks_change_nothing(data, monkeypatch, capfd):
    forest = planting.plant(*data, {})
    assert capfd.readouterr() == ("", "")
    vectors = Sparse.from_lists([[1, 5], [], [8], [40, 41]], 300).normalised()
    whole = forest.best(vectors, 3)
    monkeypatch.setattr("vihje.learning.forest.ROOM", 1)
    assert whole.lengths.tolist() == [3, 0, 3, 3]
    assert forest.best(vectors, 3).cells.tolist() == whole.cells.tolist()


def test_a_trainer_that_dies_is_one_line(data, monkeypatch):
    monkeypatch.setattr(planting, "TRAINER", "raise SystemExit(9)")
    with pytest.raises(VihjeError, match="Omikuji stopped with the status 9"):
        planting.plant(*data, {})
