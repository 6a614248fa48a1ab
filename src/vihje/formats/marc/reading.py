"""A record as a document: its title and summaries are the text, and its headings are gold."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import empty
from vihje.formats.marc import iso2709, marcxml
from vihje.formats.marc.fields import RecordError
from vihje.formats.marc.headings import gold, text_of
from vihje.formats.records import InputFile, unreadable
from vihje.formats.web import read_feed
from vihje.text.languages import language_code

if TYPE_CHECKING:
    from pymarc import Record

FEEDS = ("rss", "feed", "RDF", None)
NO_LANGUAGE = ("und", "mul", "zxx", "mis")


def read_xml(source: InputFile) -> Iterator[Document]:
    """The root element tells a feed from records."""
    yield from (read_feed if marcxml.root(source.path) in FEEDS else read_marc)(source)


def read_marc(source: InputFile) -> Iterator[Document]:
    form = marcxml if marcxml.root(source.path) else iso2709
    number = 0
    for number, (data, place) in enumerate(form.split(source.path), 1):
        try:
            document = _document(form.parse(data), source.row_id(number))
        except RecordError as error:
            fault = problem(source.path, str(error), "Mend it, or export it again.", place)
            document = unreadable(fault, source.row_id(number))
        yield replace(document, original=data)
    if not number:
        raise empty(source.path)


def _document(record: "Record", own_id: str) -> Document:
    # The statement of responsibility in $c names people, and says nothing of the subject.
    title = " ".join(text_of(field, "abnp") for field in record.get_fields("245")).rstrip(" /:;=")
    summaries = (text_of(field, "ab") for field in record.get_fields("520"))
    return Document(
        "\n\n".join(filter(None, [title, *summaries])),
        _control(record, "001").strip() or own_id,
        _language(record),
        {"title": title} if title else {},
        subjects=gold(record) or None,
    )


def _language(record: "Record") -> str | None:
    listed = [code for field in record.get_fields("041") for code in field.get_subfields("a")]
    for code in _control(record, "008")[35:38], *listed:
        # Old records run several codes together, as in `finswe`.
        if (match := re.match("[a-z]{2,3}", code.lower())) and match[0] not in NO_LANGUAGE:
            return language_code(match[0])
    return None


def _control(record: "Record", tag: str) -> str:
    return next((field.data or "" for field in record.get_fields(tag)), "")
