"""Steps in order, over one batch. The analyzer, its workers and the server each run one."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import partial, reduce
from itertools import compress
from typing import Any, Self

from vihje.batch.tasks import guarded, read_all, with_error
from vihje.config import Settings
from vihje.cores import one_blas_thread
from vihje.document import Document, Step
from vihje.errors import choose
from vihje.formats.reading import Part
from vihje.steps import FIELDS, NEEDED_BY, STEPS
from vihje.text import titles
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES, language_code
from vihje.text.sharing import sharing
from vihje.text.words import forget_rare_words

ABOUT = "subjects", "keywords", "topics"  # which need no other layer, and which none needs
Makers = Mapping[str, Callable[[Settings], Step]]


def layers_of(settings: Settings) -> list[str]:
    only = [name.strip().lower() for names in settings.only for name in names.split(",")]
    for name in only:
        choose("layer", name, STEPS)
    return only or [name for name in STEPS if name != "subjects" or settings.subjects]


class Pipeline:
    """Each step is made when it is first needed. `makers` may hand out shared ones."""

    def __init__(self, settings: Settings, makers: Makers = STEPS) -> None:
        self.settings, self.layers = settings, layers_of(settings)
        self.steps: dict[str, Step] = {}  # those that have been made
        self._makers, self._making = makers, threading.Lock()
        self._language = settings.language and language_code(settings.language)
        if self._language:
            choose("language", self._language, LANGUAGES)

    @classmethod
    def loaded(cls, settings: Settings) -> Self:
        pipeline = cls(settings)
        for layer in pipeline.layers:
            pipeline.step(layer)
        return pipeline

    def step(self, layer: str) -> Step:
        with self._making:
            if layer not in self.steps:
                self.steps[layer] = self._makers[layer](self.settings)
            return self.steps[layer]

    def __call__(self, parts: Sequence[Part]) -> list[Document]:
        known = [set(self.step(layer).languages) for layer in self.layers]
        expected = set.intersection(*known) or set(LANGUAGES)
        documents = guarded("Identifying", partial(self._identify, expected), read_all(parts))
        with sharing(), one_blas_thread:
            if len(documents) == 1 and "topics" in self.layers and not {*self.layers} <= {*ABOUT}:
                # One document's topics are one window, which would leave the other cores idle.
                with ThreadPoolExecutor(1) as beside:
                    about = beside.submit(copy_context().run, self._about, documents)
                    documents = [*map(_merged, self._who(documents), about.result())]
            else:
                documents = self._who(self._about(documents))
        forget_rare_words()
        return documents

    def _about(self, documents: list[Document]) -> list[Document]:
        return reduce(self._run, ABOUT, documents)

    def _who(self, documents: list[Document]) -> list[Document]:
        """The names of a title reach the linker, though they have no place in the text."""
        found = reduce(self._run, ("names", "organisations"), [*map(titles.joined, documents)])
        return self._run([*map(titles.parted, found, (d.text for d in documents))], "sentiment")

    def _is_due(self, layer: str, document: Document) -> bool:
        """A layer that was not asked for is computed only where another needs and lacks it."""
        return layer in self.layers or (
            layer in NEEDED_BY
            and getattr(document, layer) is None
            and self._is_due(NEEDED_BY[layer], document)
        )

    def _run(self, documents: list[Document], layer: str) -> list[Document]:
        due = [self._is_due(layer, document) for document in documents]
        if not any(due):
            return documents
        apply, instead = partial(_apply, layer, self.step(layer)), partial(_without, layer)
        done = iter(guarded(f"The {layer} layer", apply, [*compress(documents, due)], instead))
        return [next(done) if is_due else d for d, is_due in zip(documents, due, strict=True)]

    def _identify(self, expected: set[str], documents: Sequence[Document]) -> list[Document]:
        return [self._with_language(document, expected) for document in documents]

    def _with_language(self, document: Document, expected: set[str]) -> Document:
        text = document.titled_text
        language = self._language or (document.language and language_code(document.language))
        if not text.strip():
            return replace(document, language=language)
        # An error from an earlier analysis says nothing of this one.
        return replace(document, language=language or identify(text, expected), error=None)


def _merged(who: Document, about: Document) -> Document:
    errors = dict.fromkeys(filter(None, [about.error, who.error]))
    found = {layer: getattr(about, layer) for layer in ABOUT}
    return replace(who, **found, error=" ".join(errors) or None)


def _apply(layer: str, step: Step, documents: Sequence[Document]) -> list[Document]:
    fit = [d for d in documents if d.language in step.languages and d.titled_text.strip()]
    found = dict(zip(map(id, fit), step(fit) if fit else [], strict=True))

    def result(document: Document) -> Document:
        if id(document) in found:
            changes: dict[str, Any] = {FIELDS.get(layer, layer): found[id(document)]}
            return replace(document, **changes)
        if document.titled_text.strip():
            known = ", ".join(sorted(step.languages))
            message = f"The text is in '{document.language}', but {layer} knows {known}."
            document = with_error(document, message)
        return _without(layer, document)

    return [*map(result, documents)]


def _without(layer: str, document: Document) -> Document:
    """With no findings of the layer. One that adds to another's findings leaves those be."""
    field = FIELDS.get(layer, layer)
    changes: dict[str, Any] = {field: (field != layer and getattr(document, field)) or []}
    return replace(document, **changes)
