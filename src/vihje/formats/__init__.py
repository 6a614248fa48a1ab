"""Readers and writers. A format's library is imported only when such a file is met."""

from vihje.formats.cataloguing import Cataloguing
from vihje.formats.reading import read
from vihje.formats.records import Columns, as_documents
from vihje.formats.rows import table
from vihje.formats.writing import write

__all__ = ["Cataloguing", "Columns", "as_documents", "read", "table", "write"]
