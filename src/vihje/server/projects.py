"""A project is a named set of settings. A request's options override them."""

import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, cast

from fastapi import Depends, HTTPException, Request

from vihje.archive import Archive
from vihje.batch.job import BATCH
from vihje.config import DEFAULT, Settings
from vihje.document import Document, Step, batches
from vihje.errors import VihjeError, choose
from vihje.layer import Layer
from vihje.layers import is_neural, layers, layers_of
from vihje.pipeline import Pipeline
from vihje.server.batching import Queues
from vihje.server.problems import Notice, as_status
from vihje.server.reloading import INTERVAL, Reloaders
from vihje.subjects import Indexer, learn
from vihje.subjects.language_indexer import LanguageIndexer
from vihje.text.identify import identify
from vihje.text.languages import language_code

log = logging.getLogger(__name__)
RETRIES = 20  # of learning, while the model's folder is being replaced


class Project:
    def __init__(self, name: str, settings: Settings, reloaders: Reloaders, queues: Queues) -> None:
        self.name, self.settings, self.layers = name, settings, layers_of(settings)
        self.title = settings.title or name
        self.reloaders = {one.name: reloaders.of(one, settings) for one in layers().values()}
        self._queues = queues

    def prepare(self) -> None:
        """Load the models that the settings name. A default one is loaded at its first use."""
        for name, layer in layers().items():
            is_named = layer.model(self.settings) != layer.model(Settings())
            if is_named or (self.settings.only and name in self.layers):
                _with_options(layer, self.step(name), self.settings)
        identify("")

    def step(self, name: str) -> Step:
        return self.reloaders[name].step()

    @property
    def indexer(self) -> Indexer:
        return cast(Indexer, self.step("subjects"))

    @property
    def language(self) -> str:
        """The language of its subjects, or the first if there are several."""
        given = language_code(self.settings.language or "")
        return given if given in self.indexer.languages else next(iter(self.indexer.languages))

    def language_of(self, document: Document) -> str:
        """Which of the subjects' languages a document is read in."""
        known = self.indexer.languages
        if len(known) == 1 or self.settings.language:
            return self.language
        found = document.language or identify(document.titled_text, known)
        return found if found in known else self.language

    @property
    def learners(self) -> list[LanguageIndexer]:
        """The parts of its subjects that may learn: models, but not bare vocabularies."""
        parts = self.indexer.parts if self.settings.allow_learn and self.settings.subjects else []
        return [part for part in parts if not Path(part.path).is_file()]

    def learn(self, documents: Sequence[Document]) -> None:
        """Give each document to its language's models as feedback, retrying during a reload."""
        if not self.learners:
            remedy = "It needs a trained model and --allow-learn."
            raise HTTPException(403, f"The project '{self.name}' may not learn. {remedy}")
        documents = [replace(one, language=self.language_of(one)) for one in documents]
        for _ in range(RETRIES):
            try:
                for part in self.learners:
                    if in_language := [one for one in documents if one.language == part.language]:
                        learn(part.path, in_language)
                return
            except VihjeError:
                if self.reloaders["subjects"].is_current:
                    raise
            time.sleep(INTERVAL)
        raise HTTPException(503, "The model on disk is being replaced, or is broken. Ask again.")

    def learn_decisions(self, archive: Archive) -> list[Notice]:
        """Update the models from the archive's decisions. If it fails, the next call retries."""
        try:
            for path in {part.path for part in self.learners}:
                learn(path, archive.decided())
        except (VihjeError, OSError) as error:
            log.warning("The project '%s' did not learn the decisions. %s", self.name, error)
            return [Notice("not-learned", str(error))]
        return []

    async def analyze(
        self, documents: list[Document], labels: tuple[str, ...] = (), **options: Any
    ) -> list[Document]:
        """`options` are settings, and `labels` replace the project's topics."""
        settings = replace(self.settings, **{k: v for k, v in options.items() if v is not None})
        batcher = self._queues.choose(documents, is_neural(settings))
        return await batcher(_Analysis(self, settings, labels), documents)


@dataclass(frozen=True)
class _Analysis:
    project: Project
    settings: Settings
    labels: tuple[str, ...]

    def __call__(self, documents: list[Document]) -> list[Document]:
        pipeline = Pipeline(self.settings, self._step)
        return [done for batch in batches(documents, *BATCH) for done in pipeline(batch)]

    def _step(self, layer: Layer, settings: Settings) -> Step:
        if layer.needs_model and not layer.model(settings):
            raise VihjeError(f"The project has no {layer.name}. See --{layer.sources[0]}.")
        with as_status(503):
            if layer.name == "topics" and self.labels:
                step = _topics(self.labels, settings.device)
            else:
                step = self.project.step(layer.name)
        return _with_options(layer, step, settings)


def project_of(request: Request, project: str = DEFAULT) -> Project:
    projects: Mapping[str, Project] = request.app.state.projects
    with as_status(404):
        return choose("project", project, projects)


ProjectParameter = Annotated[Project, Depends(project_of)]


def finto_projects(projects: Mapping[str, Settings]) -> dict[str, Settings]:
    """Finto AI's three projects, if a project has the packaged YSO model and none has their ids."""
    base = next((one for one in projects.values() if "yso" in one.subjects), None)
    titles = {"fi": "YSO suomi", "sv": "ALLFO svenska", "en": "YSO English"}
    return {
        f"yso-{code}": replace(
            base, subjects=("yso",), title=title, language=code, label_language=code
        )
        for code, title in titles.items()
        if base and f"yso-{code}" not in projects
    }


def _with_options(layer: Layer, step: Any, settings: Settings) -> Step:
    """The same loaded step with a request's options, such as its limit."""
    options = {name: getattr(settings, name) for name in layer.options}
    if given := options.get("label_language"):
        options["label_language"] = language_code(given) or given
    return cast(Step, replace(step, **options) if options else step)


@lru_cache(16)
def _topics(labels: tuple[str, ...], device: str) -> Step:
    from vihje.topics import of_labels

    return of_labels(labels, device)
