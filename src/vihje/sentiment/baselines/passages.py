"""Sentiment from the passages around the mentions, for networks that do not read whole texts.

These are `convolution`, and the adapters that version 0.1.0 trained.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from vihje.document import SENTIMENTS, Sentiment
from vihje.encoders import Encoder
from vihje.encoders.examples import Predict
from vihje.encoders.tokens import Words
from vihje.encoders.weights import Floats, softmax
from vihje.sentiment.article import Article
from vihje.sentiment.heads import mention_logits, pooled
from vihje.sentiment.model import Prediction, Predictor

WINDOW, MARGIN = 222, 24  # in subwords


def passages(article: Article) -> list[slice]:
    """The sentences with mentions, each with the one before and the one after, joined up."""
    found: list[slice] = []
    for mention in sorted((m for own in article.mentions for m in own), key=lambda m: m.start):
        first, last = map(article.sentence_of, (mention.start, mention.stop - 1))
        start, *_, end = article.bounds[max(first - 1, 0) : last + 3]
        if found and start < found[-1].stop:
            start, end = found[-1].start, max(end, found.pop().stop)
        found.append(slice(start, end))
    return found


def passage_logits(articles: Sequence[Article], predict: Predict) -> Iterator[Floats]:
    """For each mentioned organisation, a row of logits for each of its mentions."""
    for article in articles:
        logits, parts = np.zeros((len(article.words), len(SENTIMENTS)), float), passages(article)
        for part, rows in zip(parts, predict([article.words[p] for p in parts]), strict=True):
            logits[part] = rows
        yield from (mention_logits(logits, own) for own in article.mentions if own)


def passage_predictor(predict: Predict, temperature: float) -> Predictor:
    def prediction(article: Article, mentions: list[slice], logits: Floats) -> Prediction:
        probabilities = softmax(logits / temperature)
        label = (scores := pooled(probabilities)).argmax()
        best = mentions[probabilities[:, label].argmax()]
        sentence = article.quote(article.sentence_of(best.start))
        return Prediction(Sentiment(SENTIMENTS[label], round(float(scores[label]), 5), sentence))

    def predictor(articles: Sequence[Article]) -> list[Prediction]:
        logits = passage_logits(articles, predict)
        return [prediction(a, own, next(logits)) for a in articles for own in a.mentions if own]

    return predictor


def adapter_logits(encoder: Encoder) -> Predict:
    """A word's logits are the mean of its subwords'."""

    def predict(texts: Sequence[Words]) -> list[Floats]:
        split = [encoder.tokenizer.of_words(words) for words in texts]
        logits = encoder.subword_logits([ids for ids, _ in split], WINDOW, MARGIN)
        return [
            np.divide(np.add.reduceat(rows, firsts), np.diff(firsts, append=len(rows))[:, None])
            for rows, (_, firsts) in zip(logits, split, strict=True)
        ]

    return predict
