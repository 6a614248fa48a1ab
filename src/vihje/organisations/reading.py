"""Registers as they are downloaded: Estonia's, Finland's, and any table of names and codes."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

from vihje.errors import problem
from vihje.formats.decoding import LIMIT, File, open_bytes, suffix, too_large
from vihje.formats.tables import TABLES, Table, column_key, read_tables
from vihje.formats.zipped import check_size, open_zip
from vihje.text.companies import plain_code, split_name
from vihje.text.languages.language import word_set

COLUMNS = {
    "name": word_set("name nimi ärinimi toiminimi company company_name ettevõte yritys"),
    "code": word_set("code kood ariregistri_kood registrikood registry_code y_tunnus business_id"),
    "form": word_set("form legal_form ettevotja_oiguslik_vorm õiguslik_vorm yhtiömuoto"),
    "former": word_set("former former_name former_names endine_nimi entinen_nimi"),
    "prior": word_set("prior turnover revenue käive müügitulu liikevaihto"),
    "status": word_set("status ettevotja_staatus staatus olek tila"),
    "parent": word_set("parent parent_code parent_company emaettevõte emaettevõtja emoyhtiö"),
}
CEASED = "ceased"
# Each status as an Estonian register letter, a PRH code, or a word that people use.
STATUSES = {
    "bankrupt": re.compile(r"^n$|^konk|bankrupt|pankrot", re.IGNORECASE),
    "in liquidation": re.compile(r"^l$|seltila|liquidat|likvide|selvitystila", re.IGNORECASE),
    "in restructuring": re.compile(r"^sane$|restructur|saneer", re.IGNORECASE),
    CEASED: re.compile(r"^k$|ceased|dissolved|kustutatud|lakannut", re.IGNORECASE),
}
SOLE_PROPRIETOR = re.compile(
    r"füüsilisest isikust|elinkeinonharjoittaja|private trader|sole propr|\b(?:fie|tmi)\b", re.I
)
SOLE_PROPRIETOR_NAME = re.compile(r"(?:FIE|T:?[Mm][Ii]) .*|.* (?:FIE|T:?[Mm][Ii])")
MAX_COMPANY_BYTES = 2_000_000  # of JSON
UNKNOWN = {"", "-", "na", "n/a", "#n/a", "nan", "null"}
GROUPED_NUMBER = re.compile(
    r"\d{1,3}(?P<mark>[.,])\d{3}(?=[.,])((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?"
)


class Entry(NamedTuple):
    """An organisation as a file gives it."""

    name: str
    code: str
    others: tuple[str, ...] = ()  # parallel and auxiliary names
    former: tuple[str, ...] = ()
    prior: float | None = None
    status: str = ""  # empty for one that trades normally
    parent: str = ""


def read_register(path: Path) -> Iterator[Entry]:
    """Every organisation in the file. Sole proprietors are private persons, and are left out."""
    entry = None
    for entry in _archive(path) if suffix(path) == ".zip" else _file(path):
        if not SOLE_PROPRIETOR_NAME.fullmatch(entry.name) or split_name(entry.name)[1]:
            yield entry
    if entry is None:
        raise problem(path, "there are no organisations in it", "Give a register that has some.")


def read_rows(
    path: File, columns: Mapping[str, Collection[str]], *required: str
) -> Iterator[tuple[Table, int, dict[str, str]]]:
    """Yield each row's table, line number and cells, keyed by the standard column names."""
    ours = {name: column for column, names in columns.items() for name in names}
    for table in read_tables(path, ours.__contains__):
        named = [(ours.get(column_key(name)), at) for at, name in enumerate(table.header)]
        places = {column: at for column, at in reversed(named) if column}
        for column in required:
            if column not in places:
                raise table.column_error(
                    f"no column is called {column!r}", "Give the right column that name."
                )
        for line, cells in table.rows:
            if len(cells) != len(table.header):
                table.record(line, cells)  # raises an error if there are extra cells
                cells = cells + [""] * len(table.header)
            row = {column: " ".join(cells[at].split()) for column, at in places.items()}
            if "code" in row:
                row["code"] = plain_code(row["code"])
            yield table, line, row


def split_values(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split("|")))) if cell else ()


def _file(path: Path) -> Iterator[Entry]:
    if suffix(path) == ".json":
        with open_bytes(path) as stream:
            yield from _companies(stream, path)
    else:
        yield from _table(path)


@dataclass(frozen=True)
class _Unpacked:
    """A temporary copy, which messages call by the name that the user knows."""

    copy: str
    known_as: str

    def __fspath__(self) -> str:
        return self.copy

    def __str__(self) -> str:
        return self.known_as


def _archive(path: Path) -> Iterator[Entry]:
    with (
        open_bytes(path) as packed,
        open_zip(path, packed, "zip", "Download it again.") as archive,
        TemporaryDirectory() as folder,
    ):
        for member in archive.infolist():
            name = f"{path}, {member.filename}"
            if Path(member.filename).name.startswith("."):
                continue
            if suffix(member.filename) == ".json":
                with archive.open(member) as stream:
                    yield from _companies(stream, name)
            elif suffix(member.filename) in TABLES:
                check_size(name, archive, [member.filename], LIMIT)
                yield from _table(_Unpacked(archive.extract(member, folder), name))


def _table(path: File) -> Iterator[Entry]:
    for table, line, row in read_rows(path, COLUMNS, "name", "code"):
        if "form" in row and SOLE_PROPRIETOR.search(row["form"]):
            continue
        for column in "name", "code":
            if not row[column]:
                remedy = "Fill it in, or remove the row."
                raise problem(path, f"the {column} is empty", remedy, table.place(line))
        prior = _number(row.get("prior", ""), table, line)
        former, parent = split_values(row.get("former", "")), plain_code(row.get("parent", ""))
        status, parent = _status(row.get("status", "")), "" if parent.lower() in UNKNOWN else parent
        yield Entry(row["name"], row["code"], (), former, prior, status, parent)


@cache
def _status(*given: str) -> str:
    """The most severe status that any of the values gives."""
    return next((name for name, words in STATUSES.items() if any(map(words.search, given))), "")


def _number(cell: str, table: Table, line: int) -> float | None:
    if cell.lower() in UNKNOWN:
        return None
    digits = re.sub("[ €]", "", cell)
    if grouped := GROUPED_NUMBER.fullmatch(digits):
        digits = digits.replace(grouped["mark"], "")
    # `1,250` may be a thousand times `1.250`, or the same.
    if re.fullmatch(r"(?![1-9]\d{0,2}[.,]\d{3}$)-?\d{1,15}([.,]\d+)?([Ee]\+?\d\d?)?", digits):
        return max(float(digits.replace(",", ".")), 0)
    remedy = "Write it with no commas or points between the thousands, as in 1250000."
    raise problem(table.path, f"{cell!r:.40} is not a plain number", remedy, table.place(line))


@dataclass
class _LimitedStream:
    """A stream that raises an error if too many bytes are read for one company."""

    stream: IO[bytes]
    path: File
    bytes_read: int = 0

    def read(self, size: int) -> bytes:
        self.bytes_read += size
        if self.bytes_read > MAX_COMPANY_BYTES:
            raise too_large(self.path, "one company", MAX_COMPANY_BYTES)
        return self.stream.read(size)


def _companies(stream: IO[bytes], path: File) -> Iterator[Entry]:
    """PRH's array is over a gigabyte, so it is never held whole."""
    import ijson

    remedy = "Give PRH's file of all companies, or a table with the columns name and code."
    start = stream.read(1000)
    if b"ariregistri_kood" in start:
        cause = "this is the Estonian register's detailed file, which Vihje does not read"
        raise problem(path, cause, "Download its 'lihtandmed' file as CSV instead.")
    stream.seek(3 * start.startswith(BOM_UTF8))
    # A reply of PRH's API has the same array inside an object.
    prefix = "companies.item" if start.lstrip(BOM_UTF8).lstrip().startswith(b"{") else "item"
    number = 1
    try:
        for company in ijson.items(limited := _LimitedStream(stream, path), prefix):
            yield from _company(company)
            number, limited.bytes_read = number + 1, 0
    except ijson.JSONError as error:
        raise problem(path, "the JSON is broken", remedy, f"company {number}") from error
    except (KeyError, TypeError, AttributeError) as error:
        cause = "the businessId or the names are not as PRH gives them"
        raise problem(path, cause, remedy, f"company {number}") from error


def _company(company: dict[str, Any]) -> Iterator[Entry]:
    forms = [d for form in company.get("companyForms") or () for d in form.get("descriptions", ())]
    if any(SOLE_PROPRIETOR.search(form.get("description") or "") for form in forms):
        return
    code = company["businessId"]["value"].strip()
    names = sorted(company.get("names") or (), key=lambda n: n.get("endDate") or "9", reverse=True)
    names.sort(key=lambda name: str(name["type"]) != "1")  # the latest registered name first
    if names:
        others = tuple(name["name"].strip() for name in names[1:] if not name.get("endDate"))
        former = tuple(name["name"].strip() for name in names[1:] if name.get("endDate"))
        situations = company.get("companySituations") or ()
        status = _status(*(one["type"] for one in situations if not one.get("endDate")))
        if company.get("endDate") or names[0].get("endDate"):
            status = CEASED
        yield Entry(names[0]["name"].strip(), code, others, former, status=status)
