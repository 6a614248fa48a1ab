"""What people have decided of a document: kept apart from the findings, and laid over them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from vihje.archive.database import dumped
from vihje.document import Document, Organisation, Sentiment, Subject

TRAINABLE = ("subjects", "organisations", "sentiment")


class Verdict(NamedTuple):
    accepted: bool
    label: str | None = None


@dataclass(frozen=True)
class Ruling:
    """On an organisation, which is known by its mentions: the next analysis may rename it."""

    seen: Organisation  # as it was analysed then
    link: tuple[str, str | None] | None = None  # a name, and a code unless it is in no register
    sentiment: str | None = None

    def name_for(self, code: str | None) -> str:
        """The register's, if analysis considered that code; with no code, the text's own."""
        seen = self.seen
        names = {one.code: one.name for one in seen.alternatives or []} | {seen.code: seen.name}
        return names.get(code) or (seen.mentions[0].text if seen.mentions else seen.name)

    def applied(self, found: Organisation) -> Organisation:
        if self.link:
            name, code = self.link
            found = replace(found, name=name, code=code, score=1.0, alternatives=None)
        if self.sentiment:
            sentence = found.sentiment.sentence if found.sentiment else None
            found = replace(found, sentiment=Sentiment(self.sentiment, 1.0, sentence))
        return found


@dataclass(frozen=True)
class Decisions:
    subjects: Mapping[str, Verdict] = field(default_factory=dict)  # by URI
    rulings: Sequence[Ruling] = ()

    @classmethod
    def loaded(cls, stored: str | None) -> Self:
        if not stored:
            return cls()
        parts = json.loads(stored)
        seen = Document.from_record({"text": "", "organisations": parts["organisations"]})
        rulings = zip(seen.organisations or [], parts["rulings"], strict=True)
        return cls(
            {uri: Verdict(*verdict) for uri, verdict in parts["subjects"].items()},
            [Ruling(one, link and tuple(link), label) for one, (link, label) in rulings],
        )

    def dumped(self) -> str | None:
        if not (self.subjects or self.rulings):
            return None
        seen = Document("", organisations=[ruling.seen for ruling in self.rulings]).to_record()
        parts: dict[str, Any] = {"subjects": self.subjects, "organisations": seen["organisations"]}
        return dumped(parts | {"rulings": [(one.link, one.sentiment) for one in self.rulings]})

    def with_verdict(self, uri: str, verdict: Verdict | None) -> Self:
        verdicts = {**self.subjects, uri: verdict}
        return replace(self, subjects={uri: one for uri, one in verdicts.items() if one})

    def with_ruling(self, earlier: Ruling, later: Ruling) -> Self:
        others = [ruling for ruling in self.rulings if ruling is not earlier]
        return replace(self, rulings=[*others, later] if later.link or later.sentiment else others)

    def applied(self, document: Document) -> Document:
        if self.rulings:
            ruled = [ruling.applied(found) for found, ruling in self.paired(document)]
            document = replace(document, organisations=ruled)
        if self.subjects or document.rejected_subjects:
            judged = list(self._judged(document))
            kept = [subject for subject, is_rejected in judged if not is_rejected]
            rejected = [subject for subject, is_rejected in judged if is_rejected]
            document = replace(document, subjects=kept, rejected_subjects=rejected or None)
        return document

    def paired(self, document: Document) -> list[tuple[Organisation, Ruling]]:
        """Each organisation with its ruling, if only an empty one. No ruling is left out."""
        found = document.organisations or []
        pairs = [(one, Ruling(one)) for one in found]
        places = counterparts([ruling.seen for ruling in self.rulings], found)
        for at, ruling in zip(places, self.rulings, strict=True):
            if at is None:
                pairs.append((ruling.seen, ruling))
            else:
                pairs[at] = found[at], ruling
        return pairs

    def as_gold(self, document: Document, layer: str) -> Document | None:
        """The document with only what people decided of a layer, if they decided anything."""
        bare = Document(document.text, document.id, document.language, document.metadata)
        if layer == "subjects":
            judged: dict[bool, list[Subject]] = {True: [], False: []}
            for uri, verdict in self.subjects.items():
                judged[verdict.accepted].append(Subject(uri, verdict.label))
            gold = replace(bare, subjects=judged[True], rejected_subjects=judged[False])
            return gold if self.subjects else None
        ruled = [
            ruling.applied(replace(found, sentiment=None))
            for found, ruling in self.paired(document)
            if (ruling.sentiment if layer == "sentiment" else ruling.link)
        ]
        return replace(bare, organisations=ruled) if ruled else None

    def _judged(self, document: Document) -> Iterator[tuple[Subject, bool]]:
        """The suggested subjects and then the added ones, each with whether it is rejected."""
        brought = {one.uri or one.label: one for one in document.rejected_subjects or []}
        subjects = {one.uri or one.label: one for one in document.subjects or []}
        added = {uri: Subject(uri, verdict.label) for uri, verdict in self.subjects.items()}
        for key, subject in (subjects | added | brought | subjects).items():
            verdict = self.subjects.get(key or "")
            yield subject, not verdict.accepted if verdict else key in brought


def counterparts(ours: Sequence[Organisation], theirs: Sequence[Organisation]) -> list[int | None]:
    """Which of another analysis's organisations each is: that with most of its mentions' bounds."""
    holders = defaultdict[object, list[int]](list)
    for at, other in enumerate(theirs):
        for mark in _marks(other):
            holders[mark].append(at)
    found, taken = list[int | None](), set[int | None]()
    for one in ours:
        shared = Counter(at for mark in _marks(one) for at in holders[mark] if at not in taken)
        found.append(max(sorted(shared), key=shared.__getitem__, default=None))
        taken.add(found[-1])
    return found


def _marks(one: Organisation) -> set[object]:
    bounds = (bound for span in one.mentions for bound in [("from", span.start), ("to", span.end)])
    return {one.code or one.name, *bounds}
