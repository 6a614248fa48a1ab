"""Filters, merges and writes vocabularies as RDF statements, so that notes and mappings survive."""

import csv
import logging
from codecs import getwriter
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from vihje.errors import problem
from vihje.formats.decoding import File, suffix
from vihje.formats.destinations import destination
from vihje.formats.sheets import escape_formula
from vihje.vocabulary import check_not_empty, rdf, read_vocabulary, untagged_language
from vihje.vocabulary.concepts import UNTAGGED, Concept, Vocabulary, closure
from vihje.vocabulary.rdf import DCT, OWL, RDF, RDFS, SKOS, SYNTAXES, XL, Statement
from vihje.vocabulary.selection import groups_of
from vihje.vocabulary.skos import LABELS, MAPPINGS, RELATIONS, Triple, skos_triples, vocabulary_of
from vihje.vocabulary.tabular import csv_rows

log = logging.getLogger(__name__)

PREFIXES = {"skos": SKOS, "owl": OWL, "dct": DCT}
EXTERNAL = {SKOS + name for name in MAPPINGS}  # may point to other vocabularies
INTERNAL = {SKOS + name for name in (*RELATIONS, "member", "hasTopConcept")}
GROUP_TERMS = {  # the type of each kind of group, and the property for its label
    "types": (OWL + "Class", RDFS + "label"),
    "schemes": (SKOS + "ConceptScheme", SKOS + "prefLabel"),
    "collections": (SKOS + "Collection", SKOS + "prefLabel"),
}
SUFFIXES = (*SYNTAXES, ".csv", ".tsv")


@dataclass(frozen=True)
class SkosGraph:
    """All the statements of a vocabulary. A `Vocabulary` has only what indexing needs."""

    statements: list[Statement]
    prefixes: dict[str, str]

    @classmethod
    def read(cls, path: File, language: str | None = None) -> Self:
        if not rdf.is_rdf(path):
            return cls.of(read_vocabulary(path), language)
        prefixes = dict(PREFIXES)
        graph = cls(list(rdf.read_statements(path, prefixes)), prefixes)
        check_not_empty(graph.vocabulary, path)
        return graph

    @classmethod
    def of(cls, vocabulary: Vocabulary, language: str | None = None) -> Self:
        """Build a graph. Untagged labels get `language` if theirs cannot be identified."""
        language = None if any(vocabulary.languages) else untagged_language(vocabulary) or language
        return cls(rdf.statements_from(_triples(vocabulary, language)), dict(PREFIXES))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(skos_triples(self.statements))

    def subset(self, kept: set[str]) -> Self:
        """Keep only these concepts, attaching each to its nearest kept ancestors."""
        whole = self.vocabulary
        part = Vocabulary.of((c for c in whole if c.uri in kept), whole.groups)
        gone = (_containers(whole) - _containers(part)) | (set(whole.uris) - kept)
        about = (s for s in _relinked(self.statements, gone) if s[0].value not in gone)
        statements = [s for s in about if s[1].value in EXTERNAL or _uri(s[2]) not in gone]
        added = [*(t for c in part for t in _declarations(c)), *_ancestor_links(whole, kept)]
        statements = rdf.statements_from(added) + statements
        described = {subject for subject, _, _ in statements}
        statements = [s for s in statements if s[1].value not in INTERNAL or s[2] in described]
        return type(self)(_without_orphans(statements), self.prefixes)


def merged(parts: Sequence[SkosGraph]) -> SkosGraph:
    """Merge graphs. On a conflict of notation or preferred label, the earlier graph wins."""
    from pyoxigraph import NamedNode

    statements: list[Statement] = []
    decided: dict[tuple[Any, Any, str | None], tuple[SkosGraph, Any]] = {}
    for part in parts:
        for subject, predicate, value in part.statements:
            slot = subject, predicate, getattr(value, "language", None)
            is_single = predicate.value in (SKOS + "prefLabel", SKOS + "notation")
            first, chosen = decided.setdefault(slot, (part, value)) if is_single else (part, value)
            if first is part or value == chosen:
                statements.append((subject, predicate, value))
            elif predicate.value == SKOS + "prefLabel":
                statements.append((subject, NamedNode(SKOS + "altLabel"), value))
    prefixes = {name: iri for part in reversed(parts) for name, iri in part.prefixes.items()}
    union = SkosGraph(statements, prefixes)
    return union.subset(set(union.vocabulary.uris))


def _containers(vocabulary: Vocabulary) -> set[str]:
    return {g.uri for kind in ("schemes", "collections") for g in groups_of(vocabulary, kind)}


def _triples(vocabulary: Vocabulary, untagged: str | None) -> Iterator[Triple]:
    """Convert a vocabulary that was read from a table or a model into SKOS triples."""
    links = {SKOS + name: name for name in RELATIONS} | {DCT + "isReplacedBy": "replaced_by"}
    links |= {RDF + "type": "types", SKOS + "inScheme": "schemes"}
    for concept in vocabulary:
        uri, preferred = concept.uri, {code: [label] for code, label in concept.preferred.items()}
        yield from _declarations(concept)
        for name, own in zip(LABELS, (preferred, concept.alternative, concept.hidden), strict=True):
            yield from ((uri, SKOS + name, (c or untagged, x)) for c in own for x in own[c])
        yield from [(uri, SKOS + "notation", ("", concept.notation))] if concept.notation else []
        yield from ((uri, name, other) for name in links for other in getattr(concept, links[name]))
        yield from ((collection, SKOS + "member", uri) for collection in concept.collections)
    for kind, (rdf_type, label) in GROUP_TERMS.items():
        for group in groups_of(vocabulary, kind):
            yield group.uri, RDF + "type", rdf_type
            yield from ((group.uri, label, pair) for pair in group.preferred.items())
            for above in group.broader:
                subclass = group.uri, RDFS + "subClassOf", above
                yield subclass if kind == "types" else (above, SKOS + "member", group.uri)


def _declarations(concept: Concept) -> Iterator[Triple]:
    """State the type and deprecation outright, as Annif infers neither from other statements."""
    if concept.preferred or not concept.replaced_by:  # or it is only a redirect
        yield concept.uri, RDF + "type", SKOS + "Concept"
        yield from [(concept.uri, OWL + "deprecated", True)] if concept.deprecated else []


def _ancestor_links(vocabulary: Vocabulary, kept: set[str]) -> Iterator[Triple]:
    """Links from each kept concept to its nearest kept ancestors, past those that are lost."""
    dropped = {concept.uri: concept.broader for concept in vocabulary if concept.uri not in kept}
    for concept in (concept for concept in vocabulary if concept.uri in kept):
        above = closure(dropped.keys() & concept.broader, lambda uri: dropped.get(uri, ()))
        for uri in sorted((above & kept) - {concept.uri}):
            yield from [(concept.uri, SKOS + "broader", uri), (uri, SKOS + "narrower", concept.uri)]


def _relinked(statements: list[Statement], gone: set[str]) -> Iterator[Statement]:
    """Remove the members that are `gone` from RDF lists, such as those of ordered collections."""
    emptied = {s for s, p, value in statements if p.value == RDF + "first" and _uri(value) in gone}
    next_cell = {s: rest for s, p, rest in statements if p.value == RDF + "rest" and s in emptied}
    for subject, predicate, value in statements:
        if subject not in emptied:
            while value in next_cell:
                value = next_cell.pop(value)
            yield subject, predicate, value


def _without_orphans(statements: list[Statement]) -> list[Statement]:
    """Drop blank nodes and SKOS-XL labels that no remaining resource refers to."""
    from pyoxigraph import BlankNode

    form = XL + "literalForm"
    parts = {s for s, p, _ in statements if isinstance(s, BlankNode) or p.value == form}
    owned = defaultdict(list)
    for subject, _, value in statements:
        if value in parts:
            owned[subject].append(value)
    orphans = parts - closure(owned.keys() - parts, owned.__getitem__)
    return [statement for statement in statements if statement[0] not in orphans]


def _uri(term: Any) -> str | None:
    return None if hasattr(term, "datatype") else term.value


def check_format(path: File) -> None:
    if suffix(path) not in SUFFIXES:
        remedy = f"Name a file that ends in one of {' '.join(SUFFIXES)}."
        raise problem(path, "a vocabulary cannot be written in this format", remedy)


def write_vocabulary(graph: SkosGraph, path: File, language: str | None = None) -> None:
    """Write a vocabulary atomically. A TSV file gets the labels of one `language`."""
    vocabulary, kind = graph.vocabulary, suffix(path)
    with destination(Path(path)) as stream:
        if kind in SYNTAXES:
            rdf.write_statements(graph.statements, graph.prefixes, path, stream)
        elif kind == ".csv":
            rows = (map(escape_formula, row) for row in csv_rows(vocabulary))
            csv.writer(getwriter("utf-8")(stream)).writerows(rows)
        else:
            stream.writelines(line.encode() for line in _tsv_lines(vocabulary, path, language))
    if kind == ".tsv" and csv_rows(vocabulary)[0][3:]:  # more than a URI, a notation and a label
        log.warning("%s has no relations or other labels. Turtle or CSV keeps them.", path)
    elif kind != ".tsv" and vocabulary.languages == [UNTAGGED]:
        log.warning("%s names no language, which Annif needs. --language gives one.", path)


def _tsv_lines(vocabulary: Vocabulary, path: File, language: str | None) -> Iterator[str]:
    tagged = list(filter(None, vocabulary.languages)) or [language or UNTAGGED]
    if language not in tagged and (language or len(tagged) > 1):
        remedy = f"Choose one of {', '.join(tagged)} with --language, or write .csv or .ttl."
        raise problem(path, "a TSV file has labels in one language", remedy)
    for concept in (concept for concept in vocabulary if not concept.deprecated):
        cells = filter(None, [concept.label(language or tagged[0]), concept.notation])
        yield "\t".join([f"<{concept.uri}>", *map(escape_formula, cells)]) + "\n"
