"""The user's categories, from a list or a file, and the packaged news topics."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from vihje.errors import VihjeError, problem
from vihje.formats.decoding import read_lines, suffix
from vihje.formats.tables import TABLES, column_key, read_tables
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES
from vihje.text.normalise import label_key, normalise

Source = str | os.PathLike[str] | Sequence[str]
NAME_COLUMNS = (
    *("label", "labels", "topic", "topics", "category", "categories"),
    *("aihe", "aiheet", "luokka", "luokat", "kategoria", "teema", "teemad", "kategooria"),
    *("name", "nimi"),
)
DESCRIPTION_COLUMNS = ("description", "definition", "kuvaus", "kirjeldus", "beskrivning")
MAX_LABELS, LONGEST_NAME = 20_000, 200
BULLET = re.compile(r"^[-*•–]\s+")
TEMPLATES = {
    "fi": "Uutisia aiheesta {}",
    "et": "Uudised teemal {}",
    "sv": "Nyheter om {}",
    "en": "News about {}",
}


@dataclass(frozen=True)
class Label:
    name: str
    description: str = ""

    @property
    def words(self) -> str:
        """The name in lower case, since a cased encoder does not understand `TALOUS`."""
        words = normalise(self.name.replace("_", " "))
        return words if words.isupper() and len(words) <= 3 else words.lower()


def read_labels(source: Source) -> list[Label]:
    """Each label once, in an order that does not depend on the given one."""
    items = [os.fspath(source)] if isinstance(source, str | os.PathLike) else source
    is_listed = len(items) != 1 or "\t" in items[0]
    given = map(_parse_line, items) if is_listed else _file_or_list(items[0])
    labels: dict[str, Label] = {}
    for label in (label for label in given if any(map(str.isalnum, label.name))):
        key = label_key(label.name)
        first = labels.setdefault(key, Label(" ".join(label.name.split())))
        described = {*first.description.split("\n"), normalise(label.description)} - {""}
        labels[key] = Label(first.name, "\n".join(sorted(described)))
        if len(labels) > MAX_LABELS or len(first.name) > LONGEST_NAME:
            cause = f"there may be {MAX_LABELS:,} labels, of up to {LONGEST_NAME} characters each"
            raise problem(f"{items[0]:.200}", cause, "Put any description after a tab.")
    if not labels:
        raise VihjeError(f"There are no labels in {items[0] if items else ''!r}. Give one or more.")
    return [labels[name] for name in sorted(labels)]


def news_topics() -> dict[str, list[str]]:
    """The same topics by their names in each language."""
    rows = (line.strip().split("\t") for line in read_lines(Path(__file__).with_name("news.tsv")))
    return {language: names for language, *names in zip(*rows, strict=True)}


def labels_language(labels: Iterable[Label]) -> str:
    found = identify(" ".join(f"{label.words} {label.description}" for label in labels))
    return found if found in LANGUAGES else "en"


def _parse_line(line: str) -> Label:
    return Label(*line.partition("\t")[::2])


def _file_or_list(given: str) -> Iterable[Label]:
    if os.path.isfile(given):  # noqa: PTH113 (Path fails on a list too long for a file's name)
        return _table(given) if suffix(given) in TABLES else _lines(given)
    if "," not in given or suffix(given) in (*TABLES, ".txt"):
        remedy = f"Check the path, or list labels with commas. One alone is written '{given},'."
        raise problem(given, "there is no such model or file of labels", remedy)
    return map(Label, given.split(","))


def _lines(path: str) -> Iterable[Label]:
    """A label on each line, and any description after a tab; or one line with commas."""
    given = (BULLET.sub("", line.strip()) for line in read_lines(path) if line[0] not in "#`")
    lines = [*filter(None, given)]
    if lines and lines[0].startswith(("{", "[")):
        raise problem(path, "this is not a list of labels", "Give one label on each line.")
    if len(lines) == 1 and "\t" not in lines[0]:
        return map(Label, re.split("[,;]", lines[0]))
    labels = [*map(_parse_line, lines)]
    has_header = labels and (column_key(labels[0].name) in NAME_COLUMNS or lines[0].endswith(":"))
    return labels[1:] if has_header else labels


def _table(path: str) -> Iterator[Label]:
    for table in read_tables(path, lambda name: name in NAME_COLUMNS or _is_description(name)):
        columns = {column_key(name): name for name in table.header or ()}
        name = next((columns[known] for known in NAME_COLUMNS if known in columns), None)
        if columns and not name:
            raise table.column_error("no column is called 'label'", "Rename the column of labels.")
        for line, cells in table.rows:
            if name:
                row = table.record(line, cells)
                yield Label(row[name], " ".join(v for k, v in row.items() if _is_description(k)))
            elif len(table.head) == 1:  # the labels side by side
                yield from map(Label, cells)
            else:
                first, *rest = filter(str.strip, cells)
                yield Label("" if first.startswith("```") else first, " ".join(rest))


def _is_description(column: str) -> bool:
    return column_key(column) in DESCRIPTION_COLUMNS
