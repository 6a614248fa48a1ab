"""From the statements of SKOS to a vocabulary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from vihje.vocabulary.concepts import UNTAGGED, Concept, Vocabulary, closure
from vihje.vocabulary.rdf import Statement

SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
THES = "http://purl.org/iso25964/skos-thes#"
OWL = "http://www.w3.org/2002/07/owl#"
DCT = "http://purl.org/dc/terms/"
LABELS = ("prefLabel", "altLabel", "hiddenLabel")
GROUP_LABELS = ("prefLabel", "label", "title")
RELATIONS = ("broader", "narrower", "related")
GROUPING = ("inScheme", "topConceptOf", "hasTopConcept", "member", "memberList")
MAPPINGS = ("exactMatch", "closeMatch", "broadMatch", "narrowMatch", "relatedMatch")
# The properties that are kept, and the names that they go by here.
PROPERTIES = {
    **{SKOS + name: name for name in (*LABELS, "notation", *RELATIONS, *GROUPING)},
    **{SKOS + name: "match" for name in MAPPINGS},
    **{XL + name: f"xl:{name}" for name in (*LABELS, "literalForm")},
    **{RDF + name: name for name in ("type", "first", "rest")},
    **{RDFS + name: name for name in ("label", "subClassOf")},
    **{THES + name: name for name in ("subGroup", "superGroup")},
    OWL + "deprecated": "deprecated",
    DCT + "isReplacedBy": "isReplacedBy",
    DCT + "title": "title",
}
NOT_CONCEPTS = {SKOS + name for name in ("Collection", "OrderedCollection", "ConceptScheme")}
CLASSES = re.compile(r" \(\d{1,3}(\.\d+)?\+?(( ?\.\.\. ?|, )[\d.]+\+?)?\)$")
Graph = defaultdict[str, dict[str, list[Any]]]  # by property, then by subject: the objects
Links = defaultdict[str, set[str]]


def vocabulary_of(statements: Iterable[Statement]) -> Vocabulary:
    graph = _graph(statements)
    uris = _concepts(graph)
    broader = _links(graph, "broader", "narrower", uris)
    narrower = _links(graph, "narrower", "broader", uris)
    related = _links(graph, "related", "related", uris)
    schemes = _links(graph, "topConceptOf", "hasTopConcept", None)
    collections = _collections(graph)
    concepts = []
    for uri in uris:
        notation = min(_values(graph, "notation", uri), default=None)
        names, alternative, hidden = (
            _by_language(_literals(graph, kind, uri), notation) for kind in LABELS
        )
        names = names or _by_language(graph["label"].get(uri, []), notation)
        for language, (_, *others) in names.items():
            if others:  # as when fi and fi-FI differ
                alternative[language] = others + alternative.get(language, [])
        concepts.append(
            Concept(
                uri,
                preferred={language: labels[0] for language, labels in names.items()},
                alternative=alternative,
                hidden=hidden,
                notation=notation,
                broader=sorted(broader[uri]),
                narrower=sorted(narrower[uri]),
                related=sorted(related[uri]),
                deprecated=_is_deprecated(graph, uri),
                replaced_by=sorted(_values(graph, "isReplacedBy", uri)),
                types=sorted(_values(graph, "type", uri) - {SKOS + "Concept"}),
                schemes=sorted(schemes[uri] | _values(graph, "inScheme", uri)),
                collections=sorted(collections[uri]),
            )
        )
    return Vocabulary.of(concepts, _groups(graph, concepts, collections))


def _graph(statements: Iterable[Statement]) -> Graph:
    from pyoxigraph import BlankNode

    graph: Graph = defaultdict(dict)
    for subject, predicate, value in statements:
        if name := PROPERTIES.get(predicate.value):
            graph[name].setdefault(subject.value, []).append(value)
            if isinstance(subject, BlankNode):
                graph["blank"][subject.value] = []
    return graph


def _concepts(graph: Graph) -> set[str]:
    """Concepts by type, those that only have a label, and former ones that are replaced.

    A blank node has no URI to be suggested by.
    """
    below = _links(graph, "", "subClassOf", None)
    classes = closure([SKOS + "Concept"], below.__getitem__)
    types = {uri: _values(graph, "type", uri) for uri in graph["type"]}
    # A vocabulary may give labels for the concepts of others that it is mapped to.
    foreign = {other.value for others in graph["match"].values() for other in others}
    untyped = {*graph["prefLabel"], *graph["xl:prefLabel"]} - types.keys() - foreign
    typed = {uri for uri, kinds in types.items() if kinds & classes}
    found = (typed | untyped | graph["isReplacedBy"].keys()) - graph["blank"].keys()
    found -= (graph["member"].keys() | graph["memberList"].keys()) - typed
    return {uri for uri in found if NOT_CONCEPTS.isdisjoint(types.get(uri, ()))}


def _collections(graph: Graph) -> Links:
    """For each concept or collection, the collections that it is directly in."""
    within = _links(graph, "superGroup", "subGroup", None)
    for collection in graph["member"].keys() - graph["blank"].keys():
        for member in _values(graph, "member", collection):
            within[member].add(collection)
    for collection in graph["memberList"]:
        for cell in closure(
            _values(graph, "memberList", collection), partial(_values, graph, "rest")
        ):
            for member in _values(graph, "first", cell):
                within[member].add(collection)
    return within


def _groups(graph: Graph, concepts: list[Concept], collections: Links) -> Iterator[Concept]:
    """The types, schemes and collections in use, each with those that it is within."""

    def above(uri: str) -> set[str]:
        return (collections[uri] | _values(graph, "subClassOf", uri)) - {SKOS + "Concept"}

    for uri in closure({uri for concept in concepts for uri in concept.groups}, above):
        names = (_by_language(graph[kind].get(uri, []), None) for kind in GROUP_LABELS)
        preferred = {language: own[0] for language, own in next(filter(None, names), {}).items()}
        yield Concept(uri, preferred, broader=sorted(above(uri)))


def _is_deprecated(graph: Graph, uri: str) -> bool:
    marks = {mark.lower() for mark in _values(graph, "deprecated", uri)}
    return bool(marks & {"true", "1"}) if marks else uri in graph["isReplacedBy"]


def _links(graph: Graph, name: str, inverse: str, uris: set[str] | None) -> Links:
    """A relation, whichever of the two it was stated on. Only those to `uris` count."""
    pairs = [(uri, other.value) for uri, others in graph[name].items() for other in others]
    pairs += [(other.value, uri) for uri, others in graph[inverse].items() for other in others]
    links = defaultdict(set)
    for uri, other in pairs:
        if (uris is None or other in uris) and other != uri:
            links[uri].add(other)
    return links


def _values(graph: Graph, name: str, uri: str) -> set[str]:
    return {term.value for term in graph[name].get(uri, ())}


def _literals(graph: Graph, kind: str, uri: str) -> list[Any]:
    nodes = _values(graph, f"xl:{kind}", uri)
    forms = [form for node in nodes for form in graph["xl:literalForm"].get(node, ())]
    return graph[kind].get(uri, []) + forms


def _by_language(literals: Iterable[Any], notation: str | None) -> dict[str, list[str]]:
    """In an order that does not depend on the file's, with fi before fi-FI."""
    labels: dict[str, dict[str, None]] = {}
    for tag, text in sorted((getattr(x, "language", None) or UNTAGGED, x.value) for x in literals):
        label = " ".join(text.split())
        if notation:  # index terms end in their class or a range, as in "Saunat (59.3)"
            label = CLASSES.sub("", label.removesuffix(f" ({notation})"))
        if label:
            labels.setdefault(tag.lower().partition("-")[0], {})[label] = None
    return {language: list(texts) for language, texts in labels.items()}
