"""Sentiment as tagging: a network says of every word how the passage treats what it names.

One pass over a passage thus judges all the organisations in it, each at its own mentions.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import log
from typing import Any, Self

import numpy as np

from vihje.document import Document, Sentiment
from vihje.encoders.tuning import Lesson, Words
from vihje.encoders.weights import Floats, Mask, softmax
from vihje.sentiment.article import Article
from vihje.sentiment.gold import LABELS, Labelled, labelled, languages_of
from vihje.sentiment.judge import Judge, Model

Reader = Callable[[Sequence[Words], Sequence[Mask]], list[Floats]]
ENOUGH_TO_SPARE, SPARED = 300, 10  # of so many documents or more, one in ten
TEMPERATURES = [round(2 ** (step / 8), 3) for step in range(-16, 25)]


@dataclass(frozen=True)
class Tagging(Model):
    temperature: float  # divides the scores, so that the chances are calibrated

    @abstractmethod
    def reader(self, device: str) -> Reader:
        """Gives for each passage a row for each word: the labels' scores, where its mask asks."""

    @classmethod
    @abstractmethod
    def learn(cls, lessons: Sequence[Lesson], languages: list[str], options: Any) -> Self: ...

    @classmethod
    def train(cls, corpus: Iterable[Document], options: Any) -> Self:
        """If there are documents to spare, some are kept for calibration."""
        gold = labelled(corpus)
        spare = range(0, len(gold) if len(gold) >= ENOUGH_TO_SPARE else 0, SPARED)
        taught = [each for number, each in enumerate(gold) if number not in spare]
        model = cls.learn([*lessons(taught)], languages_of(gold), options)
        return model.calibrated([gold[number] for number in spare]) if spare else model

    def calibrated(self, gold: Sequence[Labelled]) -> Self:
        """With the temperature under which these labels are the likeliest."""
        found = [
            s for *_, s in mention_scores([article for article, _ in gold], self.reader("cpu"))
        ]
        pairs = [*zip(found, (label for _, labels in gold for label in labels), strict=True)]

        def likelihood(temperature: float) -> float:
            return sum(log(pooled(scores / temperature)[label] + 1e-9) for scores, label in pairs)

        return replace(self, temperature=max(TEMPERATURES, key=likelihood))

    def judge(self, device: str) -> Judge:
        read = self.reader(device)

        def judge(articles: Sequence[Article]) -> list[Sentiment]:
            return [
                _verdict(article, mentions, scores / self.temperature)
                for article, mentions, scores in mention_scores(articles, read)
            ]

        return judge


def lessons(gold: Sequence[Labelled]) -> Iterator[Lesson]:
    """Each organisation weighs the same, however many words its mentions have."""
    for article, labels in gold:
        targets = np.zeros((len(article.words), len(LABELS)), np.float32)
        for mentions, label in zip(article.mentions, labels, strict=True):
            places = np.r_[tuple(mentions)]
            targets[places, label] += 1 / len(places)
        yield from (Lesson(article.words[part], targets[part]) for part in article.passages())


def mention_scores(
    articles: Sequence[Article], read: Reader
) -> Iterator[tuple[Article, list[slice], Floats]]:
    """Each mentioned organisation's article and mentions, and a row of scores for each mention."""
    passages = [article.passages() for article in articles]
    pairs = [*zip(articles, passages, strict=True)]
    words = [article.words[part] for article, parts in pairs for part in parts]
    masks = [_mentioned(article) for article in articles]
    wanted = [mask[part] for mask, parts in zip(masks, passages, strict=True) for part in parts]
    rows = iter(read(words, wanted))
    for article, parts in pairs:
        scores = np.zeros((len(article.words), len(LABELS)), np.float32)
        for part in parts:
            scores[part] = next(rows)
        for mentions in filter(None, article.mentions):
            yield article, mentions, np.array([scores[own].mean(axis=0) for own in mentions])


def _mentioned(article: Article) -> Mask:
    mask = np.zeros(len(article.words), np.bool_)
    for mention in (mention for mentions in article.mentions for mention in mentions):
        mask[mention] = True
    return mask


def pooled(scores: Floats) -> Floats:
    """An organisation's chances. Mentions weigh by how much they take sides.

    A plain mean would let the many neutral mentions of a long article drown its one piece of news.
    """
    chances = softmax(scores)
    weights = chances[:, 0] + chances[:, 2] + 1e-9
    return np.asarray(np.average(chances, axis=0, weights=weights))


def _verdict(article: Article, mentions: Sequence[slice], scores: Floats) -> Sentiment:
    chances = pooled(scores)
    label = int(chances.argmax())
    telling = (mentions[at] for at in np.argsort(-softmax(scores)[:, label], kind="stable"))
    sentences = (article.sentences[article.sentence_of(words.start)] for words in telling)
    return Sentiment(
        LABELS[label], round(float(chances[label]), 5), next(filter(None, sentences), None)
    )
