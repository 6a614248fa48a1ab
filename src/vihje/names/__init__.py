"""People, organisations, places, products, events and dates."""

from collections.abc import Sequence

from vihje import store
from vihje.document import Step
from vihje.names.accurate import Accurate
from vihje.names.baselines.crf import Crf
from vihje.names.baselines.rules import Rules
from vihje.names.fast import Fast
from vihje.names.lists import read_lists
from vihje.names.step import NamesStep
from vihje.names.tagger import Tagger, model_path

METHODS: dict[str, type[Tagger | Rules]] = {
    "accurate": Accurate,
    "fast": Fast,
    "crf": Crf,
    "rules": Rules,
}


def open_model(name: str) -> Tagger | Rules:
    """A packaged tagger by its name, or a model folder."""
    return store.load(model_path(name), "names", METHODS)


def load(names: str, name_list: Sequence[str], device: str) -> Step:
    model, listed = open_model(names), read_lists(name_list)
    return NamesStep(model.recogniser(device), model.languages, listed)
