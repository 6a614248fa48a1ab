"""What every method has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vihje.document import Event, Sentiment
from vihje.sentiment.article import Article


class Prediction(NamedTuple):
    sentiment: Sentiment | None = None
    events: list[Event] | None = None  # None from a method that knows no events


# Gives one prediction for each mentioned organisation of each article, in order.
Predictor = Callable[[Sequence[Article]], list[Prediction]]


@dataclass(frozen=True)
class Model(ABC):
    languages: list[str]

    @abstractmethod
    def predictor(self, device: str) -> Predictor: ...
