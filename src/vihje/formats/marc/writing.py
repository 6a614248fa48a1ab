"""The records that were read, each with its new headings."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import count
from types import ModuleType
from typing import TextIO

from pymarc import Field, Record

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.cataloguing import EMS, Cataloguing, Heading, originals, record_format
from vihje.formats.marc import aleph, iso2709, make_field, marcxml
from vihje.formats.marc.reading import MACHINE_MADE, MODULES, cataloguing_language, headings, links
from vihje.formats.records import RecordError
from vihje.text.normalise import normalise

log = logging.getLogger(__name__)

COLLECTION = b"""<?xml version="1.0" encoding="UTF-8"?>
<collection xmlns="http://www.loc.gov/MARC21/slim">
"""


def write_marc(documents: Iterable[Document], file: TextIO, rules: Cataloguing, name: str) -> None:
    start, after, end = (COLLECTION, b"\n", b"</collection>\n") if name == "marcxml" else [b""] * 3
    by_added = Counter[int]()  # records, by the number of headings added
    for document in originals(documents, MODULES):
        data, added = _encode_record(document, MODULES[name], rules)
        file.buffer.writelines([start, data, after])  # unreadable input fails before any output
        start, by_added[added] = b"", by_added[added] + 1
    file.buffer.write(start + end)
    message = "Headings added: %d, in %d of %d records. The lowest score written is %s."
    total = by_added.total()
    log.info(message, sum(by_added.elements()), total - by_added[0], total, rules.threshold)


def aleph_fields(document: Document, cataloguing: Cataloguing | None = None) -> str:
    """The subjects as lines to paste into Aleph, such as `650 7 L $$akissa$$2yso/fin$$0…`."""
    headings, numbers = (cataloguing or Cataloguing()).headings(document), count(1)
    fields = (field for heading in headings for field in _fields_for(heading, numbers))
    return "\n".join(map(aleph.field_line, sorted(fields, key=lambda field: field.tag)))


def _encode_record(document: Document, target: ModuleType, rules: Cataloguing) -> tuple[bytes, int]:
    """Return the record in the target format, and the number of headings that were added."""
    source = MODULES[record_format(data := document.original or b"")]
    try:
        record = source.parse(data)
    except RecordError:  # already reported in the document's `error`
        return _broken(document, data, source, target), 0
    removed, added = _edits(record, document, rules)
    try:
        data = data if source is target else target.encode(record)
    except RecordError as error:
        remedy = "Write the results in the format of the input."
        raise problem(f"Record {document.id}", str(error), remedy) from error
    try:
        data = target.edited(data, removed, added) if added or removed else data
        return data, sum(field.tag != "883" for field in added)
    except RecordError as error:
        log.warning("%s: no headings were added, since with them %s.", document.id, error)
        return data, 0


def _broken(document: Document, data: bytes, source: ModuleType, target: ModuleType) -> bytes:
    """Return what to write for a broken record, so that the rest of the output stays readable."""
    if target is marcxml:
        log.warning("%s: the broken record is in the output only as a comment.", document.id)
        escaped = data.decode("latin-1").encode("unicode_escape").replace(b"--", b"-\\x2d")
        return b"<!-- Broken record: %s -->" % escaped
    if source is target:
        end = iso2709.END_OF_RECORD if source is iso2709 else b""
        return data.removesuffix(end) + end
    log.warning("%s: the broken record is left out, as this format cannot hold it.", document.id)
    return b""


def _edits(record: Record, document: Document, rules: Cataloguing) -> tuple[set[int], list[Field]]:
    """The positions of the fields to remove, and the fields to add.

    A machine-made heading that a person has judged is removed, and if accepted is added unmarked.
    """
    accepted = (subject for subject in document.subjects or () if subject.score is None)
    decided = rules.keys([*accepted, *(document.rejected_subjects or ())])
    existing = [*headings(record)]
    removed = {at for at, s, by_machine in existing if by_machine and decided & rules.keys([s])}
    present = [subject for at, subject, _ in existing if at not in removed]
    linked = {at: {*links(field)} for at, field in enumerate(record.fields) if "8" in field}
    staying = (linked[at] for at in linked.keys() - removed if record.fields[at].tag != "883")
    unused = {link for at in removed for link in linked.get(at, ())}.difference(*staying)
    removed |= {at for at in linked if linked[at] <= unused}
    numbers = (n for n in count(1) if not any(str(n) in taken for taken in linked.values()))
    new = rules.headings(document, present, cataloguing_language(record))
    return removed, [field for heading in new for field in _fields_for(heading, numbers)]


def _fields_for(heading: Heading, link_numbers: Iterator[int]) -> list[Field]:
    """Return a heading's field. A suggestion also gets the $7 mark and a linked 883 field."""
    indicators = "  " if heading.tag == "084" else " 4" if heading.source == EMS.code else " 7"
    source = [] if indicators == " 4" else [f"2{heading.source}"]
    subfields = [f"a{normalise(heading.term)}", *source, f"0{heading.uri}"]
    if heading.score is None:
        return [make_field(heading.tag, indicators, subfields)]
    link = f"8{next(link_numbers)}\\p"
    marked = make_field(heading.tag, indicators, [link, *subfields, f"7{MACHINE_MADE}"])
    provenance = [link, "aVihje", f"c{heading.score:.2f}", f"d{date.today():%Y%m%d}"]
    return [marked, make_field("883", "0 ", provenance)]
