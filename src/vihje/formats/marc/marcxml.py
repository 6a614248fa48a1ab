"""Records as XML: in a collection, or in a response of OAI-PMH or SRU."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import tostring

from lxml import etree
from pymarc import Field, Record, record_to_xml_node

from vihje.errors import problem
from vihje.formats.marc import Piece, make_field, make_record, spliced
from vihje.formats.records import InputFile, RecordError
from vihje.formats.xml_records import parse_element, split_records


def split(source: InputFile) -> Iterator[Piece]:
    found = False
    for data, place in split_records(source):
        if re.search(rb"<(?:leader|controlfield|datafield)\b", data):
            found = True
            yield data, place
    if not found:
        cause = "this is not an RSS or Atom feed, and has no MARC or Dublin Core records"
        remedy = "Ask OAI-PMH for marc21, qdc or oai_dc, or SRU for marcxml with recordPacking=xml."
        raise problem(source.path, cause, remedy, code="unsupported")


def parse(data: bytes) -> Record:
    record = parse_element(data)
    try:
        fields = [*map(_field, record.iterchildren("controlfield", "datafield"))]
    except KeyError as error:
        raise RecordError("a field of the record has no tag, or a subfield no code") from error
    return make_record(record.findtext("leader", ""), fields)


def _field(element: Any) -> Field:
    if element.tag == "controlfield":
        return make_field(element.attrib["tag"], element.text or "")
    indicators = (element.get("ind1") or " ") + (element.get("ind2") or " ")
    parts = [p.attrib["code"] + "".join(p.itertext()) for p in element.iterchildren("subfield")]
    return make_field(element.attrib["tag"], indicators, parts)


def edited(data: bytes, removed: Collection[int], added: Sequence[Field]) -> bytes:
    record = etree.fromstring(data)
    new = etree.fromstring(encode(Record(fields=list(added))))[1:]  # without the leader
    for element in new:
        element.tail = record.text  # the same indent
    old, new = ([(e.get("tag") or "LDR", e) for e in elements] for elements in (record, new))
    record[:] = [element for _, element in spliced(old, removed, new)]
    return bytes(etree.tostring(record, encoding="utf-8"))


def encode(record: Record) -> bytes:
    record.leader.coding_scheme = "a"
    node = record_to_xml_node(record)  # type: ignore[no-untyped-call]
    text: str = tostring(node, "unicode").replace("\r", "&#13;")
    if re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", text):
        raise RecordError("the record has a control character, which XML cannot hold")
    return text.encode()
