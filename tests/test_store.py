import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest

from vihje import VihjeError, store


@dataclass(frozen=True)
class Model:
    weights: np.ndarray
    labels: Sequence[str] = ()
    inner: "Model | None" = None


def save(model, path):
    store.save(model, path, "subjects", "toy")


def load(path, layer="subjects"):
    return store.load(path, layer, {"toy": Model})


def test_a_model_opens_as_it_was_saved(tmp_path):
    save(Model(np.arange(3), ["ä", "", "õ\n"], Model(np.zeros(0))), tmp_path / "new" / "model")
    model = load(tmp_path / "new" / "model")
    assert model.weights.tolist() == [0, 1, 2]
    assert (list(model.labels), model.labels[-1]) == (["ä", "", "õ\n"], "õ\n")
    assert (len(model.inner.weights), model.inner.inner) == (0, None)


def test_an_open_model_outlives_its_replacement(tmp_path):
    save(Model(np.arange(3)), tmp_path)
    earlier = load(tmp_path)
    save(Model(np.arange(5)), tmp_path)
    assert (earlier.weights.sum(), load(tmp_path).weights.sum()) == (3, 10)


def test_a_save_that_fails_half_way_leaves_the_earlier_model_whole(tmp_path):
    save(Model(np.arange(3)), tmp_path)
    with pytest.raises(ValueError, match="pickle"):
        save(Model(np.arange(5), inner=Model(np.array([object()]))), tmp_path)
    assert load(tmp_path).weights.sum() == 3


def test_other_files_are_never_overwritten(tmp_path):
    (tmp_path / "model.json").write_text('{"made": "by another tool"}')
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "thesis.txt").write_text("Kissa")
    for target in tmp_path, tmp_path / "notes", tmp_path / "notes" / "thesis.txt":
        with pytest.raises(VihjeError, match="is not a model"):
            save(Model(np.arange(3)), target)


def test_a_model_that_cannot_serve_says_why(tmp_path):
    with pytest.raises(VihjeError, match="vihje train subjects"):
        load(tmp_path)
    save(Model(np.arange(300)), tmp_path)
    with pytest.raises(VihjeError, match="is for subjects"):
        load(tmp_path, "names")
    array = next(tmp_path.rglob("*weights.npy"))
    array.write_bytes(array.read_bytes()[:200])
    with pytest.raises(VihjeError, match="damaged"):
        load(tmp_path)
    card = tmp_path / "model.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | {"format": 99}))
    with pytest.raises(VihjeError, match="Upgrade"):
        load(tmp_path)


def test_a_cached_model_is_made_once_however_many_ask(tmp_path, monkeypatch):
    monkeypatch.setenv("VIHJE_CACHE", str(tmp_path))
    made = []

    def make():
        made.append(1)
        return Model(np.arange(3))

    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(lambda _: store.cached_model("toy", Model, make), range(4)))
    assert (len(made), [model.weights.sum() for model in models]) == (1, [3] * 4)


def test_of_many_that_save_into_one_folder_one_wins(tmp_path):
    for _ in range(10):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda n: save(Model(np.full(9999, n), [str(n)]), tmp_path), range(4)))
        model = load(tmp_path)
        assert model.labels[0] == str(model.weights[-1])


def test_a_model_of_another_method_is_not_blamed_on_the_version(tmp_path):
    store.save(Model(np.arange(3)), tmp_path, "subjects", "other")
    with pytest.raises(VihjeError, match=r"method 'other' cannot be used here\. Give one .* toy"):
        load(tmp_path)
