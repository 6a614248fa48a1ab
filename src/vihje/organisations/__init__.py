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
from vihje.organisations.scoring import CandidateScorer
from vihje.organisations.search import RegisterSearch

__all__ = ["COLUMNS", "METHODS", "KnowledgeBase", "Linker", "RegisterSearch", "load"]
log = logging.getLogger(__name__)
METHODS = {"scored": Register, "rules": Rules}


def load(register: Sequence[str] = (), aliases: Sequence[str] = ()) -> Linker:
    """Load a linker from register files or models. Without any, mentions are only grouped."""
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
    return Linker(knowledge_base, CandidateScorer.packaged())


def _open_register(path: Path) -> Register:
    """Open a model, or compile a register file. The result is cached until the file changes."""
    if path.is_dir():
        return store.load(path, "organisations", METHODS)

    def compile_file() -> Register:
        log.info("Compiling %s, once only.", path)
        return Register.of(read_register(path))

    with open_bytes(path):  # raises a clear error if the file cannot be read
        return store.cached_model(_cache_name([path]), Register, compile_file, path)


def _cache_name(paths: Sequence[Path]) -> str:
    """The name depends only on the path, so a daily download replaces the earlier cache entry."""
    return f"register-{digest(*(str(path.resolve()) for path in paths))[:12]}"
