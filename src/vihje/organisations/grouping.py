"""Gather a document's mentions by organisation, whether or not the register has it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vihje.document import Link, Organisation, Span
from vihje.organisations.passage import QUOTES, Passage
from vihje.organisations.variants import LONGEST_PART, initials
from vihje.text.languages.legal_forms import LegalForm
from vihje.text.languages.organisations import HOME, TRADES
from vihje.text.spelling import folded, is_acronym, is_common, is_lower, readings

DEFINITION = re.compile(rf"[{QUOTES}]?\s*\((?:edaspidi|lühendatult|jäljempänä|myöhemmin)?\W{{0,2}}")


@dataclass(frozen=True)
class Mention:
    start: int  # in words
    end: int
    span: Span
    words: list[str]  # of the name itself
    form: LegalForm | None
    name: str = ""  # to go by if it is not linked
    links: Sequence[Link] = ()  # several for an alias of a group
    alternatives: Sequence[Link] = ()
    is_firm: bool = False  # whether the link stands, even if this may be short for another mention


@dataclass(eq=False)
class _Group:
    head: Mention
    link: Link | None
    spans: list[Span] = field(default_factory=list)

    def organisation(self) -> Organisation:
        spans = sorted(self.spans, key=lambda span: span.start)
        others = list(self.head.alternatives) or None
        if not self.link:
            return Organisation(self.head.name, None, None, spans, others)
        return Organisation(self.link.name, self.link.code, self.link.score, spans, others)


def group_mentions(passage: Passage, mentions: Sequence[Mention]) -> list[Organisation]:
    """The fullest mentions found the groups, and the shorter ones join them."""
    groups = _Groups(passage)
    for mention in sorted(mentions, key=lambda m: (-len(m.words), not m.form, not m.links)):
        groups.add(mention)
    taken = {at for mention in mentions for at in range(mention.start, mention.end)}
    for at, word in enumerate(passage.words):
        if not word.islower() and at not in taken:
            groups.add_unnoticed(at)
    organisations = [group.organisation() for group in groups.groups]
    return sorted(organisations, key=lambda organisation: organisation.mentions[0].start)


class _Groups:
    def __init__(self, passage: Passage) -> None:
        self.passage, self.language = passage, passage.language
        self.groups: list[_Group] = []
        self.by_code: dict[str, _Group] = {}
        self.defined: dict[str, _Group] = {}
        self.whole: dict[str, dict[_Group, None]] = defaultdict(dict)
        self.short: dict[str, dict[_Group, None]] = defaultdict(dict)

    def add(self, mention: Mention) -> None:
        keys = self._keys(mention.words)
        earlier = self._definer(mention.words) or (
            not mention.is_firm and self._fuller(mention, keys)
        )
        groups = [earlier] if earlier else [self._group(mention, link) for link in mention.links]
        for group in groups or [self._group(mention, None)]:
            group.spans.append(mention.span)
            for key in keys:
                self.whole[key][group] = None
            for key in self._shortened(mention.words):
                self.short[key][group] = None
            if acronym := self._acronym_after(mention):
                self.defined[acronym] = group

    def add_unnoticed(self, at: int) -> None:
        """A word that the tagger missed or mistook, but which is a name in use and no other."""
        word, tag = self.passage.words[at], self.passage.tags.get(at)
        group = self._definer([word])
        alone = not tag or tag.end - tag.start == 1
        if (
            not group
            and alone
            and not (is_common(word, self.language) or self.passage.is_surname(at))
        ):
            group = _only(self._keys([word]), self.whole, self.short)
        if group:
            group.spans.append(self.passage.span(at, at + 1))

    def _group(self, mention: Mention, link: Link | None) -> _Group:
        group = self.by_code.get(link.code) if link else None
        if not group:
            self.groups.append(group := _Group(mention, link))
        if link:
            self.by_code[link.code] = group
            if group.link and (link.score or 0) > (group.link.score or 0):
                group.head, group.link = mention, link
        return group

    def _definer(self, words: list[str]) -> _Group | None:
        if self.defined and len(words) == 1 and is_acronym(words[0]):
            return next(filter(None, map(self.defined.get, self._keys(words))), None)
        return None

    def _fuller(self, mention: Mention, keys: list[str]) -> _Group | None:
        group = _only(keys, self.whole, self.short)
        if group and mention.form and mention.form != group.head.form:
            return None
        # The same words may be linked in one sentence and left in doubt in another.
        same = group and len(group.head.words) == len(mention.words) and not group.head.form
        return None if same and mention.links else group

    def _keys(self, words: list[str]) -> list[str]:
        start = [*map(folded, words[:-1])]
        return [" ".join([*start, last]) for last in readings(words[-1], self.language)]

    def _shortened(self, words: list[str]) -> Iterator[str]:
        names = [*map(folded, words)]
        if len(names) > 1:
            for length in range(1, min(len(names), LONGEST_PART + 1)):
                if names[length - 1] not in HOME[self.language]:
                    yield " ".join(names[:length])
            if names[0] in TRADES or names[0] in HOME[self.language] or len(names) > 2:
                yield from self._keys(words[1:])
            yield from (short for short in initials(names, self.language) if len(short) > 2)

    def _acronym_after(self, mention: Mention) -> str | None:
        """As in `Viru Keemia Grupp (VKG)`. Its letters must be in the name, and in that order."""
        passage = self.passage
        opening = DEFINITION.match(passage.text, mention.span.end)
        for at in range(mention.end, min(mention.end + 2, len(passage.words))) if opening else ():
            word = passage.words[at]
            if opening and passage.starts[at] == opening.end() and is_acronym(word):
                short = "".join(letter for letter in word if not is_lower(letter)).lower()
                letters = iter(mention.span.text.lower())
                return short if all(letter in letters for letter in short) else None
        return None


def _only(keys: list[str], *tables: dict[str, dict[_Group, None]]) -> _Group | None:
    """The one group that the closest key leads to. A name that two share is neither's."""
    for table in tables:
        for key in keys:
            if groups := table.get(key):
                return next(iter(groups)) if len(groups) == 1 else None
    return None
