import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from vihje.encoders import Encoder
from vihje.encoders.adapter import merged
from vihje.encoders.backbone import Backbone
from vihje.encoders.bert import as_tensors, embedding_table, forward
from vihje.encoders.conversion import on_cpu
from vihje.encoders.windows import windows
from vihje.errors import VihjeError

TEXTS = ["Kissa kehrää.", "Koira haukkuu", "Tallinn", "", "sõna " * 300, "[SEP] \ud800"]


@pytest.fixture(scope="module")
def encoder(tiny_encoder):
    return Encoder(tiny_encoder)


@pytest.mark.parametrize("family", ["bert", "electra", "xlm-roberta"])
def test_both_networks_agree_with_transformers(tiny_encoder, tmp_path, family):
    transformers = pytest.importorskip("transformers")
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "embedding_size": 64, "intermediate_size": 96, "vocab_size": 300}
    shape |= {"num_hidden_layers": 3, "num_attention_heads": 4, "max_position_embeddings": 40}
    config = transformers.AutoConfig.for_model(family, layer_norm_eps=1e-3, **shape)
    reference = transformers.AutoModel.from_config(config).eval().requires_grad_(False)
    for name, tensor in reference.named_parameters():
        is_gain = name.endswith("LayerNorm.weight")
        tensor.normal_(float(is_gain), 0.3 if "LayerNorm" in name else 0.1)
    reference.save_pretrained(tmp_path)
    shutil.copy(f"{tiny_encoder}/tokenizer.json", tmp_path)
    ids = torch.randint(4, 300, (2, 30))
    expected = reference(ids).last_hidden_state

    backbone = Backbone(str(tmp_path))
    tensors, table = as_tensors(merged(backbone, None), "cpu"), embedding_table(backbone, "cpu")
    assert (forward(backbone, tensors, table[ids], None) - expected).abs().max() < 0.005
    tokenizer, int8 = on_cpu(backbone.checkpoint, None)
    assert np.abs(int8(ids.numpy()) - expected.numpy()).mean() < 0.03
    assert tokenizer.max_length == (36 if family == "xlm-roberta" else 38)


def test_neighbours_and_threads_change_nothing(encoder):
    alone = np.concatenate([encoder.embed([text]) for text in TEXTS])
    with ThreadPoolExecutor(8) as pool:
        for together in pool.map(encoder.embed, [TEXTS] * 8):
            assert np.array_equal(together, alone)


def test_the_end_of_a_long_text_counts(encoder):
    one, other = encoder.embed(["sana " * 200 + "aaaa", "sana " * 200 + "zzzz"])
    assert not np.array_equal(one, other)


def test_every_word_has_a_subword_and_special_tokens_are_only_text(encoder):
    ids, firsts = encoder.tokenizer.of_words(["\u00ad", "[CLS]", "a" * 5000])
    assert firsts.tolist() == [0, 1, 6]
    assert len(ids) < 100


@given(st.integers(0, 2000), st.integers(4, 300), st.integers(0, 40), st.sets(st.integers(1, 2000)))
def test_windows_keep_each_place_once(length, size, margin, breaks):
    places = list(range(length))
    plan = list(windows(length, size, margin, sorted(at for at in breaks if at < length)))
    assert [at for read, kept in plan for at in places[read][kept]] == places
    assert all(len(places[read]) <= size for read, _ in plan)


def test_windows_overlap_only_where_there_is_no_break():
    reads = [(read.start, read.stop) for read, _ in windows(300, 100, 10, [40, 70, 95, 150])]
    assert reads == [(0, 70), (70, 150), (150, 235), (215, 300)]


def test_an_old_bert_needs_only_its_list_of_subwords(tiny_encoder, encoder, tmp_path):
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
    assert sum(path.is_dir() for path in tmp_path.iterdir()) == 2  # subwords, network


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
