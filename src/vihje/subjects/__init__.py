"""Subjects: which concepts of a vocabulary fit a document."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from vihje import store
from vihje.errors import VihjeError, problem
from vihje.formats.decoding import read_bytes
from vihje.subjects.fusion import Fusion
from vihje.subjects.indexer import Choice, Indexer
from vihje.subjects.model import METHODS, open_model
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES, language_code
from vihje.vocabulary import Vocabulary, read_vocabulary
from vihje.vocabulary.concepts import UNTAGGED

__all__ = ["METHODS", "Indexer", "load"]


def load(
    paths: Sequence[str], limit: int, threshold: float, label_language: str | None, explain: bool
) -> Indexer:
    """From models and vocabularies. A vocabulary serves the languages that have no model."""
    if not paths:
        raise VihjeError("Subjects need a model or a vocabulary. Give one with --subjects.")
    choices: dict[str, Choice] = {}
    for path in sorted(paths, key=lambda path: Path(path).is_file()):
        if not Path(path).exists():
            raise problem(path, "there is no such model or vocabulary", "Check the path.")
        offered = _vocabulary(path) if Path(path).is_file() else _model(path)
        if offered.keys() <= choices.keys():
            cause = f"there are already subjects for {', '.join(offered)}"
            raise problem(path, cause, "Give one model or vocabulary for each language.")
        choices = offered | choices
    label_language = label_language and language_code(label_language)
    known = sorted({code for c in choices.values() for code in (*c.vocabulary.languages, *choices)})
    if label_language and label_language not in known:
        listed = ", ".join(filter(None, known))
        raise VihjeError(
            f"The vocabulary has no labels in '{label_language}'. Choose from: {listed}."
        )
    return Indexer(choices, limit, threshold, label_language, explain)


def _model(path: str) -> dict[str, Choice]:
    model = open_model(path)
    method = next(name for name in METHODS if METHODS[name] is type(model))
    return {model.language: Choice(model.vocabulary, lambda: model, path, method)}


def _vocabulary(path: str) -> dict[str, Choice]:
    """A vocabulary is compiled for a language on first use, and again if it or Vihje changes."""
    key = f"vocabulary-{xxh3_64_hexdigest(read_bytes(path))}"
    vocabulary = store.kept(key, Vocabulary, lambda: read_vocabulary(path))

    @cache
    def model(language: str) -> Fusion:
        return store.kept(
            f"{key}-{language}", Fusion, lambda: Fusion.untrained(vocabulary, language)
        )

    return {
        code: Choice(vocabulary, partial(model, code), path, "fusion")
        for code in _languages(vocabulary, path)
    }


def _languages(vocabulary: Vocabulary, path: str) -> list[str]:
    """Labels with no language tag serve every language, unless there are enough to tell."""
    tagged = list(filter(None, vocabulary.languages))
    if not tagged and len(vocabulary) >= 50:
        rows = range(0, len(vocabulary), len(vocabulary) // 50)
        found = identify(" ".join(vocabulary[row].label(UNTAGGED) for row in rows), [UNTAGGED])
        tagged = [found] if found in LANGUAGES else []
    known = [code for code in LANGUAGES if code in tagged or not tagged]
    if not known:
        remedy = f"Give one with labels in {', '.join(LANGUAGES)}."
        raise problem(path, f"its labels are in {', '.join(tagged)}", remedy)
    return known
