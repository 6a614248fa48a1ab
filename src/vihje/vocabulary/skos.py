"""Builds a vocabulary from SKOS triples. Tables and MARC are converted to the same triples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from vihje.text.normalise import normalise
from vihje.vocabulary.concepts import UNTAGGED, Concept, Vocabulary, closure
from vihje.vocabulary.rdf import DCT, OWL, RDF, RDFS, SKOS, THES, XL, Statement

LABELS = ("prefLabel", "altLabel", "hiddenLabel")
RELATIONS = {"broader": "narrower", "narrower": "broader", "related": "related"}  # and inverses
GROUPING = ("inScheme", "topConceptOf", "hasTopConcept", "member", "memberList")
MAPPINGS = ("exactMatch", "closeMatch", "broadMatch", "narrowMatch", "relatedMatch")
# The properties that are kept, and the names that they go by here.
PROPERTIES = {
    **{SKOS + name: name for name in (*LABELS, "notation", *RELATIONS, *GROUPING)},
    **{SKOS + name: "match" for name in MAPPINGS},
    **{XL + name: f"xl:{name}" for name in LABELS},
    **{RDF + name: name for name in ("type", "first", "rest")},
    **{RDFS + name: name for name in ("label", "subClassOf")},
    **{THES + name: name for name in ("subGroup", "superGroup")},
    **{DCT + name: name for name in ("isReplacedBy", "title")},
    OWL + "deprecated": "deprecated",
    XL + "literalForm": "literalForm",
}
LITERALS = {*LABELS, "literalForm", "label", "title"}  # their values are a language and a text
NOT_CONCEPTS = {SKOS + name for name in ("Collection", "OrderedCollection", "ConceptScheme")}
CLASS_SUFFIX = re.compile(r" \(\d{1,3}(\.\d+)?\+?(( ?\.\.\. ?|, )[\d.]+\+?)?\)$")
Triple = tuple[str, str, Any]  # a URI, the name of a property, and a value
Graph = defaultdict[str, dict[str, list[Any]]]  # the values by property, then by URI
Links = defaultdict[str, set[str]]


def skos_triples(statements: Iterable[Statement]) -> list[Triple]:
    """Return the triples that indexing needs, sorted so that the file's order does not matter."""
    from pyoxigraph import BlankNode

    triples: list[Triple] = []
    for subject, predicate, term in statements:
        if name := PROPERTIES.get(predicate.value):
            tag = name in LITERALS and (getattr(term, "language", None) or UNTAGGED).lower()
            triples.append((subject.value, name, term.value if tag is False else (tag, term.value)))
            if isinstance(subject, BlankNode):
                triples.append((subject.value, "blank", ""))
    return sorted(triples)


def vocabulary_of(triples: Iterable[Triple]) -> Vocabulary:
    graph: Graph = defaultdict(dict)
    for uri, name, value in triples:
        graph[name].setdefault(uri, []).append(value)
    for kind in LABELS:
        for uri, nodes in graph[f"xl:{kind}"].items():
            forms = (form for node in nodes for form in graph["literalForm"].get(node, ()))
            graph[kind].setdefault(uri, []).extend(sorted(forms))
    uris, collections = _concepts(graph), _collections(graph)
    links = {name: _links(graph, [name], inverse, uris) for name, inverse in RELATIONS.items()}
    links["replaced_by"], links["types"] = _links(graph, ["isReplacedBy"]), _links(graph, ["type"])
    links["schemes"] = _links(graph, ["inScheme", "topConceptOf"], "hasTopConcept")
    concepts = {uri: _concept(graph, uri) for uri in uris}
    for name, found in (links | {"collections": collections}).items():
        for uri in found.keys() & uris:
            getattr(concepts[uri], name).extend(sorted(found[uri] - {SKOS + "Concept"}))
    return Vocabulary.of(concepts.values(), _groups(graph, concepts.values(), collections))


def _concepts(graph: Graph) -> set[str]:
    """Return the URIs that are typed as concepts, have only a label, or have been replaced."""
    classes = closure([SKOS + "Concept"], _links(graph, [], "subClassOf").__getitem__)
    typed = {uri for uri, kinds in graph["type"].items() if not classes.isdisjoint(kinds)}
    # A vocabulary may give labels for the concepts of others that it is mapped to.
    foreign = {other for others in graph["match"].values() for other in others}
    untyped = graph["prefLabel"].keys() - graph["type"].keys() - foreign
    found = (typed | untyped | graph["isReplacedBy"].keys()) - graph["blank"].keys()
    found -= (graph["member"].keys() | graph["memberList"].keys()) - typed
    return found - {uri for uri, kinds in graph["type"].items() if NOT_CONCEPTS & {*kinds}}


def _concept(graph: Graph, uri: str) -> Concept:
    """Build a concept. A second preferred label in a language becomes an alternative label."""
    notation = next(filter(None, graph["notation"].get(uri, ())), None)
    names, alternative, hidden = [_by_language(graph[k].get(uri, ()), notation) for k in LABELS]
    preferred = {}
    for language, labels in (names or _by_language(graph["label"].get(uri, ()), notation)).items():
        preferred[language], *others = labels
        if others:
            alternative[language] = others + alternative.get(language, [])
    marks = graph["deprecated"].get(uri)
    deprecated = marks[-1].lower() in ("true", "1") if marks else uri in graph["isReplacedBy"]
    return Concept(uri, preferred, alternative, hidden, notation, deprecated=deprecated)


def _collections(graph: Graph) -> Links:
    """For each concept or collection, the collections that it is directly in."""
    within = _links(graph, ["superGroup"], "subGroup")
    for uri in (graph["member"].keys() - graph["blank"].keys()) | graph["memberList"].keys():
        cells = closure(graph["memberList"].get(uri, ()), lambda cell: graph["rest"].get(cell, ()))
        ordered = (member for cell in cells for member in graph["first"].get(cell, ()))
        for member in *graph["member"].get(uri, ()), *ordered:
            within[member].add(uri)
    return within


def _groups(graph: Graph, concepts: Iterable[Concept], collections: Links) -> Iterator[Concept]:
    """Yield the types, schemes and collections in use, each with its parents as `broader`."""

    def above(uri: str) -> set[str]:
        return collections[uri].union(graph["subClassOf"].get(uri, ())) - {SKOS + "Concept"}

    for uri in closure({uri for concept in concepts for uri in concept.groups}, above):
        given = (graph[kind][uri] for kind in ("prefLabel", "label", "title") if uri in graph[kind])
        preferred = {code: labels[0] for code, labels in _by_language(next(given, ())).items()}
        yield Concept(uri, preferred, broader=sorted(above(uri)))


def _links(graph: Graph, names: list[str], inverse: str = "", to: set[str] | None = None) -> Links:
    """Collect a relation and its inverse. If `to` is given, only links to those URIs count."""
    pairs = [(uri, other) for name in names for uri, own in graph[name].items() for other in own]
    pairs += [(other, uri) for uri, own in graph[inverse].items() for other in own]
    links = defaultdict(set)
    for uri, other in pairs:
        if (to is None or other in to) and other != uri:
            links[uri].add(other)
    return links


def _by_language(texts: Iterable[Any], notation: str | None = None) -> dict[str, list[str]]:
    labels: dict[str, list[str]] = {}
    for tag, text in texts:
        label = normalise(text)
        if notation:  # index terms end in their class or a range, as in "Saunat (59.3)"
            label = CLASS_SUFFIX.sub("", label.removesuffix(f" ({notation})"))
        if label:
            labels.setdefault(tag.partition("-")[0], []).append(label)
    return labels and {language: [*dict.fromkeys(own)] for language, own in labels.items()}
