"""The six layers, and those that other packages add."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from graphlib import TopologicalSorter
from typing import Any

from vihje.config import Settings
from vihje.document import Step
from vihje.errors import choose
from vihje.layer import Layer, plugins

CUTOFFS = "limit", "threshold"
BUILT_IN = (
    Layer(
        "subjects",
        "vihje.subjects:load",
        sources=("subjects", "vocab", "exclude", "subject_limit"),
        options=(*CUTOFFS, "label_language", "explain"),
        needs_model=True,
        methods="vihje.subjects:METHODS",
        prepare_corpus="vihje.subjects:with_feedback",
        scorers={"subjects": "vihje.evaluation.subjects:Scorer"},
    ),
    Layer("keywords", "vihje.keywords.ranking:Keywords", options=CUTOFFS),
    Layer(
        "topics",
        "vihje.layers:_load_topics",
        sources=("topics", "subjects", "vocab", "device"),
        options=CUTOFFS,
        is_neural=lambda _settings: True,
        methods="vihje.topics:METHODS",
        scorers={"topics": "vihje.evaluation.topics:Scorer"},
    ),
    Layer(
        "names",
        "vihje.names:load",
        sources=("names", "name_list", "device"),
        has_offsets=True,
        is_neural=lambda settings: settings.names not in ("fast", "rules"),
        methods="vihje.names:METHODS",
        scorers={"names": "vihje.evaluation.names:Scorer"},
    ),
    Layer(
        "organisations",
        "vihje.organisations:load",
        sources=("register", "aliases"),
        requires=("names",),
        has_offsets=True,
        methods="vihje.organisations:METHODS",
        trains_on_documents=False,
        scorers={"organisations": "vihje.evaluation.organisations:Scorer"},
    ),
    Layer(
        "sentiment",
        "vihje.sentiment:load",
        sources=("sentiment", "device"),
        requires=("organisations",),
        assigns="organisations",
        has_offsets=True,
        is_neural=lambda _settings: True,
        methods="vihje.sentiment:METHODS",
        scorers={
            "sentiment": "vihje.evaluation.sentiment:Scorer",
            "events": "vihje.evaluation.events:Scorer",
        },
    ),
)


@cache
def layers() -> dict[str, Layer]:
    """Return all layers by name, in dependency order."""
    known = {layer.name: layer for layer in (*BUILT_IN, *plugins("layers").values())}
    order = TopologicalSorter({name: layer.requires for name, layer in known.items()})
    return {name: choose("layer", name, known) for name in order.static_order()}


def layer_named(name: str) -> Layer:
    """Look up a layer by its name or a scorer's name: `events` gives the sentiment layer."""
    by_scorer = {scorer: layer for layer in layers().values() for scorer in layer.scorers}
    return choose("layer", name, layers() | by_scorer)


def layers_of(settings: Settings) -> list[str]:
    """The names of the layers that the settings ask for."""
    only = [name.strip().lower() for names in settings.only for name in names.split(",")]
    if only:
        return [layer_named(name).name for name in only]
    return [name for name, one in layers().items() if not one.needs_model or one.model(settings)]


def is_neural(settings: Settings) -> bool:
    """Whether a layer that is asked for, or one that it requires, runs a neural network."""

    def check(name: str) -> bool:
        return layers()[name].is_neural(settings) or any(map(check, layers()[name].requires))

    return any(map(check, layers_of(settings)))


def subjects_for_topics(subjects: Sequence[str], vocab: str | None = None) -> Callable[[], Step]:
    """Return a lazy loader of the subjects step, for topics methods that use subjects."""
    settings = Settings(subjects=tuple(subjects), vocab=vocab, limit=30)
    return partial(layers()["subjects"].load, settings)


def _load_topics(
    topics: Sequence[str], subjects: Sequence[str], vocab: str | None, **others: Any
) -> Step:
    from vihje.topics import load

    return load(topics, subjects=subjects_for_topics(subjects, vocab), **others)
