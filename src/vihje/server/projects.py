"""A project is named settings. Each request lays its own options over them."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from fastapi import HTTPException, Request

from vihje.batch.job import BATCH
from vihje.config import DEFAULT, Settings
from vihje.document import Document, Step, batches
from vihje.errors import VihjeError, choose
from vihje.pipeline import Pipeline, layers_of
from vihje.server.lanes import Lanes
from vihje.server.models import PAUSE, Models
from vihje.steps import STEPS, subjects_for_topics
from vihje.text.identify import identify
from vihje.text.languages import language_code

if TYPE_CHECKING:
    from vihje.subjects.indexer import Indexer

log = logging.getLogger(__name__)
PATIENCE = 20  # pauses for which learning waits while the model's folder is being replaced
LIGHT = {"subjects", "keywords"}  # layers with no neural network
CUTS = ("limit", "threshold", "label_language", "explain")  # fields of the steps that rank
NAMING = {"organisations": "register"}  # the setting that names a layer's model, if not its own


class Project:
    def __init__(self, name: str, settings: Settings, models: Models, lanes: Lanes) -> None:
        self.name, self.settings, self.layers = name, settings, layers_of(settings)
        self.title = settings.title or name
        self.models = {layer: models.of(layer, settings) for layer in STEPS}
        self.indexes: dict[str, tuple[object, object]] = {}  # searches, each after its source
        self._lanes = lanes

    def prepare(self) -> None:
        """Load what the settings name. A default layer may need a download, so it waits for use."""
        for layer, model in self.models.items():
            name = NAMING.get(layer, layer)
            is_named = getattr(self.settings, name, None) != getattr(Settings, name, None)
            if is_named or (self.settings.only and layer in self.layers):
                _cut(model.step(), self.settings)
        identify("")

    def step(self, layer: str) -> Step:
        if layer == "subjects" and not self.settings.subjects:
            raise VihjeError(f"The project '{self.name}' has no subjects. See --subjects.")
        with _as(503):
            return self.models[layer].step()

    @property
    def indexer(self) -> "Indexer":
        return cast("Indexer", self.step("subjects"))

    @property
    def language(self) -> str:
        """That of its subjects, or the first if there are several."""
        given = language_code(self.settings.language or "")
        return given if given in self.indexer.languages else next(iter(self.indexer.languages))

    def language_of(self, document: Document) -> str:
        """Which of the subjects' languages is to read a document."""
        known = self.indexer.languages
        if len(known) == 1 or self.settings.language:
            return self.language
        found = document.language or identify(document.titled_text, known)
        return found if found in known else self.language

    @property
    def may_learn(self) -> bool:
        are_vocabularies = all(Path(path).is_file() for path in self.settings.subjects)
        return self.settings.allow_learn and not are_vocabularies

    def learn(self, documents: Sequence[Document]) -> None:
        """Teach each document to the model for its language."""
        if not self.may_learn:
            remedy = "It needs a trained model and --allow-learn."
            raise HTTPException(403, f"The project '{self.name}' may not learn. {remedy}")
        for _ in range(PATIENCE):
            try:
                return self._learn(documents)
            except VihjeError:
                if self.models["subjects"].is_current:
                    raise
            time.sleep(PAUSE)
        raise HTTPException(503, "The model on disk is being replaced, or is broken. Ask again.")

    def _learn(self, documents: Sequence[Document]) -> None:
        from vihje.subjects import learn

        languages = [*map(self.language_of, documents)]
        for language, choice in self.indexer.choices.items():
            if own := [d for d, code in zip(documents, languages, strict=True) if code == language]:
                learn(choice.path, own)

    async def analyze(
        self, documents: list[Document], labels: tuple[str, ...] = (), **options: Any
    ) -> list[Document]:
        """`options` are settings, and `labels` stand in for the project's topics."""
        settings = replace(self.settings, **{k: v for k, v in options.items() if v is not None})
        lane = self._lanes.choose(documents, not LIGHT.issuperset(layers_of(settings)))
        return await lane(_Analysis(self, settings, labels), documents)


@dataclass(frozen=True)
class _Analysis:
    project: Project
    settings: Settings
    labels: tuple[str, ...]

    def __call__(self, documents: list[Document]) -> list[Document]:
        pipeline = Pipeline(self.settings, {name: partial(self._step, name) for name in STEPS})
        return [done for batch in batches(documents, *BATCH) for done in pipeline(batch)]

    def _step(self, layer: str, settings: Settings) -> Step:
        if layer == "topics" and self.labels:
            with _as(503):
                step = _topics(self.labels, settings.device)
        else:
            step = self.project.step(layer)
        return _cut(step, settings)


def project_of(request: Request, name: str) -> Project:
    projects: Mapping[str, Project] = request.app.state.projects
    with _as(404):
        return choose("project", name, projects)


def teach(projects: Mapping[str, Project], name: str | None, document: Document) -> None:
    """Pass on a person's decisions. With none left, every project that may learn forgets it."""
    is_judged = document.subjects or document.rejected_subjects
    for project in projects.values():
        if project.may_learn and (project.name == (name or DEFAULT) or not is_judged):
            try:
                project.learn([document])
            except VihjeError as error:  # such as another language; the archive has the decision
                log.warning("The project '%s' did not learn a decision. %s", project.name, error)


def _cut(step: Any, settings: Settings) -> Step:
    """The same loaded step with a request's limit, threshold and way to show its findings."""
    cuts = {name: getattr(settings, name) for name in CUTS if hasattr(step, name)}
    if given := cuts.get("label_language"):
        cuts["label_language"] = language_code(given) or given
    return cast(Step, replace(step, **cuts) if cuts else step)


@lru_cache(16)
def _topics(labels: tuple[str, ...], device: str) -> Step:
    from vihje.topics import of_labels

    return of_labels(labels, 1, 0, device, subjects_for_topics(Settings()))


@contextmanager
def _as(status: int) -> Iterator[None]:
    """Elsewhere a `VihjeError` is a fault in the request, and gives 400."""
    try:
        yield
    except VihjeError as error:
        raise HTTPException(status, str(error)) from error
