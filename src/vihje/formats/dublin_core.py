"""Repositories' metadata: Dublin Core as XML, and DSpace's CSV, which is also written back."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from html import unescape
from typing import Any, TextIO

from vihje.document import Document, Subject
from vihje.errors import problem
from vihje.formats.cataloguing import CODES, LOCAL, UNSPECIFIED, Cataloguing, originals
from vihje.formats.records import InputFile, RecordError, key_roles, unreadable
from vihje.formats.tables import URI
from vihje.formats.xml_records import parse_element, split_records
from vihje.text.languages import language_code

# A field is named as in DSpace's CSV, such as `dc.subject.yso[fi]`, with `||` between its values.
FIELD = re.compile(r"(?:dc|dcterms)\.(\w+)(?:\.([\w-]+))?(?:\[([^\W_]*)[\w*-]*\])?", re.I)
TITLE = re.compile(r"(?:dc|dcterms)\.title(?:\[.*\])?", re.I)
SUBJECT = re.compile(r"(?:dc|dcterms)\.subject\b\.?([\w-]*)", re.I)
DC = "(?:dc|qualifieddc|dim|dublin_core)"
IN_XML = re.compile(rf"<(?:\w+:)?{DC}[\s>]|<kk:metadata")
ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)\w+;")
LANGUAGE = ("{http://www.w3.org/XML/1998/namespace}lang", "lang", "language")


def read_dublin_core(source: InputFile, root: str) -> Iterator[Document]:
    """Read simple or qualified Dublin Core records, alone or in an OAI-PMH response."""
    pieces = split_records(source, "record" if root == "OAI-PMH" else DC)
    for number, (data, place) in enumerate(pieces, 1):
        try:  # repositories often leave HTML entities in the XML
            record = parse_element(ENTITY.sub(lambda m: unescape(m[0].decode()).encode(), data))
        except RecordError as error:
            yield unreadable(error.at(source.path, place), source.row_id(number))
            continue
        fields = defaultdict(list)
        for field in record.xpath("(self::*[not(header)] | metadata/*)/*"):
            fields[_name(field)].append(field.get("value") or field.text or "")
        if fields:  # a deleted record has none
            default_id = record.findtext("header/identifier", "").strip() or source.row_id(number)
            yield _document(source, {name: "||".join(v) for name, v in fields.items()}, default_id)


def _name(field: Any) -> str:
    element = field.get("element") or field.tag
    qualifier = field.get("qualifier") or field.get("type") or "none"
    language = next(filter(None, map(field.get, LANGUAGE)), "none")
    return f"dc.{element}.{qualifier}[{language}]".replace(".none[", "[").replace("[none]", "")


def _document(source: InputFile, cells: Mapping[str, str], default_id: str) -> Document:
    """Build a document with the title and abstracts as its text, and the subjects as gold."""
    values: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for name, cell in cells.items():
        if match := FIELD.fullmatch(name):
            key, language = ".".join(filter(None, match.group(1, 2))).lower(), match[3]
            values[key] += [(value, language and language_code(language)) for value in _split(cell)]

    def first(*keys: str) -> str | None:
        return next((value for key in keys for value, _ in values[key]), None)

    def texts(*keys: str) -> list[tuple[str, str | None]]:
        """Return the values in the item's language, or else in the first language present."""
        given = next(filter(None, map(values.get, keys)), [])
        codes = [code for _, code in given]
        return [text for text in given if text[1] == (language if language in codes else codes[0])]

    language = (stated := first("language.iso", "language")) and language_code(stated)
    titles, abstracts = texts("title")[:1], texts("description.abstract", "abstract", "description")
    links = (link for key in ("identifier.uri", "identifier") for link, _ in values[key])
    known = {
        "title": titles and titles[0][0],
        "date": first("date.issued", "issued", "date"),
        "url": next(filter(URI.match, links), None),
    }
    text = "\n\n".join(part for part, _ in titles + abstracts)
    language = language if all(code == language for _, code in abstracts) else None
    metadata = {name: value for name, value in {**cells, **known}.items() if value}
    document = Document(text, default_id, language, metadata, subjects=_gold(cells) or None)
    return source.dated(document, f"record {default_id}")


def _gold(cells: Mapping[str, str]) -> list[Subject]:
    """Return the thesaurus terms if there are any, and otherwise the free keywords."""
    names = filter(SUBJECT.match, cells)
    found = [_subject(name, value) for name in names for value in _split(cells[name])]
    return [subject for subject in found if subject.source in CODES] or found


def _subject(field: str, value: str) -> Subject:
    """Parse a term, a URI, DSpace's `term::authority::confidence`, or `fi=term|sv=term|`."""
    parts = re.split(r"::|\|", re.sub(r"^\w\w=", "", value))
    source = SUBJECT.findall(field)[0].lower() or UNSPECIFIED
    label = None if URI.match(parts[0]) else parts[0]
    notation = label if label and source == "ykl" else None
    return Subject(next(filter(URI.match, parts), None), label, notation=notation, source=source)


def _split(cell: str) -> list[str]:
    return [*filter(None, map(str.strip, cell.split("||")))]


def from_row(source: InputFile, row: Mapping[str, str], place: str, default_id: str) -> Document:
    """Read a row of DSpace's CSV. A `text` column or a user-named one overrides DSpace's fields."""
    document = _document(source, row, default_id)
    has_text = key_roles(tuple(row), source.columns)[0]
    defaults = {} if has_text else {"text": document.text, "language": document.language}
    result = source.document({**row, **document.metadata, **defaults}, place, default_id)
    return replace(result, subjects=document.subjects, original=json.dumps(row).encode())


def write_dspace(documents: Iterable[Document], file: TextIO, cataloguing: Cataloguing) -> None:
    """Write the rows back with their new subjects, for DSpace's batch metadata import."""
    rows, header = [], list[str]()
    for document in originals(documents, ["dspace"]):
        row = json.loads(document.original or "")
        if (header := header or list(row)) != list(row):  # on import, an empty cell deletes values
            cause = "its file has other columns than the first"
            raise problem(document.id, cause, "Give one export at a time.")
        _edit(row, document, cataloguing)
        rows.append(row)
    writer = csv.DictWriter(file, dict.fromkeys(name for row in rows for name in row))
    writer.writeheader()
    writer.writerows(rows)


def _edit(row: dict[str, str], document: Document, cataloguing: Cataloguing) -> None:
    """Remove the rejected subjects from a row, and add the new ones."""
    rejected, present = cataloguing.keys(document.rejected_subjects or ()), list[Subject]()
    for name in filter(SUBJECT.match, row):
        subjects = {value: _subject(name, value) for value in _split(row[name])}
        kept = [v for v, s in subjects.items() if rejected.isdisjoint(cataloguing.keys([s]))]
        row[name] = row[name] if len(kept) == len(subjects) else "||".join(kept)
        present += map(subjects.__getitem__, kept)
    for heading in cataloguing.headings(document, present):
        code = heading.source.partition("/")[0]
        name = "dc.subject" if code == LOCAL.code else f"dc.subject.{code}"
        names = [f"{name}[{heading.language}]", name, f"{name}[]"]
        name = next(filter(row.__contains__, names), names[0])
        row[name] = "||".join(filter(None, [row.get(name), heading.term]))
