"""The default method: an adapted encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from vihje import store
from vihje.encoders import Adapter, Encoder
from vihje.encoders.base import Base
from vihje.encoders.pieces import Pieces
from vihje.encoders.tuning import Example, Lesson, Tuning, Words, windowed
from vihje.encoders.weights import Floats, Ids, Mask
from vihje.errors import needs_extra
from vihje.sentiment.tagging import Reader, Tagging

PACKAGED = Path(__file__).with_name("packaged")
WINDOW, MARGIN = 222, 24  # in pieces


@dataclass(frozen=True)
class Adapted(Tagging):
    adapter: Adapter

    @dataclass(frozen=True)
    class Options(Tuning):
        depth: int | None = 12
        rank: int = 40
        epochs: int = 4
        batch_size: int = 8
        rate: float | None = 3e-4
        anew: bool = False  # whether to leave out what the packaged model knows

        @property
        def goes_on(self) -> bool:
            """The packaged adapter fits only an encoder of the default shape."""
            usual = type(self)
            shape = self.base, self.depth, self.rank
            return not self.anew and shape == (usual.base, usual.depth, usual.rank)

    @classmethod
    def learn(cls, lessons: Sequence[Lesson], languages: list[str], options: Options) -> Self:
        with needs_extra("train"):
            from vihje.encoders.training import train_adapter
        start = store.load(PACKAGED, "sentiment", {"adapter": cls}) if options.goes_on else None
        base = Base(start.adapter.base if start else options.base)
        pieces, size = base.pieces, min(WINDOW, base.longest - 2)
        examples = [example for lesson in lessons for example in _examples(lesson, pieces, size)]
        adapter = train_adapter(base, examples, options, start.adapter if start else None)
        return cls([*dict.fromkeys((start.languages if start else []) + languages)], 1.0, adapter)

    def reader(self, device: str) -> Reader:
        """A word's scores are the mean of its pieces'."""
        encoder = Encoder(self.adapter, device)

        def read(passages: Sequence[Words], mentioned: Sequence[Mask]) -> list[Floats]:
            split = [encoder.pieces.of_words(words) for words in passages]
            sizes = (np.diff(firsts, append=len(ids)) for ids, firsts in split)
            wanted = [*map(np.repeat, mentioned, sizes)]
            scores = encoder.read([ids for ids, _ in split], wanted, WINDOW, MARGIN)
            return [_means(rows, firsts) for rows, (_, firsts) in zip(scores, split, strict=True)]

        return read


def _means(rows: Floats, firsts: Ids) -> Floats:
    sizes = np.diff(firsts, append=len(rows))
    return (np.add.reduceat(rows, firsts) / sizes[:, None]).astype(np.float32)


def _examples(lesson: Lesson, pieces: Pieces, size: int) -> Iterator[Example]:
    ids, firsts = pieces.of_words(lesson.words)
    sizes = np.diff(firsts, append=len(ids))
    targets = np.repeat(lesson.targets / sizes[:, None], sizes, axis=0)
    return windowed(pieces, ids, targets, size, MARGIN)
