"""A pretrained BERT or RoBERTa-family encoder, read without PyTorch and one tensor at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from safetensors import SafetensorError, safe_open
from tokenizers import BertWordPieceTokenizer, Tokenizer

from vihje.encoders.pieces import Pieces
from vihje.encoders.source import WEIGHTS, Source
from vihje.encoders.splitting import by_library
from vihje.encoders.weights import Floats
from vihje.errors import problem

# Each family, and whether its positions are counted on from the padding token's number.
FAMILIES = {
    "bert": False,
    "electra": False,
    "roberta": True,
    "xlm-roberta": True,
    "camembert": True,
}
WORDS = "embeddings.word_embeddings.weight"
LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "narrow_norm": "output.LayerNorm",
}


class Base:
    def __init__(self, name: str) -> None:
        self._source = Source(name)
        config = self._json(self._required("config.json"))
        family, activation = config.get("model_type", "bert"), config.get("hidden_act", "gelu")
        if (
            family not in FAMILIES
            or activation != "gelu"
            or config.get("position_embedding_type", "absolute") != "absolute"
            or config.get("embedding_size") not in (None, config.get("hidden_size"))
        ):
            cause = f"this {family} model is not built like BERT or RoBERTa"
            raise problem(name, cause, "Choose an encoder of those families.")
        self._first_position = config.get("pad_token_id", 1) + 1 if FAMILIES[family] else 0
        self._weights = self._required(WEIGHTS)
        self.name = self._source.pinned(self._weights)
        self.depth: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self.epsilon: float = config.get("layer_norm_eps", 1e-12)
        self.longest: int = config["max_position_embeddings"] - self._first_position

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """Set once to cut and pad nothing, and never changed, because threads share it."""
        if file := self._source.file("tokenizer.json"):
            tokenizer = Tokenizer.from_str(json.dumps(self._json(file)))
        else:  # BERTs from before 2020, such as EstBERT, have only a list of pieces
            file = self._source.file("tokenizer_config.json")
            settings = self._json(file) if file else {}
            listed = BertWordPieceTokenizer(
                str(self._required("vocab.txt")),
                lowercase=settings.get("do_lower_case", False),
                strip_accents=settings.get("strip_accents"),
            )
            tokenizer = Tokenizer.from_str(listed.to_str())
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(by_library(self.tokenizer), self.marks)

    @property
    def marks(self) -> list[int]:
        """The two pieces that begin and end an input."""
        return list(self.tokenizer.encode("").ids)

    def words(self, rows: int = 8192) -> Iterator[Floats]:
        """The embedding table, some rows at a time."""
        for start in range(0, self.vocabulary_size, rows):
            yield self._tensor(WORDS, slice(start, min(start + rows, self.vocabulary_size)))

    @cached_property
    def vocabulary_size(self) -> int:
        with self._opened(WORDS) as table:
            return int(table.get_shape()[0])

    def start(self) -> dict[str, Floats]:
        """What comes between the embedding table and the first layer."""
        positions = self._tensor("embeddings.position_embeddings.weight")[self._first_position :]
        return {
            "start.positions": positions
            + self._tensor("embeddings.token_type_embeddings.weight")[0],
            "start.norm.weight": self._tensor("embeddings.LayerNorm.weight"),
            "start.norm.bias": self._tensor("embeddings.LayerNorm.bias"),
        }

    def layer(self, number: int) -> dict[str, Floats]:
        return {
            f"{number}.{ours}.{kind}": self._tensor(f"encoder.layer.{number}.{theirs}.{kind}")
            for ours, theirs in LAYER_PARTS.items()
            for kind in ("weight", "bias")
        }

    def fingerprint(self, depth: int) -> str:
        """Tells these weights from any others, fine-tuned relatives too, wherever they lie."""
        digest = xxhash.xxh3_64()
        for part in self.start(), *map(self.layer, (0, depth - 1)):
            for array in part.values():
                digest.update(array.tobytes())
        return digest.hexdigest()

    def _tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        with self._opened(name) as tensor:
            return np.asarray(tensor[rows], np.float32)

    @contextmanager
    def _opened(self, name: str) -> Iterator[Any]:
        """Maps the file anew each time, so that what has been read does not stay in memory."""
        try:
            with safe_open(self._weights, "np") as file:
                yield file.get_slice({_usual(key): key for key in file.keys()}[name])  # noqa: SIM118
        except (SafetensorError, KeyError, TypeError) as error:
            cause = f"{name} cannot be read ({error})"
            remedy = "Fetch the encoder again, with weights in float32 or float16."
            raise problem(self._weights, cause, remedy) from error

    def _required(self, name: str) -> Path:
        if file := self._source.file(name):
            return file
        remedy = (
            "Weights in other forms are not opened, because they can hold code. Name the revision "
            "that has it, as in name@refs/pr/1, or a folder written by `save_pretrained`."
            if name == WEIGHTS
            else "Give a hub name, or a folder written by `save_pretrained`."
        )
        raise problem(self._source.name, f"the encoder has no {name}", remedy)

    @staticmethod
    def _json(file: Path) -> dict[str, Any]:
        try:
            return dict(json.loads(file.read_bytes()))
        except ValueError as error:
            raise problem(file, f"this is not JSON ({error})", "Fetch it again.") from error


def _usual(key: str) -> str:
    """A tensor's name without its family's prefix, and as it is spelled today."""
    key = re.sub(r"^[\w-]+\.(?=embeddings\.|encoder\.)", "", key)
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")
