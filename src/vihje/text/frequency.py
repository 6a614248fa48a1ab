"""How rare a word is in general text. `recipes/frequencies.py` builds the tables."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vihje import store
from vihje.learning.arrays import Integers
from vihje.text.words import hash64

TABLES = Path(__file__).with_name("frequencies")


@dataclass(frozen=True)
class Frequencies:
    keys: Integers
    rarities: Integers  # from 0 to 255


def key(lemma: str) -> int:
    return hash64(lemma.lower().replace("-", "")) >> 32


def rarity(lemma: str, language: str) -> float:
    """From 0 for the commonest words to 1 for the unseen, on a logarithmic scale."""
    return _table(language).get(key(lemma), 255) / 255


@cache
def _table(language: str) -> dict[int, int]:
    table = store.load(TABLES / language, "text", {"frequencies": Frequencies})
    return dict(zip(table.keys.tolist(), table.rarities.tolist(), strict=True))
