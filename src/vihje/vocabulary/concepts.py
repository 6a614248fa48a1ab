"""Concepts, and a vocabulary of them that a model can carry and open at once."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from vihje.document import Subject

UNTAGGED = ""  # the language of a label that names none


@dataclass(frozen=True)
class Concept:
    """Labels are by language, and relations are URIs."""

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

    def label(self, language: str) -> str:
        """The label to show: in the language if there is one, or else any real label."""
        for choice in (language, UNTAGGED, "en", *self.preferred):
            if choice in self.preferred:
                return self.preferred[choice]
        return self.notation or self.uri


@dataclass(frozen=True)
class Vocabulary:
    """Concepts by row. Rows are private to one model: all else names a concept by its URI."""

    uris: Sequence[str]
    records: Sequence[str]  # each concept as JSON
    languages: list[str]  # of the preferred labels

    @classmethod
    def of(cls, concepts: Iterable[Concept]) -> Self:
        ordered = sorted(concepts, key=lambda concept: concept.uri)
        parts = ({k: v for k, v in vars(c).items() if v and k != "uri"} for c in ordered)
        records = [json.dumps(part, ensure_ascii=False, separators=(",", ":")) for part in parts]
        languages = sorted({language for concept in ordered for language in concept.preferred})
        return cls([concept.uri for concept in ordered], records, languages)

    def __len__(self) -> int:
        return len(self.uris)

    def __getitem__(self, row: int) -> Concept:
        if row not in self._decoded:
            self._decoded[row] = Concept(self.uris[row], **json.loads(self.records[row]))
        return self._decoded[row]

    def __iter__(self) -> Iterator[Concept]:
        return map(self.__getitem__, range(len(self)))

    def resolve(self, subject: Subject) -> list[int]:
        """The rows in force for a gold subject: by URI or label, and following replacements."""
        if subject.uri:
            return self.current.get(subject.uri, [])
        return self.current.get(self._by_label.get((subject.label or "").casefold(), ""), [])

    @cached_property
    def current(self) -> dict[str, list[int]]:
        """For each URI its own row, or if it is deprecated the rows of what replaces it."""
        rows = {uri: row for row, uri in enumerate(self.uris)}

        def follow(uri: str) -> list[int]:
            trail = [uri]
            for step in trail:
                if step in rows and self[rows[step]].deprecated:
                    trail += [new for new in self[rows[step]].replaced_by if new not in trail]
            return [
                rows[step] for step in trail if step in rows and not self[rows[step]].deprecated
            ]

        return {uri: follow(uri) for uri in rows}

    @cached_property
    def _by_label(self) -> dict[str, str]:
        ordered = sorted(self, key=lambda concept: not concept.deprecated)  # the later ones win
        others = {
            label.casefold(): concept.uri
            for concept in ordered
            for labels in concept.alternative.values()
            for label in labels
        }
        return others | {
            label.casefold(): concept.uri
            for concept in ordered
            for label in concept.preferred.values()
        }

    @cached_property
    def _decoded(self) -> dict[int, Concept]:
        return {}
