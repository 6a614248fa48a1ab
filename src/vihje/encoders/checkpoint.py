"""An encoder's files as transformers saves them, in a folder or on the Hugging Face hub."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import BertWordPieceTokenizer, Tokenizer

from vihje.cache import stamp
from vihje.encoders.weights import Floats
from vihje.errors import problem

log = logging.getLogger(__name__)
WEIGHTS = "model.safetensors"
WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"


@dataclass(frozen=True)
class Checkpoint:
    """A folder, or a hub name such as `TurkuNLP/bert-base-finnish-cased-v1` or `name@revision`."""

    name: str

    @cached_property
    def config(self) -> dict[str, Any]:
        return _read_json(self._required("config.json"))

    def tokenizer(self) -> Tokenizer:
        if file := self._file("tokenizer.json"):
            return Tokenizer.from_str(json.dumps(_read_json(file)))
        # BERTs from before 2020, such as EstBERT, have only a list of subwords.
        settings = _read_json(file) if (file := self._file("tokenizer_config.json")) else {}
        wordpiece = BertWordPieceTokenizer(
            str(self._required("vocab.txt")),
            lowercase=settings.get("do_lower_case", False),
            strip_accents=settings.get("strip_accents"),
        )
        return Tokenizer.from_str(wordpiece.to_str())

    @property
    def vocabulary_size(self) -> int:
        with self._opened(WORD_EMBEDDINGS) as table:
            return int(table.get_shape()[0])

    def tensor(self, name: str, rows: slice = slice(None)) -> Floats:
        with self._opened(name) as tensor:
            return np.asarray(tensor[rows], np.float32)

    def heads(self) -> dict[str, Floats]:
        return {}

    def version(self) -> object:
        """Identifies the files with no connection: a hub name keeps the revision first used."""
        folder = Path(self.name).resolve()
        return (str(folder), stamp(*sorted(folder.iterdir()))) if folder.is_dir() else self.name

    def pinned_name(self) -> str:
        """The name by which exactly these weights are found again."""
        if Path(self.name).is_dir():
            return str(Path(self.name).resolve())
        return f"{self.name.partition('@')[0]}@{self._required(WEIGHTS).parent.name}"

    @contextmanager
    def _opened(self, name: str) -> Iterator[Any]:
        """Maps the file anew each time, so that what has been read does not stay in memory."""
        path = self._required(WEIGHTS)
        try:
            with safe_open(path, "np") as file:
                yield file.get_slice({_canonical(key): key for key in file.keys()}[name])  # noqa: SIM118
        except (SafetensorError, KeyError, TypeError) as error:
            remedy = "Fetch the encoder again, with weights in float32 or float16."
            raise problem(path, f"{name} cannot be read ({error})", remedy) from error

    def _required(self, name: str) -> Path:
        if file := self._file(name):
            return file
        remedy = (
            "Weights in other forms are not opened, because they can hold code. Name the revision "
            "that has it, as in name@refs/pr/1, or a folder written by `save_pretrained`."
            if name == WEIGHTS
            else "Give a hub name, or a folder written by `save_pretrained`."
        )
        raise problem(self.name, f"the encoder has no {name}", remedy)

    def _file(self, name: str) -> Path | None:
        if Path(self.name).is_dir():
            return Path(self.name, name) if Path(self.name, name).is_file() else None
        return self._download(name)

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

        repository, _, revision = self.name.partition("@")
        try:
            cached = try_to_load_from_cache(repository, name, revision=revision or None)
            if cached is not None:  # the hub's cache also remembers what is not there
                return Path(cached) if isinstance(cached, str) else None
            if name == WEIGHTS:
                log.info("Downloading the encoder %s. This is done once.", repository)
            return Path(hf_hub_download(repository, name, revision=revision or None))
        except errors.RemoteEntryNotFoundError:
            return None
        except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
            cause = "this is neither a folder nor an encoder on the Hugging Face hub"
            raise problem(self.name, cause, "Check the name.") from error
        except (errors.LocalEntryNotFoundError, errors.HfHubHTTPError) as error:
            raise problem(
                repository,
                "the Hugging Face hub cannot be reached, or does not serve this encoder",
                "To work offline, set VIHJE_CACHE to a folder, run the same command once on a "
                "connected machine, and copy that folder here; or set HF_ENDPOINT to a mirror.",
            ) from error


def _read_json(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except ValueError as error:
        raise problem(file, f"this is not JSON ({error})", "Fetch it again.") from error


def _canonical(key: str) -> str:
    """A tensor's name without its family's prefix, and as transformers spells it today."""
    key = re.sub(r"^[\w-]+\.(?=embeddings\.|encoder\.)", "", key)
    return key.replace(".gamma", ".weight").replace(".beta", ".bias")
