"""Sentiment is scored as one label for each gold organisation."""

from dataclasses import replace

from vihje.document import SENTIMENTS, Document, Organisation
from vihje.errors import problem
from vihje.evaluation.counts import (
    class_counts,
    class_scores,
    confusion_table,
    kind_table,
    match_scores,
)
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.evaluation.scorer import BaseScorer
from vihje.sentiment.gold import sentiment_of


class Scorer(BaseScorer):
    def count(self, gold: Document, predicted: Document) -> Counts:
        return class_counts(
            (label, sentiment_of(found, predicted) or "none")
            for expected, found in paired(gold, predicted)
            if (label := sentiment_of(expected, gold))
        )

    def metrics(self, totals: Counts) -> dict[str, float]:
        negative = match_scores(totals, ["negative"])
        return class_scores(totals, SENTIMENTS) | {"negative_f1": negative["f1"]}

    def tables(self, sample: Sample) -> list[Table]:
        return [kind_table(sample, "label", SENTIMENTS), confusion_table(sample, SENTIMENTS)]

    def hide(self, document: Document) -> Document:
        bare = [replace(each, sentiment=None, events=None) for each in document.organisations or []]
        return replace(document, organisations=bare)


def paired(gold: Document, predicted: Document) -> list[tuple[Organisation, Organisation]]:
    """Predictions need not repeat the names, but if they do the order is checked."""
    expected = gold.organisations or []
    found = predicted.organisations or [Organisation()] * len(expected)
    pairs = [*zip(expected, found, strict=False)]
    if len(expected) != len(found) or any(a.name and b.name and a.name != b.name for a, b in pairs):
        cause = "the predicted organisations are not those of the gold"
        remedy = "Predict with `vihje analyze GOLD --only sentiment`, which keeps them."
        raise problem(f"Document {gold.id}", cause, remedy)
    return pairs
