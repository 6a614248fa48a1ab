"""The way in from Python and the command line: a pipeline, over any number of documents."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from vihje.batch.job import Job, Summary, Tap
from vihje.batch.recipe import Recipe
from vihje.config import Settings
from vihje.document import Document
from vihje.errors import problem
from vihje.formats import as_documents
from vihje.formats.decoding import File
from vihje.formats.destinations import check_apart
from vihje.formats.marc import Cataloguing
from vihje.formats.reading import Reading
from vihje.formats.writing import CATALOGUES, Output
from vihje.layers import is_neural
from vihje.pipeline import Pipeline
from vihje.text.languages import language_code


class Analyzer:
    """Takes the settings of `vihje analyze` as keywords, from a TOML file, or both.

    >>> Analyzer(only="keywords")("Kissat kehräävät.").keywords[0].text
    'kissa'
    """

    def __init__(self, config: str | os.PathLike[str] | None = None, **settings: Any) -> None:
        self.settings = Settings.gather(config, **settings)
        # Noted now, so that a model which is trained anew later is not taken for the loaded one.
        self._recipe = Recipe.of(Pipeline.loaded, self.settings)
        make = Pipeline if self.settings.cluster else Pipeline.loaded  # there the workers load
        self.pipeline = make(self.settings)

    def __call__(self, item: object) -> Document:
        """Analyze one string, record or `Document`."""
        return self.batch([item])[0]

    def batch(self, items: Iterable[object]) -> list[Document]:
        """Analyze a few documents together, in the calling thread."""
        return self.pipeline(list(as_documents(items)))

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

    def _job(self, items: Iterable[object]) -> Job:
        if isinstance(items, str) and os.path.exists(items):  # noqa: PTH110 (any text)
            raise problem(items, "this is a path, not documents", "Give vihje.read(path).")
        return Job(items, self.settings, self.pipeline, self._recipe, is_neural(self.settings))

    def _cataloguing(self, threshold: float | None) -> Cataloguing:
        indexer: Any = (
            self.pipeline.step("subjects") if "subjects" in self.pipeline.layers else None
        )
        language = self.settings.label_language
        return Cataloguing(
            [choice.vocabulary for choice in indexer.choices.values()] if indexer else [],
            Cataloguing.threshold if threshold is None else threshold,
            self.settings.marc_source,
            language and language_code(language),
        )
