"""The pipeline step, which adds a sentiment and events to the organisations of a record."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from vihje.document import Document, Organisation
from vihje.encoders import open_encoder
from vihje.sentiment.article import Article
from vihje.sentiment.heads import LANGUAGES, head_predictor
from vihje.sentiment.model import Model, Prediction, Predictor


class SentimentStep:
    def __init__(self, model: Model | None, device: str) -> None:
        self.languages, self._device = model.languages if model else LANGUAGES, device
        self._predict = model.predictor(device) if model else self._packaged

    @cached_property
    def _packaged(self) -> Predictor:
        return head_predictor(open_encoder(device=self._device), "sentiment")

    def __call__(self, documents: Sequence[Document]) -> list[list[Organisation]]:
        """An organisation that the text does not mention gets neither sentiment nor events."""
        articles = [Article.of(document) for document in documents if document.organisations]
        predictions = self._predict(articles)
        if any(events is None for _, events in predictions):
            pairs = zip(predictions, self._packaged(articles), strict=True)
            predictions = [Prediction(own.sentiment, other.events) for own, other in pairs]
        remaining = iter(predictions)
        found = (next(remaining) if own else Prediction() for a in articles for own in a.mentions)
        return [
            [replace(each, **next(found)._asdict()) for each in document.organisations or []]
            for document in documents
        ]
