"""Records as XML: in a collection, or in a response of OAI-PMH or SRU."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from vihje.errors import problem
from vihje.formats.decoding import read_head
from vihje.formats.marc.fields import Piece, RecordError, control_field, make_field, spliced
from vihje.formats.records import InputFile

if TYPE_CHECKING:
    from pymarc import Field, Record

LONGEST_RECORD = 20_000_000  # characters
PREFIX = r"(?:[\w.-]{1,40}:)?"
ELEMENT = re.compile(rf"<!--.*?(?:-->|$)|<{PREFIX}([A-Za-z][\w.-]*)", re.DOTALL)
BOUNDS = re.compile(rf"(<!--|-->|<{PREFIX}record(?=[\s>])|</{PREFIX}record\s*>)")
FIELD = re.compile(rf"<(/?){PREFIX}(?=(?:leader|controlfield|datafield|subfield|record)\b)")
START = re.compile(r"""^<record(?:[^>]*?(\stype=["']\w+["']))?[^>]*>""")


def root(head: str) -> str | None:
    """The name of the outermost element, if the file that begins so is XML."""
    names = (match[1] for match in ELEMENT.finditer(head) if match[1])
    return next(names, None) if head.startswith("<") else None


def split(source: InputFile) -> Iterator[Piece]:
    """Each record is cut out to be parsed alone, as one stray byte ends an XML parser's work."""
    found = False
    for line, text in _innermost(source):
        if re.search(rf"<{PREFIX}(?:leader|controlfield|datafield)\b", text):
            found = True
            # The namespaces that an enclosing element declared are not at hand any more.
            bare = START.sub(r"<record\1>", FIELD.sub(r"<\1", text))
            yield bare.encode(errors="surrogateescape"), f"line {line}"
    if not found:
        cause = "this is not an RSS or Atom feed, and has no MARC or Dublin Core records"
        remedy = "Ask OAI-PMH for marc21, qdc or oai_dc, or SRU for marcxml with recordPacking=xml."
        raise problem(source.path, cause, remedy, code="unsupported")


def parse(data: bytes) -> "Record":
    from lxml import etree
    from pymarc import Leader, Record

    record = Record(force_utf8=True)
    try:
        for element in etree.fromstring(data).iterchildren("leader", "controlfield", "datafield"):
            if element.tag == "leader":  # editors trim its blanks
                record.leader = Leader((element.text or "").ljust(24)[:24])
            elif element.tag == "controlfield":
                record.add_field(control_field(element.attrib["tag"], element.text or ""))
            else:
                indicators = (element.get(name) or " " for name in ("ind1", "ind2"))
                subfields = (
                    (e.attrib["code"], "".join(e.itertext()))
                    for e in element.iterchildren("subfield")
                )
                record.add_field(make_field(element.attrib["tag"], indicators, subfields))
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (line \d+|use XML_PARSE).*", "", error.msg, flags=re.DOTALL)
        raise RecordError(f"the record's XML is broken ({cause})") from error
    except KeyError as error:
        raise RecordError("a field of the record has no tag, or a subfield no code") from error
    return record


def edited(data: bytes, removed: Collection[int], added: Sequence["Field"]) -> bytes:
    from lxml import etree
    from pymarc import Record

    record = etree.fromstring(data)
    new = etree.fromstring(encode(Record(fields=list(added))))[1:]  # but for the leader
    for element in new:
        element.tail = record.text  # the same indent
    old, new = ([(e.get("tag") or "LDR", e) for e in elements] for elements in (record, new))
    record[:] = [element for _, element in spliced(old, removed, new)]
    written: bytes = etree.tostring(record, encoding="utf-8")
    return written


def encode(record: "Record") -> bytes:
    from xml.etree.ElementTree import tostring

    from pymarc import record_to_xml_node

    record.leader.coding_scheme = "a"
    node = record_to_xml_node(record)  # type: ignore[no-untyped-call]
    text: str = tostring(node, "unicode").replace("\r", "&#13;")
    if re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", text):
        raise RecordError("the record has a control character, which XML cannot hold")
    return text.encode()


def _innermost(source: InputFile) -> Iterator[tuple[int, str]]:
    """The line and text of each `record` element, up to its end or the start of the next one."""
    parts: list[str] = []
    end = re.compile(rf"</{PREFIX}{re.escape(root(read_head(source.path)) or '')}\s*>")
    start = size = 0
    in_comment = is_whole = False
    for number, line in enumerate(source.lines(), 1):
        is_whole = is_whole or bool(end.search(line))
        for at, part in enumerate(BOUNDS.split(line)):
            is_tag = at % 2 and not in_comment and "record" in part
            if is_tag and parts:
                yield start, "".join([*parts, part] if part[1] == "/" else parts)
                parts = []
            if parts or (is_tag and part[1] != "/"):
                start, size = (start, size + len(part)) if parts else (number, 0)
                parts.append(part)
            in_comment = part == "<!--" or (in_comment and part != "-->")
            if size > LONGEST_RECORD:
                cause = f"the record is longer than {LONGEST_RECORD // 1_000_000} MB"
                raise problem(source.path, cause, "Check that this is MARCXML.", f"line {start}")
    if parts:
        yield start, "".join(parts)
    if start and not is_whole:
        raise problem(source.path, "the file is cut short", "Export or download it again.")
