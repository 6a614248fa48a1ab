"""A watch list as people keep it: names, codes or both, with or without a header."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from vihje.errors import problem
from vihje.formats.decoding import File
from vihje.formats.tables import Table, column_key, read_tables
from vihje.organisations import COLUMNS
from vihje.text.companies import code_spellings, plain_code, split_name

COMPANY = re.compile(
    r"(client|customer|asiakas|kliendi|ettevõtte|yrityksen)?_?(company|organi[sz]ation|firma"
    r"|ettevõt(e|te|ja)|ärinimi|toiminimi|yrity(s|ksen)|yhtiön?|företag(ets)?)_?(name|nimi|namn)?"
)
CODE = re.compile(
    r"(\w+_)?((äri|ari)?reg\w*\.?_?(kood|code|nr|no|number)\.?|y_?tunnus|business_id)"
)
# These may also hold a contact person, and a customer number of the user's own.
CLIENT = re.compile(r"(client|customer|klient|kliendi|asiakas|asiakkaan|kund)_?(name|nimi)?")
NAMES, CODES = ("name", "nimi", "namn"), ("code", "kood", "fo_nummer")


class Client(NamedTuple):
    """One row of a watch list."""

    name: str
    code: str
    place: str


def read_watch_list(path: File) -> list[Client]:
    tables = read_tables(path, _is_wanted)
    if not (clients := [client for table in tables for client in _clients(table)]):
        raise problem(path, "there are no companies in it", "List their names or codes.")
    return clients


def _is_wanted(key: str) -> bool:
    return key in NAMES + CODES or any(one.fullmatch(key) for one in (COMPANY, CODE, CLIENT))


def _clients(table: Table) -> Iterator[Client]:
    columns = _name_column(table), _code_column(table)
    for line, cells in table.rows:
        if table.header:
            record = table.record(line, cells)
            name, code = (" ".join(record.get(column, "").split()) for column in columns)
        else:
            name, code = _without_header([" ".join(cell.split()) for cell in cells], table)
        if not code and code_spellings(name):  # one column that mixes names and codes
            name, code = "", name
        if any(map(str.isalnum, name + code)):
            yield Client(name, plain_code(code), table.place(line))


def _name_column(table: Table) -> str:
    """Prefer a column headed as a company, then one with legal forms, then any name column."""

    def rank(at: int) -> tuple[bool, ...]:
        key, cells = column_key(table.header[at]), (row[at : at + 1] for row in table.head)
        has_forms = any(split_name(cell)[1] for cell in chain(*cells))
        named = bool(CLIENT.fullmatch(key)), key in NAMES
        return bool(COMPANY.fullmatch(key)), has_forms and key not in COLUMNS["parent"], *named

    best = max(range(len(table.header)), key=rank, default=None)
    return table.header[best] if best is not None and any(rank(best)) else ""


def _code_column(table: Table) -> str:
    keys = {name: column_key(name) for name in table.header}
    official = (name for name, key in keys.items() if CODE.fullmatch(key))
    return next(chain(official, (name for name, key in keys.items() if key in CODES)), "")


def _without_header(cells: Sequence[str], table: Table) -> tuple[str, str]:
    codes = [*filter(code_spellings, cells)]
    names = [cell for cell in cells if any(map(str.isalpha, cell)) and cell not in codes]
    if len(codes) > 1 or (len(names) > 1 and not any(map(code_spellings, chain(*table.head)))):
        raise table.column_error("no column is called 'name' or 'code'", "Add such a header.")
    return max(names, key=lambda name: bool(split_name(name)[1]), default=""), "".join(codes)
