"""Records as XML: in a collection, or in a response of OAI-PMH or SRU."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from vihje.errors import problem
from vihje.formats.decoding import File, open_bytes, read_lines
from vihje.formats.marc.fields import Piece, RecordError, place_for

if TYPE_CHECKING:
    from pymarc import Field, Record

NAMESPACE = "http://www.loc.gov/MARC21/slim"
LONGEST_RECORD = 20_000_000  # characters
PREFIX = r"(?:[\w.-]{1,40}:)?"
ELEMENT = re.compile(rf"<!--.*?(?:-->|$)|<{PREFIX}([A-Za-z][\w.-]*)", re.DOTALL)
BOUNDS = re.compile(rf"(<!--|-->|<{PREFIX}record(?=[\s>])|</{PREFIX}record\s*>)")
FIELD = re.compile(rf"<(/?){PREFIX}(?=(?:leader|controlfield|datafield|subfield|record)\b)")
START = re.compile(r"""^<record(?:[^>]*?(\stype=["']\w+["']))?[^>]*>""")


def root(path: File) -> str | None:
    """The name of the outermost element, if the file is XML."""
    with open_bytes(path) as stream:
        head = stream.read(1 << 16).replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    names = (match[1] for match in ELEMENT.finditer(head) if match[1])
    return next(names, None) if head.startswith("<") else None


def split(path: File) -> Iterator[Piece]:
    """Each record is cut out to be parsed alone, as one stray byte ends an XML parser's work."""
    found = False
    for line, text in _innermost(path):
        if re.search(rf"<{PREFIX}(?:leader|controlfield|datafield)\b", text):
            found = True
            # The namespaces that an enclosing element declared are not at hand any more.
            bare = START.sub(r"<record\1>", FIELD.sub(r"<\1", text))
            yield Piece(bare.encode(), f"line {line}")
    if not found:
        cause = "this is not an RSS or Atom feed, and there are no MARC records in it"
        remedy = "Ask OAI-PMH for marc21, or SRU for marcxml with recordPacking=xml."
        raise problem(path, cause, remedy)


def parse(data: bytes) -> "Record":
    from lxml import etree, sax
    from pymarc import PymarcException, XmlHandler

    handler = XmlHandler()  # type: ignore[no-untyped-call]
    try:
        sax.saxify(etree.fromstring(data), handler)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (line \d+|use XML_PARSE).*", "", error.msg, flags=re.DOTALL)
        raise RecordError(f"the record's XML is broken ({cause})") from error
    except KeyError as error:
        raise RecordError("a field of the record has no tag, or a subfield no code") from error
    except PymarcException as error:
        raise RecordError("the record's leader does not have 24 characters") from error
    record: Record = handler.records[0]
    for field in record.fields:
        field.control_field = field.data is not None  # Aleph has FMT, which pymarc would empty
    return record


def extended(data: bytes, added: Sequence["Field"]) -> bytes:
    from lxml import etree
    from pymarc import Record

    record = etree.fromstring(data)
    for element in etree.fromstring(encode(Record(fields=list(added))))[1:]:  # but for the leader
        tags = [child.get("tag") or "000" for child in record]
        record.insert(at := place_for(element.get("tag"), tags), element)
        element.tail, record[at - 1].tail = record[at - 1].tail, record.text  # the same indent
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


def _innermost(path: File) -> Iterator[tuple[int, str]]:
    """The line and text of each `record` element, up to its end or the start of the next one."""
    parts: list[str] = []
    end = re.compile(rf"</{PREFIX}{re.escape(root(path) or '')}\s*>")
    start = size = 0
    in_comment = is_whole = False
    for number, line in enumerate(read_lines(path), 1):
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
                raise problem(path, cause, "Check that this is MARCXML.", f"line {start}")
    if parts:
        yield start, "".join(parts)
    if start and not is_whole:
        raise problem(path, "the file is cut short", "Export or download it again.")
