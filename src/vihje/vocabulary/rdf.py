"""RDF files: Turtle, RDF/XML and N-Triples."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO

from vihje.errors import problem
from vihje.formats.decoding import File, read_head, read_text, suffix

SYNTAXES = {
    **dict.fromkeys([".ttl", ".n3"], "TURTLE"),
    **dict.fromkeys([".rdf", ".xml", ".owl", ".skos"], "RDF_XML"),
    ".nt": "N_TRIPLES",
}
DEEPEST = 500  # elements or triples within one another
LONGEST_ENTITY = 1000  # characters; vocabularies use entities for the beginnings of URIs
Statement = tuple[Any, Any, Any]  # a subject, a predicate and an object, as pyoxigraph's terms


def is_rdf(path: File) -> bool:
    if suffix(path) == ".xml":  # which MARCXML ends in too
        return not re.search(r"<(\w+:)?(leader|datafield)\b", read_head(path))
    return suffix(path) in SYNTAXES


def read_statements(path: File, prefixes: dict[str, str] | None = None) -> Iterator[Statement]:
    """Streamed. At the end, `prefixes` has gained those that the file declares."""
    from pyoxigraph import RdfFormat, Triple, parse

    syntax = getattr(RdfFormat, SYNTAXES[suffix(path)])
    text = read_text(path)
    if syntax == RdfFormat.RDF_XML:
        text = re.sub(r"^\s*<\?xml[^>\n]*>", "", text)  # it names an encoding that is now past
        _check_entities(path, text)
        _check_xml(path, text)
    elif text.count("<<(") > DEEPEST:  # nested deeply, they overflow the parser's stack
        raise problem(path, f"it has over {DEEPEST} triple terms", "Give plain SKOS.")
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


def statements_in(lines: Iterable[str]) -> list[Statement]:
    """From N-Triples: the only way to have a term for a URI that the standard does not allow."""
    from pyoxigraph import RdfFormat, parse

    quads = parse("\n".join(lines), RdfFormat.N_TRIPLES, lenient=True)
    return [(quad.subject, quad.predicate, quad.object) for quad in quads]


def write_statements(
    statements: Iterable[Statement], prefixes: Mapping[str, str], path: File, stream: BinaryIO
) -> None:
    """Each once, and those of a subject together."""
    from pyoxigraph import RdfFormat, Triple, serialize

    grouped: dict[Any, dict[Any, dict[Any, None]]] = {}
    for subject, predicate, value in statements:
        grouped.setdefault(subject, {}).setdefault(predicate, {})[value] = None
    triples = (Triple(s, p, value) for s, own in grouped.items() for p in own for value in own[p])
    valid = {name: iri for name, iri in prefixes.items() if re.fullmatch(r"\w+:[\w./#:-]*", iri)}
    serialize(triples, stream, getattr(RdfFormat, SYNTAXES[suffix(path)]), prefixes=valid)


def _check_entities(path: File, text: str) -> None:
    """The RDF parser expands every declaration that it sees, used or not."""
    lengths: dict[str, int] = {}
    for name, value in re.findall(r"<!ENTITY[\s%]*([^\s<]*)([^<]*)", text):
        within = sum(lengths.get(other, 0) for other in re.findall(r"&([^&;]+);", value))
        lengths[name] = max(len(value) + within, lengths.get(name, 0))
        if lengths[name] > LONGEST_ENTITY:
            cause = f"the entity {name!r:.40} stands for over {LONGEST_ENTITY} characters"
            raise problem(path, cause, "Write its text out in place.")


def _check_xml(path: File, text: str) -> None:
    """The RDF parser names no line, and takes a file that is cut between two tags for whole."""
    from xml.parsers import expat

    parser, elements = expat.ParserCreate(), []

    def start(name: str, _attributes: object) -> None:
        elements.append(name)
        if len(elements) > DEEPEST:
            cause, line = f"elements are nested over {DEEPEST} deep", parser.CurrentLineNumber
            raise problem(path, cause, "Give the vocabulary as Turtle.", f"line {line}")

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _name: elements.pop()
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = f"the XML is broken or cut short ({expat.ErrorString(error.code)})"
        remedy = "Mend it there, or download it again."
        raise problem(path, cause, remedy, f"line {error.lineno}") from error
