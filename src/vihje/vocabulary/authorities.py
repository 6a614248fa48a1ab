"""MARC 21 authority records as a vocabulary, which is how EMS is published."""

from collections.abc import Iterator

from pymarc import Record

from vihje.errors import VihjeError
from vihje.formats.cataloguing import scheme_of
from vihje.formats.decoding import File
from vihje.formats.marc import text_of, texts, uris
from vihje.formats.marc.reading import cataloguing_language, records
from vihje.formats.records import InputFile
from vihje.vocabulary.rdf import SKOS
from vihje.vocabulary.skos import Triple

MADS = "http://www.loc.gov/mads/rdf/v1#"
TYPES = {"150": "Topic", "148": "Temporal", "151": "Geographic", "155": "GenreForm"}


def authority_triples(path: File) -> list[Triple]:
    """Read the records as triples. A genre that shares a topic's URI only adds a label to it."""
    topics, others = list[Triple](), list[Triple]()
    for _, record in records(InputFile(path, "")):
        if isinstance(record, VihjeError):
            raise record
        (topics if "150" in record else others).extend(_triples(record))
    typed = {(uri, name) for uri, name, _ in topics if name == "type"}
    return topics + [triple for triple in others if triple[:2] not in typed]


def _triples(record: Record) -> Iterator[Triple]:
    for heading in record.get_fields(*TYPES)[:1]:
        given = [uri for field in record.get_fields("024") for uri in uris(field, "a0")]
        agency, number = ("".join(texts(record, tag, "")) for tag in ("003", "001"))
        uri = next(iter([*given, *uris(heading)]), f"({agency}){number}" if agency else number)
        if record.leader[5] in "dsx":  # deleted, and perhaps replaced by those in 682
            successors = (new for field in record.get_fields("682") for new in uris(field))
            yield from ((uri, "isReplacedBy", new) for new in successors)
            return
        language = cataloguing_language(record) or scheme_of(uri).language
        yield from ((uri, "type", kind) for kind in (SKOS + "Concept", MADS + TYPES[heading.tag]))
        for field in heading, *record.get_fields("448", "450", "451", "455"):
            is_english = field.indicator2 == "9" and language  # as EMS marks its translations
            yield uri, "prefLabel", ("en" if is_english else language, text_of(field, "avxyz"))
        for field in record.get_fields("548", "550", "551", "555"):
            relation = {"g": "broader", "h": "narrower"}.get(text_of(field, "w")[:1], "related")
            yield from ((uri, relation, other) for other in uris(field))
