"""What the two forms of a record have in common."""

from collections.abc import Sequence
from typing import NamedTuple


class RecordError(Exception):
    """One record cannot be read or written. The message is the cause."""


class Piece(NamedTuple):
    """A record as it stands in a file."""

    data: bytes
    place: str


def place_for(tag: str, tags: Sequence[str]) -> int:
    """A new field follows the last one of its own or a lower tag."""
    return max((at for at, own in enumerate(tags, 1) if own.isdigit() and own <= tag), default=0)
