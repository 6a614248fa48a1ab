"""A record as a document: its title, summary and notes are the text, and its headings are gold."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pymarc import Record

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.formats.cataloguing import record_format
from vihje.formats.decoding import read_head
from vihje.formats.marc import aleph, iso2709, marcxml
from vihje.formats.marc.fields import texts
from vihje.formats.marc.headings import cataloguing_language, headings
from vihje.formats.records import InputFile, RecordError, unreadable
from vihje.text.languages import LANGUAGES, language_code

MODULES = {"marc": iso2709, "marcxml": marcxml, "aleph": aleph}
NO_LANGUAGE = ("und", "mul", "zxx", "mis")


def records(source: InputFile) -> Iterator[tuple[bytes, Record | VihjeError]]:
    """Each record's bytes, and the record or else what is wrong with it."""
    form = MODULES.get(record_format(read_head(source.path).encode()), iso2709)
    for data, place in form.split(source):
        try:
            yield data, form.parse(data)
        except RecordError as error:
            yield data, error.at(source.path, place)


def read_marc(source: InputFile) -> Iterator[Document]:
    for number, (data, record) in enumerate(records(source), 1):
        if isinstance(record, VihjeError):
            yield replace(unreadable(record, source.row_id(number)), original=data)
        else:
            yield _document(record, source.row_id(number), data)


def _document(record: Record, own_id: str, original: bytes) -> Document:
    # The statement of responsibility in $c names people, and says nothing of the subject.
    title = " ".join(texts(record, "245", "abnp")).rstrip(" /:;=")
    summaries = texts(record, "520", "ab")
    keywords = [", ".join(map(str.strip, f.get_subfields("a"))) for f in record.get_fields("653")]
    notes = [*texts(record, "505", "at"), *keywords, *texts(record, "500", "a")]
    # A foreign book is often described in the cataloguer's language, which the text then tells.
    language = _language(record)
    is_domestic = language in ([own] if (own := cataloguing_language(record)) else ["fi", "et"])
    if not is_domestic and (summaries or (notes and language not in LANGUAGES)):
        language = None
    found = [(subject, by_machine) for _, subject, by_machine in headings(record)]
    gold = {s.uri or s: s for s, by_machine in found if not by_machine}  # each concept once
    unreviewed = [s.uri or s.label for s, by_machine in found if by_machine]
    metadata = {"title": title, "unreviewed_subjects": unreviewed}
    return Document(
        "\n\n".join(dict.fromkeys(filter(None, [title, *summaries, *notes]))),
        next(iter(texts(record, "001", "")), own_id),
        language,
        {key: value for key, value in metadata.items() if value},
        subjects=[*gold.values()] or None,
        original=original,
    )


def _language(record: Record) -> str | None:
    fixed = ((field.data or "")[35:38] for field in record.get_fields("008"))
    for code in *fixed, *texts(record, "041", "a"):
        # Old records run several codes together, as in `finswe`.
        if (match := re.match("[a-z]{2,3}", code.lower())) and match[0] not in NO_LANGUAGE:
            return language_code(match[0])
    return None
