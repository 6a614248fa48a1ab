"""People, organisations, places, products, events and dates."""

from collections.abc import Sequence
from pathlib import Path

from vihje import store
from vihje.document import Step
from vihje.errors import choose
from vihje.names.accurate import Accurate
from vihje.names.crf import Crf
from vihje.names.fast import Fast
from vihje.names.lists import read_lists
from vihje.names.rules import Rules
from vihje.names.step import Names
from vihje.names.tagger import Tagger

METHODS: dict[str, type[Tagger | Rules]] = {
    "accurate": Accurate,
    "fast": Fast,
    "crf": Crf,
    "rules": Rules,
}
PACKAGED = {
    name: Path(__file__).with_name("packaged") / name for name in ("accurate", "fast", "rules")
}


def open_model(name: str) -> Tagger | Rules:
    """A packaged tagger by its name, or a model folder."""
    is_path = store.is_model(name) or Path(name).name != name
    return store.load(name if is_path else choose("tagger", name, PACKAGED), "names", METHODS)


def load(name: str, lists: Sequence[str], device: str) -> Step:
    model, listed = open_model(name), read_lists(lists)
    return Names(model.finder(device), model.languages, listed)
