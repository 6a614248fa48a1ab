"""The records that were read, each with its new headings."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from types import ModuleType
from typing import TextIO

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.marc import iso2709, marcxml
from vihje.formats.marc.fields import RecordError
from vihje.formats.marc.headings import Cataloguing

log = logging.getLogger(__name__)


def write_marc(
    documents: Iterable[Document], file: TextIO, cataloguing: Cataloguing | None = None
) -> None:
    file.buffer.writelines(_records(documents, iso2709, cataloguing or Cataloguing()))


def write_marcxml(
    documents: Iterable[Document], file: TextIO, cataloguing: Cataloguing | None = None
) -> None:
    records = _records(documents, marcxml, cataloguing or Cataloguing())
    first = list(islice(records, 1))  # input that cannot be read fails before any output
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="{marcxml.NAMESPACE}">'
    lines = chain([head.encode()], first, records, [b"</collection>"])
    file.buffer.writelines(line + b"\n" for line in lines)


def _records(
    documents: Iterable[Document], target: ModuleType, cataloguing: Cataloguing
) -> Iterator[bytes]:
    records = changed = headings = 0
    for document in documents:
        if document.original is not None:
            data, added = _written(document, document.original, target, cataloguing)
            records, changed, headings = records + 1, changed + bool(added), headings + added
            yield data
        elif document.text or not document.error:
            remedy = "Give MARC as input, or write the results as JSONL or CSV."
            raise problem(document.id or "The input", "this is not a MARC record", remedy)
    message = "Headings added: %d, in %d of %d records. The lowest score written is %s."
    log.info(message, headings, changed, records, cataloguing.threshold)


def _written(
    document: Document, data: bytes, target: ModuleType, cataloguing: Cataloguing
) -> tuple[bytes, int]:
    """A record in the form of the target, and the number of headings that it gained."""
    form = marcxml if data.startswith(b"<record") else iso2709
    try:
        record = form.parse(data)
    except RecordError:  # which the document's `error` has told
        return _broken(document, data, form, target), 0
    added = cataloguing.fields(record, document)
    try:
        data = data if form is target else target.encode(record)
    except RecordError as error:
        remedy = "Write the results in the format of the input."
        raise problem(f"Record {document.id}", str(error), remedy) from error
    try:
        return (target.extended(data, added) if added else data), len(added) // 2
    except RecordError as error:
        log.warning("%s: no headings were added, since with them %s.", document.id, error)
        return data, 0


def _broken(document: Document, data: bytes, form: ModuleType, target: ModuleType) -> bytes:
    """As it came, or else in a way that leaves the rest of the output readable."""
    if target is marcxml:
        log.warning("%s: the broken record is in the output only as a comment.", document.id)
        escaped = data.decode("latin-1").encode("unicode_escape").replace(b"--", b"-\\x2d")
        return b"<!-- Broken record: %s -->" % escaped
    if form is iso2709:
        return data.removesuffix(iso2709.END_OF_RECORD) + iso2709.END_OF_RECORD
    log.warning("%s: the broken record is left out, since ISO 2709 cannot hold it.", document.id)
    return b""
