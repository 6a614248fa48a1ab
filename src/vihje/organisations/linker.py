"""The step: generate candidates, score them, choose among overlapping matches, and group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vihje.document import Document, Link, Organisation, Span
from vihje.organisations.candidates import Candidate, Match, generate_candidates
from vihje.organisations.grouping import Mention, group_mentions
from vihje.organisations.knowledge_base import KnowledgeBase
from vihje.organisations.multinationals import (
    doubtful_subsidiaries,
    is_multinational,
    usual_spelling,
)
from vihje.organisations.namesakes import drop_namesakes
from vihje.organisations.passage import Passage, Tagged
from vihje.organisations.variants import Kind, Variant
from vihje.text.base_form import base_form
from vihje.text.languages.organisations import INFLECTIONS
from vihje.text.spelling import WRITTEN

LINK_THRESHOLD, ALTERNATIVE_THRESHOLD = 0.6, 0.02
SUBSIDIARY_CAP = 0.3  # the highest probability of a subsidiary whose foreign parent may be meant
Probabilities = dict[int, float]  # by row of the register


@dataclass(frozen=True)
class Linker:
    knowledge_base: KnowledgeBase
    score: Callable[[Passage, Sequence[Match]], list[Probabilities]]
    has_scores: bool = True
    languages = frozenset(INFLECTIONS)

    def __call__(self, documents: Sequence[Document]) -> list[list[Organisation]]:
        passages = [*map(Passage, documents)]
        found: dict[Passage, list[Match]] = {}
        for language in {passage.language for passage in passages}:
            own = [passage for passage in passages if passage.language == language]
            matches = generate_candidates(self.knowledge_base, own, language)
            found.update(zip(own, matches, strict=True))
        return [self._organisations(passage, found[passage]) for passage in passages]

    def _organisations(self, passage: Passage, matches: list[Match]) -> list[Organisation]:
        """Keep the longest links that do not overlap. Other tagged organisations stay unlinked."""
        scored = self._scored(passage, matches)
        groups = {m.start: group for m in matches if (group := _parent_of(passage, m))}
        mentions, taken = [], set[int]()
        for match, probabilities in sorted(scored, key=lambda pair: pair[0].start - pair[0].end):
            own = range(match.start, match.end)
            if max(probabilities.values(), default=0) >= LINK_THRESHOLD and taken.isdisjoint(own):
                mentions.append(self._linked(passage, match, probabilities))
                taken.update(own)
        by_place = {(match.start, match.end): probabilities for match, probabilities in scored}
        taken.update(at for mention in mentions for at in range(mention.start, mention.end))
        mentions += [
            self._unlinked(passage, tag, by_place)
            for tag in dict.fromkeys(passage.tags.values())
            if tag.name.type == "ORG" and taken.isdisjoint(range(tag.start, tag.end))
        ]
        return group_mentions(passage, [self._as_unit(one, groups) for one in mentions])

    def _scored(self, passage: Passage, matches: list[Match]) -> list[tuple[Match, Probabilities]]:
        stated = drop_namesakes(passage, matches)
        matches = [match for match in matches if match.candidates]
        doubtful = doubtful_subsidiaries(passage, matches) if self.has_scores else set()
        scored = []
        for match, own in zip(matches, self.score(passage, matches), strict=True):
            own = {row: min(p, SUBSIDIARY_CAP) if row in doubtful else p for row, p in own.items()}
            if match.alias and match.alias.is_users:
                own = dict.fromkeys(match.alias.rows, 1.0)
            elif len(coded := stated & match.candidates.keys()) == 1:
                own = dict.fromkeys(coded, 1.0)
            scored.append((match, own))
        return scored

    def _linked(self, passage: Passage, match: Match, probabilities: Probabilities) -> Mention:
        best = match.candidates[max(probabilities, key=probabilities.__getitem__)]
        forms = {at: f for at, f in match.forms.items() if f.abbreviation in best.entity.forms}
        start, end = min([match.start, *forms]), max([match.end - 1, *forms]) + 1
        others = self._alternatives(probabilities)
        referents = [
            replace(
                self.knowledge_base.organisation(row),
                score=self._reported_score(p),
                alternatives=others,
            )
            for row, p in probabilities.items()
            if p >= LINK_THRESHOLD
        ]
        is_whole = len(match.words) > 1 or bool(forms) or best.entity.parsed.kind == Kind.STATE
        is_certain = best.is_well_known or (best.variant <= Variant.FORMER and is_whole)
        form = next(iter(forms.values()), None)
        return Mention(
            start, end, passage.span(start, end), match.words, form, referents, is_certain
        )

    def _unlinked(
        self, passage: Passage, tag: Tagged, by_place: dict[tuple[int, int], Probabilities]
    ) -> Mention:
        name, start, end = tag
        forms = {at: passage.form_at(at) for at in (start, end - 1) if end - start > 1}
        start, end = start + bool(forms.get(start)), end - bool(forms.get(end - 1))
        words = passage.words[tag.start : tag.end]
        base = (
            usual_spelling(passage.keys(words)) or name.base or base_form(words, passage.language)
        )
        others = self._alternatives(by_place.get((start, end), {}))
        return Mention(
            *(tag.start, tag.end, Span(name.start, name.end, passage.text[name.start : name.end])),
            words=passage.words[start:end] or words,
            form=next(filter(None, forms.values()), None),
            referents=[Organisation(base, alternatives=others)],
        )

    def _as_unit(self, mention: Mention, groups: dict[int, Candidate]) -> Mention:
        """`UPM Plywood` gets UPM as its parent, unless the register gives one."""
        own, group = mention.referents[0], groups.get(mention.start)
        if not group or own.parents or own.code == group.entity.code:
            return mention
        if (own.code or mention.form) and not group.is_well_known:
            return mention  # a company in its own right, and perhaps a mere namesake
        parents = [Link(*group.entity[:2]), *self.knowledge_base.parents(group.row)]
        if any(parent.code == own.code for parent in parents):
            return mention
        return replace(mention, referents=[replace(own, parents=parents), *mention.referents[1:]])

    def _alternatives(self, probabilities: Probabilities) -> list[Link] | None:
        return [
            Link(*self.knowledge_base.entity(row)[:2], self._reported_score(p))
            for row, p in sorted(probabilities.items(), key=lambda pair: -pair[1])
            if ALTERNATIVE_THRESHOLD <= p < LINK_THRESHOLD
        ] or None

    def _reported_score(self, probability: float) -> float | None:
        return round(probability, 4) if self.has_scores else None


def _parent_of(passage: Passage, match: Match) -> Candidate | None:
    """The company whose uninflected name begins a longer one, unless that may be a coincidence."""
    if not match.groups or is_multinational(passage.keys(match.words)):
        return None
    is_common_word = passage.are_common(match.words)
    fitting = [
        one
        for one in match.groups
        if one.match_type == WRITTEN and one.variant <= Variant.TRIMMED
        if one.entity.parsed.kind != Kind.ASSOCIATION
        if one.is_well_known or not (is_common_word or one.is_minor)
    ]
    return min(fitting, key=lambda one: (not one.is_well_known, one.variant), default=None)
