"""An `Analyzer` is steps in order. Every way into Vihje calls one."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, Self

from vihje.batch.job import Job, Summary, Tap
from vihje.batch.recipe import Recipe
from vihje.batch.tasks import Analyze, guarded, read_all, with_error
from vihje.config import Settings
from vihje.document import Document, Step
from vihje.errors import choose
from vihje.formats import as_documents
from vihje.formats.decoding import File
from vihje.formats.destinations import check_apart
from vihje.formats.marc import Cataloguing
from vihje.formats.reading import Part, Reading
from vihje.formats.writing import CATALOGUES, Output
from vihje.steps import FIELDS, NEEDED_BY, STEPS
from vihje.text import titles
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES, language_code
from vihje.text.sharing import sharing
from vihje.text.words import forget_rare_words

Makers = Mapping[str, Callable[[Settings], Step]]


def layers_of(settings: Settings) -> list[str]:
    only = [name.strip().lower() for names in settings.only for name in names.split(",")]
    for name in only:
        choose("layer", name, STEPS)
    return only or [name for name in STEPS if name != "subjects" or settings.subjects]


class Analyzer:
    """Takes the settings of `vihje analyze` as keywords, from a TOML file, or both.

    >>> Analyzer(only="keywords")("Kissat kehräävät.").keywords[0].text
    'kissa'
    """

    def __init__(self, config: str | os.PathLike[str] | None = None, **settings: Any) -> None:
        self._set_up(Settings.gather(config, **settings), STEPS)
        # Noted now, so that a model which is trained anew later is not taken for the loaded one.
        self._recipe: Recipe | None = Recipe.of(_for_worker, self.settings)
        if not self.settings.cluster:  # where only the workers need the models
            self._load()

    @classmethod
    def of(cls, settings: Settings, makers: Makers = STEPS) -> Self:
        """One that makes each step when it is first needed. `makers` may hand out shared ones."""
        analyzer = cls.__new__(cls)
        analyzer._set_up(settings, makers)
        return analyzer

    def __call__(self, item: object) -> Document:
        """Analyze one string, record or `Document`."""
        return self.batch([item])[0]

    def batch(self, items: Iterable[object]) -> list[Document]:
        """Analyze a few documents together, in the calling thread."""
        return self._analyze(list(as_documents(items)))

    def stream(self, items: Iterable[object]) -> Iterator[Document]:
        """Analyze any number of documents on every core, in order and in bounded memory."""
        return self._job(items).stream()

    def run(
        self,
        items: Iterable[object],
        output: File | None,
        format: str | None = None,  # noqa: A002 (the option's name)
        *,
        tap: Tap | None = None,
        marc_threshold: float | None = None,
    ) -> Summary:
        """Analyze into a file. If the job is killed, the same call goes on from where it was."""
        job = self._job(items)
        inputs = items.names if isinstance(items, Reading) else ()
        check_apart(output, [*inputs, *job.recipe.paths])
        destination = Output.of(output, format)
        if destination.format in CATALOGUES:
            destination = replace(destination, cataloguing=self._cataloguing(marc_threshold))
        return job.run(destination, tap)

    def step(self, layer: str) -> Step:
        with self._making:
            if layer not in self.steps:
                self.steps[layer] = self._makers[layer](self.settings)
            return self.steps[layer]

    def _set_up(self, settings: Settings, makers: Makers) -> None:
        self.settings, self.layers = settings, layers_of(settings)
        self.steps: dict[str, Step] = {}  # those that have been made
        self._makers, self._making, self._recipe = makers, threading.Lock(), None
        self._language = settings.language and language_code(settings.language)
        if self._language:
            choose("language", self._language, LANGUAGES)

    def _load(self) -> set[str]:
        """Make the steps, and tell the languages that they all know."""
        known = [set(self.step(layer).languages) for layer in self.layers]
        return set.intersection(*known) or set(LANGUAGES)

    def _job(self, items: Iterable[object]) -> Job:
        self._recipe = self._recipe or Recipe.of(_for_worker, self.settings)
        has_names = not {"names", "organisations"}.isdisjoint(self.layers)
        has_encoder = not {"topics", "sentiment"}.isdisjoint(self.layers) or (
            has_names and self.settings.names not in ("fast", "rules")
        )
        return Job(items, self.settings, self._analyze, self._recipe, has_encoder)

    def _cataloguing(self, threshold: float | None) -> Cataloguing:
        indexer: Any = self.step("subjects") if "subjects" in self.layers else None
        language = self.settings.label_language
        return Cataloguing(
            [choice.vocabulary for choice in indexer.choices.values()] if indexer else [],
            Cataloguing.threshold if threshold is None else threshold,
            self.settings.marc_source,
            language and language_code(language),
        )

    def _analyze(self, parts: Sequence[Part]) -> list[Document]:
        expected = self._load()
        documents = guarded("Identifying", partial(self._identify, expected), read_all(parts))
        texts = [document.text for document in documents]
        with sharing():
            for layer in STEPS:
                if layer == "names":  # those of a title reach the linker, though they have no place
                    documents = [*map(titles.joined, documents)]
                documents = self._run(layer, documents)
                if layer == "organisations":
                    documents = [*map(titles.parted, documents, texts)]
        forget_rare_words()
        return documents

    def _is_due(self, layer: str, document: Document) -> bool:
        """A layer that was not asked for is computed only where another needs and lacks it."""
        return layer in self.layers or (
            layer in NEEDED_BY
            and getattr(document, layer) is None
            and self._is_due(NEEDED_BY[layer], document)
        )

    def _run(self, layer: str, documents: list[Document]) -> list[Document]:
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


def _for_worker(settings: Settings) -> Analyze:
    analyzer = Analyzer.of(settings)
    analyzer._load()
    return analyzer._analyze
