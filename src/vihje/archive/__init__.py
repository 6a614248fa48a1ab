"""The archive: analysed documents and people's decisions on them, in one searchable SQLite file."""

from vihje.archive.archive import Archive
from vihje.archive.database import is_archive
from vihje.archive.search import Query
from vihje.archive.story import Place

__all__ = ["Archive", "Place", "Query", "is_archive"]
