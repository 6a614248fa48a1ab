"""A reviewer's decisions on a document. They are stored apart and applied over the findings."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from vihje.archive.database import to_json
from vihje.document import Document, Event, Organisation, Sentiment, Subject

# The layers whose decisions can be exported, and the `Correction` fields that each exports.
TRAINABLE = {
    "subjects": (),
    "organisations": ("link",),
    "sentiment": ("sentiment", "events"),
    "events": ("events",),
}


class SubjectDecision(NamedTuple):
    accepted: bool
    label: str | None = None


class Correction(NamedTuple):
    """A reviewer's changes to one organisation. A field that is None has not been decided."""

    original: Organisation  # as found at the time; later analyses are matched to it by mentions
    link: Sequence[str | None] | None = None  # a name, and a code unless it is in no register
    sentiment: str | None = None
    events: Sequence[str] | None = None  # the complete list of event kinds
    removed: bool | None = None  # whether it was a false finding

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
            evidence = {event.kind: event.sentence for event in found.events or []}
            found = replace(found, events=[Event(k, 1.0, evidence.get(k)) for k in self.events])
        return found


@dataclass(frozen=True)
class Decisions:
    subjects: Mapping[str, SubjectDecision] = field(default_factory=dict)  # by URI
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
            {uri: SubjectDecision(*decision) for uri, decision in parts["subjects"].items()},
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

    def with_subject(self, uri: str, decision: SubjectDecision | None) -> Self:
        decisions = {**self.subjects, uri: decision}
        return replace(self, subjects={uri: one for uri, one in decisions.items() if one})

    def with_correction(self, earlier: Correction, later: Correction) -> Self:
        others = [one for one in self.corrections if one is not earlier]
        is_empty = later == Correction(later.original)
        return replace(self, corrections=others if is_empty else [*others, later])

    def apply(self, document: Document) -> Document:
        if self.corrections:
            kept = [fix.apply(found) for found, fix in self.pair(document) if not fix.removed]
            document = replace(document, organisations=kept)
        if self.subjects or document.rejected_subjects:
            judged = list(self._judged(document))
            subjects = [subject for subject, is_rejected in judged if not is_rejected]
            rejected = [subject for subject, is_rejected in judged if is_rejected]
            document = replace(document, subjects=subjects, rejected_subjects=rejected or None)
        return document

    def pair(self, document: Document) -> list[tuple[Organisation, Correction]]:
        """Pair each organisation with its correction, which may be empty. Keep unmatched ones."""
        found = document.organisations or []
        pairs = [(one, Correction(one)) for one in found]
        places = align([one.original for one in self.corrections], found)
        for at, correction in zip(places, self.corrections, strict=True):
            if at is None:
                pairs.append((correction.original, correction))
            else:
                pairs[at] = found[at], correction
        return pairs

    def as_gold(self, document: Document, layer: str) -> Document | None:
        """Return the document with only the decisions on a layer, or None if there are none."""
        bare = Document(document.text, document.id, document.language, document.metadata)
        if layer == "subjects":
            judged: dict[bool, list[Subject]] = {True: [], False: []}
            for uri, decision in self.subjects.items():
                judged[decision.accepted].append(Subject(uri, decision.label))
            gold = replace(bare, subjects=judged[True], rejected_subjects=judged[False])
            return gold if self.subjects else None
        corrected = [
            fix.apply(replace(found, sentiment=None, events=None))
            for found, fix in self.pair(document)
            if not fix.removed and any(getattr(fix, name) is not None for name in TRAINABLE[layer])
        ]
        return replace(bare, organisations=corrected) if corrected else None

    def _judged(self, document: Document) -> Iterator[tuple[Subject, bool]]:
        """Yield the suggested and then the added subjects, each with whether it is rejected."""
        rejected_in_input = {one.uri or one.label: one for one in document.rejected_subjects or []}
        subjects = {one.uri or one.label: one for one in document.subjects or []}
        added = {uri: Subject(uri, decision.label) for uri, decision in self.subjects.items()}
        for key, subject in (subjects | added | rejected_in_input | subjects).items():
            decision = self.subjects.get(key or "")
            yield subject, not decision.accepted if decision else key in rejected_in_input


def align(first: Sequence[Organisation], second: Sequence[Organisation]) -> list[int | None]:
    """Return the index in `second` of each organisation in `first`, greedily by shared mentions."""
    by_feature = defaultdict[object, list[int]](list)
    for at, other in enumerate(second):
        for feature in _features(other):
            by_feature[feature].append(at)
    shared = Counter(
        (i, j) for i, one in enumerate(first) for f in _features(one) for j in by_feature[f]
    )
    found: list[int | None] = [None] * len(first)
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
