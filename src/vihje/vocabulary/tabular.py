"""Vocabularies as tables: Annif's TSV with no header, and its CSV with a column a language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import dropwhile

from vihje.errors import problem
from vihje.formats.decoding import File
from vihje.formats.tables import URI, Table, column_key, read_tables
from vihje.vocabulary.concepts import GROUPS, UNTAGGED, Concept, Vocabulary

LANGUAGE = r"(?:[_@]([a-z]{2,3})(?:_\w+)?)?"
LABEL = re.compile(rf"(?:(?:pref_?)?label|asiasana|märksõna){LANGUAGE}")
OTHER_LABELS = re.compile(rf"(alt|hidden)_?label{LANGUAGE}")
BAR = re.compile(r"(?<!\\)\|")  # between the labels in one cell
GUARD = re.compile(r"""(?<![^;])'(?="?[=+@-])""")  # which kept a spreadsheet from running a cell
LINKS = "broader", "narrower", "related", "replaces"
REMEDY = "Give the columns uri and label_fi, or rows of a URI and a label with no header."
# A URI, its labels by language, and the other cells of its row by the keys of their columns.
Entry = tuple[str, dict[str, str], dict[str, str]]
Links = dict[str, list[tuple[str, str]]]  # by relation, pairs of URIs


def vocabulary_of_entries(entries: Iterable[Entry]) -> Vocabulary:
    """A URI in several entries is one concept, whose later labels are alternative ones."""
    concepts: dict[str, Concept] = {}
    links: Links = {name: [] for name in LINKS}
    for uri, labels, cells in entries:
        notation = _text(cells.get("notation", "")) or None
        _fill(concepts.setdefault(uri, Concept(uri, notation=notation)), labels, cells)
        for name, pairs in links.items():
            pairs += [(uri, other) for other in _uris(cells.get(name, ""))]
    return Vocabulary.of(_linked(concepts, links))


def table_entries(path: File) -> Iterator[Entry]:
    for table in read_tables(path, lambda name: name == "uri" or LABEL.fullmatch(name)):
        for line, (cell, labels, cells) in _named(table) if table.header else _bare(table):
            uri = cell.strip().strip("<>")
            if len(uri.split()) != 1 or not (URI.match(cell) or any(labels.values())):
                remedy = "Give each row a URI and a label, each in a cell of its own."
                raise problem(path, f"{cell!r:.40} is not a URI", remedy, table.place(line))
            yield uri, labels, cells


def csv_rows(vocabulary: Vocabulary) -> Iterator[list[str]]:
    """Annif would suggest a deprecated concept, so it is only named by what replaces it."""
    former = defaultdict(list)
    for concept in vocabulary:
        for row in vocabulary.current[concept.uri] if concept.deprecated else ():
            former[row].append(concept)
    records = [_record(c, former[row]) for row, c in enumerate(vocabulary) if not c.deprecated]
    filled = {name for record in records for name, cell in record.items() if cell}
    labels = sorted(filter(LABEL.fullmatch, filled))
    header = ["uri", "notation", *labels, *sorted(filled - {"uri", "notation", *labels})]
    yield header
    yield from ([record.get(name, "") for name in header] for record in records)


def _record(concept: Concept, former: list[Concept]) -> dict[str, str]:
    hidden = defaultdict(list, {language: [*own] for language, own in concept.hidden.items()})
    for old in former:
        for language, label in old.preferred.items():
            hidden[language].append(label)
    cells = {"uri": concept.uri, "notation": concept.notation or ""}
    cells |= {_column("label", language): own for language, own in concept.preferred.items()}
    for name, others in ("altlabel", concept.alternative), ("hiddenlabel", hidden):
        for language, labels in others.items():
            cells[_column(name, language)] = " | ".join(x.replace("|", r"\|") for x in labels)
    cells |= {name: " ".join(getattr(concept, name)) for name in ("broader", "related", *GROUPS)}
    return cells | {"replaces": " ".join(old.uri for old in former)}


def _column(name: str, language: str) -> str:
    return f"{name}_{language}" if language else name


def _fill(concept: Concept, labels: Mapping[str, str], cells: Mapping[str, str]) -> None:
    for language, label in zip(labels, map(_text, labels.values()), strict=True):
        if label and concept.preferred.setdefault(language, label) != label:
            concept.alternative.setdefault(language, []).append(label)
    for name, cell in cells.items():
        if name in GROUPS:
            getattr(concept, name).extend(_uris(cell))
        elif cell.strip() and (match := OTHER_LABELS.fullmatch(name)):
            others = concept.alternative if match[1] == "alt" else concept.hidden
            given = (label.strip().replace(r"\|", "|") for label in BAR.split(_text(cell)))
            others.setdefault(match[2] or UNTAGGED, []).extend(filter(None, given))


def _linked(concepts: dict[str, Concept], links: Links) -> Iterable[Concept]:
    """With relations in both directions, and a deprecated concept for each that is replaced."""
    for name, inverse in ("broader", "narrower"), ("related", "related"):
        pairs = links[name] + [(other, uri) for uri, other in links[inverse]]
        known = [pair for pair in pairs if {*pair} <= concepts.keys() and pair[0] != pair[1]]
        both = {(name, a, b) for a, b in known} | {(inverse, b, a) for a, b in known}
        for relation, uri, other in sorted(both):
            getattr(concepts[uri], relation).append(other)
    for new, old in links["replaces"]:
        concepts[old] = replace(concepts.get(old, Concept(old)), deprecated=True)
        concepts[old].replaced_by.append(new)
    return concepts.values()


def _text(cell: str) -> str:
    return GUARD.sub("", " ".join(cell.split()))


def _uris(cell: str) -> list[str]:
    return re.findall(r"[^\s<>|]+", cell)


def _named(table: Table) -> Iterator[tuple[int, Entry]]:
    columns = {column_key(name): name for name in table.header}
    languages = {
        name: match[1] or UNTAGGED
        for key, name in sorted(columns.items())
        if (match := LABEL.fullmatch(key))
    }
    if "uri" not in columns or not languages:
        raise table.column_error(f"no column is called {'uri' if languages else 'label'!r}", REMEDY)
    for line, cells in table.rows:
        record = table.record(line, cells)
        labels = {language: record[name] for name, language in languages.items()}
        others = {key: record[name] for key, name in columns.items() if key}
        yield line, (others["uri"], labels, others)


def _bare(table: Table) -> Iterator[tuple[int, Entry]]:
    """A URI, a label and perhaps a notation."""
    rows = ([cell for cell in cells if cell.strip()] for cells in table.head)
    first = next((cells for cells in rows if len(cells) > 1), [""])[0]
    if not (URI.match(first) or re.fullmatch(r"\s*(<\S+>|\w+:\S+)\s*", first)):
        raise table.column_error("no column is called 'uri'", REMEDY)
    for line, cells in table.rows:
        uri, label, notation, *_ = *dropwhile(lambda cell: not cell, cells), "", ""
        if not uri.startswith("#"):
            yield line, (uri, {UNTAGGED: label}, {"notation": notation})
