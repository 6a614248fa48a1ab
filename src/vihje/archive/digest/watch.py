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
from vihje.text.languages.language import listed

COMPANY = re.compile(
    r"(?:(?:client|customer|asiakas|kliendi)_?)?(?:company|organi[sz]ation|firma|ettevõt(?:e|te|ja)"
    r"|ärinimi|toiminimi|yrity(?:s|ksen)|yhtiön?|företag)(?:_?(?:name|nimi))?"
)
# These may also hold a contact person, and a customer number of the user's own.
NAME = re.compile(r"(?:client|customer|klient|kliendi|asiakas|asiakkaan|kund)(?:_?(?:name|nimi))?")
VAGUE = listed("code kood name nimi namn")
CODES = COLUMNS["code"] | listed("""
    ytunnus äriregistri_kood reg_kood reg._kood reg.kood reg_nr reg._nr fo_nummer
    registration_number
""")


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
    return key in CODES | VAGUE or bool(COMPANY.fullmatch(key) or NAME.fullmatch(key))


def _clients(table: Table) -> Iterator[Client]:
    columns = _name_column(table), _code_column(table)
    for line, cells in table.rows:
        if table.header:
            record = table.record(line, cells)
            name, code = (" ".join(record.get(column, "").split()) for column in columns)
        else:
            name, code = _without_header([" ".join(cell.split()) for cell in cells], table)
        if not code and code_spellings(name):  # one column, with names and codes as they came
            name, code = "", name
        if any(map(str.isalnum, name + code)):
            yield Client(name, plain_code(code), table.place(line))


def _name_column(table: Table) -> str:
    """The one that is called a company's, or else one with legal forms, or else any name."""

    def fit(at: int) -> tuple[bool, ...]:
        key, cells = column_key(table.header[at]), (row[at : at + 1] for row in table.head)
        has_forms = any(split_name(cell)[1] for cell in chain(*cells))
        named = bool(NAME.fullmatch(key)), key in VAGUE - CODES
        return bool(COMPANY.fullmatch(key)), has_forms and key not in COLUMNS["parent"], *named

    best = max(range(len(table.header)), key=fit, default=None)
    return table.header[best] if best is not None and any(fit(best)) else ""


def _code_column(table: Table) -> str:
    fitting = (name for name in table.header if column_key(name) in CODES)
    return min(fitting, key=lambda name: column_key(name) in VAGUE, default="")


def _without_header(cells: Sequence[str], table: Table) -> tuple[str, str]:
    codes = [*filter(code_spellings, cells)]
    names = [cell for cell in cells if any(map(str.isalpha, cell)) and cell not in codes]
    if len(codes) > 1 or (len(names) > 1 and not any(map(code_spellings, chain(*table.head)))):
        raise table.column_error("no column is called 'name' or 'code'", "Rename the right one so.")
    return max(names, key=lambda name: bool(split_name(name)[1]), default=""), "".join(codes)
