"""Finding organisations by what a person types: a name in any form, its beginning, or a code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from rapidfuzz import distance, process

from vihje.organisations.linker import Linker
from vihje.organisations.reading import CEASED
from vihje.organisations.variants import Variant
from vihje.text.companies import code_spellings, split_name
from vihje.text.languages.legal_forms import LegalForm
from vihje.text.spelling import WRITTEN, reading_keys
from vihje.text.words import WordBatch

# The scores of the ways to match. Those down to ALIAS may be certain.
EXACT, WHOLE, ALIAS, VARIANT, OTHER_FORM, BEGINNING, TYPO, INSIDE, PART = (
    1.0, 0.95, 0.92, 0.85, 0.75, 0.6, 0.55, 0.45, 0.4
)  # fmt: skip
INFLECTED = 0.9  # multiplies the score of a match that is not written as registered
MAX_QUERY_LENGTH = 300  # characters
MAX_NAMESAKES = 100


@dataclass(frozen=True)
class Hit:
    name: str
    code: str
    score: float  # from 0 to 1
    certain: bool  # the query is its code, whole name or alias, and no other's
    status: str | None = None


class RegisterSearch:
    """An index of a linker's register, to make once and then call from any thread."""

    def __init__(self, linker: Linker) -> None:
        self._base = linker.knowledge_base
        self._register = register = self._base.register
        # One string with a line for each organisation, the largest first, so a scan can stop early.
        self._rows = np.argsort(-register.priors, kind="stable")
        names, codes = list(register.names), list(register.codes)
        self._keys = [" ".join(split_name(names[row])[0]) for row in self._rows.tolist()]
        pairs = zip(self._keys, self._rows.tolist(), strict=True)
        lines = [f"\n {key} \t{codes[row].lower()}\t" for key, row in pairs]
        self._text, self._ends = "".join(lines), np.cumsum([*map(len, lines)])

    def __call__(self, query: str, limit: int = 10) -> list[Hit]:
        best: dict[int, float] = {}
        for row, score in self._matches(" ".join(query[:MAX_QUERY_LENGTH].split()), limit):
            best[row] = max(round(score, 3), best.get(row, 0))
        if max(best.values(), default=0) > PART:
            best = {row: score for row, score in best.items() if score > PART}
        entity = self._base.entity
        ranked = sorted(
            (-score, entity(row).status == CEASED, -entity(row).prior, row)
            for row, score in best.items()
        )
        rows = [row for *_, row in ranked]
        first, second, *_ = *(best[row] for row in rows), 0, 0
        certain = first >= ALIAS and second < (EXACT if first == EXACT else ALIAS)
        return [
            Hit(*entity(row)[:2], best[row], certain and not at, entity(row).status)
            for at, row in enumerate(rows[:limit])
        ]

    def _matches(self, query: str, limit: int) -> Iterator[tuple[int, float]]:
        words, form = split_name(query)
        if not words:
            return
        for code in query, *code_spellings(query):
            yield from ((row, EXACT) for row in self._scan(f"\t{code.lower()}\t", limit))
        key, indexed = " ".join(words), [*self._indexed(words, form)]
        yield from indexed
        # The index keeps only a few namesakes, so scan for the rest. Its own hits take precedence,
        # because in an old model only the index marks those that have ceased.
        for row in {*self._scan(f"\n {key} \t", MAX_NAMESAKES)} - {row for row, _ in indexed}:
            variant = Variant.FORMER if self._base.entity(row).status == CEASED else Variant.WHOLE
            yield row, self._score(form, row, variant)
        beginning = self._scan(f"\n {key}", limit) + self._scan(f"\t{query.lower()}", limit)
        yield from ((row, BEGINNING) for row in beginning)
        yield from ((row, INSIDE) for row in self._scan(f" {key}", limit))
        if not beginning and len(key) > 4:
            edits = 1 if len(key) < 10 else 2
            for _, found, line in process.extract(
                key, self._keys, scorer=distance.OSA.distance, score_cutoff=edits, limit=limit
            ):
                yield int(self._rows[line]), TYPO - found / 100

    def _scan(self, piece: str, limit: int) -> list[int]:
        found = islice(re.finditer(re.escape(piece), self._text), limit)
        lines = np.searchsorted(self._ends, [match.start() for match in found], "right")
        return [*map(int, self._rows[lines])]

    def _indexed(self, words: list[str], form: LegalForm | None) -> Iterator[tuple[int, float]]:
        """By the linker's own index, which knows short forms, former names and inflection."""
        for batch in WordBatch.of([words], "et"), WordBatch.of([words], "fi"):
            matches = np.transpose(self._register.phrases.find(batch, reading_keys)).tolist()
            for phrase, start, end, match_type in matches:
                share = (end - start) / len(words)
                for row, variant, _ in self._register.entities_of(phrase):
                    score = self._score(form, row, variant) if share == 1 else PART * share
                    if share == 1 or variant == Variant.WHOLE:
                        yield row, score * (1 if match_type == WRITTEN else INFLECTED)
            matches = np.transpose(self._base.alias_phrases.find(batch, reading_keys)).tolist()
            for phrase, start, end, match_type in matches:
                for row in self._base.aliases[phrase].rows if end - start == len(words) else ():
                    score = self._score(form, row, Variant.ALIAS)
                    yield row, score * (1 if match_type == WRITTEN else INFLECTED)

    def _score(self, form: LegalForm | None, row: int, variant: int) -> float:
        """`Tallink OÜ` is not `Tallink AS`."""
        if form not in (None, self._base.entity(row).parsed.form):
            return OTHER_FORM - variant / 100
        if variant == Variant.WHOLE:
            return EXACT if form else WHOLE
        return ALIAS if variant == Variant.ALIAS else VARIANT - variant / 100
