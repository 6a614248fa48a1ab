"""Error analysis: scores by concept frequency, and the concepts that are most often wrong."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import compress
from textwrap import shorten
from typing import NamedTuple

from vihje.document import Document
from vihje.evaluation.counts import match_scores
from vihje.evaluation.result import Cell, Table
from vihje.evaluation.subjects.cuts import options
from vihje.evaluation.subjects.rankings import ConceptLookup, Cut, Rankings

BANDS = {0: "never", 1: "once", 2: "2–4", 5: "5–19", 20: "20–99", 100: "100–999", 1000: "1,000+"}
MAX_CONCEPTS, EXAMPLES, EXCERPT_LENGTH = 10, 2, 130


class Mistake(NamedTuple):
    """A document with a missed or wrong concept, and what was suggested or indexed instead."""

    document: Document
    verb: str
    instead: list[str]


class ErrorAnalysis:
    """For each concept, the documents where it was found, missed or wrongly suggested."""

    def __init__(self, rankings: Rankings, cut: Cut, lookup: ConceptLookup) -> None:
        self._cut, self._lookup = cut, lookup
        self._found: Counter[str] = Counter()
        self._missed: dict[str, list[Mistake]] = defaultdict(list)
        self._wrong: dict[str, list[Mistake]] = defaultdict(list)
        for ranking, kept in zip(rankings.by_document, rankings.kept(cut).tolist(), strict=True):
            suggested = list(compress(ranking.suggested, kept))
            self._found.update(uri for uri in suggested if uri in ranking.gold)
            for uri in (uri for uri in ranking.gold if uri not in suggested):
                self._missed[uri].append(Mistake(ranking.document, "suggested", suggested))
            for uri in (uri for uri in suggested if uri not in ranking.gold):
                self._wrong[uri].append(Mistake(ranking.document, "indexed as", ranking.gold))

    def by_frequency(self, in_training: Mapping[str, int]) -> Table:
        """Score concepts by their frequency in training, or in the gold if that is unknown."""
        starts, totals = list(BANDS), Counter[tuple[str, str]]()
        for uri in {*self._found, *self._missed, *self._wrong}:
            found = self._found[uri]
            gold = found + len(self._missed.get(uri, ()))
            uses = in_training.get(uri, 0) if in_training else gold
            band = BANDS[starts[bisect(starts, uses) - 1]]
            totals["concepts", band] += bool(gold)
            totals["gold", band] += gold
            totals["predicted", band] += found + len(self._wrong.get(uri, ()))
            totals["hits", band] += found
        rows: dict[str, dict[str, Cell]] = {
            band: {
                **{name: totals[name, band] for name in ("concepts", "gold", "predicted")},
                **match_scores(totals, [band]),
            }
            for band in BANDS.values()
            if totals["gold", band] or totals["predicted", band]
        }
        if in_training:
            heading, note = "used in training", "A model learns a concept best from many examples."
        else:
            heading = "used in the gold"
            note = "The training data is not known, so concepts are counted in the gold data."
        note += f" These and the errors below are with {options(self._cut)}."
        return Table("By concept frequency", heading, rows, "bars", note)

    def missed(self) -> Table:
        note = (
            "The indexer chose these, and they were not suggested. If the texts call one by other "
            "words, add those to the vocabulary as its labels, or train on more examples of it."
        )
        return self._table("Most often missed", "missed", self._missed, note)

    def wrong(self) -> Table:
        note = (
            "These were suggested, and the indexer did not choose them. Some may fit all the same. "
            "One that never does can be shut out with --exclude."
        )
        return self._table("Most often wrongly suggested", "wrong", self._wrong, note)

    def _table(
        self, title: str, kind: str, mistakes: Mapping[str, list[Mistake]], note: str
    ) -> Table:
        worst = sorted(mistakes, key=lambda uri: (-len(mistakes[uri]), self._found[uri], uri))[
            :MAX_CONCEPTS
        ]
        rows: dict[str, dict[str, Cell]] = {
            uri: {
                kind: len(mistakes[uri]),
                "right": self._found[uri],
                "examples": [self._example(mistake) for mistake in mistakes[uri][:EXAMPLES]],
            }
            for uri in worst
        }
        labels = {uri: self._lookup.label(uri) for uri in worst}
        return Table(title, "concept", rows, note=note, in_text=False, labels=labels)

    def _example(self, mistake: Mistake) -> tuple[str, str]:
        document = mistake.document
        words = " ".join(document.titled_text[: 2 * EXCERPT_LENGTH].split())
        excerpt = (
            words
            if len(words) <= EXCERPT_LENGTH
            else f"{words[:EXCERPT_LENGTH].rsplit(' ', 1)[0]} …"
        )
        labels = "; ".join(map(self._lookup.label, mistake.instead)) or "nothing"
        source = f"{mistake.verb} {shorten(labels, EXCERPT_LENGTH, placeholder=' …')}"
        return excerpt, source if document.id is None else f"{document.id}, {source}"
