"""A watch list as people keep it: names, codes or both, with or without a header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from vihje.errors import problem
from vihje.formats.decoding import File
from vihje.formats.tables import Table, column_key, read_tables
from vihje.organisations.aliases import Aliases, rows_named
from vihje.organisations.reading import CODE_AS_NUMBER, COLUMNS
from vihje.organisations.register import Register
from vihje.organisations.variants import words_of
from vihje.text.languages.language import listed

NAMES = COLUMNS["name"] | listed("""
    client client_name customer customer_name organisation organization firma ettevõtte_nimi klient
    kliendi_nimi asiakas asiakkaan_nimi yhtiö yrityksen_nimi
""")
CODES = COLUMNS["code"] | listed("""
    ytunnus äriregistri_kood reg_kood reg._kood reg.kood reg_nr reg._nr registration_number
""")
VAGUE = listed("code kood name nimi")  # which may be the user's own number, or a contact person
CODE = re.compile(r"(FI)? ?(\d{5,7})([-–‑]?)(\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Client:
    name: str
    code: str  # as written
    place: str
    codes: tuple[str, ...] = ()  # what that may be in a register, the likeliest first
    is_ambiguous: bool = False  # a name with no code, which the register has several times

    @property
    def label(self) -> str:
        return self.name or self.code


def read_watch_list(path: File) -> list[Client]:
    tables = read_tables(path, (NAMES | CODES).__contains__)
    if not (clients := [client for table in tables for client in _clients(table)]):
        raise problem(path, "there are no companies in it", "List their names or codes.")
    return clients


def _clients(table: Table) -> Iterator[Client]:
    columns = [_column(table.header, wanted) for wanted in (NAMES, CODES)]
    for line, cells in table.rows:
        if table.header:
            record = table.record(line, cells)
            name, code = (" ".join(record.get(column or "", "").split()) for column in columns)
        else:
            name, code = _by_looks([" ".join(cell.split()) for cell in cells], table)
        if not code and _codes(name):  # one column, with names and codes as they came
            name, code = "", name
        if any(map(str.isalnum, name + code)):
            yield Client(name, code, table.place(line), _codes(code))


def _column(header: Sequence[str], wanted: frozenset[str]) -> str | None:
    fitting = (name for name in header if column_key(name) in wanted)
    return min(fitting, key=lambda name: column_key(name) in VAGUE, default=None)


def _by_looks(cells: Sequence[str], table: Table) -> tuple[str, str]:
    codes = [*filter(_codes, cells)]
    names = [cell for cell in cells if any(map(str.isalpha, cell)) and cell not in codes]
    if len(codes) > 1 or (len(names) > 1 and not any(map(_codes, chain(*table.head)))):
        raise table.column_error("no column is called 'name' or 'code'", "Rename the right one so.")
    return "".join(names[:1]), "".join(codes)


def _codes(cell: str) -> tuple[str, ...]:
    """A spreadsheet drops the zero and the hyphen of a Finnish code, and adds `.0` or spaces."""
    if number := CODE_AS_NUMBER.fullmatch(cell):
        cell = re.sub(r"\D", "", number[1] or number[2])
    if not (code := CODE.fullmatch(cell)):
        return ()
    finnish = f"{code[2]:0>7}-{code[4]}"
    return (finnish,) if code[1] or code[3] else (cell, finnish)


def registered(
    clients: Sequence[Client], register: Register, aliases: Sequence[File] = ()
) -> tuple[list[Client], list[Client]]:
    """Each client with the register's code, and those that it does not have."""
    known = set(register.codes)
    others = {tuple(words_of(one.text)): one for one in Aliases.read(aliases, register).aliases}
    checked, missing = [], []
    for client, rows in zip(clients, rows_named(register, [c.name for c in clients]), strict=True):
        if (alias := others.get(tuple(words_of(client.name)))) and (alias.own or not rows):
            rows = alias.rows
        codes = [code for code in (*client.codes, client.code) if code in known][:1]
        codes = codes or ([] if client.codes else [register.codes[row] for row in rows])
        if codes:
            client = replace(client, codes=tuple(codes), is_ambiguous=len(codes) > 1)
        else:
            missing.append(client)
        checked.append(client)
    return checked, missing
