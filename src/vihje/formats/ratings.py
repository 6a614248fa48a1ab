"""A table that names articles' files, and lists the organisations in each by their sentiment."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vihje.document import Document, Organisation, Sentiment
from vihje.errors import problem
from vihje.formats.decoding import File, suffix
from vihje.formats.reading import DOCUMENTS, read
from vihje.formats.tables import TABLES, Table, column_key, read_tables

COLUMNS = "article", "positive", "negative", "neutral"


def read_ratings(path: File) -> Iterator[Document] | None:
    """The documents of a table in the layout of Uustalu (2019), or None if it is something else."""
    if suffix(path) not in TABLES or not Path(path).is_file():
        return None
    tables = read_tables(path, COLUMNS.__contains__)
    if len({*map(column_key, tables[0].header)} & {*COLUMNS}) < 2:
        return None
    return (document for table in tables for document in _documents(table))


def _documents(table: Table) -> Iterator[Document]:
    for missing in (column for column in COLUMNS if column not in map(column_key, table.header)):
        remedy = f"Give the columns {', '.join(COLUMNS)}."
        raise table.column_error(f"no column is called {missing!r}", remedy)
    for line, cells in table.rows:
        row = {column_key(name): cell.strip() for name, cell in table.record(line, cells).items()}
        file = Path(table.path).parent / row["article"].replace("\\", "/")
        if suffix(file) not in DOCUMENTS or not file.is_file():
            remedy = "Name a text, HTML, PDF or docx file, by its path from the table's folder."
            cause = f"{row['article']!r:.60} is not an article"
            raise problem(table.path, cause, remedy, table.place(line))
        organisations = [
            Organisation(name, sentiment=Sentiment(label))
            for label in COLUMNS[1:]
            for name in filter(None, map(str.strip, re.split("[,;\n]", row[label])))
        ]
        yield replace(next(read(file)), id=row["article"], organisations=organisations)
