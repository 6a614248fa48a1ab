"""Ensembles: the weighted mean of several sources, with or without a network on top."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np

from vihje import store
from vihje.errors import VihjeError, problem
from vihje.formats.corpus import Corpus
from vihje.learning.arrays import Floats
from vihje.learning.sparse import Csr
from vihje.progress import track
from vihje.subjects.baselines.maui import Maui
from vihje.subjects.baselines.mean import HeldOut, Suggestions, fit_residual, search_weights
from vihje.subjects.baselines.method import Method, check_ranges
from vihje.subjects.baselines.remote import Remote
from vihje.subjects.baselines.trees import AttentionXml, Bonsai, Parabel
from vihje.subjects.baselines.vsm import Vsm
from vihje.subjects.fusion import STORED, Fusion
from vihje.subjects.model import frequencies, load_models, model_path
from vihje.subjects.reranker import Reranker
from vihje.subjects.training_set import Fold, TrainingSet, corpus_language
from vihje.vocabulary import Vocabulary, read_vocabulary

log = logging.getLogger(__name__)
MEMBERS: dict[str, type[Method]] = {
    "vsm": Vsm,
    "maui": Maui,
    "parabel": Parabel,
    "bonsai": Bonsai,
    "attentionxml": AttentionXml,
}
DEFAULT_SOURCES = "attentionxml", "maui", "vsm"  # the sources that the study settled on
DEPTH = 100  # suggestions from each source; fixed, so that the limit never changes a score
MIN_HELD_OUT, MAX_HELD_OUT = 400, 2000  # documents; each further fold retrains the members


@dataclass(frozen=True)
class Local:
    """A model that the ensemble holds a copy of. The names of these classes are stored."""

    model: "Fusion | Vsm | Maui | Parabel | Bonsai | AttentionXml | Ensemble | NnEnsemble"
    concepts: Csr  # its concepts by the ensemble's

    @classmethod
    def of(cls, model: Any, ours: Vocabulary) -> Self:
        rows = ours.map_rows_from(model.vocabulary)
        return cls(model, Csr.from_lists(rows, len(ours)).quantised())

    def suggest(self, texts: Sequence[str], limit: int, vocabulary: Vocabulary) -> Csr:
        return self.model.suggest(texts, limit).matmul_topk(self.concepts, limit)


# Each source, or the method to train it by.
SourceSpecs = Mapping[str, type[Method] | Local | Remote]


@dataclass(frozen=True)
class Options:
    trials: int = 60  # sets of weights to try
    timeout: float = 60.0  # seconds for a remote source to answer for one batch

    def __post_init__(self) -> None:
        check_ranges(self, timeout=0.001, nodes=2, epochs=1)


@dataclass(frozen=True)
class NetworkOptions(Options):
    nodes: int = field(default=32, metadata={"search": (8, 128)})
    epochs: int = field(default=8, metadata={"search": (2, 30)})


@dataclass(frozen=True)
class Ensemble:
    vocabulary: Vocabulary
    language: str
    sources: tuple[Local | Remote, ...]
    weights: list[float]

    Options: ClassVar[Any] = Options

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        options: Any,
        *,
        vocab: str | PathLike[str],
        language: str | None = None,
        source: str | PathLike[str] | Sequence[str | PathLike[str]] = (),
    ) -> Self:
        """A source is a project's address, a saved model, or the name of a method to train."""
        names = map(str, [source] if isinstance(source, str | PathLike) else source)
        vocabulary, language = read_vocabulary(vocab), corpus_language(corpus, language)
        specs = {name: _open(name, vocabulary, language, options.timeout) for name in names}
        specs = specs or {name: MEMBERS[name] for name in DEFAULT_SOURCES}
        data = TrainingSet.read(corpus, vocabulary, language, labels=Maui in specs.values())
        held_out = [] if _has_seen(specs, corpus) else list(_held_out(specs, data))
        weights = search_weights(held_out, len(specs), options.trials)
        log.info("Weights: %s.", ", ".join(map("{} {:.2f}".format, specs, weights)))
        ensemble = cls(vocabulary, data.language, _sources(specs, data), weights)
        return ensemble._refined(held_out, data, options)

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        suggestions = Suggestions.of(
            [one.suggest(texts, DEPTH, self.vocabulary) for one in self.sources]
        )
        return suggestions.best(self._scores(suggestions), limit)

    def frequencies(self) -> Mapping[str, int]:
        """Each concept's highest training frequency in any source."""
        counts = (frequencies(one.model) for one in self.sources if isinstance(one, Local))
        return reduce(Counter.__or__, counts, Counter[str]())

    def _refined(self, held_out: list[HeldOut], data: TrainingSet, options: Any) -> Self:
        return self

    def _scores(self, suggestions: Suggestions) -> Floats:
        return suggestions.mean(self.weights)


@dataclass(frozen=True)
class NnEnsemble(Ensemble):
    reranker: Reranker = field(default_factory=Reranker)
    concept_stats: Floats = field(default_factory=lambda: np.zeros(0))  # for each concept

    Options: ClassVar[Any] = NetworkOptions

    def _refined(self, held_out: list[HeldOut], data: TrainingSet, options: NetworkOptions) -> Self:
        reranker = fit_residual(held_out, self.weights, options.nodes, options.epochs)
        return replace(self, reranker=reranker, concept_stats=data.concept_stats())

    def _scores(self, suggestions: Suggestions) -> Floats:
        return self.reranker(suggestions.features(self.weights, self.concept_stats))


BASELINES: dict[str, type] = {**MEMBERS, "ensemble": Ensemble, "nn-ensemble": NnEnsemble}


def _open(
    name: str, vocabulary: Vocabulary, language: str, timeout: float
) -> type[Method] | Local | Remote:
    source: Local | Remote
    if "://" in name:
        source = Remote(name.rstrip("/"), timeout)
        theirs = source.language()
    elif store.is_model(model_path(name)):
        models = load_models(name, STORED | BASELINES)
        source = Local.of(models.get(language) or next(iter(models.values())), vocabulary)
        theirs = source.model.language
        if not source.concepts.lengths.any():
            raise _vocabulary_mismatch(name)
    elif name in MEMBERS:
        return MEMBERS[name]
    else:
        remedy = f"Give a model's folder, a project's address, or one of: {', '.join(MEMBERS)}."
        raise problem(name, "there is no such source", remedy)
    if theirs != language:
        raise problem(name, f"this source is for {theirs!r}", f"Give one for '{language}'.")
    return source


def _has_seen(specs: SourceSpecs, corpus: Corpus) -> bool:
    """Whether a source was trained on this corpus, which would give it all the weight."""
    for name in (name for name, source in specs.items() if isinstance(source, Local)):
        if shared := corpus.seen_by(name):
            message = "%s was trained on %s, so the weights stay equal. Fit them on other data."
            log.warning(message, name, shared[0])
            return True
    return False


def _held_out(specs: SourceSpecs, data: TrainingSet) -> Iterator[HeldOut]:
    """The sources' suggestions for documents that they have not been trained on."""
    count, without_results = (
        0,
        {name for name, source in specs.items() if isinstance(source, Remote)},
    )
    if len(data.folds) == 1 and (half := len(data.folds[0].rows) // 2):
        rows, texts = data.folds[0]  # one half for the weights, and one for the members' rankers
        data = replace(
            data, folds=[Fold(rows[:half], texts[:half]), Fold(rows[half:], texts[half:])]
        )
    for whole in track(data.folds, "Folds"):
        fold, rest = (
            Fold(whole.rows[:MAX_HELD_OUT], whole.texts[:MAX_HELD_OUT]),
            data.without(whole),
        )
        rankings = [s.suggest(fold.texts, DEPTH, data.vocabulary) for s in _sources(specs, rest)]
        without_results &= {
            name for name, own in zip(specs, rankings, strict=True) if not own.lengths.any()
        }
        yield HeldOut(Suggestions.of(rankings), data.gold.take(fold.rows), rest.concept_stats())
        if (count := count + len(fold.rows)) >= MIN_HELD_OUT:
            break
    for name in without_results if count else ():
        raise _vocabulary_mismatch(name)


def _vocabulary_mismatch(name: str) -> VihjeError:
    remedy = "Give one that was trained with the same vocabulary."
    return problem(name, "this source suggests no concept of the vocabulary", remedy)


def _sources(specs: SourceSpecs, data: TrainingSet) -> tuple[Local | Remote, ...]:
    return tuple(
        Local.of(s.fit(data, s.Options()), data.vocabulary) if isinstance(s, type) else s
        for s in specs.values()
    )
