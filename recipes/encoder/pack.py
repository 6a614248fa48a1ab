"""Pack a BERT folder with linear `heads.*` into the form that the package carries."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from vihje import store
from vihje.encoders.checkpoint import WORD_EMBEDDINGS, Checkpoint
from vihje.encoders.packed import LEVELS, PackedEncoder
from vihje.encoders.subwords import WINDOW
from vihje.encoders.weights import Floats, Weights

POSITIONS = "embeddings.position_embeddings.weight"
CLIPPINGS = np.array([1, 0.92, 0.84, 0.76], np.float32)  # of a row's largest weight


def quantize_table(table: Floats) -> tuple[np.ndarray, Floats]:
    """Each weight's place in LEVELS, and each row's scale. Doing it twice changes nothing."""

    def places(scales: Floats) -> np.ndarray:
        return np.searchsorted((LEVELS[1:] + LEVELS[:-1]) / 2, table / scales[:, None])

    largest = np.abs(table).max(axis=1).clip(min=1e-20)
    errors = [
        np.square(LEVELS[places(scales)] * scales[:, None] - table).sum(axis=1)
        for scales in CLIPPINGS[:, None] * largest
    ]
    scales = CLIPPINGS[np.argmin(errors, axis=0)] * largest
    return places(scales).astype(np.uint8), scales


def rounded_table(table: Floats) -> Floats:
    places, scales = quantize_table(table)
    return LEVELS[places] * scales[:, None]


def pack(folder: Path, out: Path) -> None:
    checkpoint, tensors = Checkpoint(str(folder)), load_file(folder / "model.safetensors")
    places, scales = quantize_table(tensors.pop(WORD_EMBEDDINGS))
    tensors[POSITIONS] = tensors[POSITIONS][: WINDOW + 2]
    config = checkpoint.config | {"max_position_embeddings": len(tensors[POSITIONS])}
    config.pop("_name_or_path", None)  # where the folder lay is no part of the model
    ids = checkpoint.tokenizer().get_vocab()
    codes = places[:, ::2] << 4 | places[:, 1::2]
    packed = PackedEncoder(config, sorted(ids, key=ids.get), codes, scales, Weights.pack(tensors))
    store.save(packed, out, "encoder", "packed")
