"""Concepts from SKOS in Turtle, RDF/XML or N-Triples."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from vihje.errors import problem
from vihje.formats.decoding import File, read_bytes, suffix
from vihje.vocabulary.concepts import UNTAGGED, Concept

SYNTAXES = {
    **dict.fromkeys([".ttl", ".n3"], "TURTLE"),
    **dict.fromkeys([".rdf", ".xml", ".owl", ".skos"], "RDF_XML"),
    ".nt": "N_TRIPLES",
}
SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
LABELS = ("prefLabel", "altLabel", "hiddenLabel")
MAPPINGS = ("exactMatch", "closeMatch", "broadMatch", "narrowMatch", "relatedMatch")
# The properties that are kept, and the names that they go by here.
PROPERTIES = {
    **{SKOS + name: name for name in (*LABELS, "notation", "broader", "narrower", "related")},
    **{SKOS + name: "match" for name in MAPPINGS},
    **{XL + name: f"xl:{name}" for name in (*LABELS, "literalForm")},
    RDFS + "label": "label",
    RDFS + "subClassOf": "subClassOf",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
    "http://www.w3.org/2002/07/owl#deprecated": "deprecated",
    "http://purl.org/dc/terms/isReplacedBy": "isReplacedBy",
}
NOT_CONCEPTS = {SKOS + name for name in ("Collection", "OrderedCollection", "ConceptScheme")}
CLASSES = re.compile(r" \(\d{1,3}(\.\d+)?\+?(( ?\.\.\. ?|, )[\d.]+\+?)?\)$")
Graph = defaultdict[str, dict[str, list[Any]]]  # by property, then by subject: the objects


def read_concepts(path: File) -> list[Concept]:
    graph = _graph(path)
    uris = _concepts(graph)
    broader = _links(graph, "broader", "narrower", uris)
    narrower = _links(graph, "narrower", "broader", uris)
    related = _links(graph, "related", "related", uris)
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
            )
        )
    return concepts


def _graph(path: File) -> Graph:
    from pyoxigraph import BlankNode, RdfFormat, parse

    syntax = getattr(RdfFormat, SYNTAXES[suffix(path)])
    data = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    if syntax == RdfFormat.RDF_XML:
        _check_xml(path, data)
    graph: Graph = defaultdict(dict)
    try:
        # Published vocabularies have IRIs and language tags that the standards do not allow.
        for triple in parse(data, syntax, lenient=True):
            if name := PROPERTIES.get(triple.predicate.value):
                subject: Any = triple.subject
                graph[name].setdefault(subject.value, []).append(triple.object)
                if isinstance(subject, BlankNode):
                    graph["blank"][subject.value] = []
    except SyntaxError as error:
        cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        place = f"line {error.lineno}" if error.lineno else ""
        raise problem(path, cause, f"Mend the {syntax.name} there.", place) from error
    return graph


def _check_xml(path: File, data: bytes) -> None:
    """The RDF parser names no line, and takes a file that is cut between two tags for whole."""
    from xml.parsers import expat

    try:
        expat.ParserCreate().Parse(data, True)
    except expat.ExpatError as error:
        cause = f"the XML is broken or cut short ({expat.ErrorString(error.code)})"
        remedy = "Mend it there, or download it again."
        raise problem(path, cause, remedy, f"line {error.lineno}") from error


def _concepts(graph: Graph) -> set[str]:
    """Concepts by type, those that only have a label, and former ones that are replaced.

    A blank node has no URI to be suggested by.
    """
    classes = [SKOS + "Concept"]
    for known in classes:
        below = (c for c in graph["subClassOf"] if known in _values(graph, "subClassOf", c))
        classes += [name for name in below if name not in classes]
    types = {uri: _values(graph, "type", uri) for uri in graph["type"]}
    # A vocabulary may give labels for the concepts of others that it is mapped to.
    foreign = {other.value for others in graph["match"].values() for other in others}
    untyped = {*graph["prefLabel"], *graph["xl:prefLabel"]} - types.keys() - foreign
    typed = {uri for uri, kinds in types.items() if not kinds.isdisjoint(classes)}
    found = (typed | untyped | graph["isReplacedBy"].keys()) - graph["blank"].keys()
    return {uri for uri in found if NOT_CONCEPTS.isdisjoint(types.get(uri, ()))}


def _is_deprecated(graph: Graph, uri: str) -> bool:
    marks = {mark.lower() for mark in _values(graph, "deprecated", uri)}
    return bool(marks & {"true", "1"}) if marks else uri in graph["isReplacedBy"]


def _links(graph: Graph, name: str, inverse: str, uris: set[str]) -> defaultdict[str, set[str]]:
    """A relation between concepts, whichever of the two it was stated on."""
    pairs = [(uri, other.value) for uri, others in graph[name].items() for other in others]
    pairs += [(other.value, uri) for uri, others in graph[inverse].items() for other in others]
    links = defaultdict(set)
    for uri, other in pairs:
        if other in uris and other != uri:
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
