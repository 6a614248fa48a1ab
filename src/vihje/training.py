"""Train any method of any layer.

A layer's package has `METHODS`, a table from name to class with the default first. The class is a
model that `store` can save; it has a dataclass `Options`, which `--set` fills, and a class method
`train(corpus, options, **resources)`, whose keywords are further options such as `--vocab`.
`--language` is for every method: one that has no such keyword finds it in each document.
"""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from inspect import signature
from os import PathLike
from pkgutil import resolve_name
from typing import Any

from vihje import store
from vihje.config import Settings, parse
from vihje.errors import VihjeError, choose
from vihje.formats import Columns
from vihje.formats.corpus import Corpus
from vihje.layers import layer_named, subjects_for_topics
from vihje.text.languages import LANGUAGES, language_code


def methods(layer: str) -> Mapping[str, Any]:
    if not (table := layer_named(layer).method_classes()):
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
    """Train on files, folders, records or documents, and save the model in the folder `out`.

    Args:
        layer: `subjects`, `topics`, `names`, `organisations` or `sentiment`.
        data: The training documents, or for `organisations` the register.
        out: The model's folder. An earlier model there stays whole until the new one is ready.
        method: The name of a method. The default is the layer's best.
        options: The method's own settings, as `--set` gives them.
        columns: Which columns of a table hold the text and the gold labels.
        **resources: The other options of `vihje train`, such as `vocab` and `language`.
    """
    layer = layer_named(layer).name
    method = method or next(iter(methods(layer)))
    method_class = choose("method", method, methods(layer))
    settings = parse(method_class.Options, options or {})
    resources = resources_by_method(layer, [method], resources)[method]
    if "subjects" in resources:
        paths = Settings.load(subjects=resources["subjects"]).subjects
        resources["subjects"] = subjects_for_topics(paths)
    store.check_target(out)
    corpus = Corpus.of(data, layer, columns)
    if "language" in resources and "language" not in _resource_parameters(method_class):
        corpus = replace(corpus, language=resources.pop("language"))
    info = {"settings": asdict(settings), "trained_on": [path.name for path in corpus.paths]}
    prepare = layer_named(layer).prepare_corpus
    with resolve_name(prepare)(corpus, out) if prepare else nullcontext((corpus, {})) as prepared:
        corpus, more_info = prepared
        model = method_class.train(corpus, settings, **resources)
        store.save(model, out, layer, method, **info, **more_info)


def resources_by_method(
    layer: str, names: Sequence[str], resources: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """Return the resources that each method takes. It is an error if no method takes one."""
    given = {name: value for name, value in resources.items() if value is not None}
    common = {}
    if language := given.pop("language", None):
        common["language"] = choose("language", language_code(language), LANGUAGES).code
    wanted = {
        method: _resource_parameters(choose("method", method, methods(layer))) for method in names
    }
    for name in given.keys() - set().union(*wanted.values()):
        job = f"Training {layer} by {' or '.join(wanted)}"
        raise VihjeError(f"{job} has no use for --{name}. Leave it out.")
    by_method = {m: common | {n: v for n, v in given.items() if n in wanted[m]} for m in wanted}
    for method, taken in by_method.items():
        for name, is_needed in wanted[method].items():
            if is_needed and name not in taken:
                job = f"Training {layer} by {method}"
                raise VihjeError(f"{job} needs --{name}. See `vihje train --help`.")
    return by_method


def _resource_parameters(method_class: Any) -> dict[str, bool]:
    """Return the keyword-only parameters of a method's `train`, and whether each is required."""
    parameters = signature(method_class.train).parameters.values()
    return {p.name: p.default is p.empty for p in parameters if p.kind is p.KEYWORD_ONLY}
