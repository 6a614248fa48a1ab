"""The step: match, score, choose among overlapping matches, and group."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from vihje.document import Document, Link, Organisation, Span
from vihje.learning.ranker import Ranker
from vihje.organisations.candidates import Finder, Match
from vihje.organisations.codes import settle
from vihje.organisations.evidence import evidence
from vihje.organisations.grouping import Mention, grouped
from vihje.organisations.passage import Passage, Tagged
from vihje.organisations.variants import Kind, Variant
from vihje.text.base_form import base_form
from vihje.text.languages.organisations import INFLECTIONS
from vihje.text.spelling import is_common, is_lower

SCORER = Path(__file__).with_name("scorer")
SURE, PLAUSIBLE = 0.6, 0.02  # the least probability of a link, and of a runner-up
TOO_MANY = 5  # the study's limit on the organisations that a phrase may match
Chances = dict[int, float]  # by row of the register


@dataclass(frozen=True)
class Linker:
    finder: Finder
    scorer: Ranker | None  # without one, the study's rules decide
    languages = frozenset(INFLECTIONS)

    def __call__(self, documents: Sequence[Document]) -> list[list[Organisation]]:
        passages = [*map(Passage, documents)]
        found: dict[Passage, list[Match]] = {}
        for language in {passage.language for passage in passages}:
            own = [passage for passage in passages if passage.language == language]
            found.update(zip(own, self.finder(own, language), strict=True))
        return [grouped(passage, self._mentions(passage, found[passage])) for passage in passages]

    def _mentions(self, passage: Passage, matches: list[Match]) -> list[Mention]:
        """The longest links win their words. The tagger's other organisations stay unlinked."""
        judged = list(zip(matches, self._chances(passage, matches), strict=True))
        mentions, taken = [], set[int]()
        for match, chances in sorted(judged, key=lambda pair: pair[0].start - pair[0].end):
            own = range(match.start, match.end)
            if max(chances.values(), default=0) >= SURE and taken.isdisjoint(own):
                mentions.append(self._linked(passage, match, chances))
                taken.update(own)
        doubts = {(match.start, match.end): chances for match, chances in judged}
        return mentions + [
            self._unlinked(passage, tag, doubts)
            for tag in dict.fromkeys(passage.tags.values())
            if tag.name.type == "ORG" and taken.isdisjoint(range(tag.start, tag.end))
        ]

    def _chances(self, passage: Passage, matches: list[Match]) -> Iterator[Chances]:
        stated = settle(passage, matches, self.finder.register.codes)
        scores = iter(list[float]())
        if self.scorer and (rows := evidence(passage, matches)):
            scores = iter(self.scorer(np.array(rows, np.float32)).tolist())
        for match in matches:
            own = list(islice(scores, len(match.candidates)))
            if match.alias and match.alias.own:
                yield dict.fromkeys(match.alias.rows, 1.0)
            elif len(known := stated & match.candidates.keys()) == 1:
                yield dict.fromkeys(known, 1.0)
            elif self.scorer:
                yield self._shared(list(match.candidates), own)
            else:
                yield _by_rules(passage, match)

    def _shared(self, rows: list[int], scores: list[float]) -> Chances:
        """At most one candidate is right, so they compete: by their odds, and by their size."""
        odds = [score / (1.000001 - score) for score in scores]
        priors = self.finder.register.priors.data
        weights = [one * (priors[row] ** 0.5 + 1e-3) for row, one in zip(rows, odds, strict=True)]
        scale = sum(odds) / (1 + sum(odds)) / (sum(weights) or 1)
        return {row: weight * scale for row, weight in zip(rows, weights, strict=True)}

    def _links(self, chances: Chances) -> dict[int, Link]:
        names, codes = self.finder.register.names, self.finder.register.codes
        return {
            row: Link(names[row], codes[row], round(chance, 4) if self.scorer else None)
            for row, chance in sorted(chances.items(), key=lambda pair: -pair[1])
            if chance >= PLAUSIBLE
        }

    def _linked(self, passage: Passage, match: Match, chances: Chances) -> Mention:
        links = self._links(chances)
        best = match.candidates[next(iter(links))]
        forms = [at for at, form in match.forms.items() if form == best.profile.form]
        start, end = min([match.start, *forms]), max([match.end - 1, *forms]) + 1
        form = best.profile.form if forms else None
        whole = len(match.words) > 1 or best.profile.kind == Kind.STATE
        return Mention(
            *(start, end, passage.span(start, end), match.words, form, ""),
            links=[link for row, link in links.items() if chances[row] >= SURE],
            alternatives=[link for row, link in links.items() if chances[row] < SURE],
            firm=bool(match.alias) or (best.variant <= Variant.FORMER and (whole or bool(form))),
        )

    def _unlinked(
        self, passage: Passage, tag: Tagged, doubts: dict[tuple[int, int], Chances]
    ) -> Mention:
        name, start, end = tag
        forms = {at: passage.form_at(at) for at in (start, end - 1) if end - start > 1}
        start, end = start + bool(forms.get(start)), end - bool(forms.get(end - 1))
        return Mention(
            tag.start,
            tag.end,
            Span(name.start, name.end, passage.text[name.start : name.end]),
            passage.words[start:end] or passage.words[tag.start : tag.end],
            next(filter(None, forms.values()), None),
            name.base or base_form(passage.words[tag.start : tag.end], passage.language),
            alternatives=list(self._links(doubts.get((start, end), {})).values()),
        )


def _by_rules(passage: Passage, match: Match) -> Chances:
    """Common words need a legal form, unless they name an agency. A crowded phrase is dropped."""
    best = min(match.candidates.values(), key=lambda one: one.variant, default=None)
    if not best or (best.variant > Variant.WHOLE and best.crowd > TOO_MANY):
        return {}
    if best.variant != Variant.ALIAS and best.profile.kind != Kind.STATE:
        common = all(is_common(word, passage.language) for word in match.words)
        doubtful = common or all(map(is_lower, match.words))
        if doubtful and not match.forms:
            return {}
    return {best.row: 1.0}
