"""An adapted encoder, which tags each word by its first piece."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vihje.encoders import Adapter, Encoder
from vihje.encoders.base import Base
from vihje.encoders.pieces import Pieces
from vihje.encoders.tuning import Example, Lesson, Reader, Tuning, Words, windowed
from vihje.encoders.weights import Floats, softmax
from vihje.errors import needs_extra
from vihje.names.tagger import Tagger

WINDOW, MARGIN = 254, 16  # in pieces


@dataclass(frozen=True)
class Accurate(Tagger):
    adapter: Adapter

    @dataclass(frozen=True)
    class Options(Tuning):
        epochs: int = 8
        batch_size: int = 8

    @staticmethod
    def learn(lessons: Sequence[Lesson], options: Options) -> Adapter:
        with needs_extra("train"):
            from vihje.encoders.training import train_adapter
        base = Base(options.base)
        pieces, size = base.pieces, min(WINDOW, base.longest - 2)
        examples = [example for lesson in lessons for example in _examples(lesson, pieces, size)]
        return train_adapter(base, examples, options)

    def reader(self, device: str) -> Reader:
        encoder = Encoder(self.adapter, device)

        def read(texts: Sequence[Words]) -> list[Floats]:
            split = [encoder.pieces.of_words(words) for words in texts]
            wanted = [np.bincount(firsts, minlength=len(ids)) > 0 for ids, firsts in split]
            scores = encoder.read([ids for ids, _ in split], wanted, WINDOW, MARGIN)
            return [softmax(rows[firsts]) for rows, (_, firsts) in zip(scores, split, strict=True)]

        return read


def _examples(lesson: Lesson, pieces: Pieces, size: int) -> Iterator[Example]:
    ids, firsts = pieces.of_words(lesson.words)
    targets = np.zeros((len(ids), lesson.targets.shape[1]), np.float32)
    targets[firsts] = lesson.targets
    return windowed(pieces, ids, targets, size, MARGIN)
