"""Pair gold documents with predictions, and score them."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from vihje import store
from vihje.document import Document
from vihje.errors import VihjeError, choose, problem
from vihje.evaluation.result import Cell, Result, Table
from vihje.evaluation.sample import Pair, Sample
from vihje.evaluation.scorer import BaseScorer, scorer_class, settings_for
from vihje.formats.corpus import Corpus
from vihje.layer import Layer
from vihje.layers import layer_named
from vihje.progress import track

log = logging.getLogger(__name__)
MAX_GROUPS = 30


def evaluate(
    layer: str, gold: Any, *, predictions: Any = None, by: str | None = None, **settings: Any
) -> Result:
    """Score a layer against gold files, records or documents.

    An `Analyzer` with these settings makes the predictions, unless `predictions` gives them for the
    same texts in the same order. `by` names a metadata field whose values are scored separately.
    """
    chosen = settings_for(layer, settings)
    if predictions is not None and (settings.get("limit") or settings.get("threshold")):
        raise VihjeError("Predictions are scored as they are. Leave out --limit and --threshold.")
    corpus = Corpus.of(gold, layer_named(layer).name, chosen.columns)
    documents = list(corpus)
    scorer = scorer_class(layer)(layer, documents, chosen)
    if by:
        choose("field", by, {name: None for document in documents for name in _fields(document)})
    if predictions is None:
        model = scorer.layer.model(chosen) or ()
        models = [model] if isinstance(model, str) else [*model]
        pairs, warnings = predict(scorer), [*_leakage_warnings(models, corpus)]
    else:
        predicted = Corpus.of(predictions, corpus.layer)
        models, warnings = [name_of(predicted)], []
        pairs = _read_pairs(scorer.layer, documents, predicted)
    sample = score(scorer, pairs, name_of(corpus))
    if failed := [result.error for _, result in sample.pairs if result.error]:
        cause = f"{len(failed):,} documents were not analyzed, and count as misses"
        warnings.append(f"{cause}: {failed[0]}")
    for warning in warnings:
        log.warning("%s", warning)
    skipped = len(documents) - len(sample)
    summary = f"{len(sample):,} documents of {name_of(corpus)}, with 95% bootstrap intervals."
    if skipped:
        summary += f" Left out for having no gold {layer}: {skipped:,}."
    model_names = ", ".join(Path(model).name for model in models)
    return Result(
        f"Evaluation of {layer}: {model_names}" if models else f"Evaluation of {layer}",
        summary,
        {"layer": layer, "documents": len(sample), "skipped": skipped},
        sample.estimate(scorer.metrics),
        ([_grouped(scorer, sample, by)] if by else []) + scorer.tables(sample),
        scorer.meanings,
        warnings,
    )


def predict(scorer: BaseScorer) -> list[Pair]:
    if not scorer.gold:
        return []
    predicted = scorer.analyzer.stream(map(scorer.hide, scorer.gold))
    return list(zip(scorer.gold, track(predicted, "Documents", len(scorer.gold)), strict=True))


def score(scorer: BaseScorer, pairs: Sequence[Pair], source: str) -> Sample:
    sample = Sample(pairs, scorer.count)
    if not sample:
        cause = f"no document has gold {scorer.layer.record_field} to score"
        raise problem(source, cause, "Give documents with the right answers in them.")
    return sample


def name_of(corpus: Corpus) -> str:
    return ", ".join(path.name for path in corpus.paths) or "the given data"


def _leakage_warnings(models: Sequence[str], corpus: Corpus) -> Iterator[str]:
    for model in filter(store.is_model, models):
        for name in corpus.seen_by(model):
            cause = f"{model} was trained on a file called {name}"
            yield f"{cause}. If it is this one, the scores are too high."


def _read_pairs(layer: Layer, gold: Sequence[Document], corpus: Corpus) -> list[Pair]:
    predictions, source = list(corpus), name_of(corpus)
    remedy = "Give one prediction for each gold document, in the same order."
    for number, (truth, prediction) in enumerate(zip(gold, predictions, strict=False), 1):
        if truth.text.strip() != prediction.text.strip():
            differs = [one != other for one, other in zip_longest(truth.text, prediction.text)]
            at = max(differs.index(True) - 10, 0)
            cause = f"{prediction.text[at : at + 40]!r} is {truth.text[at : at + 40]!r} in the gold"
            raise problem(source, cause, remedy, f"document {number}")
    if len(predictions) != len(gold):
        cause = f"there are {len(predictions)} predictions for {len(gold)} gold documents"
        raise problem(source, cause, remedy, f"document {min(len(gold), len(predictions)) + 1}")
    if all(layer.findings(prediction) is None for prediction in predictions):
        cause = f"no document has {layer.record_field}"
        raise problem(source, cause, "Give the output of `vihje analyze`.")
    return [
        (truth, layer.with_findings(prediction, layer.findings(prediction) or []))
        for truth, prediction in zip(gold, predictions, strict=True)
        if layer.findings(truth) is not None
    ]


def _fields(document: Document) -> dict[str, Any]:
    return {"language": document.language} | document.metadata


def _grouped(scorer: BaseScorer, sample: Sample, by: str) -> Table:
    """The largest groups, and the rest as one. The language may be the identified one."""
    groups = defaultdict(list)
    for pair in sample.pairs:
        values = (_fields(document).get(by) for document in pair)
        groups[next((str(v) for v in values if v not in (None, "")), "(none)")].append(pair)
    ordered = sorted(groups.items(), key=lambda group: -len(group[1]))
    if rest := [pair for _, pairs in ordered[MAX_GROUPS:] for pair in pairs]:
        ordered[MAX_GROUPS:] = [("(other)", rest)]
    rows: dict[str, dict[str, Cell]] = {
        name: {"documents": len(pairs), **Sample(pairs, scorer.count).estimate(scorer.metrics)}
        for name, pairs in ordered
    }
    return Table(f"By {by}", by, rows, "bars")
