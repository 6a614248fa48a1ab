"""A compiled register: every way to write each name, and whose name that may be."""

import logging
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from xxhash import xxh3_64

from vihje import store
from vihje.cache import cached
from vihje.errors import VihjeError
from vihje.formats.corpus import Corpus
from vihje.formats.decoding import open_bytes
from vihje.learning.arrays import Floats, Integers, bounds_of, ranges
from vihje.organisations.reading import Entry, read_register
from vihje.organisations.variants import Kind, Variant, profile, variants
from vihje.text.phrases import Phrases
from vihje.text.spelling import written_keys

log = logging.getLogger(__name__)
KEPT = 6  # of those that share a variant, so that a shared word costs no more than any other
VERSION = 2  # of what `Register.of` makes, to renew cached registers


@dataclass(frozen=True)
class Register:
    scored: ClassVar[bool] = True

    @dataclass(frozen=True)
    class Options:
        pass

    names: Sequence[str]
    codes: Sequence[str]
    priors: Floats
    phrases: Phrases
    bounds: Integers  # where each phrase's holders begin
    holders: Integers
    lower_case: Integers  # whether a phrase may be written so, as the names of public bodies are

    @classmethod
    def train(cls, corpus: Corpus, options: Options) -> Self:
        if not corpus.paths:
            raise VihjeError("A register is compiled from a file. Give its path.")
        return cls.of(chain.from_iterable(map(read_register, corpus.paths)))

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        """An entry that repeats a code gives that organisation one more name."""
        rows: dict[str, int] = {}
        phrases: dict[str, int] = {}
        names, priors, filed = list[str](), list[float | None](), list[int]()
        for entry in entries:
            row = rows.setdefault(entry.code, len(rows))
            if row == len(names):
                names.append(entry.name)
                priors.append(entry.prior)
            known = profile(entry.name, entry.code)
            for phrase, variant in variants(entry, known).items():
                filed += phrases.setdefault(phrase, len(phrases)), row, variant, known.kind
        sizes = _filled(np.array(priors, np.float32))
        table = _table(np.array(filed, np.int32).reshape(-1, 4), sizes, len(phrases))
        return cls(names, list(rows), sizes, Phrases.of(phrases, "", written_keys), *table)

    def holders_of(self, phrase: int) -> list[list[int]]:
        """The row and the variant of each organisation that a phrase may name, and its crowd."""
        own: list[list[int]] = self.holders[self.bounds[phrase] : self.bounds[phrase + 1]].tolist()
        return own


@dataclass(frozen=True)
class Rules(Register):
    """The same register, for the rules of Uustalu (2019) in place of the scorer."""

    scored: ClassVar[bool] = False


METHODS = {"scored": Register, "rules": Rules}


def open_register(path: Path) -> Register:
    """A model, or a register's file, which is compiled once for each change of its contents."""
    if not path.is_dir():
        digest = xxh3_64()
        with open_bytes(path) as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        place = xxh3_64(bytes(path.resolve())).hexdigest()
        name = f"register-{place}/{VERSION}-{digest.hexdigest()}"
        path = cached(name, partial(_compile, path))
    return store.load(path, "organisations", METHODS)


def _compile(path: Path, folder: Path) -> None:
    log.info("Compiling %s, once only.", path)
    store.save(Register.of(read_register(path)), folder, "organisations", "scored")
    for earlier in folder.parent.iterdir():  # a daily download must not fill the disk
        if not earlier.suffix:
            shutil.rmtree(earlier, ignore_errors=True)


def _filled(priors: Floats) -> Floats:
    """An organisation of unknown size is taken to be a typical one."""
    known = ~np.isnan(priors)
    return np.where(known, priors, np.median(priors[known]) if known.any() else np.float32(1))


def _table(filed: Integers, priors: Floats, count: int) -> tuple[Integers, Integers, Integers]:
    phrase, row, variant, kind = filed.T
    small = kind == Kind.SMALL
    # How many share the phrase. Small companies do not crowd out the rest.
    crowd = np.bincount(group := 2 * phrase + small)[group]
    order = np.lexsort((variant, small, -priors[row], variant > Variant.WHOLE, phrase))
    sizes = np.bincount(phrase, minlength=count)
    kept = order[ranges(bounds_of(sizes)[:-1], np.minimum(sizes, KEPT))]
    lower_case = np.zeros(count, bool)
    lower_case[phrase[~small & (kind != Kind.LARGE) & (variant < Variant.BEGINNING)]] = True
    holders = np.stack([row, variant, crowd], axis=1)[kept].astype(np.int32)
    return bounds_of(np.minimum(sizes, KEPT)), holders, lower_case
