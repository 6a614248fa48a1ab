"""Which watched companies a story is about, or may be about.

The watch list only filters. Linking to the list alone would give every namesake's news to a client.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vihje.archive.digest.messages import Message
from vihje.archive.digest.watch import Client
from vihje.archive.stored import Stored
from vihje.document import Link, Organisation, Span
from vihje.organisations import KnowledgeBase
from vihje.text.companies import NameFinder, code_spellings, company_key, short_name, split_name
from vihje.text.languages import LANGUAGES
from vihje.text.spelling import is_common, legal_form
from vihje.text.tokens import WORD

MIN_SURE_SCORE = 0.8  # the least probability of a link that is not listed as unsure


class Company(NamedTuple):
    name: str
    code: str | None
    doubt: Message | None = None  # why the story may be about someone else
    parent: str | None = None  # the watched group that it belongs to


class WatchList:
    """The watched companies, resolved in the register or else in the archive's own links."""

    def __init__(
        self, clients: Sequence[Client], linked: KnowledgeBase, register: KnowledgeBase | None
    ) -> None:
        self.notes: list[tuple[Client, Message]] = []
        self._bases, self._register = [*filter(None, [register, linked])], register
        self._by_code, self._by_key = dict[str, Company](), defaultdict[str, list[Company]](list)
        self._names: list[tuple[str, Company, bool]] = []  # and whether the name is whole
        aliases = self._bases[0].aliases_by_code()
        named = (base.by_name([client.name for client in clients]) for base in self._bases)
        for client, *found in zip(clients, *named, strict=True):
            for company in self._resolve(client, next(filter(None, found), [])):
                if company.code:
                    self._by_code.setdefault(company.code, company)
                short = " ".join(short_name(split_name(company.name)[0]))
                whole = company.name, client.name, *aliases.get(company.code or "", ())
                self._names += [(name, company, True) for name in dict.fromkeys(whole) if name]
                if short != " ".join(split_name(company.name)[0]):
                    self._names.append((short, company, False))
                self._by_key[company_key(company.name)].append(company)
        self._finder = NameFinder(name for name, *_ in self._names)

    def matches(self, story: Stored) -> Iterator[tuple[int | None, Organisation, Company]]:
        """Yield each watched company in a story, after its organisation's index and record."""
        hits = [*self._name_hits(story)]
        for index, (found, correction) in enumerate(story.organisations):
            spans = found.all_mentions
            own = [(n, span) for n, span in hits if any(_starts_within(one, span) for one in spans)]
            hits = [hit for hit in hits if hit not in own]
            if not correction.removed:
                name_ids = {n for n, span in own if any(_is_same_name(one, span) for one in spans)}
                companies = self._companies(found, sorted(name_ids), bool(correction.link))
                yield from ((index, found, company) for company in companies)
        document = story.analysed
        tagged = [*(document.title_names or ()), *(document.names or ())]
        for number, span in hits:
            is_alone = all(
                _is_same_name(name, span) for name in tagged if _starts_within(name, span)
            )
            if is_alone and _is_name(span.text, document.language):
                company = self._names[number][1]
                found = Organisation(company.name, mentions=[] if span.field else [span])
                yield None, found, company._replace(doubt=Message("untagged", name=span.text))

    def _resolve(self, client: Client, named: list[Organisation]) -> list[Company]:
        """Where the name and the code of a row disagree, the name decides."""
        codes = client.code, *code_spellings(client.code)
        by_code = next(filter(None, (b.by_code(code) for b in self._bases for code in codes)), None)
        has_code = sum(map(str.isdigit, client.code)) == 8  # and not a customer number
        is_respelled = by_code and has_code and by_code.code not in codes[:2]
        doubt, note = None, None
        if by_code and (not client.name or _agrees(client.name, by_code, named)):
            if is_respelled and not (client.name or self._register):
                doubt = Message("estonian_code", name=client.code)
            named = [by_code]
        elif by_code and has_code and not is_respelled:
            note = Message("wrong_code", name=by_code.name)
            if not named:
                named, doubt = [by_code], Message("other_name", name=client.name)
        elif has_code and self._register:
            note = Message("unknown_code")
        if len(named) > 1:
            doubt = Message("several", name=client.name)
        if self._register and client.name and not (note or named):
            note = Message("missing")
        statuses = (Message(f"status.{one.status}") for one in named if one.status and not doubt)
        self.notes += [(client, one) for one in filter(None, [note, *statuses])]
        companies = [Company(one.name, one.code, doubt) for one in named]
        if not named or (by_code in named and note):
            companies.append(Company(client.name, codes[1] if has_code and not by_code else None))
        return companies

    def _name_hits(self, story: Stored) -> Iterator[tuple[int, Span]]:
        document = story.analysed
        for field, text in (None, document.text), ("title", document.title):
            for number, span in self._finder.find(text, document.language):
                yield number, Span(span.start, span.end, span.text, field=field)

    def _companies(
        self, found: Organisation, name_ids: list[int], is_decided: bool
    ) -> Iterator[Company]:
        weak = None
        if found.code and found.score is not None and found.score < MIN_SURE_SCORE:
            weak = Message("weak", percent=round(100 * found.score))
        current = self._register and self._register.by_code(found.code)
        parents = (current and current.parents) or found.parents or ()
        parent = next(filter(None, map(self._watched, parents)), None)
        if watched := self._by_code.get(found.code or ""):
            yield Company(found.name, found.code, watched.doubt or weak, parent and parent.name)
        elif parent:
            yield Company(found.name, found.code, parent.doubt or weak, parent.name)
        for watched in filter(None, map(self._watched, found.alternatives or ())):
            doubt = Message("rival", name=found.name) if found.code else Message("alternative")
            yield watched._replace(doubt=doubt)
        names = [(one.name, one, True) for one in self._by_key.get(company_key(found.name), ())]
        for name, company, is_whole in [*names, *(self._names[number] for number in name_ids)]:
            if not (_has_other_form(name, found.name) or _has_other_form(company.name, found.name)):
                if is_whole and not company.code:
                    yield Company(found.name, found.code, weak)
                elif not (found.code or is_decided):
                    yield company._replace(doubt=Message("unlinked", name=found.name))

    def _watched(self, link: Link) -> Company | None:
        named = self._by_key.get(company_key(link.name), ())
        by_name = (one for one in named if not (one.code and link.code))
        fitting = (one for one in by_name if not _has_other_form(one.name, link.name))
        return self._by_code.get(link.code) or next(fitting, None)


def _agrees(name: str, by_code: Organisation, named: list[Organisation]) -> bool:
    """Whether a name on the list is that of the company with its code, or is short for it."""
    ours, theirs = ({*map(company_key, split_name(one)[0])} for one in (name, by_code.name))
    if not named:
        return ours <= theirs or theirs <= ours
    is_short = ours < theirs and not split_name(name)[1]
    return is_short or any(one.code == by_code.code for one in named)


def _has_other_form(name: str, other: str) -> bool:
    return len({split_name(name)[1], split_name(other)[1]} - {None}) > 1


def _starts_within(outer: Span, inner: Span) -> bool:
    return outer.field == inner.field and outer.start <= inner.start < outer.end


def _is_same_name(outer: Span, inner: Span) -> bool:
    """Whether the outer span adds nothing to the inner one but a legal form."""
    others = WORD.findall(outer.text.replace(inner.text, " "))
    return all(legal_form(word, "fi") or legal_form(word, "et") for word in others)


def _is_name(text: str, language: str | None) -> bool:
    """Common words with one capital are not a name: `Tere` and `Uus maja` may begin a sentence."""
    if language not in LANGUAGES:
        return True
    words = WORD.findall(text)
    has_capitals = any(word[0].isupper() for word in words[1:])
    return has_capitals or not all(is_common(word, language) for word in words)
