"""What people have decided of a document: kept apart from the findings, and laid over them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from vihje.archive.database import to_json
from vihje.document import Document, Event, Organisation, Sentiment, Subject

# The layers whose decisions can be exported, and the corrections that are data for each.
TRAINABLE = {
    "subjects": (),
    "organisations": ("link",),
    "sentiment": ("sentiment", "events"),
    "events": ("events",),
}


class Verdict(NamedTuple):
    accepted: bool
    label: str | None = None


class Correction(NamedTuple):
    """Of an organisation. What is None has not been decided."""

    original: Organisation  # as it was analysed then, by whose mentions it is known
    link: Sequence[str | None] | None = None  # a name, and a code unless it is in no register
    sentiment: str | None = None
    events: Sequence[str] | None = None  # all the kinds that hold
    removed: bool | None = None  # it is no organisation

    def apply(self, found: Organisation) -> Organisation:
        if self.link:
            name, code = self.link
            if code != found.code:
                found = replace(found, status=None, parents=None)
            found = replace(found, name=name or "", code=code, score=1.0, alternatives=None)
        if self.sentiment:
            sentence = found.sentiment.sentence if found.sentiment else None
            found = replace(found, sentiment=Sentiment(self.sentiment, 1.0, sentence))
        if self.events is not None:
            said = {event.kind: event.sentence for event in found.events or []}
            found = replace(found, events=[Event(one, 1.0, said.get(one)) for one in self.events])
        return found


@dataclass(frozen=True)
class Decisions:
    subjects: Mapping[str, Verdict] = field(default_factory=dict)  # by URI
    corrections: Sequence[Correction] = ()
    marks: frozenset[str] = frozenset()

    @classmethod
    def from_json(cls, stored: str | None) -> Self:
        if not stored:
            return cls()
        parts = json.loads(stored)
        originals = Document.from_record({"text": "", "organisations": parts["organisations"]})
        corrections = zip(originals.organisations or [], parts["corrections"], strict=True)
        return cls(
            {uri: Verdict(*verdict) for uri, verdict in parts["subjects"].items()},
            [Correction(original, *rest) for original, rest in corrections],
            frozenset(parts.get("marks", ())),
        )

    def to_json(self) -> str | None:
        if not (self.subjects or self.corrections or self.marks):
            return None
        originals = Document("", organisations=[one.original for one in self.corrections])
        parts = {
            "subjects": self.subjects,
            "organisations": originals.to_record()["organisations"],
            "corrections": [one[1:] for one in self.corrections],
            "marks": sorted(self.marks),
        }
        return to_json(parts)

    def with_verdict(self, uri: str, verdict: Verdict | None) -> Self:
        verdicts = {**self.subjects, uri: verdict}
        return replace(self, subjects={uri: one for uri, one in verdicts.items() if one})

    def with_correction(self, earlier: Correction, later: Correction) -> Self:
        others = [one for one in self.corrections if one is not earlier]
        is_empty = later == Correction(later.original)
        return replace(self, corrections=others if is_empty else [*others, later])

    def apply(self, document: Document) -> Document:
        if self.corrections:
            kept = [own.apply(found) for found, own in self.pair(document) if not own.removed]
            document = replace(document, organisations=kept)
        if self.subjects or document.rejected_subjects:
            judged = list(self._judged(document))
            subjects = [subject for subject, is_rejected in judged if not is_rejected]
            rejected = [subject for subject, is_rejected in judged if is_rejected]
            document = replace(document, subjects=subjects, rejected_subjects=rejected or None)
        return document

    def pair(self, document: Document) -> list[tuple[Organisation, Correction]]:
        """Each organisation with its correction, if only an empty one. None is left out."""
        found = document.organisations or []
        pairs = [(one, Correction(one)) for one in found]
        places = counterparts([one.original for one in self.corrections], found)
        for at, correction in zip(places, self.corrections, strict=True):
            if at is None:
                pairs.append((correction.original, correction))
            else:
                pairs[at] = found[at], correction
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
        corrected = [
            own.apply(replace(found, sentiment=None, events=None))
            for found, own in self.pair(document)
            if not own.removed and any(getattr(own, name) is not None for name in TRAINABLE[layer])
        ]
        return replace(bare, organisations=corrected) if corrected else None

    def _judged(self, document: Document) -> Iterator[tuple[Subject, bool]]:
        """The suggested subjects and then the added ones, each with whether it is rejected."""
        brought = {one.uri or one.label: one for one in document.rejected_subjects or []}
        subjects = {one.uri or one.label: one for one in document.subjects or []}
        added = {uri: Subject(uri, verdict.label) for uri, verdict in self.subjects.items()}
        for key, subject in (subjects | added | brought | subjects).items():
            verdict = self.subjects.get(key or "")
            yield subject, not verdict.accepted if verdict else key in brought


def counterparts(ours: Sequence[Organisation], theirs: Sequence[Organisation]) -> list[int | None]:
    """Which of another analysis's organisations each is. The closest pairs are settled first."""
    holders = defaultdict[object, list[int]](list)
    for at, other in enumerate(theirs):
        for feature in _features(other):
            holders[feature].append(at)
    shared = Counter(
        (i, j) for i, one in enumerate(ours) for f in _features(one) for j in holders[f]
    )
    found: list[int | None] = [None] * len(ours)
    taken = set()
    for i, j in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        if found[i] is None and j not in taken:
            found[i] = j
            taken.add(j)
    return found


def _features(one: Organisation) -> set[object]:
    starts = (("start", span.field, span.start) for span in one.all_mentions)
    ends = (("end", span.field, span.end) for span in one.all_mentions)
    return {one.code or one.name, *starts, *ends}
