"""What the model of every method can do, and where a stored one is found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Protocol

from vihje import hub, store
from vihje.document import Document, Evidence
from vihje.learning.sparse import Csr
from vihje.vocabulary import Vocabulary

DEPTH = 100  # suggestions to ask for when they are to be reordered or filtered
PACKAGED = {"yso": Path(__file__).with_name("yso")}


class Model(Protocol):
    """A frozen dataclass that `store` can save. It may have `explain` and `frequencies` too."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def language(self) -> str: ...

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        """For each text, at most `limit` rows of the vocabulary, best first, scored from 0 to 1."""


def model_path(name: str | PathLike[str]) -> Path:
    """The path that a setting names. A model of the user's wins over a packaged one."""
    is_packaged = fspath(name) in PACKAGED and not store.is_model(name)
    return PACKAGED[fspath(name)] if is_packaged else Path(hub.locate(name))


def load_models(name: str | PathLike[str], methods: Mapping[str, Any]) -> dict[str, Model]:
    """The models in a folder, by language. Only a multilingual folder has several."""
    model = store.load(model_path(name), "subjects", methods)
    return getattr(model, "by_language", None) or {model.language: model}


def evidence(
    model: Model, document: Document, concepts: Sequence[int]
) -> Sequence[Evidence | None]:
    """Why the model suggests each concept, if it can tell."""
    explain = getattr(model, "explain", None)
    return explain(document, concepts) if explain else [None] * len(concepts)


def frequencies(model: Model) -> Counter[str]:
    """How many training documents had each URI, if the model keeps count."""
    return Counter(getattr(model, "frequencies", dict)())
