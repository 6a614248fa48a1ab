"""An `Analyzer` is steps in order. Every way into Vihje calls one."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from vihje.config import Settings
from vihje.document import Document, batches
from vihje.errors import choose
from vihje.formats import as_documents
from vihje.steps import FIELDS, NEEDS, STEPS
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
        self.layers = only or [
            name for name in STEPS if name != "subjects" or self.settings.subjects
        ]
        needed = list(self.layers)
        for layer in needed:
            choose("layer", layer, STEPS)
            needed += [NEEDS[layer]] if layer in NEEDS else []
        self.steps = {name: make(self.settings) for name, make in STEPS.items() if name in needed}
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
        readable = [at for at, document in enumerate(documents) if document.titled_text.strip()]
        for layer, step in self.steps.items():
            field = FIELDS.get(layer, layer)
            due = {at for at, document in enumerate(documents) if self._is_due(layer, document)}
            known = [
                at for at in readable if at in due and documents[at].language in step.languages
            ]
            findings = step([documents[at] for at in known]) if known else []
            found = dict(zip(known, findings, strict=True))
            for at in due:
                document = documents[at]
                kept = getattr(document, field) if field != layer else None
                changes: dict[str, Any] = {field: found.get(at, kept or [])}
                if at not in found and document.titled_text.strip():
                    changes["error"] = _unknown_language(document, layer, step.languages)
                documents[at] = replace(document, **changes)
        return documents

    def stream(self, items: Iterable[object]) -> Iterator[Document]:
        """Analyze any number of documents, in order and in bounded memory."""
        jobs = self.settings.jobs or os.cpu_count() or 1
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
            getattr(document, layer) is None
            and any(self._is_due(user, document) for user in self.steps if NEEDS.get(user) == layer)
        )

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
