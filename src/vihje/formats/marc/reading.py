"""A record as a document: its title, summary and notes are the text, and its headings are gold."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pymarc import Field, Record

from vihje.document import Document, Subject
from vihje.errors import VihjeError
from vihje.formats.cataloguing import UNSPECIFIED, YKL, record_format
from vihje.formats.decoding import read_head
from vihje.formats.marc import aleph, iso2709, marcxml, text_of, texts, uris
from vihje.formats.records import InputFile, RecordError, unreadable
from vihje.text.languages import LANGUAGES, language_code

MODULES = {"marc": iso2709, "marcxml": marcxml, "aleph": aleph}
NO_LANGUAGE = ("und", "mul", "zxx", "mis")
TAGS = "084", "648", "650", "651", "655"
OTHER_THESAURI = set("012356")  # second indicators, such as those of LCSH and MeSH
MACHINE_MADE = "(dpenmw)AI"  # Melinda's mark in $7 for a heading that no person has checked


def records(source: InputFile) -> Iterator[tuple[bytes, Record | VihjeError]]:
    """Each record's bytes, and the record or else what is wrong with it."""
    module = MODULES.get(record_format(read_head(source.path).encode()), iso2709)
    for data, place in module.split(source):
        try:
            yield data, module.parse(data)
        except RecordError as error:
            yield data, error.at(source.path, place)


def read_marc(source: InputFile) -> Iterator[Document]:
    for number, (data, record) in enumerate(records(source), 1):
        if isinstance(record, VihjeError):
            yield replace(unreadable(record, source.row_id(number)), original=data)
        else:
            yield _document(record, source.row_id(number), data)


def _document(record: Record, default_id: str, original: bytes) -> Document:
    # The statement of responsibility in $c names people, and says nothing of the subject.
    title = " ".join(texts(record, "245", "abnp")).rstrip(" /:;=")
    summaries = texts(record, "520", "ab")
    keywords = [", ".join(map(str.strip, f.get_subfields("a"))) for f in record.get_fields("653")]
    notes = [*texts(record, "505", "at"), *keywords, *texts(record, "500", "a")]
    # A foreign book is often described in the cataloguer's language, so identify it from the text.
    language = _language(record)
    is_domestic = language in ([code] if (code := cataloguing_language(record)) else ["fi", "et"])
    if not is_domestic and (summaries or (notes and language not in LANGUAGES)):
        language = None
    found = [(subject, by_machine) for _, subject, by_machine in headings(record)]
    gold = {s.uri or s: s for s, by_machine in found if not by_machine}  # each concept once
    unreviewed = [s.uri or s.label for s, by_machine in found if by_machine]
    metadata = {"title": title, "unreviewed_subjects": unreviewed}
    metadata = {key: value for key, value in metadata.items() if value}
    text = "\n\n".join(dict.fromkeys(filter(None, [title, *summaries, *notes])))
    record_id = next(iter(texts(record, "001", "")), default_id)
    subjects = [*gold.values()] or None
    return Document(text, record_id, language, metadata, subjects=subjects, original=original)


def _language(record: Record) -> str | None:
    fixed = ((field.data or "")[35:38] for field in record.get_fields("008"))
    for code in *fixed, *texts(record, "041", "a"):
        # Old records run several codes together, as in `finswe`.
        if (match := re.match("[a-z]{2,3}", code.lower())) and match[0] not in NO_LANGUAGE:
            return language_code(match[0])
    return None


def headings(record: Record) -> Iterator[tuple[int, Subject, bool]]:
    """Each heading's position among the fields, its subject, and whether a machine made it."""
    provenances = (field for field in record.get_fields("883") if field.indicator1 == "0")
    generated = {link for field in provenances for link in links(field)}
    for at, field in enumerate(record.fields):
        if field.tag in TAGS:
            is_marked = MACHINE_MADE in text_of(field, "7").replace(" ", "")
            by_machine = is_marked or bool(generated and generated & {*links(field)})
            yield from ((at, subject, by_machine) for subject in _subjects(field))


def _subjects(field: Field) -> list[Subject]:
    source = text_of(field, "2").partition("/")[0].lower() or UNSPECIFIED
    # With subdivisions, a heading means something else than its first part.
    term = None if field.get_subfields(*"vxyz") else text_of(field, "a").removesuffix(".") or None
    if field.tag == "084":
        classes = re.findall(r"(?<!\S)\+?\d\S*(?<!\.)", text_of(field, "a")) if "2" in field else []
        prefix = f"http://{YKL.prefix}" if source == YKL.code else None
        return [Subject(prefix and prefix + n, n, notation=n, source=source) for n in classes]
    if given := uris(field):
        return [Subject(uri, term, source=source) for uri in given]
    is_foreign = field.indicator2 in OTHER_THESAURI or (field.tag, source) == ("655", UNSPECIFIED)
    return [Subject(label=term, source=source)] if term and not is_foreign else []


def cataloguing_language(record: Record) -> str | None:
    return next(map(language_code, texts(record, "040", "b")), None)


def links(field: Field) -> list[str]:
    """The link numbers in $8, as the 1 of `1.2\\p`."""
    return [re.split(r"[.\\]", link.strip())[0] for link in field.get_subfields("8")]
