"""Finding organisations by what a person types: a name in any form, its beginning, or a code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from rapidfuzz import distance, process

from vihje.organisations.linker import Linker
from vihje.organisations.variants import Profile, Variant, profile
from vihje.text.languages.organisations import INFLECTIONS
from vihje.text.spelling import WRITTEN, reading_keys
from vihje.text.words import Words

# The scores of the ways to match. Those down to ALIAS may be certain.
EXACT, WHOLE, ALIAS, VARIANT, OTHER_FORM, BEGINNING, TYPO, INSIDE, PART = (
    1.0, 0.95, 0.92, 0.85, 0.75, 0.6, 0.55, 0.45, 0.4
)  # fmt: skip
INFLECTED = 0.9  # what is left of a score when a word is not written as registered
LONGEST = 300  # characters of a query that are read
NAMESAKES = 100
CODE = re.compile(r"(?:FI|EE)?(\d{7})-?(\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Hit:
    name: str
    code: str
    score: float  # from 0 to 1
    certain: bool  # the query is its code, whole name or alias, and no other's


class RegisterSearch:
    """An index of a linker's register, to make once and then call from any thread."""

    def __init__(self, linker: Linker) -> None:
        self._register, self._aliases = linker.finder.register, linker.finder.aliases
        # One text of a line each, the largest first, in which a scan can stop at its first finds.
        self._rows = np.argsort(-self._register.priors, kind="stable")
        names, codes = list(self._register.names), list(self._register.codes)
        self._keys = [" ".join(profile(names[row]).words) for row in self._rows.tolist()]
        pairs = zip(self._keys, self._rows.tolist(), strict=True)
        lines = [f"\n {key} \t{codes[row].lower()}\t" for key, row in pairs]
        self._text, self._ends = "".join(lines), np.cumsum([*map(len, lines)])

    def __call__(self, query: str, limit: int = 10) -> list[Hit]:
        register, best = self._register, dict[int, float]()
        for row, score in self._matches(" ".join(query[:LONGEST].split()), limit):
            best[row] = max(round(score, 3), best.get(row, 0))
        if max(best.values(), default=0) > PART:
            best = {row: score for row, score in best.items() if score > PART}
        rows = sorted(best, key=lambda row: (-best[row], -register.priors[row], row))
        first, second, *_ = *(best[row] for row in rows), 0, 0
        certain = first >= ALIAS and second < (EXACT if first == EXACT else ALIAS)
        return [
            Hit(register.names[row], register.codes[row], best[row], certain and not at)
            for at, row in enumerate(rows[:limit])
        ]

    def _matches(self, query: str, limit: int) -> Iterator[tuple[int, float]]:
        asked = profile(query)
        if not asked.words:
            return
        digits = CODE.fullmatch(query.replace(" ", ""))
        for code in [digits.expand(r"\1\2"), digits.expand(r"\1-\2")] if digits else [query]:
            yield from ((row, EXACT) for row in self._scan(f"\t{code.lower()}\t", limit))
        key = " ".join(asked.words)
        for row in self._scan(f"\n {key} \t", NAMESAKES):
            yield row, self._score(asked, row, Variant.WHOLE)
        yield from self._filed(asked)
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

    def _filed(self, asked: Profile) -> Iterator[tuple[int, float]]:
        """By the linker's own index, which knows short forms, former names and inflection."""
        for language in INFLECTIONS:
            words = Words.of([asked.words], language)
            for phrase, start, end, fit in np.transpose(
                self._register.phrases.find(words, reading_keys)
            ):
                share = (end - start) / len(asked.words)
                for row, variant, _ in self._register.holders_of(phrase):
                    score = self._score(asked, row, variant) if share == 1 else PART * share
                    if share == 1 or variant == Variant.WHOLE:
                        yield row, float(score) * (1 if fit == WRITTEN else INFLECTED)
            for phrase, start, end, fit in np.transpose(
                self._aliases.phrases.find(words, reading_keys)
            ):
                if end - start == len(asked.words):
                    score = ALIAS * (1 if fit == WRITTEN else INFLECTED)
                    for row in self._aliases.aliases[phrase].rows:
                        yield row, score if self._agrees(asked, row) else OTHER_FORM

    def _score(self, asked: Profile, row: int, variant: int) -> float:
        if not self._agrees(asked, row):
            return OTHER_FORM - variant / 100
        if variant == Variant.WHOLE:
            return EXACT if asked.form else WHOLE
        return VARIANT - variant / 100

    def _agrees(self, asked: Profile, row: int) -> bool:
        """`Tallink OÜ` is not `Tallink AS`."""
        return asked.form in (None, profile(self._register.names[row]).form)


Search = RegisterSearch
