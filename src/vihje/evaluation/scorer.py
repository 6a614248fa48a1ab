"""The base class of every layer's scorer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, ClassVar

from vihje.analyzer import Analyzer
from vihje.config import Settings
from vihje.document import Document
from vihje.errors import VihjeError
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.layers import layer_named


class BaseScorer(ABC):
    """A layer names its scorer in its `Layer` record. `counts.py` has the usual statistics."""

    defaults: ClassVar[Mapping[str, Any]] = {}  # analyzer settings, unless the caller gives others
    meanings: ClassVar[Mapping[str, str]] = {}  # each metric in plain words, for the report

    def __init__(self, layer: str, gold: Sequence[Document], settings: Settings) -> None:
        self.layer = layer_named(layer)
        self.gold = [document for document in gold if self.layer.findings(document) is not None]
        self.settings = settings

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer.from_settings(replace(self.settings, archive=None))

    @abstractmethod
    def count(self, gold: Document, predicted: Document) -> Counts:
        """Return one document's additive counts. A document with none is not scored."""

    @abstractmethod
    def metrics(self, totals: Counts) -> dict[str, float]:
        """Scores from 0 to 1, the primary one first. This runs for every bootstrap resample."""

    def tables(self, sample: Sample) -> list[Table]:
        """Breakdowns of the scores, each of which may ask for a plot."""
        return []

    def hide(self, document: Document) -> Document:
        """A gold document without its answers, as the model gets it."""
        return self.layer.with_findings(document, None)


def scorer_class(name: str) -> type[BaseScorer]:
    if name not in (scorers := layer_named(name).scorers):
        raise VihjeError(f"The layer {name} has no gold data to score. Choose another layer.")
    kind: type[BaseScorer] = resolve_name(scorers[name])
    return kind


def settings_for(layer: str, given: Mapping[str, Any]) -> Settings:
    """What the caller gave, over the scorer's defaults, over the config file."""
    given = {name: value for name, value in given.items() if value is not None}
    return Settings.load(**{**scorer_class(layer).defaults, **given, "only": layer})
