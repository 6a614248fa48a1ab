"""Which registered organisations a document names, and where."""

from collections.abc import Sequence
from pathlib import Path

from vihje import store
from vihje.document import Step
from vihje.errors import VihjeError
from vihje.learning.ranker import Ranker
from vihje.organisations.aliases import Aliases
from vihje.organisations.candidates import Finder
from vihje.organisations.linker import SCORER, Linker
from vihje.organisations.register import METHODS, Register, open_register

__all__ = ["METHODS", "Linker", "load"]


def load(register: str | None, aliases: Sequence[str]) -> Step:
    """With no register, mentions are grouped but not linked."""
    if aliases and not register:
        raise VihjeError("Aliases stand for organisations of a register. Give it with --register.")
    opened = open_register(Path(register)) if register else Register.of([])
    scorer = store.load(SCORER, "organisations", {"scorer": Ranker}) if opened.scored else None
    return Linker(Finder(opened, Aliases.read(aliases, opened)), scorer)
