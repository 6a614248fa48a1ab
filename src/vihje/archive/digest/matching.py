"""Which companies of a watch list a found organisation is, or may be."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from vihje.archive.digest.watch import Client
from vihje.archive.facets import is_called
from vihje.document import Link, Organisation
from vihje.organisations.reading import Entry
from vihje.organisations.variants import Variant, profile, variants, words_of

SURE = 0.8  # the least probability of a link that is not listed apart
START = 2  # letters of a name, which no inflection changes


@dataclass(frozen=True)
class Match:
    """`doubt` says why the story may be on someone else, and is empty if there is no reason."""

    name: str
    code: str | None
    doubt: str = ""


class WatchList:
    """It only filters. Linking to a list alone would give every namesake's news to a client."""

    def __init__(self, clients: Iterable[Client]) -> None:
        self._by_code: dict[str, Client] = {}
        self._by_name = defaultdict[str, list[tuple[Client, Variant]]](list)
        self._bare = defaultdict[str, list[str]](list)  # names with no code or legal form
        for client in clients:
            if not (client.codes or (known := profile(client.name)).form):
                self._bare[" ".join(known.words)[:START]].append(client.name)
            for code in filter(None, (*client.codes, client.code)):
                self._by_code.setdefault(code, client)
            for written, variant in _ways(client.name).items():
                self._by_name[written].append((client, variant))

    def matches(self, found: Organisation, is_decided: bool, language: str | None) -> list[Match]:
        """The clients that it is or may be, each once. A person's link leaves no doubt."""
        matches = [*self._linked(found)]
        if not (matches or (is_decided and not found.code)):
            matches += self._called(found, language) or self._named(found)
        for other in found.alternatives or []:
            was = f"linked to {found.name}" if found.code else "not linked"
            doubt = f"{was}, but may be this one{_chance(other.score)}"
            matches += [replace(match, doubt=doubt) for match in self._linked(other)]
            if not any(self._linked(other)):
                matches += [replace(m, doubt=doubt) for m in self._named(other) if not m.doubt]
        return [*{match.code or match.name: match for match in reversed(matches)}.values()]

    def _linked(self, link: Organisation | Link) -> Iterator[Match]:
        if not (client := self._by_code.get(link.code or "")):
            return
        doubt = _weakness(link)
        if client.is_ambiguous:
            doubt = f"the register has several called {client.name}"
        elif link.code not in (client.code, *client.codes[:1]):  # eight digits, read as Finnish
            if not client.name and client.code.isdigit() and len(client.code) == 8:
                doubt = f"the list has {client.code}, which may be an Estonian code"
            elif client.name and _ways(client.name).keys().isdisjoint(_ways(link.name)):
                return
        yield Match(link.name, link.code, doubt)

    def _called(self, found: Organisation, language: str | None) -> list[Match]:
        """A bare name on the list means whom the text calls so."""
        starts = {" ".join(words_of(mention.text))[:START] for mention in found.mentions}
        names = (name for start in starts for name in self._bare.get(start, ()))
        is_client = any(is_called(found, name, language) for name in names)
        return [Match(found.name, found.code, _weakness(found))] if is_client else []

    def _named(self, found: Organisation | Link) -> Iterator[Match]:
        form = profile(found.name).form
        for written, theirs in _ways(found.name).items():
            for client, ours in self._by_name.get(written, ()):
                own_form = profile(client.name).form
                is_same = max(ours, theirs) <= Variant.LEMMA
                if (form and own_form and form != own_form) or min(ours, theirs) > Variant.LEMMA:
                    continue
                if is_same and not client.codes:
                    yield Match(found.name, found.code, _weakness(found))
                elif not found.code:
                    doubt = f"not linked; the text says {found.name}"
                    yield Match(client.name, next(iter(client.codes), None), doubt)
                elif is_same or (not client.codes and ours < theirs):
                    doubt = f"the list has {client.name} {client.code}".strip()
                    yield Match(found.name, found.code, doubt)


def _ways(name: str) -> dict[str, Variant]:
    """The name, and the short forms that still are hardly anyone else's."""
    ways = variants(Entry(name, ""), profile(name))
    return {written: variant for written, variant in ways.items() if variant <= Variant.COMPOUND}


def _weakness(link: Organisation | Link) -> str:
    is_weak = link.code and link.score is not None and link.score < SURE
    return f"a weak link{_chance(link.score)}" if is_weak else ""


def _chance(score: float | None) -> str:
    return "" if score is None else f" ({score:.0%})"
