"""What every method's model can do, and how a saved one is opened."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from os import PathLike
from typing import Any, Protocol

from vihje import store
from vihje.document import Document, Evidence
from vihje.learning.sparse import Sparse
from vihje.subjects.fusion import Fusion
from vihje.vocabulary import Vocabulary

DEPTH = 100  # suggestions to ask for when they are to be reordered or thinned out


class Model(Protocol):
    """A frozen dataclass that `store` can save. It may have `explain` and `frequencies` too."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def language(self) -> str: ...

    def suggest(self, texts: Sequence[str], limit: int) -> Sparse:
        """For each text, at most `limit` rows of the vocabulary, best first, scored from 0 to 1."""


class _Methods(Mapping[str, Any]):
    """The default method, and then the study's, which are imported only when asked for."""

    def __getitem__(self, name: str) -> Any:
        return Fusion if name == "fusion" else self._classic()[name]

    def __iter__(self) -> Iterator[str]:
        yield "fusion"
        yield from self._classic()

    def __len__(self) -> int:
        return 1 + len(self._classic())

    @staticmethod
    def _classic() -> Mapping[str, Any]:
        methods: Mapping[str, Any] = import_module("vihje.subjects.classic").METHODS
        return methods


METHODS = _Methods()


def open_model(path: str | PathLike[str]) -> Model:
    model: Model = store.load(path, "subjects", METHODS)
    return model


def reasons(model: Model, document: Document, concepts: Sequence[int]) -> Sequence[Evidence | None]:
    """Why the model suggests each concept, if it can tell."""
    explain = getattr(model, "explain", None)
    return explain(document, concepts) if explain else [None] * len(concepts)


def frequencies(model: Model) -> Counter[str]:
    """How many training documents had each URI, if the model keeps count."""
    return Counter(getattr(model, "frequencies", dict)())
