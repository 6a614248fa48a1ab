"""What the trained taggers share: from each token's chances to names with a calibrated score."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp, log
from typing import Any, ClassVar, Self

from vihje.document import Document, Name
from vihje.encoders.tuning import Reader
from vihje.encoders.weights import Floats
from vihje.formats.corpus import Corpus
from vihje.names.tags import Tokens, agreed, decode

Finder = Callable[[Sequence[Document]], list[list[Name]]]
UNCALIBRATED = [1.0, 0.0]
LEAST_CHANCE = 0.4  # a name less likely than this does more harm than good


@dataclass(frozen=True)
class Tagger(ABC):
    """A method adds one field: whatever its `learn(lessons, options)` gives."""

    types: list[str]
    languages: list[str]
    calibration: list[float]  # the slope and the intercept that correct a name's log-odds

    learn: ClassVar[Any]

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        options: Any,
        *,
        teacher: Sequence[str] | str = (),
        unlabelled: Any = None,
    ) -> Self:
        from vihje.names.teaching import taught

        teachers = [teacher] if isinstance(teacher, str) else teacher
        return taught(cls, corpus, options, teachers, unlabelled)

    @abstractmethod
    def reader(self, device: str) -> Reader:
        """Gives for each text a row for each word, with the chance of each tag."""

    def finder(self, device: str) -> Finder:
        read = self.reader(device)

        def find(documents: Sequence[Document]) -> list[list[Name]]:
            texts = [Tokens.of(document.text) for document in documents]
            chances = read([tokens.words for tokens in texts])
            return list(map(self._names, documents, texts, chances))

        return find

    def _names(self, document: Document, tokens: Tokens, chances: Floats) -> list[Name]:
        slope, intercept = self.calibration
        names = []
        for first, last, kind, chance in decode(tokens.words, agreed(tokens.words, chances)):
            if chance > LEAST_CHANCE:
                spans = [(start, end) for start, end in tokens.spans[first:last] if start < end]
                start, end = spans[0][0], spans[-1][1]
                score = round(1 / (1 + exp(-slope * log_odds(chance) - intercept)), 5)
                text = document.text[start:end]
                names.append(Name(start, end, text, type=self.types[kind], score=score))
        return names


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-5), 1 - 1e-5)
    return log(chance / (1 - chance))
