"""Train any method of any layer.

A layer's package has `METHODS`, a table from name to class with the default first. The class is a
model that `store` can save; it has a dataclass `Options`, which `--set` fills, and a class method
`train(corpus, options, **resources)`, whose keywords are further options such as `--vocab`.
"""

from collections.abc import Mapping
from dataclasses import asdict
from importlib import import_module
from inspect import signature
from os import PathLike
from typing import Any

from vihje import store
from vihje.config import Settings, parse
from vihje.errors import VihjeError, choose
from vihje.formats import Columns
from vihje.formats.corpus import Corpus
from vihje.steps import STEPS, subjects_for_topics


def methods(layer: str) -> Mapping[str, Any]:
    choose("layer", layer, STEPS)
    table: Mapping[str, Any] = getattr(import_module(f"vihje.{layer}"), "METHODS", {})
    if not table:
        raise VihjeError(f"The layer {layer} needs no training. Run `vihje analyze` as it is.")
    return table


def train(
    layer: str,
    data: Any,
    out: str | PathLike[str],
    *,
    method: str | None = None,
    options: Mapping[str, Any] | None = None,
    columns: Columns | None = None,
    **resources: Any,
) -> None:
    """Train on files, folders, records or documents, and save the model in the folder `out`."""
    table = methods(layer)
    method = method or next(iter(table))
    kind = choose("method", method, table)
    settings = parse(kind.Options, options or {})
    resources = {name: value for name, value in resources.items() if value is not None}
    _check(resources, kind.train, f"Training {layer} by {method}")
    if "subjects" in resources:
        resources["subjects"] = subjects_for_topics(Settings.gather(subjects=resources["subjects"]))
    store.check_target(out)
    corpus = Corpus.of(data, layer, columns)
    model = kind.train(corpus, settings, **resources)
    trained_on = [path.name for path in corpus.paths]
    store.save(model, out, layer, method, settings=asdict(settings), trained_on=trained_on)


def _check(resources: Mapping[str, Any], function: Any, job: str) -> None:
    wanted = {n: p for n, p in signature(function).parameters.items() if p.kind is p.KEYWORD_ONLY}
    for name in resources.keys() - wanted.keys():
        raise VihjeError(f"{job} has no use for --{name}. Leave it out.")
    for name, parameter in wanted.items():
        if parameter.default is parameter.empty and name not in resources:
            raise VihjeError(f"{job} needs --{name}. See `vihje train --help`.")
