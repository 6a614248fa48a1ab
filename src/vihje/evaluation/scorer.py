"""What a layer supplies to be evaluated. The package's docstring tells how."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar

from vihje.analyzer import Analyzer
from vihje.config import Settings
from vihje.document import Document
from vihje.errors import VihjeError, choose
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.steps import FIELDS, STEPS


class BaseScorer(ABC):
    defaults: ClassVar[Mapping[str, Any]] = {}
    meanings: ClassVar[Mapping[str, str]] = {}

    def __init__(self, layer: str, gold: Sequence[Document], settings: Settings) -> None:
        self.field = FIELDS.get(layer, layer)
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


def scorer_class(layer: str) -> type[BaseScorer]:
    choose("layer", layer, STEPS)
    module = f"vihje.evaluation.{layer}"
    if not find_spec(module):
        raise VihjeError(f"The layer {layer} has no gold data to score. Choose another layer.")
    kind: type[BaseScorer] = import_module(module).Scorer
    return kind


def settings_for(layer: str, given: Mapping[str, Any]) -> Settings:
    """What the caller gave, over the scorer's defaults, over the config file."""
    given = {name: value for name, value in given.items() if value is not None}
    return Settings.gather(**{**scorer_class(layer).defaults, **given, "only": layer})
