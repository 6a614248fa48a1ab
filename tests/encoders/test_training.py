import shutil
from dataclasses import replace

import numpy as np
import pytest

from vihje import store
from vihje.encoders import Adapter, Encoder
from vihje.encoders.examples import AdapterOptions, Example
from vihje.encoders.trainer import shuffled_batches
from vihje.encoders.training import train_adapter
from vihje.errors import VihjeError

WORDS = {"aaa": 0, "abab": 0, "ba": 0, "xyz": 1, "zzy": 1, "yx": 1}


def train(folder, **settings):
    examples = [Example([word], np.eye(2, dtype="f")[[label]]) for word, label in WORDS.items()]
    return train_adapter(examples, AdapterOptions(str(folder), epochs=30, rate=3e-3, **settings))


def classes(adapter):
    encodings = Encoder(adapter).encode([[word] for word in WORDS])
    return [encoding.logits["head"][0].argmax() for encoding in encodings]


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
        AdapterOptions(**settings)


def test_batches_hold_each_item_once_an_epoch_and_pad_little():
    lengths = np.random.default_rng(0).integers(1, 250, 2000).tolist()
    batches = shuffled_batches(range(2000), lengths, AdapterOptions(epochs=2))
    assert sorted(item for batch in batches for item in batch) == sorted([*range(2000)] * 2)
    assert max(len(batch) * max(lengths[item] for item in batch) for batch in batches) < 5000
