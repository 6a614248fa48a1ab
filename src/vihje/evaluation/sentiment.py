"""Sentiment is one label for each of the gold's own organisations."""

from collections.abc import Sequence
from dataclasses import replace

from vihje.document import Document, Organisation
from vihje.errors import problem
from vihje.evaluation.counts import choices, class_scores, confusion_table, kind_table, match_scores
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.evaluation.scorer import BaseScorer
from vihje.sentiment.gold import LABELS, label_of


class Scorer(BaseScorer):
    def count(self, gold: Document, predicted: Document) -> Counts:
        right, found = gold.organisations or [], predicted.organisations or []
        if found and not _same(right, found):
            cause = "the predicted organisations are not those of the gold"
            remedy = "Predict with `vihje analyze GOLD --only sentiment`, which keeps them."
            raise problem(f"Document {gold.id}", cause, remedy)
        guesses = [label_of(each, predicted) or "none" for each in found] or ["none"] * len(right)
        labels = (label_of(each, gold) for each in right)
        return choices(
            (label, guess) for label, guess in zip(labels, guesses, strict=True) if label
        )

    def metrics(self, totals: Counts) -> dict[str, float]:
        negative = match_scores(totals, ["negative"])
        return class_scores(totals, LABELS) | {"negative_f1": negative["f1"]}

    def tables(self, sample: Sample) -> list[Table]:
        return [kind_table(sample, "label", LABELS), confusion_table(sample, LABELS)]

    def hide(self, document: Document) -> Document:
        unjudged = [replace(each, sentiment=None) for each in document.organisations or []]
        return replace(document, organisations=unjudged)


def _same(gold: Sequence[Organisation], predicted: Sequence[Organisation]) -> bool:
    """Predictions need not repeat the names, but if they do the order is checked."""
    return len(gold) == len(predicted) and all(
        one.name == other.name or not (one.name and other.name)
        for one, other in zip(gold, predicted, strict=True)
    )
