"""Vocabularies as tables: Annif's TSV with no header, and its CSV with a column a language."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from vihje.errors import problem
from vihje.formats.decoding import File
from vihje.formats.tables import URI, Table, plain, read_tables
from vihje.vocabulary.concepts import UNTAGGED, Concept

LABEL = re.compile(r"(?:pref_?)?label(?:[_@]([a-z]{2,3})(?:_\w+)?)?")
REMEDY = "Give the columns uri and label_fi, or rows of a URI and a label with no header."
Entry = tuple[int, str, dict[str, str], str]  # line, URI, labels by language, notation


def read_concepts(path: File) -> list[Concept]:
    """A URI on several rows is one concept, whose later labels are alternative ones."""
    concepts: dict[str, Concept] = {}
    for table in read_tables(path, lambda name: name == "uri" or LABEL.fullmatch(name)):
        for line, cell, labels, notation in _named(table) if table.header else _bare(table):
            uri = cell.strip().strip("<>")
            if len(uri.split()) != 1 or not (URI.match(cell) or any(labels.values())):
                remedy = "Give each row a URI and a label, each in a cell of its own."
                raise problem(path, f"{cell!r:.40} is not a URI", remedy, table.place(line))
            concept = concepts.setdefault(uri, Concept(uri, notation=notation.strip() or None))
            for language, given in labels.items():
                label = " ".join(given.split())
                if label and concept.preferred.setdefault(language, label) != label:
                    concept.alternative.setdefault(language, []).append(label)
    return list(concepts.values())


def _named(table: Table) -> Iterator[Entry]:
    columns = {plain(name): name for name in table.header}
    languages = {
        name: match[1] or UNTAGGED
        for key, name in columns.items()
        if (match := LABEL.fullmatch(key))
    }
    if "uri" not in columns or not languages:
        raise table.misfit(f"no column is called {'uri' if languages else 'label'!r}", REMEDY)
    for line, cells in table.rows:
        record = table.record(line, cells)
        labels = {language: record[name] for name, language in languages.items()}
        yield line, record[columns["uri"]], labels, record.get(columns.get("notation", ""), "")


def _bare(table: Table) -> Iterator[Entry]:
    """A URI, a label and perhaps a notation."""
    rows = ([cell for cell in cells if cell.strip()] for cells in table.head)
    first = next((cells for cells in rows if len(cells) > 1), [""])[0]
    if not (URI.match(first) or re.fullmatch(r"\s*(<\S+>|\w+:\S+)\s*", first)):
        raise table.misfit("no column is called 'uri'", REMEDY)
    for line, cells in table.rows:
        uri, label, notation, *_ = *dropwhile(lambda cell: not cell, cells), "", ""
        if not uri.startswith("#"):
            yield line, uri, {UNTAGGED: label}, notation
