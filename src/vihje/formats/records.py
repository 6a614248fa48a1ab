"""A table's row, a JSON object or a Python value as a `Document`, whatever its columns' names."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import isnan
from os import PathLike
from typing import Any

from vihje.document import Document, Subject
from vihje.errors import VihjeError, problem
from vihje.formats.dates import iso_date
from vihje.formats.decoding import File, read_lines
from vihje.formats.tables import URI, column_key, listed

log = logging.getLogger(__name__)

# The columns that have a meaning, and what each may be called. The first name found is taken.
ALIASES = {
    "text": ("text", "teksti", "tekst"),
    "id": ("id", "document_id"),
    "language": ("language",),
    "title": ("title", "otsikko", "pealkiri"),
    "date": ("date", "päivämäärä", "kuupäev"),
    "url": ("url", "link", "linkki"),
    "subjects": ("subjects", "subject_uris"),
    "rejected_subjects": ("rejected_subjects",),
}
COLUMN_REMEDY = "Name the right one with --text-column (or --id-, --date- or --gold-column)."
MAX_DEPTH = 100
SURROGATE = re.compile("[\ud800-\udfff]")


class RecordError(Exception):
    """One record of a catalogue cannot be read or written. The message is the cause."""

    def at(self, path: File, place: str) -> VihjeError:
        return problem(path, str(self), "Mend it, or export it again.", place)


@dataclass(frozen=True)
class Columns:
    """How to read the input: which columns of a table, or keys of a record, mean what.

    Several `text` columns are joined in order. `gold` holds the right subjects or topics, for
    training and evaluation. `encoding` is that of the files that are not in Unicode.
    """

    text: tuple[str, ...] = ()
    id: str | None = None
    date: str | None = None
    gold: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        text: str | Iterable[str] = self.text  # accept a single name or a list too
        object.__setattr__(self, "text", (text,) if isinstance(text, str) else tuple(text))

    def lacking(self, keys: Iterable[object]) -> str | None:
        """Return the first required column that is not among the keys, or None."""
        found = {*map(column_key, keys)}
        if not self.text and found.isdisjoint(ALIASES["text"]):
            return "text"
        named = filter(None, [*self.text, self.id, self.date, self.gold])
        return next((name for name in named if column_key(name) not in found), None)


@dataclass
class InputFile:
    """A file of documents, and how to read its records."""

    path: File
    name: str  # what the ids of its documents start with
    columns: Columns = field(default_factory=Columns)
    date_warned: bool = False

    def lines(self) -> Iterator[str]:
        """The file's lines. One that cannot be decoded has `UNREADABLE` in it."""
        return read_lines(self.path, encoding=self.columns.encoding, lenient=True)

    def document(
        self, record: Mapping[Any, Any], place: str, default_id: str | int | None
    ) -> Document:
        """Convert a record to a document, which gets `default_id` if the record has no id."""
        texts, roles = key_roles(tuple(record), self.columns)
        if not texts:
            name = self.columns.lacking(record)
            cause = f"the record has no {name!r}; its keys are {listed(record)}"
            raise problem(self.path, cause, f"Put the text under {name!r}.", place)
        try:
            parts = [_text(record[key], key) for key in texts]
            known = {roles.get(k, k): v for k, v in record.items() if k in roles or k not in texts}
            known["text"] = parts[0] if len(parts) == 1 else "\n\n".join(filter(None, parts))
            known["id"] = _id(known.get("id"), default_id)
            for key in known.keys() & {"subjects", "rejected_subjects"}:
                known[key] = _gold(known[key])
            document = Document.from_record(known)
            _check_depth(document.metadata)
        except VihjeError as error:
            raise problem(self.path, str(error), "Mend the record.", place) from error
        return self.dated(document, place)

    def dated(self, document: Document, place: str = "") -> Document:
        """Normalise the date to ISO 8601. An unclear one is moved to `date_as_given`."""
        if "date" not in document.metadata:
            return document
        metadata = dict(document.metadata)
        given = metadata.pop("date")
        try:
            if given is not None and str(given).strip():
                metadata["date"] = iso_date(given)
        except ValueError as error:
            metadata["date_as_given"] = given
            if not self.date_warned:
                remedy = "Write 2024-01-31 or 31.1.2024; others are kept in 'date_as_given'."
                log.warning("%s", problem(self.path, f"{given!r:.40} {error}", remedy, place))
            self.date_warned = True
        return replace(document, metadata=metadata)

    def document_or_error(self, record: Mapping[Any, Any], place: str, number: int) -> Document:
        """Convert a record, or return a document with the record's id and an `error`."""
        try:
            return self.document(record, place, self.row_id(number))
        except VihjeError as error:
            roles = key_roles(tuple(record), self.columns)[1]
            given = next((record[key] for key in roles if roles[key] == "id"), None)
            return unreadable(error, _id(given, self.row_id(number)))

    def row_id(self, number: int, sheet: str = "") -> str:
        return f"{self.name}:{sheet}:{number}" if sheet else f"{self.name}:{number}"


def unreadable(error: VihjeError, default_id: str | int | None) -> Document:
    return Document("", default_id, error=str(error), error_code=error.code or "broken")


@lru_cache(256)
def key_roles(keys: tuple[Any, ...], columns: Columns) -> tuple[list[Any], dict[Any, str]]:
    """Return the keys that hold the text, and a map from other keys to their field names."""
    by_name = {column_key(key): key for key in reversed(keys)}

    def find(*names: str | None) -> list[Any]:
        found = (n if n in keys else by_name.get(column_key(n)) for n in names if n)
        return [key for key in found if key is not None]

    texts = find(*columns.text) if columns.text else find(*ALIASES["text"])[:1]
    named = {role: (name,) for role, name in [("id", columns.id), ("date", columns.date)] if name}
    usual = [(role, names) for role, names in ALIASES.items() if role not in ("text", *named)]
    roles = {key: role for role, names in [*usual, *named.items()] for key in find(*names)[:1]}
    # A column named like a field, but not chosen for it, is kept as `id_column` or the like.
    taken = {"text", *named, *roles.values()}
    shadowed = [key for key in keys if key in taken and key not in roles and key not in texts]
    return texts, roles | {key: f"{key}_column" for key in shadowed}


@lru_cache(1 << 18)
def _subject(uri: str) -> Subject:
    """Return a shared `Subject`, because a million documents use only thousands of concepts."""
    return Subject(uri.strip("<>"))


def subjects_in(cell: str) -> list[Subject]:
    """Parse Annif's `<uri> <uri>`, also without the brackets or with another separator."""
    if "," in cell or ";" in cell or "|" in cell or "><" in cell:
        return [*map(_subject, re.findall(r"<[^<>]+>|[^\s<>,;|]+", cell))]
    return [*map(_subject, cell.split())]


def subjects_named(names: Iterable[str]) -> list[Subject]:
    """Parse gold subjects from strings, each a label or one or more URIs."""
    found = (subjects_in(n) if URI.match(n) else [Subject(label=n)] for n in filter(None, names))
    return [subject for subjects in found for subject in subjects]


def _gold(value: Any) -> Any:
    """Convert URIs to subject records. Other values are left for `Document` to validate."""
    is_strings = isinstance(value, list) and all(isinstance(item, str) for item in value)
    cell = " ".join(value) if is_strings else value
    if isinstance(cell, str) and (URI.match(cell) or not cell.strip()):
        return [{"uri": subject.uri} for subject in subjects_in(cell)]
    return value


def _text(value: Any, key: object) -> str:
    if isinstance(value, list):
        _check_depth(value)
        return "\n\n".join(_text(part, key) for part in value)
    if isinstance(value, Mapping | bytes):
        raise VihjeError(f"{key!r} should be text, but is {value!r:.40}")
    # A lone surrogate, left where a text was truncated, cannot be encoded.
    return "" if value is None else SURROGATE.sub("\ufffd", str(value))


def _check_depth(value: dict[str, Any] | list[Any]) -> None:
    """Refuse deep nesting, which the JSON parser accepts but later recursion would not."""
    level = [value]
    for _ in range(MAX_DEPTH):
        parts = (part for one in level for part in (one.values() if isinstance(one, dict) else one))
        if not (level := [part for part in parts if isinstance(part, dict | list)]):
            return
    raise VihjeError(f"the record is nested over {MAX_DEPTH} deep")


def _id(value: Any, default_id: str | int | None) -> str | int | None:
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return value if isinstance(value, int) else str(value or "").strip() or default_id


def as_documents(items: Any, columns: Columns | None = None) -> Iterator[Document]:
    """Yield a document for each item. A missing value is an empty text; an index gives ids."""
    if isinstance(items, str | Mapping | Document | bytes | PathLike):
        items = [items]
    records, texts = InputFile("The input", "", columns or Columns()), InputFile("The input", "")
    pandas = sys.modules.get("pandas")  # if it has not been imported, nothing here is from it
    labelled: Iterator[tuple[Any, Any]] = ((None, item) for item in items)
    if pandas and isinstance(items, pandas.DataFrame):
        rows = (dict(zip(items, row, strict=True)) for row in items.itertuples(False, None))
        labelled = zip(items.index, rows, strict=True)
    elif pandas and isinstance(items, pandas.Series):
        labelled = items.items()
    for number, (label, item) in enumerate(labelled, 1):
        if isinstance(item, Document):
            yield item
            continue
        default_id = label if isinstance(label, int | None) else str(label)
        if isinstance(item, Mapping):
            record = {key: to_python(value) for key, value in item.items()}
            yield records.document(record, f"item {number}", default_id)
        elif isinstance(text := to_python(item), str | int | float | None):
            yield texts.document({"text": text}, f"item {number}", default_id)
        else:
            cause = f"Item {number} is a {type(item).__name__}, not a string, a dict or a Document."
            raise VihjeError(f"{cause} Read files with vihje.read(path).")


def to_python(value: Any) -> Any:
    """Convert a NumPy value to Python's, and NaN, NA and NaT to None."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if isinstance(value, float) and isnan(value) else value
