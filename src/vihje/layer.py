"""`Layer`, the description of a layer that the pipeline, training and evaluation read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any

from vihje.document import FINDINGS, Document, Step


@dataclass(frozen=True)
class Layer:
    """One kind of finding, and how it is loaded, trained and scored.

    Code is named as in an entry point, `"package.module:name"`, and is imported only when needed.

    Attributes:
        name: What `--only`, `vihje train` and `vihje eval` call it.
        loader: A function that takes `sources` and `options` as keywords and returns a `Step`.
        sources: The settings that decide what is loaded. The first names the layer's model.
        options: The settings that a request may change. They are fields of the step.
        requires: The layers whose findings it reads.
        assigns: The field of the record that it writes, if that is not its name. Findings for
            which the record has no field go into the metadata.
        has_offsets: Whether its findings are places in the text. Its step then gets documents
            whose text begins with the title.
        needs_model: Whether it runs by default only when a model is given.
        is_neural: Whether it runs a neural network under the given settings.
        methods: A table from each method's name to its class, with the default first.
        prepare_corpus: A context manager that wraps training. It takes the corpus and the model's
            folder, and yields the corpus to train on and extra entries for `model.json`.
        trains_on_documents: Whether its training data are documents, and so can be cut into folds.
        scorers: Its scorer classes, each under the name that `vihje eval` takes.
    """

    name: str
    loader: str
    sources: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    assigns: str | None = None
    has_offsets: bool = False
    needs_model: bool = False
    is_neural: Callable[[Any], bool] = lambda _settings: False
    methods: str | None = None
    prepare_corpus: str | None = None
    trains_on_documents: bool = True
    scorers: Mapping[str, str] = field(default_factory=dict)

    @property
    def record_field(self) -> str:
        return self.assigns or self.name

    def load(self, settings: Any) -> Step:
        keywords = {name: getattr(settings, name) for name in self.sources + self.options}
        step: Step = resolve_name(self.loader)(**keywords)
        return step

    def model(self, settings: Any) -> Any:
        """The value of the setting that names this layer's model."""
        return getattr(settings, self.sources[0]) if self.sources else None

    def method_classes(self) -> dict[str, Any]:
        """Return the layer's built-in methods and those of plugins, by name."""
        built_in = resolve_name(self.methods) if self.methods else {}
        return {**built_in, **plugins(f"methods.{self.name}")}

    def findings(self, document: Document) -> list[Any] | None:
        values = vars(document) if self.record_field in FINDINGS else document.metadata
        return values.get(self.record_field)

    def with_findings(self, document: Document, findings: list[Any] | None) -> Document:
        change: dict[str, Any] = {self.record_field: findings}
        if self.record_field not in FINDINGS:
            change = {"metadata": document.metadata | change}
        return replace(document, **change)


@cache
def plugins(group: str) -> dict[str, Any]:
    """Load the entry points that installed packages declare in the group `vihje.GROUP`."""
    from importlib.metadata import entry_points

    return {entry.name: entry.load() for entry in entry_points(group=f"vihje.{group}")}
