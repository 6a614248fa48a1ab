"""Train any tagger: lessons from gold data and from teachers, then calibration."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any, TypeVar

import numpy as np

from vihje.document import Document
from vihje.encoders.tuning import Lesson, Reader, Words
from vihje.errors import VihjeError
from vihje.formats.corpus import Corpus
from vihje.names import open_model
from vihje.names.gold import gold_documents, languages_of, types_of
from vihje.names.tagger import UNCALIBRATED, Tagger, log_odds
from vihje.names.tags import Tokens
from vihje.progress import track

T = TypeVar("T", bound=Tagger)
HELD_BACK, FEWEST_HELD_NAMES = 20, 100  # every twentieth document calibrates, if that is enough
TEXTS_AT_ONCE = 20_000


def taught(
    method: type[T],
    corpus: Corpus,
    options: Any,
    teacher_names: Sequence[str],
    unlabelled: Any,
) -> T:
    if bool(teacher_names) != (unlabelled is not None):
        raise VihjeError("A teacher labels other text. Give both --teacher and --unlabelled.")
    gold = gold_documents(corpus)
    types, languages, lessons = types_of(gold), languages_of(gold), []
    if teacher_names:
        teachers = [_teacher(name, types) for name in teacher_names]
        if any(teacher.types != teachers[0].types for teacher in teachers):
            raise VihjeError("The teachers know different types. Give ones that agree.")
        types, device = teachers[0].types, _best_device()
        texts = [Tokens.of(document.text).words for document in Corpus.of(unlabelled, "text")]
        lessons = from_teachers([*filter(None, texts)], [one.reader(device) for one in teachers])
    held = gold[HELD_BACK - 1 :: HELD_BACK]
    if sum(len(document.names or []) for document in held) < FEWEST_HELD_NAMES:
        held = []
    else:
        del gold[HELD_BACK - 1 :: HELD_BACK]
    lessons += [from_gold(document, types) for document in gold]
    parts: list[Any] = [types, languages, UNCALIBRATED, method.learn(lessons, options)]
    return calibrated(method(*parts), held) if held else method(*parts)


def from_gold(document: Document, types: Sequence[str]) -> Lesson:
    tokens = Tokens.of(document.text)
    tags = tokens.tags(document.names or [], types)
    return Lesson(tokens.words, np.eye(2 * len(types) + 1, dtype=np.float16)[tags])


def from_teachers(texts: Sequence[Words], teachers: Sequence[Reader]) -> list[Lesson]:
    """Each text with the mean of the teachers' chances."""
    batches = [texts[at : at + TEXTS_AT_ONCE] for at in range(0, len(texts), TEXTS_AT_ONCE)]
    return [
        Lesson(words, np.mean(chances, axis=0).astype(np.float16))
        for batch in track(batches, "Labelling")
        for words, *chances in zip(batch, *(read(batch) for read in teachers), strict=True)
    ]


def calibrated(tagger: T, gold: Sequence[Document]) -> T:
    """Platt's scaling: a logistic curve from each name's log-odds to whether it was right."""
    from scipy.optimize import minimize

    found = replace(tagger, calibration=UNCALIBRATED).finder("cpu")(gold)
    odds, signs = [], []
    for document, names in zip(gold, found, strict=True):
        right = {(name.start, name.end, name.type) for name in document.names or []}
        odds += [log_odds(name.score or 0) for name in names]
        signs += [1 if (name.start, name.end, name.type) in right else -1 for name in names]

    def loss(line: np.ndarray) -> float:
        """With a pull toward no change, which decides where there is little to go by."""
        misses = np.logaddexp(0, -np.array(signs) * np.polyval(line, odds))
        return float(misses.sum() + ((line - UNCALIBRATED) ** 2).sum())

    return replace(tagger, calibration=minimize(loss, UNCALIBRATED).x.round(4).tolist())


def _teacher(name: str, types: Sequence[str]) -> Tagger:
    teacher = open_model(name)
    if not isinstance(teacher, Tagger):
        raise VihjeError(f"{name} gives no chances to learn from. Try --teacher accurate.")
    if unknown := sorted({*types} - {*teacher.types}):
        remedy = "Train a teacher on your own data first."
        raise VihjeError(f"The teacher {name} does not know {', '.join(unknown)}. {remedy}")
    return teacher


def _best_device() -> str:
    if not find_spec("torch"):
        return "cpu"
    from vihje.encoders.fitting import DEVICE

    return DEVICE
