"""Records in the exchange format: a leader, a directory and fields, in UTF-8 or MARC-8."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from pymarc import Field, Record, marc8_to_unicode
from pymarc.marc8_mapping import CODESETS

from vihje.errors import problem
from vihje.formats.decoding import open_bytes
from vihje.formats.marc import Piece, make_field, make_record, spliced
from vihje.formats.records import InputFile, RecordError

END_OF_FIELD, END_OF_RECORD = b"\x1e", b"\x1d"
PADDING = b"\r\n \x00\x1a\xef\xbb\xbf"  # what editors and transfers leave around records
MAX_FIELD, MAX_RECORD = 9_999, 99_999  # bytes; the format's length fields have 4 and 5 digits
# The bytes of ASCII, and of the Latin letters and marks of MARC-8, by code point.
MARC8 = {n: n for n in range(128)} | {point: byte for byte, (point, _) in CODESETS[0x45].items()}
LATIN1_SIGNS = re.compile("[\u0303\u0332]")  # ä and ö of Latin-1, when taken for MARC-8


def split(source: InputFile) -> Iterator[Piece]:
    """Split at terminators, since pymarc's reader gives up at the first wrong length."""
    path, rest, number = source.path, b"", 0
    with open_bytes(path) as stream:
        while len(rest) <= 100 * MAX_RECORD and (block := stream.read(1 << 20)):
            *whole, rest = (rest + block).split(END_OF_RECORD)
            for data in whole:
                number += 1
                yield data.lstrip(PADDING) + END_OF_RECORD, f"record {number}"
    if len(rest) > 100 * MAX_RECORD or not (number or END_OF_FIELD in rest):
        remedy = "Export the records as ISO 2709, MARCXML or Aleph sequential."
        raise problem(path, "this is not MARC", remedy, code="unsupported")
    if rest := rest.lstrip(PADDING):
        yield rest, f"record {number + 1}"


def parse(data: bytes) -> Record:
    if not data.endswith(END_OF_RECORD):
        raise RecordError("the record is cut short")
    is_utf8, fields = _is_utf8(data), []
    decode = bytes.decode if is_utf8 else partial(marc8_to_unicode, hide_utf8_warnings=True)
    try:
        for tag, body in _fields(data):
            head, *parts = map(decode, body[:-1].split(b"\x1f"))
            fields.append(make_field(tag, head, parts))
    except UnicodeDecodeError as error:
        raise RecordError("the record is not in the encoding that its leader names") from error
    except ValueError as error:
        raise RecordError("the record's leader or directory does not fit its fields") from error
    if not is_utf8 and any(LATIN1_SIGNS.search(field.value()) for field in fields):
        raise RecordError("the record seems to be in Latin-1, though its leader says MARC-8")
    return make_record(data[:24].decode("latin-1"), fields)


def edited(data: bytes, removed: Collection[int], added: Sequence[Field]) -> bytes:
    """Remove and add fields, writing the new ones in the record's own encoding."""
    new = [(field.tag, field.as_marc("utf-8")) for field in added]
    if not _is_utf8(data):
        new = [(tag, _marc8(body.decode())) for tag, body in new]
    return _joined(data[:24], spliced(_fields(data), removed, new))


def encode(record: Record) -> bytes:
    """Encode a record in UTF-8. Unlike pymarc, this refuses lengths that overflow their digits."""
    if not all(len(field.tag.encode()) == 3 for field in record.fields):
        raise RecordError("a tag does not have three characters")
    leader = str(record.leader).encode("ascii", "replace")
    fields = [(field.tag, field.as_marc("utf-8")) for field in record.fields]
    return _joined(leader[:9] + b"a22" + leader[12:20] + b"4500", fields)


def _fields(data: bytes) -> list[tuple[str, bytes]]:
    """Return the tags and their bytes. Unlike pymarc, this validates the directory."""
    base, fields = int(data[12:17]), []
    for entry in (data[at : at + 12] for at in range(24, base - 1, 12)):
        start = base + int(entry[7:])
        fields.append((entry[:3].decode(), data[start : start + int(entry[3:7])]))
    covered = base + sum(len(body) for _, body in fields) + 1
    if covered != len(data) or not all(body.endswith(END_OF_FIELD) for _, body in fields):
        raise ValueError(data[:base])
    return fields


def _joined(leader: bytes, fields: list[tuple[str, bytes]]) -> bytes:
    directory, start = b"", 0
    for tag, body in fields:
        directory += b"%s%04d%05d" % (tag.encode(), len(body), start)
        start += len(body)
    base = len(leader) + len(directory) + 1
    if base + start >= MAX_RECORD or any(len(body) > MAX_FIELD for _, body in fields):
        raise RecordError("the record or a field of it is too long for ISO 2709")
    head = b"%05d%s%05d%s" % (base + start + 1, leader[5:12], base, leader[17:])
    return b"".join([head, directory, END_OF_FIELD, *(body for _, body in fields), END_OF_RECORD])


def _is_utf8(data: bytes) -> bool:
    """Detect UTF-8 from the bytes too, since many systems leave the leader saying MARC-8."""
    is_declared = data[9:10] == b"a"
    return is_declared or (not data.isascii() and data.decode(errors="ignore").encode() == data)


def _marc8(text: str) -> bytes:
    """Encode MARC-8: diacritics precede their letter, and missing letters become references."""
    encoded = b""
    for letter in unicodedata.normalize("NFC", text):
        base, *marks = (MARC8.get(ord(part)) for part in unicodedata.normalize("NFD", letter))
        codes = [*marks, base]
        encoded += bytes(filter(None, codes)) if all(codes) else b"&#x%04X;" % ord(letter)
    return encoded
