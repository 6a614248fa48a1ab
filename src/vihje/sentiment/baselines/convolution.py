"""The small network of the fast name tagger, trained to give every word a sentiment."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.document import SENTIMENTS, Document
from vihje.encoders.cnn_lstm import CnnLstm
from vihje.encoders.examples import Example, Predict
from vihje.sentiment.baselines.passages import passage_logits, passage_predictor, passages
from vihje.sentiment.gold import Labelled, best_temperature, held_out, labelled, languages_of
from vihje.sentiment.model import Model, Predictor


@dataclass(frozen=True)
class Convolution(Model):
    temperature: float  # divides the logits, to calibrate the probabilities
    network: CnnLstm

    Options = CnnLstm.Options

    @classmethod
    def train(cls, corpus: Iterable[Document], options: CnnLstm.Options) -> Self:
        gold = labelled(corpus)
        train, held = held_out(gold)
        network = CnnLstm.train([*_examples(train)], options)
        logits = passage_logits([each.article for each in held], _logits(network))
        return cls(languages_of(gold), best_temperature(held, logits), network)

    def predictor(self, device: str) -> Predictor:
        return passage_predictor(_logits(self.network), self.temperature)


def _logits(network: CnnLstm) -> Predict:
    predict = network.predictor()
    return lambda texts: [np.log(rows.clip(min=1e-9)) for rows in predict(texts)]


def _examples(gold: Sequence[Labelled]) -> Iterator[Example]:
    """Each organisation weighs the same, however many words its mentions have."""
    for article, sentiments, _ in gold:
        targets = np.zeros((len(article.words), len(SENTIMENTS)), np.float32)
        for mentions, label in zip(article.mentions, sentiments, strict=True):
            places = np.r_[tuple(mentions)]
            targets[places, SENTIMENTS.index(label)] += 1 / len(places)
        yield from (Example(article.words[part], targets[part]) for part in passages(article))
