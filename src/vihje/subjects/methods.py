"""The methods by name, and the opening of a model that any of them has made."""

from os import PathLike
from typing import Any

from vihje.subjects.baselines import BASELINES
from vihje.subjects.fusion import STORED, Fusion
from vihje.subjects.model import Model, load_models

METHODS: dict[str, Any] = {"fusion": Fusion, **BASELINES}


def open_models(name: str | PathLike[str]) -> dict[str, Model]:
    """The models in a folder, or the packaged `yso`, by language."""
    return load_models(name, STORED | METHODS)
