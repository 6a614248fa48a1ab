"""`Concept` and `Vocabulary`. Concepts are kept as JSON and decoded lazily, so opening is fast."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Self, TypeVar

from vihje.document import Subject
from vihje.formats.cataloguing import LOCAL, Scheme, scheme_of
from vihje.text.normalise import label_key

UNTAGGED = ""  # the language of a label that names none
Node = TypeVar("Node")
ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
GROUPS = ("types", "schemes", "collections")
# Periods, places and genres are known by the end of a type's or scheme's URI. Tables have neither,
# so there YSO's are known by their number ranges, and those of EMS by qualifiers in the label.
MARC_TAGS = {
    "648": re.compile(r"(?i)[/#:](aika|temporal)/?$|/yso/p\d{9,} |/EMS\d+ \d.*(sajand|-ndad)"),
    "651": re.compile(
        r"(?i)[/#:](places?|paikat|location|geographic\w*|ontology#Feature)/?$"
        r"|/yso/p(9\d{4}|\d{6}) |/EMS\d+ .*\((riik|maakond|linn|vald|alevik|küla|saar|jõgi|järv)\b"
    ),
    "655": re.compile(r"(?i)[/#:]genre(form)?s?/?$|/EMS\d+ .*\(vormimärksõna\)"),
}


@dataclass(frozen=True)
class Concept:
    """A SKOS concept. Labels are keyed by language, and relations are lists of URIs."""

    uri: str
    preferred: dict[str, str] = field(default_factory=dict)
    alternative: dict[str, list[str]] = field(default_factory=dict)
    hidden: dict[str, list[str]] = field(default_factory=dict)
    notation: str | None = None
    broader: list[str] = field(default_factory=list)
    narrower: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    deprecated: bool = False
    replaced_by: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)  # other than skos:Concept
    schemes: list[str] = field(default_factory=list)
    collections: list[str] = field(default_factory=list)  # those that have it as a member

    @property
    def groups(self) -> list[str]:
        return [*self.types, *self.schemes, *self.collections]

    @property
    def marc_tag(self) -> str | None:
        """The MARC tag if the concept is a period, a place or a genre, and otherwise None."""
        clues = [*self.types, *self.schemes, f"{self.uri} {self.label('et')}"]
        fitting = (tag for tag, pattern in MARC_TAGS.items() if any(map(pattern.search, clues)))
        return next(fitting, None)

    def label(self, language: str) -> str:
        """Return the preferred label in this language, falling back on other languages."""
        for choice in (language, UNTAGGED, "en", *self.preferred):
            if choice in self.preferred:
                return self.preferred[choice]
        return self.notation or self.uri


@dataclass(frozen=True)
class Vocabulary:
    """Concepts indexed by row. Row numbers are internal to a model; elsewhere URIs are used."""

    uris: Sequence[str]
    records: Sequence[str]  # each concept as JSON
    languages: list[str]  # of the preferred labels
    # Types, schemes and collections, each a concept as JSON. A record has only their numbers.
    group_records: Sequence[str] = ()

    @classmethod
    def of(cls, concepts: Iterable[Concept], groups: Iterable[Concept] = ()) -> Self:
        """Build a vocabulary. `groups` describes the types, schemes and collections."""
        ordered = sorted(concepts, key=lambda concept: concept.uri)
        used = {uri for concept in ordered for uri in concept.groups}
        known = {uri: Concept(uri) for uri in used} | {group.uri: group for group in groups}
        numbers = {uri: number for number, uri in enumerate(sorted(known))}
        records = [_json(vars(concept) | {"uri": None}, numbers) for concept in ordered]
        languages = sorted({language for concept in ordered for language in concept.preferred})
        group_records = [_json(vars(known[uri]), numbers) for uri in numbers]
        return cls([concept.uri for concept in ordered], records, languages, group_records)

    def __len__(self) -> int:
        return len(self.uris)

    def __getitem__(self, row: int) -> Concept:
        if row not in self._decoded:
            parts = json.loads(self.records[row])
            for kind in parts.keys() & GROUPS:
                parts[kind] = [self.groups[number].uri for number in parts[kind]]
            self._decoded[row] = Concept(self.uris[row], **parts)
        return self._decoded[row]

    def __iter__(self) -> Iterator[Concept]:
        return map(self.__getitem__, range(len(self)))

    def map_rows_from(self, other: "Vocabulary") -> list[list[int]]:
        """For each concept of another vocabulary or release, return its current rows here."""
        return [self.current.get(uri, []) for uri in other.uris]

    def resolve(self, subject: Subject) -> list[int]:
        """Return a gold subject's current rows by URI, label or notation, following replacements.

        A label matches none if it fits several equally well, or its source is another thesaurus.
        """
        if subject.uri:
            return self.current.get(subject.uri, [])
        if subject.source and not any(s.accepts(subject.source) for s in self._schemes):
            return []
        label = subject.label or subject.notation or ""
        matches = defaultdict(set)
        for uri, spelling, is_alternative in self._by_label.get(label_key(label), ()):
            if rows := self.current[uri]:
                is_replaced = self.uris[rows[0]] != uri
                matches[is_alternative, is_replaced, spelling != label].add(tuple(rows))
        best = matches[min(matches)] if matches else set()
        return list(*best) if len(best) == 1 else []

    def covers(self, subject: Subject) -> bool:
        """Return whether a gold subject belongs to this vocabulary and not to another thesaurus."""
        if not subject.source or self.resolve(subject):
            return True
        return scheme_of(subject.uri or "") in self._schemes - {LOCAL}

    @cached_property
    def size(self) -> int:
        """The number of current concepts. `len` also counts deprecated ones and redirects."""
        return len({*chain.from_iterable(self.current.values())})

    @cached_property
    def groups(self) -> list[Concept]:
        return [Concept(**json.loads(record)) for record in self.group_records]

    @cached_property
    def current(self) -> dict[str, list[int]]:
        """For each URI its own row, or if it is deprecated the rows of what replaces it."""
        rows = {uri: row for row, uri in enumerate(self.uris)}
        # Few concepts are deprecated, and the rest need not be decoded.
        marked = (row for row, record in enumerate(self.records) if '"deprecated":true' in record)
        replaced = {self.uris[row]: self[row].replaced_by for row in marked}

        def follow(uri: str) -> list[int]:
            reachable = closure([uri], lambda step: replaced.get(step, ()))
            return sorted(rows[step] for step in reachable if step in rows and step not in replaced)

        return {uri: follow(uri) if uri in replaced else [row] for uri, row in rows.items()}

    @cached_property
    def _schemes(self) -> set[Scheme]:
        return {*map(scheme_of, self.uris)}

    @cached_property
    def _by_label(self) -> dict[str, list[tuple[str, str, bool]]]:
        """The concepts that have a label, how each spells it, and whether it is an alternative."""
        found = defaultdict(list)
        for concept in self:
            for label in concept.preferred.values():
                found[label_key(label)].append((concept.uri, label, False))
            for label in filter(None, chain([concept.notation], *concept.alternative.values())):
                found[label_key(label)].append((concept.uri, label, True))
        return found

    @cached_property
    def _decoded(self) -> dict[int, Concept]:
        return {}


def closure(start: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """Return the start nodes and all nodes reachable from them. The graph may have cycles."""
    reached = set(start)
    queue = list(reached)
    for step in queue:
        new = set(successors(step)) - reached
        reached |= new
        queue += new
    return reached


def _json(parts: Mapping[str, Any], numbers: Mapping[str, int]) -> str:
    """A concept's fields that are not empty, with its groups as their numbers."""
    filled = {k: [numbers[u] for u in v] if k in GROUPS else v for k, v in parts.items() if v}
    return ENCODER.encode(filled)
