"""Names that no rule derives: brands, nicknames, well-known abbreviations and groups."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from vihje.errors import problem
from vihje.formats.decoding import File
from vihje.organisations.reading import COLUMNS, read_rows, several
from vihje.organisations.register import Register
from vihje.organisations.variants import Variant, profile, words_of
from vihje.text.phrases import Phrases
from vihje.text.spelling import is_acronym, is_lower, written_keys
from vihje.text.words import Words

log = logging.getLogger(__name__)
PACKAGED = Path(__file__).with_name("aliases.tsv")
_COLUMNS = {"alias": {"alias", "aliases"}, "name": COLUMNS["name"], "code": COLUMNS["code"]}


class Alias(NamedTuple):
    text: str
    rows: list[int]  # none if the register lacks what it stands for
    own: bool  # the user's, and so not to be doubted

    def fits(self, word: str) -> bool:
        """The text must have the alias's capitals: `TAI` is an institute, and `Tai` a country."""
        if is_acronym(self.text):
            return is_acronym(word)
        return is_lower(self.text[0]) or not is_lower(word)


@dataclass(frozen=True)
class Aliases:
    aliases: list[Alias]
    phrases: Phrases

    @classmethod
    def read(cls, files: Sequence[File], register: Register) -> Self:
        """A user's alias replaces a packaged one. One that has several rows is a group."""
        found: dict[tuple[str, bool], Alias] = {}
        for file in PACKAGED, *files:
            own = file is not PACKAGED
            for text, rows in _resolved(file, register):
                key = " ".join(words_of(text))
                found.setdefault((key, own), Alias(text, [], own)).rows.extend(rows)
        kept = {key: alias for (key, _), alias in found.items()}
        return cls(list(kept.values()), Phrases.of(kept, "", written_keys))


def _resolved(file: File, register: Register) -> Iterator[tuple[str, list[int]]]:
    records = list(read_rows(file, _COLUMNS, "alias"))
    by_name = rows_named(register, [row.get("name", "") for *_, row in records])
    codes = {row["code"] for *_, row in records if row.get("code")}
    by_code = {c: [row] for row, c in enumerate(register.codes if codes else ()) if c in codes}
    missing = []
    for (table, line, row), named in zip(records, by_name, strict=True):
        target = row.get("code") or row.get("name")
        if not target or not row["alias"]:
            remedy = "Give each row an alias, and the organisation's code or registered name."
            cause = f"the {'alias' if target else 'code'} is empty"
            raise problem(file, cause, remedy, table.place(line))
        rows = by_code.get(target, []) if row.get("code") else named
        if len(rows) > 1 and file is not PACKAGED:
            cause = f"the register has {len(rows)} organisations called {target!r:.60}"
            raise problem(file, cause, "Give the code instead.", table.place(line))
        if not rows:
            missing.append(f"{target!r:.60} ({table.place(line)})")
        yield from ((text, rows) for text in several(row["alias"]))
    if missing and file is not PACKAGED:
        log.warning("%s: the register lacks %d of these, as %s.", file, len(missing), missing[0])


def rows_named(register: Register, names: Sequence[str]) -> list[list[int]]:
    """The legal form may be on either side of a name or left out, but may not be another."""
    profiles = [*map(profile, names)]
    words = Words.of((known.words for known in profiles), "")
    matches = register.phrases.find(words, written_keys)
    rows: list[list[int]] = [[] for _ in names]
    for phrase, start, end, _ in zip(*matches, strict=True):
        known = profiles[at := words.texts[start]]
        if end - start == len(known.words):
            holders = (row for row, way, _ in register.holders_of(phrase) if way == Variant.WHOLE)
            forms = {row: profile(register.names[row]).form for row in holders}
            rows[at] = [row for row, form in forms.items() if form == known.form]
            if not known.form and not rows[at]:
                rows[at] = list(forms)
    return rows
