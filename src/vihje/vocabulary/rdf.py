"""RDF files: Turtle, RDF/XML and N-Triples."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO

from vihje.errors import problem
from vihje.formats.decoding import File, read_head, read_text, suffix

SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
THES = "http://purl.org/iso25964/skos-thes#"
OWL = "http://www.w3.org/2002/07/owl#"
DCT = "http://purl.org/dc/terms/"
SYNTAXES = {".ttl": "TURTLE", ".n3": "TURTLE", ".nt": "N_TRIPLES"}
SYNTAXES |= dict.fromkeys([".rdf", ".xml", ".owl", ".skos"], "RDF_XML")
MAX_TRIPLE_TERMS = 500
MAX_ENTITY_LENGTH = 1000  # characters; vocabularies use entities for the beginnings of URIs
Statement = tuple[Any, Any, Any]  # a subject, a predicate and an object, as pyoxigraph's terms


def is_rdf(path: File) -> bool:
    if suffix(path) == ".xml":  # MARCXML has the same suffix
        return not re.search(r"<(\w+:)?(leader|datafield)\b", read_head(path))
    return suffix(path) in SYNTAXES


def read_statements(path: File, prefixes: dict[str, str] | None = None) -> Iterator[Statement]:
    """Stream the statements. At the end, the file's own prefixes are added to `prefixes`."""
    from pyoxigraph import RdfFormat, Triple, parse

    syntax = getattr(RdfFormat, SYNTAXES[suffix(path)])
    text = read_text(path)
    if syntax == RdfFormat.RDF_XML:
        text = re.sub(r"^\s*<\?xml[^>\n]*>", "", text)  # the text is already decoded
        _check_xml(path, text)
    elif text.count("<<(") > MAX_TRIPLE_TERMS:  # nested deeply, they overflow the parser's stack
        raise problem(path, f"it has over {MAX_TRIPLE_TERMS} triple terms", "Give plain SKOS.")
    try:
        # Published vocabularies have IRIs and language tags that the standards do not allow.
        parser = parse(text, syntax, lenient=True, rename_blank_nodes=True)
        for quad in parser:
            if not isinstance(value := quad.object, Triple):
                yield quad.subject, quad.predicate, value
    except SyntaxError as error:
        cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        place = f"line {error.lineno}" if error.lineno else ""
        raise problem(path, cause, f"Mend the {syntax.name} there.", place) from error
    if prefixes is not None:
        prefixes |= parser.prefixes


def statements_from(triples: Iterable[tuple[str, str, Any]]) -> list[Statement]:
    """Convert triples whose values are URIs, True, or (language, text) pairs into statements.

    They go through the lenient parser, because pyoxigraph's constructors reject invalid URIs.
    """
    from pyoxigraph import RdfFormat, parse

    def term(value: Any) -> str:
        if isinstance(value, str):
            return "<{}>".format(re.sub(r"[<>\\\s]", lambda m: f"\\u{ord(m[0]):04X}", value))
        if value is True:
            return '"true"^^<http://www.w3.org/2001/XMLSchema#boolean>'
        return json.dumps(value[1], ensure_ascii=False) + (f"@{value[0]}" if value[0] else "")

    text = "".join(f"{term(uri)} <{name}> {term(value)} .\n" for uri, name, value in triples)
    return [tuple(quad.triple) for quad in parse(text, RdfFormat.N_TRIPLES, lenient=True)]


def write_statements(
    statements: Iterable[Statement], prefixes: Mapping[str, str], path: File, stream: BinaryIO
) -> None:
    """Write each statement once, and those of a subject together."""
    from pyoxigraph import RdfFormat, Triple, serialize

    grouped: dict[Any, dict[Any, dict[Any, None]]] = {}
    for subject, predicate, value in statements:
        grouped.setdefault(subject, {}).setdefault(predicate, {})[value] = None
    triples = (Triple(s, p, value) for s, own in grouped.items() for p in own for value in own[p])
    valid = {name: iri for name, iri in prefixes.items() if re.fullmatch(r"\w+:[\w./#:-]*", iri)}
    serialize(triples, stream, getattr(RdfFormat, SYNTAXES[suffix(path)]), prefixes=valid)


def _check_xml(path: File, text: str) -> None:
    """Reject huge entities and truncated XML, which the RDF parser would expand or accept."""
    from lxml import etree

    lengths: dict[str, int] = {}
    for name, value in re.findall(r"<!ENTITY[\s%]*([^\s<]*)([^<]*)", text):
        within = sum(lengths.get(other, 0) for other in re.findall(r"&([^&;]+);", value))
        lengths[name] = max(len(value) + within, lengths.get(name, 0))
        if lengths[name] > MAX_ENTITY_LENGTH:
            cause = f"the entity {name!r:.40} stands for over {MAX_ENTITY_LENGTH} characters"
            raise problem(path, cause, "Write its text out in place.")
    try:
        for _, element in etree.iterparse(io.BytesIO(text.encode()), resolve_entities=False):
            element.clear()
    except etree.XMLSyntaxError as error:
        cause = f"the XML is broken or cut short ({error.msg.partition(',')[0]})"
        raise problem(path, cause, "Mend it or copy it again.", f"line {error.lineno}") from error
