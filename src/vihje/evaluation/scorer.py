"""What a layer supplies to be evaluated. The package's docstring tells how."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, ClassVar

from vihje.analyzer import Analyzer
from vihje.config import Settings
from vihje.document import Document
from vihje.errors import VihjeError, choose
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.layer import Layer
from vihje.layers import layers


class BaseScorer(ABC):
    defaults: ClassVar[Mapping[str, Any]] = {}
    meanings: ClassVar[Mapping[str, str]] = {}

    def __init__(self, layer: str, gold: Sequence[Document], settings: Settings) -> None:
        self.field = scored_layer(layer).record_field
        self.gold = [document for document in gold if getattr(document, self.field) is not None]
        self.settings = settings

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(**asdict(self.settings))

    @abstractmethod
    def count(self, gold: Document, predicted: Document) -> Counts:
        """One document's statistics. In both documents the layer is a list, never None."""

    @abstractmethod
    def metrics(self, totals: Counts) -> dict[str, float]:
        """The same names every time, the headline first."""

    def tables(self, sample: Sample) -> list[Table]:
        return []

    def hide(self, document: Document) -> Document:
        hidden: dict[str, Any] = {self.field: None}
        return replace(document, **hidden)


def scored_layer(name: str) -> Layer:
    """The layer that has the scorer of this name. Most have one, under their own name."""
    known = {scorer: layer for layer in layers().values() for scorer in layer.scorers}
    if name in layers() and name not in known:
        raise VihjeError(f"The layer {name} has no gold data to score. Choose another layer.")
    return choose("layer", name, known)


def scorer_class(name: str) -> type[BaseScorer]:
    kind: type[BaseScorer] = resolve_name(scored_layer(name).scorers[name])
    return kind


def settings_for(layer: str, given: Mapping[str, Any]) -> Settings:
    """What the caller gave, over the scorer's defaults, over the config file."""
    given = {name: value for name, value in given.items() if value is not None}
    only = scored_layer(layer).name
    return Settings.gather(**{**scorer_class(layer).defaults, **given, "only": only})
