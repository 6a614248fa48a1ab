"""Aleph sequential: a line for each field, such as `000012345 650 7 L $$akissa$$2yso/fin`."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from pymarc import Field, Record

from vihje.formats.decoding import UNREADABLE
from vihje.formats.marc import Piece, make_field, make_record, spliced
from vihje.formats.records import InputFile, RecordError

LINE = re.compile(r"\d{9} (\w{3})(..) \w ?(.*)")


def split(source: InputFile) -> Iterator[Piece]:
    """Yield the records. A line with no record number belongs to the record above it."""
    lines, start = list[str](), 0
    for number, line in enumerate(chain(source.lines(), ["9" * 9]), 1):  # with a sentinel
        if lines and line[:9].isdigit() and line[:10] != lines[0][:10]:
            yield "".join(lines).encode(errors="surrogateescape"), f"line {start}"
            lines = []
        if line.strip():
            start = start if lines else number
            lines.append(line.rstrip("\r\n") + "\n")


def parse(data: bytes) -> Record:
    fields = []
    for line in data.decode(errors="surrogateescape").split("\n")[:-1]:
        if UNREADABLE in line or not (match := LINE.fullmatch(line)):
            raise RecordError(f"{line!r:.40} is damaged, or is not a line of Aleph sequential")
        head, *parts = match[3].split("$$")
        fields.append(make_field(match[1], match[2] if parts else head.replace("^", " "), parts))
    leader = next((field.data for field in fields if field.tag == "LDR"), None)
    return make_record(leader or "", [field for field in fields if field.tag != "LDR"])


def edited(data: bytes, removed: Collection[int], added: Sequence[Field]) -> bytes:
    lines = ((line[10:13].decode(), line) for line in data.split(b"\n")[:-1])
    new = ((field.tag, data[:10] + field_line(field).encode()) for field in added)
    return b"".join(line + b"\n" for _, line in spliced(lines, removed, new))


def encode(record: Record) -> bytes:
    number = record["001"].data if "001" in record else ""
    if not re.fullmatch(r"\d{1,9}", number or ""):
        raise RecordError("Aleph needs a number of at most nine digits in field 001")
    fields = [make_field("LDR", str(record.leader)), *record.fields]
    fields.sort(key=lambda field: field.tag != "FMT")
    return "".join(f"{number:0>9} {field_line(field)}\n" for field in fields).encode()


def field_line(field: Field) -> str:
    """A field's line without the record's number, as it is pasted into Aleph's client."""
    if field.control_field:
        return f"{field.tag}   L {(field.data or '').replace(' ', '^')}"
    subfields = "".join(f"$${code}{' '.join(value.split())}" for code, value in field.subfields)
    return f"{field.tag}{field.indicator1}{field.indicator2} L {subfields}"
