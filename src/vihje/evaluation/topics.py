"""Topics are scored by each document's first one, against the first of the gold."""

from functools import cached_property

from vihje.document import Document
from vihje.evaluation.counts import class_counts, class_scores, confusion_table, kind_table
from vihje.evaluation.result import Cell, Table
from vihje.evaluation.sample import Counts, Sample
from vihje.evaluation.scorer import BaseScorer
from vihje.text.normalise import label_key

NONE = "(none)"
OVERUSED = 1.5  # a label is predicted this many times as often as it should be
MIN_DOCUMENTS = 3  # fewer mistakes say nothing of a label


class Scorer(BaseScorer):
    def count(self, gold: Document, predicted: Document) -> Counts:
        return class_counts([(self._first(gold), self._first(predicted))]) if self._names else {}

    def metrics(self, totals: Counts) -> dict[str, float]:
        scores = class_scores(totals, self._classes)
        return {"accuracy": scores["accuracy"], "macro_f1": scores["macro_f1"]}

    def tables(self, sample: Sample) -> list[Table]:
        predictions = (self._first(predicted) for _, predicted in sample.pairs)
        rows: dict[str, dict[str, Cell]] = {
            label: {"finding": finding}
            for label in dict.fromkeys([*self._classes, *predictions])
            if label != NONE and (finding := self._finding(sample.totals, label))
        }
        note = "Give such a label a clearer name or a description, or run `vihje train topics`."
        return [
            kind_table(sample, "topic", self._classes),
            confusion_table(sample, self._classes),
            *([Table("Labels to look at", "label", rows, note=note)] if rows else []),
        ]

    def _finding(self, totals: Counts, label: str) -> str | None:
        gold, assigned, hits = (int(totals[name, label]) for name in ("gold", "predicted", "hits"))
        if assigned - hits >= MIN_DOCUMENTS and assigned >= OVERUSED * gold:
            others = (other for other in self._classes if other != label)
            commonest = max(others, key=lambda other: totals["confusion", other, label])
            return (
                f"is given to {assigned - hits} documents of other labels, most of them {commonest}"
            )
        if gold and (not assigned or (gold >= MIN_DOCUMENTS and 2 * assigned < gold)):
            return f"is given to {assigned} documents, though {gold} belong to it"
        return None

    def _first(self, document: Document) -> str:
        """In the gold's spelling. No topic at all is a class of its own."""
        label = document.topics[0].label if document.topics else NONE
        return self._names.get(label_key(label), label)

    @cached_property
    def _names(self) -> dict[str, str]:
        return {label_key(t.label): t.label for d in reversed(self.gold) for t in d.topics or ()}

    @cached_property
    def _classes(self) -> list[str]:
        return sorted({*map(self._first, self.gold)})
