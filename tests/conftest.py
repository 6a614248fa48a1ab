import json
import os
import socket
import string
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

os.environ["HF_HUB_OFFLINE"] = "1"  # no test downloads anything
os.environ["VIHJE_DATA"] = os.devnull  # nor sees what the user has taught the packaged models
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def annif():
    """The program of a real Annif, which lives in an environment of its own."""
    return os.environ.get("VIHJE_ANNIF") or pytest.skip("VIHJE_ANNIF names no Annif program")


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return listener.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory):
    """Writes a small encoder with random weights, as the hub has them, and gives its folder."""

    def make(seed=0, family="bert", width=32, depth=2, longest=128):
        from safetensors.numpy import save_file
        from tokenizers import BertWordPieceTokenizer

        folder, random = tmp_path_factory.mktemp("encoder"), np.random.default_rng(seed)
        letters = string.ascii_letters + string.digits + string.punctuation + "åäöõüšžÅÄÖÕÜŠŽ"
        pieces = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", *letters, *(f"##{c}" for c in letters)]
        (folder / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
        tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=False)
        tokenizer.save(str(folder / "tokenizer.json"))
        tables = {"word": len(pieces), "position": longest, "token_type": 2}
        tensors = {
            f"embeddings.{name}_embeddings.weight": random.normal(size=(rows, width))
            * (1 if name == "word" else 0.2)
            for name, rows in tables.items()
        }
        layers = [f"encoder.layer.{number}." for number in range(depth)]
        linear = ["self.query", "self.key", "self.value", "output.dense"]
        linear = [*(f"attention.{name}" for name in linear), "intermediate.dense", "output.dense"]
        for name in (layer + part for layer in layers for part in linear):
            tensors[f"{name}.weight"] = random.normal(size=(width, width)) / width**0.5
            tensors[f"{name}.bias"] = random.normal(size=width) / 10
        normed = [layer + part for layer in layers for part in ("attention.output.", "output.")]
        for name in ("embeddings.", *normed):
            tensors[f"{name}LayerNorm.weight"] = np.ones(width)
            tensors[f"{name}LayerNorm.bias"] = np.zeros(width)
        tensors = {f"{family}.{name}": array.astype(np.float32) for name, array in tensors.items()}
        save_file(tensors, folder / "model.safetensors")
        config = {"model_type": family, "hidden_size": width, "max_position_embeddings": longest}
        config |= {"num_hidden_layers": depth, "num_attention_heads": 2, "pad_token_id": 1}
        (folder / "config.json").write_text(json.dumps(config))
        return folder

    return make


@pytest.fixture(scope="session")
def tiny_encoder(make_encoder):
    return str(make_encoder())
