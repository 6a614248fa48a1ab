"""Events are scored as a set of kinds for each gold organisation that lists its `events`."""

from collections import Counter
from collections.abc import Hashable

from vihje.document import EVENT_KINDS, Document
from vihje.evaluation import sentiment
from vihje.evaluation.counts import kind_table, match_counts, match_scores
from vihje.evaluation.result import Table
from vihje.evaluation.sample import Counts, Sample
from vihje.sentiment.gold import events_of


class Scorer(sentiment.Scorer):
    def count(self, gold: Document, predicted: Document) -> Counts:
        counts = Counter[Hashable]()
        for expected, found in sentiment.paired(gold, predicted):
            if (kinds := events_of(expected, gold)) is not None:
                found_kinds = events_of(found, predicted) or set()
                for kind in EVENT_KINDS:
                    counts.update(match_counts(kinds & {kind}, found_kinds & {kind}, kind))
        return counts

    def metrics(self, totals: Counts) -> dict[str, float]:
        return match_scores(totals, EVENT_KINDS)

    def tables(self, sample: Sample) -> list[Table]:
        return [kind_table(sample, "kind", EVENT_KINDS)]
