import shutil
from dataclasses import replace

import numpy as np
import pytest

from vihje import store
from vihje.encoders import Adapter, Encoder
from vihje.encoders.base import Base
from vihje.encoders.fitting import shuffled
from vihje.encoders.training import train_adapter
from vihje.encoders.tuning import Example, Tuning
from vihje.errors import VihjeError

WORDS = {"aaa": 0, "abab": 0, "ba": 0, "xyz": 1, "zzy": 1, "yx": 1}


def train(folder, start=None, **settings):
    base = Base(str(folder))
    pieces = base.pieces
    examples = [
        Example(
            pieces.framed(pieces.of_text(word)), np.eye(2, dtype="f")[[label]], np.int32([1, 2])
        )
        for word, label in WORDS.items()
    ]
    return train_adapter(base, examples, Tuning(**{"epochs": 30, "rate": 3e-3} | settings), start)


def classes(adapter):
    encoder = Encoder(adapter)
    framed = [encoder.pieces.framed(encoder.pieces.of_text(word)) for word in WORDS]
    return [scores[1:3].mean(axis=0).argmax() for scores in encoder.run(framed)]


@pytest.mark.parametrize("settings", [{"rank": 2}, {"rank": 0}, {"depth": 1}])
def test_an_adapter_learns_and_survives_saving_and_int8(tiny_encoder, tmp_path, settings):
    store.save(train(tiny_encoder, **settings), tmp_path, "any", "adapter")
    assert classes(store.load(tmp_path, "any", {"adapter": Adapter})) == [*WORDS.values()]


def test_a_different_base_is_refused_but_a_copy_is_not(tiny_encoder, make_encoder, tmp_path):
    adapter = train(tiny_encoder)
    copy = shutil.copytree(tiny_encoder, tmp_path / "copy")
    assert classes(replace(adapter, base=str(copy))) == [*WORDS.values()]
    with pytest.raises(VihjeError, match="not the weights that the model was trained on"):
        Encoder(replace(adapter, base=str(make_encoder(seed=1))))


@pytest.mark.parametrize("settings", [{"epochs": 0}, {"rank": -1}, {"rate": 0}, {"dropout": 1}])
def test_a_senseless_setting_is_named(settings):
    with pytest.raises(VihjeError, match=next(iter(settings))):
        Tuning(**settings)


def test_training_goes_on_from_an_adapter(tiny_encoder):
    start = train(tiny_encoder)
    assert classes(train(tiny_encoder, start, epochs=1, rate=1e-6)) == [*WORDS.values()]
    with pytest.raises(VihjeError, match="depth and rank"):
        train(tiny_encoder, start, rank=2)


def test_batches_hold_each_item_once_an_epoch_and_pad_little():
    lengths = np.random.default_rng(0).integers(1, 250, 2000).tolist()
    batches = shuffled(range(2000), lengths, lengths, Tuning(epochs=2))
    assert sorted(item for batch in batches for item in batch) == sorted([*range(2000)] * 2)
    assert max(len(batch) * max(lengths[item] for item in batch) for batch in batches) < 5000
