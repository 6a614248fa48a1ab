"""An `Analyzer` is steps in order. Every way into Vihje calls one."""

import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import compress
from typing import Any

from vihje.config import Settings
from vihje.cores import cores
from vihje.document import Document, batches
from vihje.errors import choose
from vihje.formats import as_documents
from vihje.steps import FIELDS, NEEDED_BY, STEPS
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES, language_code

BATCH = 256, 100_000  # documents or characters


class Analyzer:
    """Takes the settings of `vihje analyze` as keywords, from a TOML file, or both.

    >>> Analyzer(only="keywords")("Kissat kehräävät.").keywords[0].text
    'kissa'
    """

    def __init__(self, config: str | os.PathLike[str] | None = None, **settings: Any) -> None:
        self.settings = Settings.gather(config, **settings)
        only = [name.strip().lower() for names in self.settings.only for name in names.split(",")]
        usual = [name for name in STEPS if name != "subjects" or self.settings.subjects]
        self.layers = only or usual
        self.steps = {name: choose("layer", name, STEPS)(self.settings) for name in self.layers}
        self._making = threading.Lock()
        known = [set(step.languages) for step in self.steps.values()]
        self._expected = set.intersection(*known) or set(LANGUAGES)
        self._language = self.settings.language and language_code(self.settings.language)
        if self._language:
            choose("language", self._language, LANGUAGES)

    def __call__(self, item: object) -> Document:
        """Analyze one string, record or `Document`."""
        return self.batch([item])[0]

    def batch(self, items: Iterable[object]) -> list[Document]:
        """Analyze a few documents together, in the calling thread."""
        documents = [self._with_language(document) for document in as_documents(items)]
        for layer in STEPS:
            due = [self._is_due(layer, document) for document in documents]
            done = self._run(layer, list(compress(documents, due)))
            documents = [
                next(done) if is_due else d for d, is_due in zip(documents, due, strict=True)
            ]
        return documents

    def stream(self, items: Iterable[object]) -> Iterator[Document]:
        """Analyze any number of documents, in order and in bounded memory."""
        jobs = self.settings.jobs or cores()
        with ThreadPoolExecutor(jobs) as pool:
            running: deque[Future[list[Document]]] = deque()
            for batch in batches(as_documents(items), *BATCH):
                running.append(pool.submit(self.batch, batch))
                if len(running) > jobs:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()

    def _is_due(self, layer: str, document: Document) -> bool:
        """A layer that was not asked for is computed only where another needs and lacks it."""
        return layer in self.layers or (
            layer in NEEDED_BY
            and getattr(document, layer) is None
            and self._is_due(NEEDED_BY[layer], document)
        )

    def _run(self, layer: str, documents: list[Document]) -> Iterator[Document]:
        with self._making:
            if layer not in self.steps:
                self.steps[layer] = STEPS[layer](self.settings)
        step, field = self.steps[layer], FIELDS.get(layer, layer)
        fit = [d for d in documents if d.language in step.languages and d.titled_text.strip()]
        found = dict(zip(map(id, fit), step(fit) if fit else [], strict=True))
        for document in documents:
            kept = getattr(document, field) if field != layer else None
            changes: dict[str, Any] = {field: found.get(id(document), kept or [])}
            if id(document) not in found and document.titled_text.strip():
                changes["error"] = _unknown_language(document, layer, step.languages)
            yield replace(document, **changes)

    def _with_language(self, document: Document) -> Document:
        text = document.titled_text
        language = self._language or (document.language and language_code(document.language))
        if not text.strip():
            return replace(document, language=language)
        # An error from an earlier analysis says nothing of this one.
        return replace(document, language=language or identify(text, self._expected), error=None)


def _unknown_language(document: Document, layer: str, known: Iterable[str]) -> str:
    message = f"The text is in '{document.language}', but {layer} knows {', '.join(sorted(known))}."
    return f"{document.error} {message}" if document.error else message
