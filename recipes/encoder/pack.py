"""Pack a BERT folder with linear `heads.*` into the form that the package carries.

python recipes/encoder/pack.py BERT_FOLDER OUT
"""

import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from vihje import store
from vihje.encoders.checkpoint import WORD_EMBEDDINGS, Checkpoint
from vihje.encoders.packed import LEVELS, PackedEncoder
from vihje.encoders.subwords import WINDOW
from vihje.encoders.weights import Floats, Weights

POSITIONS = "embeddings.position_embeddings.weight"


def quantize_table(table: Floats) -> tuple[np.ndarray, Floats]:
    """Each weight's place in LEVELS, and each row's scale. Doing it twice changes nothing."""
    scales = np.abs(table).max(axis=1).clip(min=1e-20)
    places = np.searchsorted((LEVELS[1:] + LEVELS[:-1]) / 2, table / scales[:, None])
    return places.astype(np.uint8), scales


def pack(folder: Path, out: Path) -> None:
    checkpoint, tensors = Checkpoint(str(folder)), load_file(folder / "model.safetensors")
    places, scales = quantize_table(tensors.pop(WORD_EMBEDDINGS))
    tensors[POSITIONS] = tensors[POSITIONS][: WINDOW + 2]
    config = checkpoint.config | {"max_position_embeddings": len(tensors[POSITIONS])}
    ids = checkpoint.tokenizer().get_vocab()
    codes = places[:, ::2] << 4 | places[:, 1::2]
    packed = PackedEncoder(config, sorted(ids, key=ids.get), codes, scales, Weights.pack(tensors))
    store.save(packed, out, "encoder", "packed")


if __name__ == "__main__":
    pack(Path(sys.argv[1]), Path(sys.argv[2]))
