"""Organisations are a set for each document: of codes, or of names where the gold has no codes."""

from collections import Counter
from difflib import get_close_matches
from functools import cached_property

from vihje.document import Document, Organisation
from vihje.evaluation.counts import match_counts, match_scores
from vihje.evaluation.result import Cell, Table
from vihje.evaluation.sample import Counts, Sample
from vihje.evaluation.scorer import BaseScorer
from vihje.text.companies import split_name

MIN_SIMILARITY = 0.9  # as in Uustalu (2019)
MAX_ERRORS_SHOWN = 30


class Scorer(BaseScorer):
    def count(self, gold: Document, predicted: Document) -> Counts:
        expected, found = self._sets(gold, predicted)
        return match_counts(expected.keys(), found.keys())

    def metrics(self, totals: Counts) -> dict[str, float]:
        return match_scores(totals)

    def tables(self, sample: Sample) -> list[Table]:
        wrong, missed = Counter[str](), Counter[str]()
        for expected, found in (self._sets(*pair) for pair in sample.pairs):
            wrong.update(name for key, name in found.items() if key not in expected)
            missed.update(name for key, name in expected.items() if key not in found)
        rows: dict[str, dict[str, Cell]] = {
            name: {"wrong": wrong[name], "missed": missed[name]}
            for name, _ in (wrong + missed).most_common(MAX_ERRORS_SHOWN)
        }
        return [Table("Commonest faults", "organisation", rows, in_text=False)] if rows else []

    def _sets(self, gold: Document, predicted: Document) -> tuple[dict[str, str], dict[str, str]]:
        """Map comparable keys to names, for the gold and for the predicted organisations."""
        expected, found = gold.organisations or [], predicted.organisations or []
        if not self._has_codes:
            return _by_name(expected, found)
        wanted = {one.code: one.name for one in expected if one.code}
        optional = {*map(str, gold.metadata.get("optional_codes") or ())} - wanted.keys()
        return wanted, {o.code: o.name for o in found if o.code and o.code not in optional}

    @cached_property
    def _has_codes(self) -> bool:
        return any(one.code for document in self.gold for one in document.organisations or ())


def _by_name(
    expected: list[Organisation], found: list[Organisation]
) -> tuple[dict[str, str], dict[str, str]]:
    """A gold name may be like the registered name or like a mention. Legal forms do not count."""
    wanted = {_key(one.name): one.name for one in expected}
    given: dict[str, str] = {}
    for one in found:
        keys = [_key(name) for name in (one.name, *(span.text for span in one.mentions))]
        unmatched = wanted.keys() - given.keys()
        close = (
            near for key in keys for near in get_close_matches(key, unmatched, 1, MIN_SIMILARITY)
        )
        given[next(close, keys[0])] = one.name
    return wanted, given


def _key(name: str) -> str:
    return " ".join(split_name(name)[0])
