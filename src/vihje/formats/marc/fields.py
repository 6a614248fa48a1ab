"""What the formats of a record have in common."""

import re
from collections.abc import Collection, Iterable
from itertools import count
from typing import TypeVar

from pymarc import Field, Indicators, Record, Subfield

from vihje.text.normalise import normalise

T = TypeVar("T")
Piece = tuple[bytes, str]  # a record as it stands in a file, and its place there
NON_SORTING = re.compile("[\x88\x89\x98\x9c]|<<|>>")  # around an article such as The
URI = re.compile(r"(?:https?://|urn:)\S*[^\s.]", re.IGNORECASE)


def spliced(
    parts: Iterable[tuple[str, T]], removed: Collection[int], added: Iterable[tuple[str, T]]
) -> list[tuple[str, T]]:
    """Tagged parts of a record, less the fields at some positions, with new ones in tag order."""
    positions = count()
    kept = [part for part in parts if part[0] == "LDR" or next(positions) not in removed]
    for tag, body in added:
        lower = (at for at, (own, _) in enumerate(kept, 1) if own <= tag or at == 1)
        kept.insert(max(lower, default=0), (tag, body))
    return kept


def make_field(tag: str, indicators: Iterable[str], subfields: Iterable[tuple[str, str]]) -> Field:

    return Field(tag, Indicators(*indicators), [*map(Subfield._make, subfields)])


def control_field(tag: str, data: str) -> Field:

    field = Field(tag)
    field.data, field.control_field = data, True  # Aleph has FMT, which pymarc would empty
    return field


def texts(record: Record, tag: str, codes: str) -> list[str]:
    return [text for field in record.get_fields(tag) if (text := text_of(field, codes))]


def text_of(field: Field, codes: str) -> str:
    text = field.data or " ".join(field.get_subfields(*codes))
    return text and normalise(NON_SORTING.sub("", text))


def uris(field: Field, codes: str = "0") -> list[str]:
    return [uri for value in field.get_subfields(*codes) for uri in URI.findall(value)]
