"""Methods or settings, cross-validated on the same folds."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import sqrt
from pathlib import Path
from statistics import fmean, median, variance
from tempfile import TemporaryDirectory
from typing import Any

from vihje.config import parse, setting_name
from vihje.errors import VihjeError
from vihje.evaluation.result import Cell, Estimate, Result, Table, caption
from vihje.evaluation.runs import Fold, FoldResult, Run, in_own_process, split
from vihje.evaluation.scorer import scorer_class
from vihje.evaluation.scoring import name_of
from vihje.formats import Columns
from vihje.formats.corpus import Corpus
from vihje.layers import layer_named
from vihje.progress import track
from vihje.training import resources_by_method

log = logging.getLogger(__name__)


def compare(
    layer: str,
    data: Any,
    methods: Sequence[str],
    *,
    folds: int = 5,
    repeats: int = 1,
    tune: bool = False,
    trials: int = 20,
    options: Mapping[str, Any] | None = None,
    columns: Columns | None = None,
    **resources: Any,
) -> Result:
    """Cross-validate methods, each given as `name` or `name:key=value,key=value`.

    `options` are for all of them, and further keywords are those of `train`.
    """
    meanings = scorer_class(layer).meanings
    if not layer_named(layer).trains_on_documents:
        raise VihjeError(
            "A register is not learned from documents, so there is nothing to cross-validate. "
            "Run `vihje train organisations REGISTER --method NAME` for each method, and score "
            "each model with `vihje eval organisations GOLD --register MODEL`."
        )
    if folds < 2 or min(repeats, trials, len(methods)) < 1:
        raise VihjeError("A comparison needs 2 folds, and a method, a repeat and a trial, or more.")
    chosen = {name: _parse_method(name, options or {}) for name in methods}
    resources_of = resources_by_method(layer, [method for method, _ in chosen.values()], resources)
    corpus = Corpus.of(data, layer_named(layer).name, columns)
    with TemporaryDirectory(prefix="vihje-") as folder:
        runs = {
            name: Run(layer, method, settings, resources_of[method], Path(folder))
            for name, (method, settings) in chosen.items()
        }
        for run in runs.values():  # a mistake in any method is found before the first is trained
            parse(run.options_class, run.options)
        for name in (name for name, run in runs.items() if tune and not run.ranges):
            log.warning("%s has no settings to tune, so it runs as it is.", name)
        documents = list(corpus)
        parts = [fold for seed in range(repeats) for fold in split(documents, folds, seed)]
        done: dict[str, list[FoldResult]] = {name: [] for name in runs}
        for fold, name in track([(fold, name) for fold in parts for name in runs], "Runs"):
            done[name].append(_run_fold(runs[name], fold, trials if tune else 0))
    scores = {name: [result.metrics for result in done[name]] for name in done}
    means = {
        name: {
            key: mean_with_interval([one[key] for one in per_fold], folds) for key in per_fold[0]
        }
        for name, per_fold in scores.items()
    }
    primary = next(iter(means[methods[0]]))
    best = max(means, key=lambda name: means[name][primary].value)
    by_fold = {name: [one[primary] for one in per_fold] for name, per_fold in scores.items()}
    summary = (
        f"{len(documents):,} documents of {name_of(corpus)}; means of {len(parts)} folds, with 95% "
        f"intervals. The highest {caption(primary)} is that of {best}:"
    )
    facts = {"layer": layer, "documents": len(documents), "folds": folds, "repeats": repeats}
    tables = [
        Table("Methods", "method", means, "bars"),
        _differences(by_fold, best, primary, folds),
        Table("Costs", "method", {name: _costs(done[name]) for name in done}),
        *([_tuned(done)] if tune else []),
    ]
    facts |= {"best": best, "metric": primary, "fold_scores": by_fold}
    title = f"Comparison of methods for {layer}"
    return Result(title, summary, facts, means[best], tables, meanings)


def mean_with_interval(scores: Sequence[float], folds: int, lowest: float = 0.0) -> Estimate:
    """The mean of the folds' scores, with an interval from Student's t."""
    from scipy.special import stdtrit

    mean = fmean(scores)
    margin = float(stdtrit(len(scores) - 1, 0.975)) * _standard_error(scores, folds)
    return Estimate(mean, max(mean - margin, lowest), min(mean + margin, 1.0))


def p_value(differences: Sequence[float], folds: int) -> float:
    """The two-sided paired t-test."""
    from scipy.special import stdtr

    mean, error = fmean(differences), _standard_error(differences, folds)
    return 2 * float(stdtr(len(differences) - 1, -abs(mean) / error)) if error else float(not mean)


def _standard_error(scores: Sequence[float], folds: int) -> float:
    """Nadeau and Bengio's corrected standard error, since the folds share training data."""
    return sqrt(variance(scores) * (1 / len(scores) + 1 / (folds - 1)))


def _parse_method(name: str, common: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The method and its settings."""
    method, _, settings = name.partition(":")
    pairs = [pair.partition("=") for pair in re.split(r",(?=\s*[\w-]+\s*=)", settings) if pair]
    if not all(sign for _, sign, _ in pairs):
        raise VihjeError(f"The method {name!r} is unclear. Write it as name:key=value,key=value.")
    given = {**common, **{key: value for key, _, value in pairs}}
    return method.strip(), {setting_name(key): value for key, value in given.items()}


def _run_fold(run: Run, fold: Fold, trials: int) -> FoldResult:
    tuned = in_own_process(run.tune, fold[0], trials)[0] if trials and run.ranges else {}
    result, peak_bytes = in_own_process(run.with_options(tuned).measure, fold)
    return replace(result, peak_bytes=peak_bytes, tuned=tuned)


def _differences(scores: Mapping[str, list[float]], best: str, metric: str, folds: int) -> Table:
    rows: dict[str, dict[str, Cell]] = {}
    for name in (name for name in scores if name != best):
        differences = [own - top for own, top in zip(scores[name], scores[best], strict=True)]
        rows[name] = {
            "difference": mean_with_interval(differences, folds, -1.0),
            "p_value": p_value(differences, folds),
        }
    note = f"{caption(metric)} minus that of {best}. With a p value over 0.05, it may be chance."
    return Table("Against the best", "method", rows, note=note)


def _costs(results: Sequence[FoldResult]) -> dict[str, Cell]:
    """Medians, because the first run on a machine also compiles and caches."""
    return {
        "training_seconds": median(one.training_seconds for one in results),
        "documents_a_second": round(median(one.documents_a_second for one in results)),
        "peak_megabytes": round(median(one.peak_bytes for one in results) / 1e6),
    }


def _tuned(done: Mapping[str, Sequence[FoldResult]]) -> Table:
    rows = {
        f"{name}, fold {number}": {
            "settings": " ".join(f"{key}={value}" for key, value in result.tuned.items())
        }
        for name, results in done.items()
        for number, result in enumerate(results, 1)
        if result.tuned
    }
    note = "Each search saw only the training part of its fold."
    return Table("Tuned settings", "run", rows, note=note)
