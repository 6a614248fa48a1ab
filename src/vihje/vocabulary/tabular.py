"""Vocabularies as tables: Annif's headerless TSV, and its CSV with a column for each language."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import dropwhile

from vihje.errors import problem
from vihje.formats.decoding import File
from vihje.formats.tables import URI, Table, column_key, read_tables
from vihje.vocabulary.concepts import GROUPS, UNTAGGED, Concept, Vocabulary
from vihje.vocabulary.rdf import SKOS
from vihje.vocabulary.skos import RELATIONS, Triple

LANGUAGE = r"(?:[_@]([a-z]{2,3})(?:_\w+)?)?"
LABEL = re.compile(rf"(?:(?:pref_?)?label|asiasana|märksõna){LANGUAGE}")
OTHER_LABELS = re.compile(rf"(alt|hidden)_?label{LANGUAGE}")
BAR = re.compile(r"(?<!\\)\|")  # between the labels in one cell
FORMULA_ESCAPE = re.compile(r"""(?<![^;])'(?="?[=+@-])""")  # added by `escape_formula`
# The property that each column of URIs stands for. Inverse links point to the row's concept.
LINKS = {name: name for name in RELATIONS} | {"types": "type", "schemes": "inScheme"}
INVERSE_LINKS = {"collections": "member", "replaces": "isReplacedBy"}
REMEDY = "Give the columns uri and label_fi, or rows of a URI and a label with no header."


def table_triples(path: File) -> Iterator[Triple]:
    for table in read_tables(path, lambda name: name == "uri" or LABEL.fullmatch(name)):
        keys = [*map(column_key, table.header)] or ["uri", "label", "notation"]
        labels = {key: m[1] or UNTAGGED for key in sorted(keys) if (m := LABEL.fullmatch(key))}
        if "uri" not in keys or not labels or not (table.header or _begins_with_uri(table)):
            lacking = "uri" if labels else "label"
            raise table.column_error(f"no column is called {lacking!r}", REMEDY)
        others = [key for key in keys if key not in ("uri", *labels)]
        for line, cells in table.rows:
            if table.header:
                table.record(line, cells)  # raises if the row has extra cells
            elif (cells := [*dropwhile(lambda cell: not cell, cells)])[0].startswith("#"):
                continue
            cells = [FORMULA_ESCAPE.sub("", c.strip()) if "'" in c else c.strip() for c in cells]
            row = dict(zip(keys, cells, strict=False))
            uri = row.get("uri", "").strip("<>")
            if len(uri.split()) != 1 or not (any(map(row.get, labels)) or URI.match(row["uri"])):
                remedy = "Give each row a URI and a label, each in a cell of its own."
                raise problem(path, f"{uri!r:.40} is not a URI", remedy, table.place(line))
            for key, language in labels.items():
                yield uri, "prefLabel", (language, row.get(key, ""))
            for key in filter(row.get, others):
                yield from _cell_triples(uri, key, row[key])


def _begins_with_uri(table: Table) -> bool:
    rows = ([cell for cell in cells if cell.strip()] for cells in table.head)
    first = next((cells for cells in rows if len(cells) > 1), [""])[0]
    return bool(URI.match(first) or re.fullmatch(r"\s*(<\S+>|\w+:\S+)\s*", first))


def _cell_triples(uri: str, key: str, cell: str) -> list[Triple]:
    if match := OTHER_LABELS.fullmatch(key):
        labels = (label.replace(r"\|", "|") for label in BAR.split(cell))
        return [(uri, f"{match[1]}Label", (match[2] or UNTAGGED, label)) for label in labels]
    others = re.findall(r"[^\s<>|]+", cell)
    if key in LINKS:
        return [(uri, "type", SKOS + "Concept"), *((uri, LINKS[key], other) for other in others)]
    if key in INVERSE_LINKS:
        return [(other, INVERSE_LINKS[key], uri) for other in others]
    # A Finnish or Estonian spreadsheet saves the class 59.3 with a decimal comma.
    return [(uri, key, re.sub(r"^(\d+),(\d+)$", r"\1.\2", cell))] if key == "notation" else []


def csv_rows(vocabulary: Vocabulary) -> list[list[str]]:
    """Return the CSV rows. A deprecated concept appears only in `replaces`, hidden from Annif."""
    former = defaultdict(list)
    for concept in vocabulary:
        for row in vocabulary.current[concept.uri] if concept.deprecated else ():
            former[row].append(concept)
    records = [_record(c, former[row]) for row, c in enumerate(vocabulary) if not c.deprecated]
    filled = {name for record in records for name, cell in record.items() if cell}
    labels = sorted(filter(LABEL.fullmatch, filled))
    header = ["uri", "notation", *labels, *sorted(filled - {"uri", "notation", *labels})]
    return [header, *([record.get(name, "") for name in header] for record in records)]


def _record(concept: Concept, former: list[Concept]) -> dict[str, str]:
    hidden = defaultdict(list, {language: [*own] for language, own in concept.hidden.items()})
    for language, label in (pair for old in former for pair in old.preferred.items()):
        hidden[language].append(label)
    cells = {"uri": concept.uri, "notation": concept.notation or ""}
    cells |= {f"label_{language}": label for language, label in concept.preferred.items()}
    for name, others in ("altlabel", concept.alternative), ("hiddenlabel", hidden):
        for language, labels in others.items():
            cells[f"{name}_{language}"] = " | ".join(x.replace("|", r"\|") for x in labels)
    cells |= {name: " ".join(getattr(concept, name)) for name in ("broader", "related", *GROUPS)}
    cells["replaces"] = " ".join(old.uri for old in former)
    return {name.rstrip("_"): cell for name, cell in cells.items()}
