"""Subjects are a ranking, scored for each document and then averaged."""

from collections.abc import Iterable, Sequence
from math import log2
from statistics import fmean
from typing import Any, ClassVar

from vihje.document import Document, Subject
from vihje.errors import VihjeError
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.evaluation.scorer import BaseScorer

DEPTH = 20


class Scorer(BaseScorer):
    defaults: ClassVar = {"limit": DEPTH}

    def count(self, gold: Document, predicted: Document) -> Counts:
        hits, relevant = self._hits(gold, predicted)
        if not relevant:
            return {}
        gain = sum(hit / log2(rank + 2) for rank, hit in enumerate(hits))
        ideal = sum(1 / log2(rank + 2) for rank in range(relevant))
        at_five = _scores(hits[:5], relevant)
        return {
            "f1_at_5": at_five["f1"],
            "ndcg": gain / ideal,
            "precision_at_1": any(hits[:1]),
            "precision_at_5": at_five["precision"],
            "recall_at_5": at_five["recall"],
            "documents": 1,
        }

    def metrics(self, totals: Counts) -> dict[str, float]:
        return {name: totals[name] / totals["documents"] for name in totals if name != "documents"}

    def tables(self, sample: Sample) -> list[Table]:
        ranked = [self._hits(*pair) for pair in sample.pairs]
        rows = {}
        for limit in range(1, max(len(hits) for hits, _ in ranked) + 1):
            scores = [_scores(hits[:limit], relevant) for hits, relevant in ranked]
            rows[str(limit)] = {name: fmean(one[name] for one in scores) for name in scores[0]}
        best = max(rows, key=lambda limit: rows[limit]["f1"], default=1)
        note = f"F1 is highest with --limit {best}."
        return [Table("By limit", "limit", rows, "lines", note, in_text=False)]

    def _hits(self, gold: Document, predicted: Document) -> tuple[list[bool], int]:
        """Which of the suggestions are right, and how many concepts the gold has."""
        relevant = self._uris(gold.subjects or [])
        ranked = list(self._uris(predicted.subjects or []))[:DEPTH]
        return [uri in relevant for uri in ranked], len(relevant)

    def _uris(self, subjects: Iterable[Subject]) -> dict[str, None]:
        return dict.fromkeys(uri for subject in subjects for uri in self._resolve(subject))

    def _resolve(self, subject: Subject) -> list[str]:
        """A subject that the vocabulary lacks stays in the gold, as one that is always missed."""
        if self.settings.subjects:
            step: Any = self.analyzer.steps["subjects"]
            return list(step.resolve(subject)) or [subject.uri or str(subject.label)]
        if not subject.uri:
            remedy = "Give its vocabulary or model with --subjects."
            raise VihjeError(f"The subject {subject.label!r} has no URI. {remedy}")
        return [subject.uri]


def _scores(hits: Sequence[bool], relevant: int) -> dict[str, float]:
    return {
        "f1": 2 * sum(hits) / (len(hits) + relevant),
        "precision": sum(hits) / max(len(hits), 1),
        "recall": sum(hits) / relevant,
    }
