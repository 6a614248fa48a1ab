"""A pretrained BERT or RoBERTa-family encoder, read without PyTorch and one tensor at a time."""

from collections.abc import Iterator
from functools import cached_property

import xxhash
from tokenizers import Tokenizer

from vihje.encoders.checkpoint import WORD_EMBEDDINGS, Checkpoint
from vihje.encoders.packed import PackedEncoder, open_checkpoint
from vihje.encoders.subwords import SubwordTokenizer
from vihje.encoders.trie_tokenizer import library_tokenize
from vihje.encoders.weights import Floats
from vihje.errors import problem

ROBERTAS = "roberta", "xlm-roberta", "camembert"  # their positions start after the padding id
QKV = "query", "key", "value"
LAYER_MODULES = [
    *(f"attention.self.{part}" for part in QKV),
    *("attention.output.dense", "attention.output.LayerNorm"),
    *("intermediate.dense", "output.dense", "output.LayerNorm"),
]
CHUNK_ROWS = 8192


class Backbone:
    """Tensors have transformers' names, but those of a layer begin with its number."""

    def __init__(self, model: str | Checkpoint | PackedEncoder) -> None:
        self.checkpoint = open_checkpoint(model) if isinstance(model, str) else model
        self.packed = self.checkpoint if isinstance(self.checkpoint, PackedEncoder) else None
        config = self.checkpoint.config
        family = config.get("model_type", "bert")
        if (
            family not in ("bert", "electra", *ROBERTAS)
            or config.get("hidden_act", "gelu") != "gelu"
            or config.get("position_embedding_type", "absolute") != "absolute"
            or config.get("embedding_size") not in (None, config.get("hidden_size"))
        ):
            cause = f"this {family} model is not built like BERT or RoBERTa"
            raise problem(self.checkpoint.name, cause, "Choose an encoder of those families.")
        self._first_position = config.get("pad_token_id", 1) + 1 if family in ROBERTAS else 0
        self.name = self.checkpoint.pinned_name()
        self.depth: int = config["num_hidden_layers"]
        self.attention_heads: int = config["num_attention_heads"]
        self.hidden_size: int = config["hidden_size"]
        self.epsilon: float = config.get("layer_norm_eps", 1e-12)
        self.max_length: int = config["max_position_embeddings"] - self._first_position

    @cached_property
    def library_tokenizer(self) -> Tokenizer:
        """The tokenizer, without truncation or padding. Threads share it: never change it."""
        tokenizer = self.checkpoint.tokenizer()
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def tokenizer(self) -> SubwordTokenizer:
        tokenize, special = (
            library_tokenize(self.library_tokenizer),
            self.library_tokenizer.encode(""),
        )
        return SubwordTokenizer(tokenize, special.ids, self.max_length, bool(self.packed))

    def word_embeddings(self) -> Iterator[Floats]:
        """The embedding table, some rows at a time."""
        size = self.checkpoint.vocabulary_size
        for at in range(0, size, CHUNK_ROWS):
            yield self.checkpoint.tensor(WORD_EMBEDDINGS, slice(at, min(at + CHUNK_ROWS, size)))

    def embeddings(self) -> dict[str, Floats]:
        """The position embeddings, with the token type added in, and their layer norm."""
        positions, types = (
            self.checkpoint.tensor(f"embeddings.{table}_embeddings.weight")
            for table in ("position", "token_type")
        )
        norm = "embeddings.LayerNorm.weight", "embeddings.LayerNorm.bias"
        return {"embeddings.positions": positions[self._first_position :] + types[0]} | {
            name: self.checkpoint.tensor(name) for name in norm
        }

    def layer(self, number: int) -> dict[str, Floats]:
        names = (f"{number}.{part}.{kind}" for part in LAYER_MODULES for kind in ("weight", "bias"))
        return {name: self.checkpoint.tensor(f"encoder.layer.{name}") for name in names}

    def fingerprint(self, depth: int) -> str:
        """A hash of the weights. Fine-tuning changes it, and moving the files does not."""
        digest = xxhash.xxh3_64()
        for part in self.embeddings(), *map(self.layer, (0, depth - 1)):
            for array in part.values():
                digest.update(array.tobytes())
        return digest.hexdigest()
