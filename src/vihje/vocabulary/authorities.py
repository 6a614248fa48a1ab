"""MARC 21 authority records as a vocabulary, which is how EMS is published."""

from collections.abc import Iterator

from pymarc import Record

from vihje.errors import VihjeError
from vihje.formats.decoding import File
from vihje.formats.marc.fields import text_of, texts, uris
from vihje.formats.marc.headings import cataloguing_language
from vihje.formats.marc.reading import records
from vihje.formats.records import InputFile
from vihje.formats.schemes import scheme_of
from vihje.vocabulary.concepts import UNTAGGED
from vihje.vocabulary.tabular import Entry

MADS = "http://www.loc.gov/mads/rdf/v1#"
TYPES = {"150": "Topic", "148": "Temporal", "151": "Geographic", "155": "GenreForm"}


def authority_entries(path: File) -> Iterator[Entry]:
    found: list[Entry] = []
    for _, record in records(InputFile(path, "")):
        if isinstance(record, VihjeError):
            raise record
        found += _entries(record)
    # EMS has genres with the URI of a topic. Such a concept is the topic, with one more label.
    topics = [entry for entry in found if entry[2].get("types") == MADS + "Topic"]
    yield from topics
    typed = {uri for uri, _, _ in topics}
    for uri, labels, cells in found:
        yield uri, labels, {} if uri in typed and "types" in cells else cells


def _entries(record: Record) -> Iterator[Entry]:
    for heading in record.get_fields(*TYPES)[:1]:
        given = [uri for field in record.get_fields("024") for uri in uris(field, "a0")]
        agency, number = ("".join(texts(record, tag, "")) for tag in ("003", "001"))
        uri = next(iter([*given, *uris(heading)]), f"({agency}){number}" if agency else number)
        if record.leader[5] in "dsx":  # deleted, and perhaps replaced by those in 682
            successors = (new for field in record.get_fields("682") for new in uris(field))
            yield from ((new, {}, {"replaces": uri}) for new in successors)
            return
        language = cataloguing_language(record) or scheme_of(uri).language or UNTAGGED
        yield uri, {language: text_of(heading, "avxyz")}, {"types": MADS + TYPES[heading.tag]}
        for field in record.get_fields("448", "450", "451", "455"):
            is_english = field.indicator2 == "9" and language  # as EMS marks its translations
            yield uri, {"en" if is_english else language: text_of(field, "avxyz")}, {}
        for field in record.get_fields("548", "550", "551", "555"):
            relation = {"g": "broader", "h": "narrower"}.get(text_of(field, "w")[:1], "related")
            yield uri, {}, {relation: " ".join(uris(field))}
