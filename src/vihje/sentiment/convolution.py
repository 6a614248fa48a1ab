"""The fast name tagger's small network, as a judge of sentiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.encoders.small import Small
from vihje.encoders.tuning import Lesson
from vihje.sentiment.tagging import Reader, Tagging


@dataclass(frozen=True)
class Convolution(Tagging):
    network: Small

    Options = Small.Options

    @classmethod
    def learn(cls, lessons: Sequence[Lesson], languages: list[str], options: Small.Options) -> Self:
        return cls(languages, 1.0, Small.train(lessons, options))

    def reader(self, device: str) -> Reader:
        read = self.network.reader()
        return lambda passages, _: [np.log(chances.clip(min=1e-9)) for chances in read(passages)]
