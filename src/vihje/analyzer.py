"""`Analyzer`, the entry point that runs a pipeline over any number of documents."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

from vihje.batch.job import Callback, Job, Summary
from vihje.batch.spec import JobSpec, with_absolute_paths
from vihje.config import Settings
from vihje.document import Document
from vihje.errors import problem
from vihje.formats import Columns, as_documents, read
from vihje.formats.cataloguing import Cataloguing
from vihje.formats.decoding import File
from vihje.formats.destinations import check_not_input
from vihje.formats.reading import DocumentStream
from vihje.formats.writing import CATALOGUES, Output
from vihje.layers import is_neural
from vihje.pipeline import Pipeline
from vihje.text.languages import language_code

Files = File | Sequence[File]
Values = str | Sequence[str]


class Analyzer:
    """Analyzes strings, dicts, `Document`s and pandas objects.

    Threads may share an analyzer. It can be pickled, and then loads its models again in the
    process that unpickles it. A keyword that is left out takes its value from `config`, or else
    its default.

    >>> Analyzer(only="keywords")("Kissat kehräävät.").keywords[0].text
    'kissa'

    Args:
        config: A TOML file of settings.
        project: The `[projects.NAME]` of that file to use, and the project in the archive.
        only: The layers to compute. By default all run, `subjects` if it has a model.
        language: The language of every document. By default it is identified.
        subjects: `"yso"`, a subject model or a vocabulary; or several of them.
        vocab: A newer release of the subject model's vocabulary.
        exclude: Concepts never to suggest, as URIs, labels or files of them.
        subject_limit: The limit for one vocabulary of several, as in `"ykl=2"`.
        label_language: The language of the subjects' labels.
        explain: Whether each subject comes with its evidence.
        topics: Category names, a dict of names and descriptions, a file of them, or a model.
        names: `"accurate"` (the default), `"fast"`, `"rules"` or a model.
        name_list: Files of names and their types, which overrule the tagger.
        register: A business register or a model made of one; or one for each country.
        aliases: Files of other names for registered organisations.
        sentiment: A sentiment model of your own.
        limit: The most subjects, keywords and topics for a document. The default is 10.
        threshold: The lowest score that those may have. The default is 0.
        text_column: The columns or keys that hold the text, in order.
        id_column: The column or key that holds the identifier.
        date_column: The column or key that holds the date.
        encoding: The encoding of input files that are not in Unicode.
        format: The format that `run` writes where a file's suffix does not decide.
        marc_source: The `$2` of new MARC headings, where the URI does not tell.
        archive: An archive that keeps every result. It is created if it does not exist.
        device: `"cpu"` (the default) or `"cuda"`.
        jobs: The number of cores to use. The default is all of them.
        cluster: The address of a Dask scheduler whose workers do the job.
    """

    def __init__(
        self,
        config: File | None = None,
        *,
        project: str | None = None,
        only: Values | None = None,
        language: str | None = None,
        subjects: Files | Mapping[str, File] | None = None,
        vocab: File | None = None,
        exclude: Files | None = None,
        subject_limit: Values | None = None,
        label_language: str | None = None,
        explain: bool | None = None,
        topics: Files | Mapping[str, str] | None = None,
        names: File | None = None,
        name_list: Files | None = None,
        register: Files | None = None,
        aliases: Files | None = None,
        sentiment: File | None = None,
        limit: int | None = None,
        threshold: float | None = None,
        text_column: Values | None = None,
        id_column: str | None = None,
        date_column: str | None = None,
        encoding: str | None = None,
        format: str | None = None,  # noqa: A002 (the option's name)
        marc_source: str | None = None,
        archive: File | None = None,
        device: str | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
    ) -> None:
        given = {name: value for name, value in locals().items() if name != "self"}
        self._load(Settings.load(**given))

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        analyzer = cls.__new__(cls)
        analyzer._load(settings)
        return analyzer

    def _load(self, settings: Settings) -> None:
        self.settings = settings
        # Hash the models now, so that one retrained later is not mistaken for the loaded one.
        self._spec = JobSpec.of(Pipeline.loaded, settings)
        self.pipeline = Pipeline(settings) if settings.cluster else Pipeline.loaded(settings)
        self._callback: Callback | None = None
        if settings.archive:
            from vihje.archive import Archive

            self._callback = Archive(settings.archive, True, settings.project).adding

    def __reduce__(self) -> tuple[Callable[..., "Analyzer"], tuple[Settings, JobSpec]]:
        return _unpickled, (with_absolute_paths(self.settings), self._spec)

    def __call__(self, item: object) -> Document:
        """Analyze one string, record or `Document`."""
        return self.batch([item])[0]

    def batch(self, items: Iterable[object]) -> list[Document]:
        """Analyze a few documents together, in the calling thread."""
        results = self.pipeline([*as_documents(items, self.settings.columns)])
        return [*self._callback(results)] if self._callback else results

    def stream(self, items: Iterable[object]) -> Iterator[Document]:
        """Analyze any number of documents on every core, in order and in bounded memory."""
        results = self._job(items).stream()
        return iter(self._callback(results)) if self._callback else results

    def run(
        self,
        items: Iterable[object],
        output: File | None,
        format: str | None = None,  # noqa: A002 (the option's name)
        *,
        marc_threshold: float | None = None,
    ) -> Summary:
        """Analyze into a file. If the job is killed, the same call goes on from where it was.

        `marc_threshold` is the lowest score of a subject that is added to a catalogue record.
        """
        inputs = items.names if isinstance(items, DocumentStream) else ()
        check_not_input(output, [*inputs, *self._spec.paths, self.settings.archive])
        destination = Output.of(output, format or (None if output else self.settings.format))
        if destination.format in CATALOGUES:
            indexer = self.pipeline.step("subjects") if "subjects" in self.pipeline.layers else None
            rules = cataloguing(indexer, self.settings, marc_threshold)
            destination = replace(destination, cataloguing=rules)
        return self._job(items).run(destination, self._callback)

    def _job(self, items: Iterable[object]) -> Job:
        if isinstance(items, str) and os.path.exists(items):  # noqa: PTH110 (any text)
            raise problem(items, "this is a path, not documents", "Give vihje.read(path).")
        columns = self.settings.columns
        if isinstance(items, DocumentStream) and items.columns == Columns() != columns:
            items = read(items.names, columns=columns)
        return Job(items, self.settings, self.pipeline, self._spec, is_neural(self.settings))


def cataloguing(indexer: Any, settings: Settings, threshold: float | None = None) -> Cataloguing:
    """Return the rules for writing the subjects step's suggestions as catalogue fields."""
    return Cataloguing(
        indexer.vocabularies if indexer else [],
        Cataloguing.threshold if threshold is None else threshold,
        settings.marc_source,
        settings.label_language and language_code(settings.label_language),
    )


@lru_cache(maxsize=2)
def _unpickled(settings: Settings, _spec: JobSpec) -> Analyzer:
    """Return a cached analyzer, because joblib unpickles the same one for every task."""
    return Analyzer.from_settings(settings)
