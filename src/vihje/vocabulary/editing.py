"""Cutting and merging. Both work on statements, so that notes and mappings stay with a concept."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from vihje.formats.decoding import File
from vihje.vocabulary import checked, read_vocabulary, untagged_language
from vihje.vocabulary.concepts import Vocabulary, closure
from vihje.vocabulary.rdf import Statement, is_rdf, read_statements, statements_in
from vihje.vocabulary.selection import groups_of
from vihje.vocabulary.skos import DCT, MAPPINGS, OWL, RDF, RELATIONS, SKOS, XL, vocabulary_of
from vihje.vocabulary.statements import link, standing, statements_of

PREFIXES = {"skos": SKOS, "owl": OWL, "dct": DCT}
OUTWARD = {SKOS + name for name in MAPPINGS}  # may name a concept that is elsewhere
INWARD = {SKOS + name for name in (*RELATIONS, "member", "hasTopConcept")}  # may not


@dataclass(frozen=True)
class SkosGraph:
    """All that is said in a vocabulary, of which a `Vocabulary` has what indexing needs."""

    statements: list[Statement]
    prefixes: dict[str, str]

    @classmethod
    def read(cls, path: File, language: str | None = None) -> Self:
        if not is_rdf(path):
            return cls.of(read_vocabulary(path), language)
        prefixes = dict(PREFIXES)
        graph = cls(list(read_statements(path, prefixes)), prefixes)
        checked(graph.vocabulary, path)
        return graph

    @classmethod
    def of(cls, vocabulary: Vocabulary, language: str | None = None) -> Self:
        """`language` is that of a vocabulary which names none, and is too small to tell."""
        language = None if any(vocabulary.languages) else untagged_language(vocabulary) or language
        return cls(statements_of(vocabulary, language), dict(PREFIXES))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.statements)

    def cut(self, kept: set[str]) -> Self:
        """Only these concepts, each below the nearest of its ancestors that is among them."""
        whole = self.vocabulary
        part = Vocabulary.of((c for c in whole if c.uri in kept), whole.groups)
        gone = (_containers(whole) - _containers(part)) | (set(whole.uris) - kept)
        statements = [
            (subject, predicate, value)
            for subject, predicate, value in _relinked(self.statements, gone)
            if subject.value not in gone and (predicate.value in OUTWARD or _uri(value) not in gone)
        ]
        added = [*(line for concept in part for line in standing(concept)), *_bridges(whole, kept)]
        statements = statements_in(added) + statements
        described = {subject for subject, _, _ in statements}
        statements = [s for s in statements if s[1].value not in INWARD or s[2] in described]
        return type(self)(_without_orphans(statements), self.prefixes)


def merged(parts: Sequence[SkosGraph]) -> SkosGraph:
    """The first to give a concept a notation, or a preferred label in a language, decides it."""
    from pyoxigraph import NamedNode

    statements: list[Statement] = []
    decided: dict[tuple[Any, Any, str | None], tuple[SkosGraph, Any]] = {}
    for part in parts:
        for subject, predicate, value in part.statements:
            if predicate.value in (SKOS + "prefLabel", SKOS + "notation"):
                slot = subject, predicate, getattr(value, "language", None)
                first, chosen = decided.setdefault(slot, (part, value))
                if first is not part and value != chosen:
                    if predicate.value == SKOS + "prefLabel":
                        statements.append((subject, NamedNode(SKOS + "altLabel"), value))
                    continue
            statements.append((subject, predicate, value))
    prefixes = {name: iri for part in reversed(parts) for name, iri in part.prefixes.items()}
    union = SkosGraph(statements, prefixes)
    return union.cut(set(union.vocabulary.uris))


def _containers(vocabulary: Vocabulary) -> set[str]:
    return {g.uri for kind in ("schemes", "collections") for g in groups_of(vocabulary, kind)}


def _bridges(vocabulary: Vocabulary, kept: set[str]) -> Iterator[str]:
    lost = {concept.uri: concept.broader for concept in vocabulary if concept.uri not in kept}
    for concept in vocabulary:
        if concept.uri in kept:
            gaps = (uri for uri in concept.broader if uri in lost)
            above = closure(gaps, lambda uri: lost.get(uri, ())) & kept
            for uri in sorted(above - {concept.uri}):
                yield link(concept.uri, SKOS + "broader", uri)
                yield link(uri, SKOS + "narrower", concept.uri)


def _relinked(statements: list[Statement], gone: set[str]) -> Iterator[Statement]:
    """With lists, such as the members of an ordered collection, leading past what is gone."""
    emptied = {s for s, p, value in statements if p.value == RDF + "first" and _uri(value) in gone}
    past = {s: rest for s, p, rest in statements if p.value == RDF + "rest" and s in emptied}
    for subject, predicate, value in statements:
        if subject not in emptied:
            while value in past:
                value = past.pop(value)
            yield subject, predicate, value


def _without_orphans(statements: list[Statement]) -> list[Statement]:
    """Blank nodes and the labels of SKOS-XL mean nothing once their owner is gone."""
    from pyoxigraph import BlankNode

    parts = {
        s for s, p, _ in statements if isinstance(s, BlankNode) or p.value == XL + "literalForm"
    }
    owned = defaultdict(list)
    for subject, _, value in statements:
        if value in parts:
            owned[subject].append(value)
    orphans = parts - closure(owned.keys() - parts, owned.__getitem__)
    return [statement for statement in statements if statement[0] not in orphans]


def _uri(term: Any) -> str | None:
    return None if hasattr(term, "datatype") else term.value
