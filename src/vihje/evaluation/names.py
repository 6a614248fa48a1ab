"""Names are matched exactly, as conlleval does, and by overlap."""

from collections.abc import Hashable, Iterable
from functools import cached_property

from vihje.document import Document
from vihje.evaluation.counts import kind_table, match_counts, match_scores
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.evaluation.scorer import BaseScorer

Spans = set[tuple[int, int]]


class Scorer(BaseScorer):
    @cached_property
    def types(self) -> list[str]:
        """Only the types that the gold data uses are scored."""
        return sorted({name.type for document in self.gold for name in document.names or []})

    def count(self, gold: Document, predicted: Document) -> Counts:
        counts: dict[Hashable, float] = {}
        for kind in self.types:
            expected, found = _spans(gold, kind), _spans(predicted, kind)
            counts |= match_counts(expected, found, kind)
            counts["overlapping gold", kind] = _overlapping(expected, found)
            counts["overlapping predicted", kind] = _overlapping(found, expected)
        return counts

    def metrics(self, totals: Counts) -> dict[str, float]:
        precision, recall = (
            sum(totals[f"overlapping {side}", kind] for kind in self.types)
            / max(sum(totals[side, kind] for kind in self.types), 1)
            for side in ("predicted", "gold")
        )
        return match_scores(totals, self.types) | {
            "overlap_f1": 2 * precision * recall / (precision + recall or 1),
            "overlap_precision": precision,
            "overlap_recall": recall,
        }

    def tables(self, sample: Sample) -> list[Table]:
        return [kind_table(sample, "type", self.types)]


def _spans(document: Document, kind: str) -> Spans:
    return {(name.start, name.end) for name in document.names or [] if name.type == kind}


def _overlapping(spans: Iterable[tuple[int, int]], others: Spans) -> int:
    covered = {at for start, end in others for at in range(start, end)}
    return sum(not covered.isdisjoint(range(start, end)) for start, end in spans)
