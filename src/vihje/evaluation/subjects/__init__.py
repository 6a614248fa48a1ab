"""Subjects are a ranking, scored for each document and then averaged."""

import logging
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log2
from typing import TYPE_CHECKING, ClassVar, cast

from vihje.document import Document, Subject
from vihje.errors import VihjeError
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.evaluation.scorer import BaseScorer
from vihje.evaluation.subjects import calibration, concepts, cuts, hierarchy
from vihje.evaluation.subjects.rankings import ConceptLookup, Ranking, Rankings

if TYPE_CHECKING:
    from vihje.subjects.indexer import Indexer

log = logging.getLogger(__name__)
DEPTH = 20


class Scorer(BaseScorer):
    defaults: ClassVar = {"limit": DEPTH}
    meanings: ClassVar = {
        "f1_at_5": "How well the first five agree with the indexer",
        "ndcg": "How near the top the right subjects are",
        "precision_at_1": "How often the first one is right",
        "precision_at_3": "The share of the first three that are right",
        "precision_at_5": "The share of the first five that are right",
        "recall_at_5": "The indexer's subjects found in the first five",
        "recall_at_20": "The indexer's subjects found in the first 20",
    }

    def count(self, gold: Document, predicted: Document) -> Counts:
        ranking = self._ranking(gold, predicted)
        hits, relevant = ranking.hits, len(ranking.gold)
        if not relevant:
            return {}
        gain = sum(hit / log2(rank + 2) for rank, hit in enumerate(hits))
        ideal = sum(1 / log2(rank + 2) for rank in range(relevant))
        return {
            "f1_at_5": 2 * sum(hits[:5]) / (len(hits[:5]) + relevant),
            "ndcg": gain / ideal,
            **{f"precision_at_{n}": sum(hits[:n]) / max(len(hits[:n]), 1) for n in (1, 3, 5)},
            **{f"recall_at_{n}": sum(hits[:n]) / relevant for n in (5, DEPTH)},
            "documents": 1,
        }

    def metrics(self, totals: Counts) -> dict[str, float]:
        return {name: totals[name] / totals["documents"] for name in totals if name != "documents"}

    def tables(self, sample: Sample) -> list[Table]:
        rankings = Rankings([self._ranking(*pair) for pair in sample.pairs])
        self._warn_of_unknown(
            [subject for gold, _ in sample.pairs for subject in self._gold_subjects(gold)]
        )
        lookup = self._lookup([document for pair in sample.pairs for document in pair])
        best = {aim: cuts.best(rankings, beta) for aim, beta in cuts.AIMS.items()}
        cut = best[cuts.BALANCED]
        tables = [cuts.recommended(rankings, best), cuts.by_limit(rankings)]
        if rankings.are_scored:
            tables += [cuts.by_threshold(rankings, cut.limit), calibration.table(rankings)]
        errors = concepts.ErrorAnalysis(rankings, cut, lookup)
        return [
            *tables,
            errors.by_frequency(self._indexer.frequencies() if self._indexer else {}),
            hierarchy.table(rankings, lookup),
            errors.missed(),
            errors.wrong(),
        ]

    @cached_property
    def _indexer(self) -> "Indexer | None":
        """The indexer, or None if saved predictions are scored without a model."""
        pipeline = self.settings.subjects and self.analyzer.pipeline
        return cast("Indexer", pipeline.step("subjects")) if pipeline else None

    def _warn_of_unknown(self, gold: Sequence[Subject]) -> None:
        vocabularies = self._indexer.vocabularies if self._indexer else []
        unknown = [s for s in gold if not any(each.resolve(s) for each in vocabularies)]
        if vocabularies and unknown:
            message = "The vocabulary lacks %d of the %d gold subjects, such as %r."
            log.warning(message, len(unknown), len(gold), unknown[0].uri or unknown[0].label)

    def _lookup(self, documents: Sequence[Document]) -> ConceptLookup:
        parts = self._indexer.by_language if self._indexer else {}
        vocabularies = {code: part.vocabulary for code, part in parts.items()}
        return ConceptLookup(documents, vocabularies, self.settings.label_language)

    def _ranking(self, gold: Document, predicted: Document) -> Ranking:
        suggested = list(self._scores(predicted.subjects or []).items())[:DEPTH]
        return Ranking(gold, list(self._scores(self._gold_subjects(gold))), dict(suggested))

    def _gold_subjects(self, gold: Document) -> list[Subject]:
        """The gold subjects, without a catalogue's headings from other thesauri."""
        vocabularies = self._indexer.vocabularies if self._indexer else []
        return [
            s
            for s in gold.subjects or ()
            if not vocabularies or any(v.covers(s) for v in vocabularies)
        ]

    def _scores(self, subjects: Iterable[Subject]) -> dict[str, float | None]:
        """Map each URI to the score of its first occurrence."""
        scores: dict[str, float | None] = {}
        for subject in subjects:
            for uri in self._resolve(subject):
                scores.setdefault(uri, subject.score)
        return scores

    def _resolve(self, subject: Subject) -> list[str]:
        """A subject that the vocabulary lacks stays in the gold, as one that is always missed."""
        if self._indexer:
            return self._indexer.resolve(subject) or [subject.uri or str(subject.label)]
        if not subject.uri:
            remedy = "Give its vocabulary or model with --subjects."
            raise VihjeError(f"The subject {subject.label!r} has no URI. {remedy}")
        return [subject.uri]
