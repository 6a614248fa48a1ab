"""Subjects: which concepts of a vocabulary fit a document."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from vihje import store
from vihje.errors import VihjeError, problem
from vihje.formats.decoding import read_bytes
from vihje.subjects.choice import Choice
from vihje.subjects.exclusion import excluded
from vihje.subjects.feedback import forget, learn, learned, with_feedback
from vihje.subjects.fusion import Fusion
from vihje.subjects.indexer import Indexer
from vihje.subjects.memory import Follower
from vihje.subjects.model import METHODS, Model, open_model
from vihje.subjects.release import Changes, Reissued
from vihje.text.languages import LANGUAGES, language_code
from vihje.vocabulary import Vocabulary, read_vocabulary, untagged_language

__all__ = ["METHODS", "Indexer", "forget", "learn", "learned", "load", "with_feedback"]


def load(
    paths: Sequence[str],
    limit: int,
    threshold: float,
    label_language: str | None,
    explain: bool,
    vocab: str | None = None,
    exclude: Sequence[str] = (),
) -> Indexer:
    """From models and vocabularies. A vocabulary serves the languages that have no model."""
    if not paths:
        raise VihjeError("Subjects need a model or a vocabulary. Give one with --subjects.")
    choices: dict[str, Choice] = {}
    for path in sorted(paths, key=lambda path: Path(path).is_file()):
        if not Path(path).exists():
            raise problem(path, "there is no such model or vocabulary", "Check the path.")
        offered = _untrained(path) if Path(path).is_file() else _trained(path, vocab)
        if offered.keys() <= choices.keys():
            cause = f"there are already subjects for {', '.join(offered)}"
            raise problem(path, cause, "Give one model or vocabulary for each language.")
        choices = offered | choices
    if exclude:
        masks = excluded(exclude, [choice.vocabulary for choice in choices.values()])
        pairs = zip(choices.items(), masks, strict=True)
        choices = {code: replace(choice, excluded=mask) for (code, choice), mask in pairs}
    label_language = label_language and language_code(label_language)
    return Indexer(choices, limit, threshold, label_language, explain)


def _trained(path: str, vocab: str | None) -> dict[str, Choice]:
    card, model = store.card(path, "subjects"), open_model(path)
    if vocab:
        model = _reissued(model, path, vocab)
    memory = Follower(path, model.vocabulary, model.language, card.get("learned", 0))
    return {model.language: Choice(model.vocabulary, lambda: model, path, card["method"], memory)}


def _reissued(model: Model, path: str, vocab: str) -> Reissued:
    (key, new), old, language = _compiled(vocab), model.vocabulary, model.language
    if language in _languages(old) and language not in _languages(new):
        remedy = f"Give a release with labels in '{language}', the language of {path}."
        raise problem(vocab, "its labels are in another language", remedy)
    own = xxh3_64_hexdigest("".join(chain(old.uris, old.records)).encode())
    make = partial(Changes.between, old, new, language)
    changes = store.kept(f"{key}-{language}-{own}", Changes, make)
    if not len(changes.successors.columns):
        remedy = "Give a release of the vocabulary that the model was trained with."
        raise problem(vocab, f"it has no concept of {path}", remedy)
    return Reissued(new, language, model, changes)


def _untrained(path: str) -> dict[str, Choice]:
    """A vocabulary is compiled for a language on first use."""
    key, vocabulary = _compiled(path)

    @cache
    def model(language: str) -> Fusion:
        return store.kept(
            f"{key}-{language}", Fusion, lambda: Fusion.untrained(vocabulary, language)
        )

    if not (languages := _languages(vocabulary)):
        remedy = f"Give one with labels in {', '.join(LANGUAGES)}."
        raise problem(path, f"its labels are in {', '.join(vocabulary.languages)}", remedy)
    return {code: Choice(vocabulary, partial(model, code), path, "fusion") for code in languages}


def _compiled(path: str) -> tuple[str, Vocabulary]:
    """A file's vocabulary and its name in the cache. It is read again if it or Vihje changes."""
    key = f"vocabulary-{xxh3_64_hexdigest(read_bytes(path))}"
    return key, store.kept(key, Vocabulary, lambda: read_vocabulary(path))


def _languages(vocabulary: Vocabulary) -> list[str]:
    """Labels with no language tag serve every language, unless there are enough to tell."""
    tagged = [*filter(None, vocabulary.languages)] or [
        *filter(None, [untagged_language(vocabulary)])
    ]
    return [code for code in LANGUAGES if code in tagged or not tagged]
