"""Gather a document's mentions by organisation, whether or not the register has it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from vihje.document import Organisation, Span
from vihje.organisations.passage import QUOTES, Passage
from vihje.organisations.variants import LONGEST_PART, abbreviates, initials
from vihje.text.languages.legal_forms import LegalForm
from vihje.text.languages.organisations import HOME_COUNTRY, TRADES
from vihje.text.spelling import folded, is_acronym, is_common, is_lower

DEFINITION = re.compile(rf"[{QUOTES}]?\s*\((?:edaspidi|lühendatult|jäljempänä|myöhemmin)?\W{{0,2}}")


@dataclass(frozen=True)
class Mention:
    start: int  # in words
    end: int
    span: Span
    words: list[str]  # of the name itself
    form: LegalForm | None
    referents: list[Organisation]  # what it names by itself; several for a group's alias
    is_certain: bool = False  # keep the link even if this may be short for another mention

    @property
    def is_linked(self) -> bool:
        return bool(self.referents[0].code)


@dataclass(eq=False)
class _Cluster:
    head: Mention
    organisation: Organisation
    spans: list[Span] = field(default_factory=list)


def group_mentions(passage: Passage, mentions: Sequence[Mention]) -> list[Organisation]:
    """Cluster coreferent mentions. The longest start the clusters, and shorter ones join them."""
    groups = _Clusters(passage)
    for mention in sorted(mentions, key=lambda m: (-len(m.words), not m.form, not m.is_linked)):
        groups.add(mention)
    taken = {at for mention in mentions for at in range(mention.start, mention.end)}
    for at, word in enumerate(passage.words if mentions else ()):
        if not word.islower() and at not in taken:
            groups.add_untagged(at)
    organisations = [
        replace(group.organisation, mentions=sorted(group.spans, key=lambda span: span.start))
        for group in groups.groups
    ]
    return sorted(organisations, key=lambda organisation: organisation.mentions[0].start)


class _Clusters:
    def __init__(self, passage: Passage) -> None:
        self.passage, self.language = passage, passage.language
        self.groups: list[_Cluster] = []
        self.by_code: dict[str, _Cluster] = {}
        self.by_acronym: dict[str, _Cluster] = {}  # those that the text defines
        self.by_name: dict[str, dict[_Cluster, None]] = defaultdict(dict)
        self.by_short_name: dict[str, dict[_Cluster, None]] = defaultdict(dict)

    def add(self, mention: Mention) -> None:
        keys = self.passage.keys(mention.words)
        earlier = self._by_defined_acronym(mention.words) or self._antecedent(mention, keys)
        for group in [earlier] if earlier else [self._group(mention, r) for r in mention.referents]:
            group.spans.append(mention.span)
            for key in keys:
                self.by_name[key][group] = None
            for key in self._short_names(mention.words):
                self.by_short_name[key][group] = None
            if acronym := self._acronym_after(mention):
                self.by_acronym[acronym] = group

    def add_untagged(self, at: int) -> None:
        """Add a word that the tagger missed, if it can only be the name of an existing cluster."""
        word, tag = self.passage.words[at], self.passage.tags.get(at)
        group = self._by_defined_acronym([word])
        is_alone = not tag or tag.end - tag.start == 1
        is_other = is_common(word, self.language) or self.passage.is_surname(at)
        if not group and is_alone and not is_other:
            group = self._unique_match(self.passage.keys([word]))
        if group:
            group.spans.append(self.passage.span(at, at + 1))

    def _group(self, mention: Mention, reading: Organisation) -> _Cluster:
        group = self.by_code.get(reading.code or "")
        if not group:
            self.groups.append(group := _Cluster(mention, reading))
        if reading.code:
            self.by_code[reading.code] = group
            if (reading.score or 0) > (group.organisation.score or 0):
                group.head, group.organisation = mention, reading
        return group

    def _by_defined_acronym(self, words: list[str]) -> _Cluster | None:
        if self.by_acronym and len(words) == 1 and is_acronym(words[0]):
            return next(filter(None, map(self.by_acronym.get, self.passage.keys(words))), None)
        return None

    def _antecedent(self, mention: Mention, keys: list[str]) -> _Cluster | None:
        group = None if mention.is_certain else self._unique_match(keys)
        if not group or mention.form not in (None, group.head.form):
            return None
        # The same words may be linked in one sentence and left in doubt in another.
        is_same = len(group.head.words) == len(mention.words) and not group.head.form
        # `Valio` stays apart from its unit `Valio Aimo`.
        is_parent = any(
            p.code == mention.referents[0].code for p in group.organisation.parents or ()
        )
        return None if mention.is_linked and (is_same or is_parent) else group

    def _unique_match(self, keys: list[str]) -> _Cluster | None:
        """The cluster that the closest key leads to, or None if that key is ambiguous."""
        for table in self.by_name, self.by_short_name:
            for key in keys:
                if groups := table.get(key):
                    return next(iter(groups)) if len(groups) == 1 else None
        return None

    def _short_names(self, words: list[str]) -> Iterator[str]:
        names = [*map(folded, words)]
        if len(names) > 1:
            for length in range(1, min(len(names), LONGEST_PART + 1)):
                if names[length - 1] not in HOME_COUNTRY[self.language]:
                    yield " ".join(names[:length])
            if names[0] in TRADES or names[0] in HOME_COUNTRY[self.language] or len(names) > 2:
                yield from self.passage.keys(words[1:])
            yield from (short for short in initials(names, self.language) if len(short) > 2)

    def _acronym_after(self, mention: Mention) -> str | None:
        """As in `Viru Keemia Grupp (VKG)`."""
        passage = self.passage
        opening = DEFINITION.match(passage.text, mention.span.end)
        for at in range(mention.end, min(mention.end + 2, len(passage.words))) if opening else ():
            word = passage.words[at]
            if opening and passage.starts[at] == opening.end() and is_acronym(word):
                short = "".join(letter for letter in word if not is_lower(letter)).lower()
                return short if abbreviates(short, mention.span.text.lower()) else None
        return None
