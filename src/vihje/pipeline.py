"""`Pipeline` runs the layers on one batch, for the analyzer, its workers and the server."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Self

from vihje.config import Settings
from vihje.cores import one_blas_thread
from vihje.document import Document, Step
from vihje.errors import choose
from vihje.failures import read_all, run_isolated, with_error
from vihje.formats.reading import Part
from vihje.layer import Layer
from vihje.layers import layers, layers_of
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES, language_code
from vihje.text.sharing import batch_cache
from vihje.text.titles import join_title, split_title
from vihje.text.words import forget_rare_words


class Pipeline:
    """Loads each layer's step on first use. A custom `load` lets pipelines share steps."""

    def __init__(
        self, settings: Settings, load: Callable[[Layer, Settings], Step] = Layer.load
    ) -> None:
        self.settings, self.layers = settings, layers_of(settings)
        self.steps: dict[str, Step] = {}  # those that have been loaded
        self._load, self._loading = load, threading.Lock()
        self._language = settings.language and language_code(settings.language)
        if self._language:
            choose("language", self._language, LANGUAGES)

    @classmethod
    def loaded(cls, settings: Settings) -> Self:
        pipeline = cls(settings)
        for name in pipeline.layers:
            pipeline.step(name)
        return pipeline

    def step(self, name: str) -> Step:
        with self._loading:
            if name not in self.steps:
                self.steps[name] = self._load(layers()[name], self.settings)
            return self.steps[name]

    def __call__(self, parts: Sequence[Part]) -> list[Document]:
        known = [set(self.step(name).languages) for name in self.layers]
        expected = set.intersection(*known) or set(LANGUAGES)
        documents = run_isolated("Identifying", partial(self._identify, expected), read_all(parts))
        with batch_cache(), one_blas_thread:
            for layer in layers().values():
                documents = self._run(layer, documents)
        forget_rare_words()
        return documents

    def _is_needed(self, layer: Layer, document: Document) -> bool:
        """A layer runs if it was asked for, or if its findings are missing and required."""
        dependants = (other for other in layers().values() if layer.name in other.requires)
        return layer.name in self.layers or (
            layer.findings(document) is None
            and any(self._is_needed(other, document) for other in dependants)
        )

    def _run(self, layer: Layer, documents: list[Document]) -> list[Document]:
        needed = [self._is_needed(layer, document) for document in documents]
        if not any(needed):
            return documents
        apply = partial(_apply, layer, self.step(layer.name))
        fallback = partial(_without_findings, layer)
        name = f"The {layer.name} layer"
        done = iter(run_isolated(name, apply, [*compress(documents, needed)], fallback))
        return [next(done) if is_run else d for d, is_run in zip(documents, needed, strict=True)]

    def _identify(self, expected: set[str], documents: Sequence[Document]) -> list[Document]:
        return [self._with_language(document, expected) for document in documents]

    def _with_language(self, document: Document, expected: set[str]) -> Document:
        text = document.titled_text
        language = self._language or (document.language and language_code(document.language))
        if not text.strip():
            return replace(document, language=language)
        # Clear any error that an earlier analysis left in the record.
        language = language or identify(text, expected)
        return replace(document, language=language, error=None, error_code=None)


def _apply(layer: Layer, step: Step, documents: Sequence[Document]) -> list[Document]:
    readable = [d for d in documents if d.language in step.languages and d.titled_text.strip()]
    inputs = [*map(join_title, readable)] if layer.has_offsets else readable
    outputs = step(inputs) if inputs else []
    done = {
        id(document): split_title(layer.with_findings(given, findings), document.text)
        for document, given, findings in zip(readable, inputs, outputs, strict=True)
    }

    def skipped(document: Document) -> Document:
        known = ", ".join(sorted(step.languages))
        # Layers that know the same languages would all give the same reason.
        if document.titled_text.strip() and f" knows {known}." not in (document.error or ""):
            message = f"The text is in '{document.language}', but {layer.name} knows {known}."
            document = with_error(document, message, "language")
        return _without_findings(layer, document)

    return [done.get(id(document)) or skipped(document) for document in documents]


def _without_findings(layer: Layer, document: Document) -> Document:
    """Empty the layer's field, unless it is shared with another layer, as sentiment's is."""
    return layer.with_findings(document, (layer.assigns and layer.findings(document)) or [])
