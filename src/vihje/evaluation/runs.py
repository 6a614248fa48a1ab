"""One method trained on some documents and scored on others, in a process of its own."""

import os
import random
import re
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from multiprocessing import get_context
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar

from vihje.cache import temporary_models
from vihje.document import Document
from vihje.errors import VihjeError, choose, needs_extra
from vihje.evaluation.scorer import scorer_class, settings_for
from vihje.evaluation.scoring import predict, score
from vihje.layers import layer_named
from vihje.text.normalise import label_key
from vihje.training import methods, train

T = TypeVar("T")
Fold = tuple[list[Document], list[Document]]  # to train on, and to score
TUNING_FOLDS = 4
INFERENCE_RESOURCES = "language", "subjects"  # training options that the model needs too


@dataclass(frozen=True)
class FoldResult:
    metrics: dict[str, float]  # the primary one first
    training_seconds: float
    documents_a_second: float
    peak_bytes: int = 0
    tuned: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Run:
    layer: str
    method: str
    options: Mapping[str, Any]
    resources: Mapping[str, Any]
    folder: Path  # for models; the caller removes it, since Windows cannot delete mapped files

    @property
    def options_class(self) -> Any:
        return choose("method", self.method, methods(self.layer)).Options

    @property
    def ranges(self) -> dict[str, Any]:
        """What may be tuned: the options that state a range, and that the user has not set."""
        return {
            option.name: option.metadata["search"]
            for option in fields(self.options_class)
            if "search" in option.metadata and option.name not in self.options
        }

    @temporary_models()
    def measure(self, fold: Fold) -> FoldResult:
        train_set, held_out = fold
        model = mkdtemp(dir=self.folder)
        start = time.perf_counter()
        train(
            self.layer, train_set, model, method=self.method, options=self.options, **self.resources
        )
        trained = time.perf_counter()
        given = {name: self.resources.get(name) for name in INFERENCE_RESOURCES}
        given[layer_named(self.layer).sources[0]] = model
        scorer = scorer_class(self.layer)(self.layer, held_out, settings_for(self.layer, given))
        pairs = predict(scorer)
        speed = len(pairs) / (time.perf_counter() - trained)
        metrics = scorer.metrics(score(scorer, pairs, "One of the folds").totals)
        shutil.rmtree(model, ignore_errors=True)
        return FoldResult(metrics, trained - start, speed)

    def tune(self, documents: Sequence[Document], trials: int) -> dict[str, Any]:
        """The best options on a held-out part of these documents. The defaults are tried first."""
        with needs_extra("tune"):
            import optuna

        fold = split(documents, TUNING_FOLDS)[0]

        def objective(chosen: Mapping[str, Any]) -> float:
            return next(iter(self.with_options(chosen).measure(fold).metrics.values()))

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=max(trials // 3, 1))
        study = optuna.create_study(direction="maximize", sampler=sampler)
        defaults = {name: getattr(self.options_class, name) for name in self.ranges}
        tried = [(objective(defaults), defaults)]
        for _ in range(trials - 1):
            trial = study.ask()
            chosen = {key: _suggest(trial, key, space) for key, space in self.ranges.items()}
            tried.append((objective(chosen), chosen))
            study.tell(trial, tried[-1][0])
        best = max(tried, key=lambda scored: scored[0])[1]
        return {name: value for name, value in best.items() if value is not None}

    def with_options(self, options: Mapping[str, Any]) -> "Run":
        return replace(self, options={**self.options, **options})


def split(documents: Sequence[Document], folds: int, seed: int = 0) -> list[Fold]:
    """Texts that differ only in case, spacing or punctuation stay in one fold."""
    keys = [" ".join(re.findall(r"\w+", label_key(d.titled_text))) for d in documents]
    distinct = sorted(set(keys))
    if len(distinct) < folds:
        cause = f"{len(distinct)} different texts cannot fill {folds} folds."
        raise VihjeError(f"{cause} Give more documents or fewer folds.")
    random.Random(seed).shuffle(distinct)
    fold_of = {key: place % folds for place, key in enumerate(distinct)}
    placed = [(fold_of[key], document) for key, document in zip(keys, documents, strict=True)]
    return [
        ([d for at, d in placed if at != fold], [d for at, d in placed if at == fold])
        for fold in range(folds)
    ]


def in_own_process(function: Callable[..., T], *arguments: Any) -> tuple[T, int]:
    """Run a function in a new process. Return its result and the peak resident memory in bytes."""
    import psutil

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        try:
            process = psutil.Process(pool.submit(os.getpid).result())
            work, peak = pool.submit(function, *arguments), process.memory_info().rss
            with suppress(psutil.NoSuchProcess):
                while not wait([work], timeout=0.02).done:
                    peak = max(peak, process.memory_info().rss)
            return work.result(), peak
        except BrokenProcessPool as error:
            remedy = 'Free some memory; in a script, compare under `if __name__ == "__main__":`.'
            raise VihjeError(f"A training process died. {remedy}") from error


def _suggest(trial: Any, name: str, space: Any) -> Any:
    """A list holds choices. A pair is a range, searched by its logarithm if it is wide."""
    if isinstance(space, list):
        return trial.suggest_categorical(name, space)
    low, high = space
    suggest = trial.suggest_int if isinstance(low + high, int) else trial.suggest_float
    return suggest(name, low, high, log=0 < 20 * low <= high)
