import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.encoders import Encoder
from vihje.encoders.adapter import merged
from vihje.encoders.base import Base
from vihje.encoders.network import as_tensors, forward, word_table
from vihje.encoders.pieces import windows
from vihje.errors import VihjeError

TEXTS = ["Kissa kehrää.", "Koira haukkuu", "Tallinn", "", "sõna " * 300, "[SEP] \ud800"]


@pytest.fixture(scope="module")
def encoder(tiny_encoder):
    return Encoder(tiny_encoder)


@pytest.mark.parametrize("family", ["bert", "xlm-roberta"])
def test_int8_is_close_to_pytorch(make_encoder, family):
    folder = str(make_encoder(family=family, depth=4))
    base, encoder = Base(folder), Encoder(folder)
    ids = encoder.pieces.framed(encoder.pieces.of_text("Hyvää päivää, Tallinn!"))
    words = word_table(base, "cpu")[torch.tensor(ids)][None]
    exact = forward(base, as_tensors(merged(base, None), "cpu"), words, None)[0]
    assert np.abs(encoder.run([ids])[0] - exact.numpy()).max() < 0.15
    assert encoder.longest == {"bert": 126, "xlm-roberta": 124}[family]


def test_neighbours_and_threads_change_nothing(encoder):
    alone = np.concatenate([encoder.embed([text]) for text in TEXTS])
    with ThreadPoolExecutor(8) as pool:
        for together in pool.map(encoder.embed, [TEXTS] * 8):
            assert np.array_equal(together, alone)


def test_the_end_of_a_long_text_counts(encoder):
    one, other = encoder.embed(["sana " * 200 + "aaaa", "sana " * 200 + "zzzz"])
    assert not np.array_equal(one, other)


def test_every_word_has_a_piece_and_marks_are_only_text(encoder):
    ids, firsts = encoder.pieces.of_words(["\u00ad", "[CLS]", "a" * 5000])
    assert firsts.tolist() == [0, 1, 6]
    assert len(ids) < 100


@settings(derandomize=True)
@given(st.integers(0, 2000), st.integers(4, 300), st.integers(0, 40))
def test_windows_keep_each_place_once(length, size, margin):
    places, plan = list(range(length)), list(windows(length, size, margin))
    assert [at for read, kept in plan for at in places[read][kept]] == places
    assert all(len(places[read]) <= size for read, _ in plan)


def test_an_old_bert_needs_only_its_list_of_pieces(tiny_encoder, encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "old")
    (folder / "tokenizer.json").unlink()
    assert np.array_equal(Encoder(str(folder)).embed(TEXTS), encoder.embed(TEXTS))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.safetensors", None, "has no model.safetensors"),
        ("model.safetensors", "cut short", "cannot be read"),
        ("tokenizer.json", "{", "tokenizer.json"),
        ("config.json", "{", "not JSON"),
        ("config.json", json.dumps({"model_type": "t5"}), "not built like BERT"),
    ],
)
def test_a_wrong_folder_is_explained(tiny_encoder, tmp_path, file, content, message):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    (folder / file).write_text(content) if content else (folder / file).unlink()
    with pytest.raises(VihjeError, match=message):
        Encoder(str(folder))


def opening(name):
    code = f"import sys, vihje.encoders as e; e.Encoder({name!r}); print('torch' in sys.modules)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([sys.executable, "-c", code], text=True, **pipes)


def test_processes_that_start_together_convert_once_without_pytorch(
    tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("VIHJE_CACHE", str(tmp_path))
    processes = [opening(tiny_encoder) for _ in range(3)]
    assert [process.communicate()[0].strip() for process in processes] == ["False"] * 3
    assert sum(path.is_dir() for path in (tmp_path / "encoders").iterdir()) == 2  # pieces, network


def test_offline_a_converted_encoder_works_and_another_says_how(
    tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("VIHJE_CACHE", str(tmp_path / "ours"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    name = f"someone/tiny@{'a' * 40}"
    assert "To work offline" in opening(name).communicate()[0]
    shutil.copytree(tiny_encoder, tmp_path / "hub/models--someone--tiny/snapshots" / ("a" * 40))
    assert opening(name).communicate()[0].strip() == "False"
    shutil.rmtree(tmp_path / "hub")
    assert opening(name).communicate()[0].strip() == "False"


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu_is_named(tiny_encoder):
    with pytest.raises(VihjeError, match="no CUDA device"):
        Encoder(tiny_encoder, "cuda")
