"""Makes the indexer from the models and vocabularies that the settings name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from vihje import store
from vihje.cache import digest
from vihje.errors import VihjeError, problem
from vihje.formats.decoding import read_bytes
from vihje.subjects.exclusion import excluded
from vihje.subjects.feedback.rescorer import FeedbackReloader
from vihje.subjects.fusion import Fusion
from vihje.subjects.indexer import Indexer
from vihje.subjects.language_indexer import LanguageIndexer
from vihje.subjects.methods import open_models
from vihje.subjects.model import Model, model_path
from vihje.subjects.remapping import RemappedModel
from vihje.text.languages import LANGUAGES, language_code
from vihje.vocabulary import Vocabulary, read_vocabulary, untagged_language


def load(
    subjects: Sequence[str],
    limit: int,
    threshold: float,
    label_language: str | None,
    explain: bool,
    vocab: str | None = None,
    exclude: Sequence[str] = (),
    subject_limit: Sequence[str] = (),
) -> Indexer:
    """Load the indexer. A vocabulary is served by its model, or by its labels where it has none."""
    if not subjects:
        remedy = "Give one with --subjects, such as the packaged model: --subjects yso."
        raise VihjeError(f"Subjects need a model or a vocabulary. {remedy}")
    models = {name: _open(name) for name in subjects if not model_path(name).is_file()}
    if vocab and models:
        models = _remapped(models, vocab)
    parts: list[LanguageIndexer] = []
    for name in sorted(subjects, key=lambda name: name not in models):
        offered = [_trained(name, m) for m in models[name]] if name in models else _untrained(name)
        if not (new := [one for one in offered if not any(map(one.competes_with, parts))]):
            cause = f"there are already subjects for {', '.join(one.language for one in offered)}"
            raise problem(name, cause, "Give one model of each vocabulary for each language.")
        parts += new
    parts.sort(key=lambda part: subjects.index(part.path))
    masks = excluded(exclude, [part.vocabulary for part in parts]) if exclude else []
    for at, mask in enumerate(masks):
        parts[at] = replace(parts[at], excluded=mask)
    for setting in subject_limit:
        parts = _with_limit(parts, setting)
    label_language = label_language and language_code(label_language)
    return Indexer(parts, limit, threshold, label_language, explain)


def _open(name: str) -> list[Model]:
    if not model_path(name).exists():
        raise problem(name, "there is no such model or vocabulary", "Check the path.")
    return [*open_models(name).values()]


def _trained(name: str, model: Model) -> LanguageIndexer:
    card, vocabulary, language = (
        store.card(model_path(name), "subjects"),
        model.vocabulary,
        model.language,
    )
    rescorer = FeedbackReloader(name, vocabulary, language)
    return LanguageIndexer(vocabulary, language, lambda: model, name, card["method"], rescorer)


def _remapped(models: Mapping[str, list[Model]], vocab: str) -> dict[str, list[Model]]:
    """Remap to a new release the models that share concepts with it, in its languages."""
    key, release = _compiled(vocab)
    result, languages = dict(models), _languages(release)
    related = [name for name in models if any(release.map_rows_from(models[name][0].vocabulary))]
    if not related:
        remedy = "Give a release of the vocabulary that the model was trained with."
        raise problem(vocab, f"it has no concept of {', '.join(models)}", remedy)
    for name in related:
        old = models[name][0].vocabulary
        lost = set(_languages(old)) - set(languages)
        if not (served := [model for model in models[name] if model.language not in lost]):
            remedy = f"Give a release with labels in '{models[name][0].language}', as {name} has."
            raise problem(vocab, "its labels are in another language", remedy)
        both = digest(key, model_path(name) / store.CARD)
        result[name] = [RemappedModel(release, model, both) for model in served]
    return result


def _with_limit(parts: Sequence[LanguageIndexer], setting: str) -> list[LanguageIndexer]:
    """A setting such as `ykl=2` names a model or a vocabulary by its path, or by its stem."""
    name, _, number = setting.rpartition("=")
    named = [name in (part.path, Path(part.path).stem) for part in parts]
    if not (number.isdecimal() and int(number) and any(named)):
        examples = " or ".join(dict.fromkeys(f"{Path(part.path).stem}=5" for part in parts))
        raise problem("--subject-limit", f"{setting!r} is not understood", f"Write {examples}.")
    pairs = zip(parts, named, strict=True)
    return [replace(part, limit=int(number)) if is_named else part for part, is_named in pairs]


def _untrained(path: str) -> list[LanguageIndexer]:
    """A vocabulary is compiled for a language on first use."""
    key, vocabulary = _compiled(path)

    @cache
    def model(language: str) -> Fusion:
        make = partial(Fusion.untrained, vocabulary, language)
        return store.cached_model(f"labels-{Path(path).stem}-{language}", Fusion, make, key)

    if not (languages := _languages(vocabulary)):
        remedy = f"Give one with labels in {', '.join(LANGUAGES)}."
        raise problem(path, f"its labels are in {', '.join(vocabulary.languages)}", remedy)
    return [LanguageIndexer(vocabulary, c, partial(model, c), path, "fusion") for c in languages]


def _compiled(path: str) -> tuple[str, Vocabulary]:
    """A file's digest, and its vocabulary from the cache."""
    key, read = digest(read_bytes(path)), partial(read_vocabulary, path)
    return key, store.cached_model(f"vocabulary-{Path(path).stem}", Vocabulary, read, key)


def _languages(vocabulary: Vocabulary) -> list[str]:
    """The languages to serve. Untagged labels serve all, unless their language is identified."""
    tagged = [*filter(None, vocabulary.languages)] or [
        *filter(None, [untagged_language(vocabulary)])
    ]
    return [code for code in LANGUAGES if code in tagged or not tagged]
