"""From a vocabulary to the statements of SKOS, for one that did not come as such."""

import json
import re
from collections.abc import Iterator

from vihje.vocabulary.concepts import Concept, Vocabulary
from vihje.vocabulary.rdf import Statement, statements_in
from vihje.vocabulary.selection import groups_of
from vihje.vocabulary.skos import DCT, OWL, RDF, RDFS, RELATIONS, SKOS

TRUE = '"true"^^<http://www.w3.org/2001/XMLSchema#boolean>'


def statements_of(vocabulary: Vocabulary, untagged: str | None) -> list[Statement]:
    """`untagged` is the language for the labels that name none."""
    lines = [line for concept in vocabulary for line in _concept(concept, untagged)]
    for kind, label, own_type in (
        ("types", RDFS + "label", OWL + "Class"),
        ("schemes", SKOS + "prefLabel", SKOS + "ConceptScheme"),
        ("collections", SKOS + "prefLabel", SKOS + "Collection"),
    ):
        for group in groups_of(vocabulary, kind):
            lines.append(link(group.uri, RDF + "type", own_type))
            lines += [_label(group.uri, label, *pair) for pair in group.preferred.items()]
            for above in group.broader:
                is_class = kind == "types"
                lines.append(
                    link(group.uri, RDFS + "subClassOf", above)
                    if is_class
                    else link(above, SKOS + "member", group.uri)
                )
    return statements_in(lines)


def standing(concept: Concept) -> Iterator[str]:
    """Annif goes by these two alone: not by a subclass, and not by a replacement."""
    if concept.replaced_by and not concept.preferred:  # no concept, only a redirect
        return
    yield link(concept.uri, RDF + "type", SKOS + "Concept")
    if concept.deprecated:
        yield f"{_iri(concept.uri)} <{OWL}deprecated> {TRUE} ."


def link(uri: str, predicate: str, other: str) -> str:
    return f"{_iri(uri)} <{predicate}> {_iri(other)} ."


def _concept(concept: Concept, untagged: str | None) -> Iterator[str]:
    uri = concept.uri
    yield from standing(concept)
    preferred = {language: [label] for language, label in concept.preferred.items()}
    for kind, given in (
        ("pref", preferred),
        ("alt", concept.alternative),
        ("hidden", concept.hidden),
    ):
        for language, labels in given.items():
            yield from (_label(uri, f"{SKOS}{kind}Label", language or untagged, x) for x in labels)
    if concept.notation:
        yield _label(uri, SKOS + "notation", None, concept.notation)
    links = {SKOS + name: getattr(concept, name) for name in RELATIONS} | {
        DCT + "isReplacedBy": concept.replaced_by,
        RDF + "type": concept.types,
        SKOS + "inScheme": concept.schemes,
    }
    yield from (link(uri, name, other) for name, others in links.items() for other in others)
    yield from (link(collection, SKOS + "member", uri) for collection in concept.collections)


def _label(uri: str, predicate: str, language: str | None, text: str) -> str:
    tag = f"@{language}" if language else ""
    return f"{_iri(uri)} <{predicate}> {json.dumps(text, ensure_ascii=False)}{tag} ."


def _iri(uri: str) -> str:
    escaped = re.sub(r"[<>\\\s]", lambda match: f"\\u{ord(match[0]):04X}", uri)
    return f"<{escaped}>"
