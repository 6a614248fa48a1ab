"""Which registered organisations a document names, and where."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from vihje import store
from vihje.cache import digest
from vihje.errors import VihjeError
from vihje.formats.decoding import open_bytes
from vihje.organisations.baselines.rules import Rules, choose_by_rules
from vihje.organisations.knowledge_base import KnowledgeBase
from vihje.organisations.linker import Linker
from vihje.organisations.reading import COLUMNS, read_register
from vihje.organisations.register import Register
from vihje.organisations.scoring import Scorer
from vihje.organisations.search import RegisterSearch

__all__ = ["COLUMNS", "METHODS", "KnowledgeBase", "Linker", "RegisterSearch", "load"]
log = logging.getLogger(__name__)
METHODS = {"scored": Register, "rules": Rules}


def load(register: Sequence[str] = (), aliases: Sequence[str] = ()) -> Linker:
    """From registers' files or models. With none, mentions are grouped but not linked."""
    paths = [Path(one) for one in ([register] if isinstance(register, str) else register)]
    if aliases and not paths:
        raise VihjeError("Aliases stand for organisations of a register. Give it with --register.")
    parts = [*map(_open_register, paths)] or [Register.of([])]
    merged = parts[0]
    if len(parts) > 1:
        merge = partial(Register.merge, parts)
        merged = store.cached_model(_cache_name(paths), Register, merge, *paths)
    knowledge_base = KnowledgeBase(merged, aliases)
    if isinstance(parts[0], Rules):
        return Linker(knowledge_base, choose_by_rules, has_scores=False)
    return Linker(knowledge_base, Scorer.packaged())


def _open_register(path: Path) -> Register:
    """A model, or a file, which is compiled once for each change of its contents."""
    if path.is_dir():
        return store.load(path, "organisations", METHODS)

    def compile_file() -> Register:
        log.info("Compiling %s, once only.", path)
        return Register.of(read_register(path))

    with open_bytes(path):  # which says what is wrong with a file that cannot be read
        return store.cached_model(_cache_name([path]), Register, compile_file, path)


def _cache_name(paths: Sequence[Path]) -> str:
    """By its place, so that a daily download replaces the one before in the cache."""
    return f"register-{digest(*(str(path.resolve()) for path in paths))[:12]}"
