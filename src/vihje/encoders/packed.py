"""The packaged encoder's stored form: a BERT with heads, in a sixth of its size in float32."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import BertWordPieceTokenizer, Tokenizer

from vihje import store
from vihje.cache import digest
from vihje.encoders.checkpoint import WORD_EMBEDDINGS, Checkpoint
from vihje.encoders.weights import Floats, Ids, Weights

PACKAGED = "packaged"  # accepted wherever a hub name is
FOLDER = Path(__file__).with_name(PACKAGED)
# The 4-bit quantisation levels. They are denser near zero, where most weights are.
_POSITIVE = np.array([0.038, 0.128, 0.224, 0.334, 0.448, 0.569, 0.745, 1], np.float32)
LEVELS = np.concatenate([-_POSITIVE[::-1], _POSITIVE])
_PAIRS = LEVELS[np.column_stack(np.divmod(np.arange(256), 16))]


@dataclass(frozen=True)
class PackedEncoder:
    """It is read like a `Checkpoint`. `config` also lists the classes of each head."""

    config: dict[str, Any]
    vocabulary: Sequence[str]
    codes: NDArray[np.uint8]  # the word embeddings, two to a byte, as indices of LEVELS
    scales: Floats  # of each word embedding
    weights: Weights  # all other tensors

    name = PACKAGED

    def tokenizer(self) -> Tokenizer:
        ids = {subword: number for number, subword in enumerate(self.vocabulary)}
        return Tokenizer.from_str(BertWordPieceTokenizer(ids, lowercase=False).to_str())

    @property
    def vocabulary_size(self) -> int:
        return len(self.codes)

    def tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        if name == WORD_EMBEDDINGS:
            return self.word_embeddings(rows)
        return self.weights.unpack(name)[name][rows]

    def word_embeddings(self, ids: Ids | slice) -> Floats:
        pairs = _PAIRS.take(self.codes[ids], axis=0)
        return np.asarray(pairs.reshape(*pairs.shape[:-2], -1) * self.scales[ids][..., None])

    def heads(self) -> dict[str, Floats]:
        """The linear heads, as `names.weight`, `names.bias` and so on."""
        return {name[len("heads.") :]: x for name, x in self.weights.unpack("heads.").items()}

    def version(self) -> object:
        return digest(self.scales.tobytes(), self.weights.floats.tobytes())

    def pinned_name(self) -> str:
        return PACKAGED


def open_checkpoint(name: str) -> Checkpoint | PackedEncoder:
    """The packaged encoder, another in the same form, a folder from transformers, or a hub name."""
    folder = FOLDER if name == PACKAGED else name
    if name == PACKAGED or store.is_model(folder):
        return store.load(folder, "encoder", {"packed": PackedEncoder})
    return Checkpoint(name)
