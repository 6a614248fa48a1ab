"""The archive: analysed documents and people's decisions on them, in one searchable SQLite file."""

from vihje.archive.archive import Archive
from vihje.archive.database import MissingError, UnavailableError, is_archive
from vihje.archive.search import Query
from vihje.archive.stored import Place, Source, Stored

__all__ = [
    "Archive",
    "MissingError",
    "Place",
    "Query",
    "Source",
    "Stored",
    "UnavailableError",
    "is_archive",
]
