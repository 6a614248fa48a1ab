"""A vocabulary as a file that Vihje and Annif both read."""

import csv
import logging
from codecs import getwriter
from collections.abc import Iterator
from pathlib import Path

from vihje.errors import problem
from vihje.formats.decoding import File, suffix
from vihje.formats.destinations import destination
from vihje.formats.sheets import escape_formula
from vihje.vocabulary.concepts import UNTAGGED, Vocabulary
from vihje.vocabulary.editing import SkosGraph
from vihje.vocabulary.rdf import SYNTAXES, write_statements
from vihje.vocabulary.tabular import csv_rows

log = logging.getLogger(__name__)
SUFFIXES = (*SYNTAXES, ".csv", ".tsv")


def check_format(path: File) -> None:
    if suffix(path) not in SUFFIXES:
        remedy = f"Name a file that ends in one of {' '.join(SUFFIXES)}."
        raise problem(path, "a vocabulary cannot be written in this format", remedy)


def write_vocabulary(graph: SkosGraph, path: File, language: str | None = None) -> None:
    """The file is replaced only once all is written. A TSV has the labels of one `language`."""
    vocabulary, kind = graph.vocabulary, suffix(path)
    with destination(Path(path)) as stream:
        if kind in SYNTAXES:
            write_statements(graph.statements, graph.prefixes, path, stream)
        elif kind == ".csv":
            rows = (map(escape_formula, row) for row in csv_rows(vocabulary))
            csv.writer(getwriter("utf-8")(stream)).writerows(rows)
        else:
            stream.writelines(line.encode() for line in _tsv_lines(vocabulary, path, language))
    if kind == ".tsv" and csv_rows(vocabulary)[0][3:]:  # more than a URI, a notation and a label
        log.warning("%s has one label a concept and no relations. Turtle or CSV keeps them.", path)
    elif kind != ".tsv" and vocabulary.languages == [UNTAGGED]:
        log.warning("%s names no language, which Annif needs. --language gives one.", path)


def _tsv_lines(vocabulary: Vocabulary, path: File, language: str | None) -> Iterator[str]:
    tagged = list(filter(None, vocabulary.languages)) or [language or UNTAGGED]
    if language not in tagged and (language or len(tagged) > 1):
        remedy = f"Choose one of {', '.join(tagged)} with --language, or write .csv or .ttl."
        raise problem(path, "a TSV file has labels in one language", remedy)
    for concept in (concept for concept in vocabulary if not concept.deprecated):
        cells = filter(None, [concept.label(language or tagged[0]), concept.notation])
        yield "\t".join([f"<{concept.uri}>", *map(escape_formula, cells)]) + "\n"
