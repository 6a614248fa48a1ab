"""A tagger's training examples, from gold data and from teachers."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from vihje.document import Document
from vihje.encoders.examples import Example, Predict
from vihje.encoders.tokens import Words, tokenize
from vihje.names.tags import gold_tags
from vihje.progress import track

HOLD_OUT_EVERY, MIN_HELD_OUT_NAMES = 20, 100
TEACHER_BATCH = 20_000


def split(gold: Sequence[Document]) -> tuple[Sequence[Document], Sequence[Document]]:
    """Every twentieth document is held out for calibration, if they have enough names."""
    held_out = gold[HOLD_OUT_EVERY - 1 :: HOLD_OUT_EVERY]
    if sum(len(document.names or []) for document in held_out) < MIN_HELD_OUT_NAMES:
        return gold, []
    return [
        document for number, document in enumerate(gold, 1) if number % HOLD_OUT_EVERY
    ], held_out


def from_gold(document: Document, types: Sequence[str]) -> Example:
    words, spans = tokenize(document.text)
    tags = gold_tags(spans, document.names or [], types)
    return Example(words, np.eye(2 * len(types) + 1, dtype=np.float16)[tags])


def from_teachers(texts: Sequence[Words], teachers: Sequence[Predict]) -> list[Example]:
    """Each text with the mean of the teachers' probabilities."""
    texts = [*filter(None, texts)]
    batches = [texts[at : at + TEACHER_BATCH] for at in range(0, len(texts), TEACHER_BATCH)]
    return [
        Example(words, np.mean(probabilities, axis=0).astype(np.float16))
        for batch in track(batches, "Labelling")
        for words, *probabilities in zip(batch, *(one(batch) for one in teachers), strict=True)
    ]


def best_device() -> str:
    if not find_spec("torch"):
        return "cpu"
    from vihje.encoders.trainer import DEVICE

    return DEVICE
