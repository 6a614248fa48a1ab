"""A compiled register: its organisations, and an index from every form of a name to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.errors import VihjeError
from vihje.formats.corpus import Corpus
from vihje.learning.arrays import Floats, Integers, concat_ranges, diff, indptr_of
from vihje.organisations.reading import Entry, read_register
from vihje.organisations.variants import Kind, Variant, parse_name, variants
from vihje.text.companies import split_name
from vihje.text.phrases import PhraseMatcher
from vihje.text.spelling import written_keys

MAX_CANDIDATES = 6  # for one phrase, which bounds the cost of a very common word
COLUMNS = "names", "statuses", "parents", "other_forms"


@dataclass(frozen=True)
class Register:
    """An organisation is a row number. The last three columns are empty in models of format 1."""

    @dataclass(frozen=True)
    class Options:
        pass

    names: Sequence[str]
    codes: Sequence[str]
    priors: Floats
    phrases: PhraseMatcher
    indptr: Integers  # where each phrase's entities begin
    entities: Integers  # a row, a variant, and the number of entities that share the phrase
    lower_case: Integers  # whether a phrase may be in lower case, as public bodies' names are
    statuses: Sequence[str] = ()
    parents: Sequence[str] = ()  # a code or a name, as the file has it
    other_forms: Sequence[str] = ()  # the legal forms of former and parallel names

    @classmethod
    def train(cls, corpus: Corpus, options: Options) -> Self:
        if not corpus.paths:
            raise VihjeError("A register is compiled from a file. Give its path.")
        return cls.merge([cls.of(read_register(path)) for path in corpus.paths])

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        """An entry that repeats a code gives that organisation one more name."""
        rows, phrases, index = dict[str, int](), dict[str, int](), list[int]()
        firsts, forms = list[Entry](), dict[int, set[str]]()
        for entry in entries:
            row, others = rows.setdefault(entry.code, len(rows)), [*entry.others, *entry.former]
            if row == len(firsts):
                firsts.append(entry)
            else:
                others.append(entry.name)
            for _, form in map(split_name, others):
                forms.setdefault(row, set()).update([form.abbreviation] if form else [])
            parsed = parse_name(entry.name, entry.code)
            for phrase, variant in variants(entry, parsed).items():
                index += phrases.setdefault(phrase, len(phrases)), row, variant, parsed.kind
        priors = _with_median(np.array([entry.prior for entry in firsts], np.float32))
        return cls(
            *([entry.name for entry in firsts], list(rows), priors),
            PhraseMatcher.of(phrases, "", written_keys),
            *_entity_table(np.array(index, np.int32).reshape(-1, 4), priors, len(phrases)),
            statuses=[entry.status for entry in firsts],
            parents=[entry.parent for entry in firsts],
            other_forms=[" ".join(sorted(forms.get(row, ()))) for row in range(len(firsts))],
        )

    @classmethod
    def merge(cls, parts: Sequence["Register"]) -> Self:
        """Several registers as one. Of two that share a code, the first to give a value wins."""
        if len(parts) == 1:
            return cls(**vars(parts[0]))
        rows: dict[str, int] = {}
        moves = [[rows.setdefault(code, len(rows)) for code in part.codes] for part in parts]
        columns = {name: [""] * len(rows) for name in COLUMNS}
        priors, entities = np.zeros(len(rows), np.float32), []
        for part, moved in zip(parts, moves, strict=True):
            for name, column in columns.items():
                for row, value in zip(moved, getattr(part, name), strict=False):
                    column[row] = column[row] or value
            # One register may give turnovers and another nothing, so sizes become relative.
            np.maximum.at(priors, moved, part.priors / (np.median(part.priors) or 1))
            entities.append(np.c_[np.take(moved, part.entities[:, 0]), part.entities[:, 1:]])
        return cls(
            codes=list(rows),
            priors=priors,
            phrases=PhraseMatcher.concatenate([part.phrases for part in parts]),
            indptr=indptr_of(np.concatenate([diff(part.indptr) for part in parts])),
            entities=np.concatenate(entities, dtype=np.int32),
            lower_case=np.concatenate([part.lower_case for part in parts]),
            **columns,
        )

    def entities_of(self, phrase: int) -> list[list[int]]:
        """The row, variant and ambiguity of each organisation that a phrase may name."""
        own: list[list[int]] = self.entities[self.indptr[phrase] : self.indptr[phrase + 1]].tolist()
        return own


def _with_median(priors: Floats) -> Floats:
    """An organisation of unknown size is taken to be a typical one."""
    known = ~np.isnan(priors)
    return np.where(known, priors, np.median(priors[known]) if known.any() else np.float32(1))


def _entity_table(
    index: Integers, priors: Floats, count: int
) -> tuple[Integers, Integers, Integers]:
    phrase, row, variant, kind = index.T
    small = kind == Kind.SMALL
    # Small companies are counted apart, so that they do not make a large one's name ambiguous.
    ambiguity = np.bincount(group := 2 * phrase + small)[group]
    closeness = np.digitize(variant, [Variant.WHOLE, Variant.TRIMMED], right=True)
    order = np.lexsort((variant, small, -priors[row], closeness, phrase))
    sizes = np.bincount(phrase, minlength=count)
    kept = np.minimum(sizes, MAX_CANDIDATES)
    best = order[concat_ranges(indptr_of(sizes)[:-1], kept)]
    lower_case = np.zeros(count, bool)
    lower_case[phrase[~small & (kind != Kind.LARGE) & (variant < Variant.BEGINNING)]] = True
    entities = np.stack([row, variant, ambiguity], axis=1)[best].astype(np.int32)
    return indptr_of(kept), entities, lower_case
