"""The registers and aliases in use, and exact look-ups in them by code or by name."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from vihje.document import Link, Organisation
from vihje.errors import problem
from vihje.formats.decoding import File
from vihje.organisations.reading import CEASED, COLUMNS, Entry, read_rows, split_values
from vihje.organisations.register import Register
from vihje.organisations.variants import ParsedName, Variant, parse_name
from vihje.text.companies import code_spellings, name_words, split_name
from vihje.text.phrases import PhraseMatcher
from vihje.text.spelling import is_acronym, is_lower, written_keys
from vihje.text.words import WordBatch

log = logging.getLogger(__name__)
PACKAGED_ALIASES = Path(__file__).with_name("aliases.tsv")
ALIAS_COLUMNS = {"alias": {"alias", "aliases"}, "name": COLUMNS["name"], "code": COLUMNS["code"]}


class Entity(NamedTuple):
    """One row of the register."""

    name: str
    code: str
    parsed: ParsedName
    forms: set[str]  # the legal forms of all its names
    prior: float
    status: str | None
    parent: str


class Alias(NamedTuple):
    """A name that no rule derives: a brand, a nickname, an abbreviation or a group."""

    text: str
    rows: list[int]  # none if the register lacks what it stands for
    is_users: bool  # from the user's own file, and so always trusted

    def fits(self, word: str) -> bool:
        """The text must have the alias's capitals: `TAI` is an institute, and `Tai` a country."""
        if is_acronym(self.text):
            return is_acronym(word)
        return is_lower(self.text[0]) or not is_lower(word)


class KnowledgeBase:
    """A register with its aliases. A user's alias replaces a packaged one."""

    def __init__(self, register: Register, alias_files: Sequence[File] = ()) -> None:
        self.register, self.entity = register, lru_cache(1 << 16)(self._entity)
        self.parents = lru_cache(1 << 12)(self._parents)
        found: dict[tuple[str, bool], Alias] = {}
        for file in PACKAGED_ALIASES, *alias_files:
            for text, rows in self._read_aliases(file):
                key = " ".join(name_words(text)), file is not PACKAGED_ALIASES
                found.setdefault(key, Alias(text, [], key[1])).rows.extend(rows)
        self._by_alias = {words: alias for (words, _), alias in found.items()}
        self.aliases = [*self._by_alias.values()]
        self.alias_phrases = PhraseMatcher.of(self._by_alias, "", written_keys)

    @classmethod
    def of(cls, links: Iterable[Link | Organisation]) -> Self:
        """Build one from earlier links, for when the register itself is not available."""
        names = {link.code: link.name for link in links if link.code}
        return cls(Register.of(Entry(name, code) for code, name in names.items()))

    def by_code(self, code: str | None) -> Organisation | None:
        """The organisation with exactly this code."""
        row = self._rows.get(code or "")
        return None if row is None else self.organisation(row)

    def by_name(self, names: Sequence[str]) -> list[list[Organisation]]:
        """Look up each name: as a whole name, or else as an alias or a short name."""
        found = []
        for name, rows in zip(names, self._named(names, Variant.TRIMMED), strict=True):
            alias = self._by_alias.get(" ".join(name_words(name)))
            is_whole = any(self.entity(row).parsed.words == split_name(name)[0] for row in rows)
            if alias and alias.rows and (alias.is_users or not is_whole):
                rows = alias.rows
            found.append([*map(self.organisation, rows)])
        return found

    def organisation(self, row: int) -> Organisation:
        name, code, *_, status, _ = self.entity(row)
        return Organisation(name, code, status=status, parents=[*self.parents(row)] or None)

    def aliases_by_code(self) -> dict[str, list[str]]:
        aliases: dict[str, list[str]] = {}
        for alias in self.aliases:
            for row in alias.rows:
                aliases.setdefault(self.register.codes[row], []).append(alias.text)
        return aliases

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {code: row for row, code in enumerate(self.register.codes)}

    def _entity(self, row: int) -> Entity:
        register = self.register
        name, code = register.names[row], register.codes[row]
        optional = register.other_forms, register.statuses, register.parents
        others, status, parent = (column[row] if column else "" for column in optional)
        parsed = parse_name(name, code)
        forms = {parsed.form.abbreviation, *others.split()} if parsed.form else set()
        return Entity(
            name, code, parsed, forms, float(register.priors[row]), status or None, parent
        )

    def _parents(self, row: int) -> tuple[Link, ...]:
        """Return the chain of parents, the nearest first. The last may be outside the register."""
        chain, seen = list[Link](), {row}
        while written := self.entity(row).parent:
            codes = code_spellings(written)
            rows = [self._rows[code] for code in (written, *codes) if code in self._rows][:1]
            if len(rows := rows or self._named([written], Variant.TRIMMED)[0]) != 1:
                return *chain, Link(written, codes[0] if codes else "")
            if (row := rows[0]) in seen:
                break
            seen.add(row)
            chain.append(Link(*self.entity(row)[:2]))
        return tuple(chain)

    def _named(self, names: Sequence[str], loosest: Variant) -> list[list[int]]:
        """Return the rows of each name's closest variant. A legal form, if given, must match."""
        parts = [*map(split_name, names)]
        batch = WordBatch.of((words for words, _ in parts), "")
        ranks: list[dict[int, tuple[int, ...]]] = [{} for _ in names]
        matches = self.register.phrases.find(batch, written_keys)
        for phrase, start, end, _ in zip(*matches, strict=True):
            words, form = parts[at := batch.texts[start]]
            for row, variant, _ in self.register.entities_of(phrase):
                if end - start == len(words) and variant <= loosest:
                    entity = self.entity(row)
                    if not form or form.abbreviation in entity.forms or not entity.forms:
                        rank = entity.status == CEASED, variant, entity.parsed.form != form
                        ranks[at][row] = min(rank, ranks[at].get(row, rank))
        return [[row for row, rank in own.items() if rank == min(own.values())] for own in ranks]

    def _read_aliases(self, file: File) -> Iterator[tuple[str, list[int]]]:
        records, is_users = [*read_rows(file, ALIAS_COLUMNS, "alias")], file is not PACKAGED_ALIASES
        by_name = self._named([row.get("name", "") for *_, row in records], Variant.FORMER)
        missing = []
        for (table, line, row), rows in zip(records, by_name, strict=True):
            target = row.get("code") or row.get("name")
            if not target or not row["alias"]:
                remedy = "Give each row an alias, and the organisation's code or registered name."
                cause = f"the {'alias' if target else 'code'} is empty"
                raise problem(file, cause, remedy, table.place(line))
            if row.get("code"):
                rows = [self._rows[c] for c in (target, *code_spellings(target)) if c in self._rows]
                rows = rows[:1]
            if len(rows) > 1 and is_users:
                cause = f"the register has {len(rows)} organisations called {target!r:.60}"
                raise problem(file, cause, "Give the code instead.", table.place(line))
            if not rows:
                missing.append(f"{target!r:.60} ({table.place(line)})")
            yield from ((text, rows) for text in split_values(row["alias"]))
        if missing and is_users:
            message = "%s: the register lacks %d of these, such as %s."
            log.warning(message, file, len(missing), missing[0])
