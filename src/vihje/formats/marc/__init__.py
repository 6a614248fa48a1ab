"""MARC 21 records, as ISO 2709, MARCXML or Aleph sequential.

A record travels through an analysis as the bytes that it came in, in `Document.original`. New
fields are spliced into those, so that what was there is never decoded and encoded again. Each of
the three formats is a module with `split`, `parse`, `edited` and `encode`.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import TypeVar

from pymarc import Field, Indicators, Leader, Record, Subfield

from vihje.text.normalise import normalise

T = TypeVar("T")
Piece = tuple[bytes, str]  # a record as it stands in a file, and its place there
NON_SORTING = re.compile("[\x88\x89\x98\x9c]|<<|>>")  # around an article such as The
URI = re.compile(r"(?:https?://|urn:)\S*[^\s.]", re.IGNORECASE)


def spliced(
    parts: Iterable[tuple[str, T]], removed: Collection[int], added: Iterable[tuple[str, T]]
) -> list[tuple[str, T]]:
    """Remove the fields at the `removed` positions, and insert the `added` ones in tag order."""
    positions = count()
    kept = [part for part in parts if part[0] == "LDR" or next(positions) not in removed]
    for tag, body in added:
        lower = (at for at, (other, _) in enumerate(kept, 1) if other <= tag or at == 1)
        kept.insert(max(lower, default=0), (tag, body))
    return kept


def make_field(tag: str, head: str, parts: Sequence[str] = ()) -> Field:
    """Build a field from indicators and subfields (code and value), or from control data."""
    if parts or (len(head) <= 2 and "010" <= tag <= "999"):
        subfields = [Subfield(part[0], part[1:]) for part in parts if part]
        return Field(tag, Indicators(*head.ljust(2)[:2]), subfields)
    field = Field(tag)
    field.data, field.control_field = head, True  # Aleph has FMT, which pymarc would empty
    return field


def make_record(leader: str, fields: list[Field]) -> Record:
    record = Record(fields=fields, force_utf8=True)
    record.leader = Leader(leader.ljust(24)[:24])  # editors trim trailing blanks
    return record


def texts(record: Record, tag: str, codes: str) -> list[str]:
    return [text for field in record.get_fields(tag) if (text := text_of(field, codes))]


def text_of(field: Field, codes: str) -> str:
    text = field.data or " ".join(field.get_subfields(*codes))
    return text and normalise(NON_SORTING.sub("", text))


def uris(field: Field, codes: str = "0") -> list[str]:
    return [uri for value in field.get_subfields(*codes) for uri in URI.findall(value)]
