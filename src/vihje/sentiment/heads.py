"""From an encoder's logits for every word to each organisation's sentiment and events.

At a mention, the logits say what its window reports of that organisation. Their mean over a
sentence says what the sentence reports of anyone, which is how the evidence is chosen.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from vihje.document import EVENT_KINDS, SENTIMENTS, Event, Sentiment, Span
from vihje.encoders import Encoder
from vihje.encoders.tokens import tokenize
from vihje.encoders.weights import Floats, Mask, softmax
from vihje.sentiment.article import Article
from vihje.sentiment.model import Prediction, Predictor
from vihje.sentiment.references import COMPANY_NOUN, with_references

LANGUAGES = ["fi", "et", "sv", "en"]
CLASSES = (*SENTIMENTS, *EVENT_KINDS)  # the first three share a softmax; each event has a sigmoid
NEGATIVE, NEUTRAL, POSITIVE, INSOLVENCY = range(4)
# The packaged head has seen little real Estonian news, and calls too much of it neutral.
NEUTRAL_BIAS = {("sentiment", "et"): -1.0}
# These events make the sentiment negative, however cheerfully the text tells of them.
ALWAYS_BAD = [*map(CLASSES.index, ["insolvency", "fines and sanctions", "losses", "pollution"])]
MAX_DISTANCE = 8  # how many sentences may lie between a mention and its evidence


def head_predictor(encoder: Encoder, head: str, temperature: float = 1.0) -> Predictor:
    scale = np.array([temperature] * len(SENTIMENTS) + [1] * len(EVENT_KINDS), np.float32)

    def predict(articles: Sequence[Article]) -> list[Prediction]:
        found: list[Prediction] = []
        for article, logits in zip(articles, word_logits(encoder, head, articles), strict=True):
            logits[:, NEUTRAL] += NEUTRAL_BIAS.get((head, article.language), 0)
            found += predictions(article, logits / scale)
        return found

    return predict


def word_logits(encoder: Encoder, head: str, articles: Sequence[Article]) -> list[Floats]:
    """A row for each word of each article, from the pass that the other layers share."""
    texts = [tokenize(article.text).words for article in articles]
    encodings = encoder.encode(texts, [*map(_needed_tokens, articles)])
    return [e.logits[head][token_indices(a)] for a, e in zip(articles, encodings, strict=True)]


def _needed_tokens(article: Article) -> Mask:
    """Mask the tokens near a mention or a company noun. Windows with none are skipped."""
    places = [words.start for own in article.mentions for words in own]
    places += [at for at, word in enumerate(article.words) if COMPANY_NOUN.search(word.lower())]
    near = np.zeros(len(article.bounds) - 1, bool)
    for sentence in map(article.sentence_of, places):
        near[max(sentence - MAX_DISTANCE, 0) : sentence + MAX_DISTANCE + 1] = True
    needed = np.zeros(len(tokenize(article.text).words), bool)
    needed[np.array(token_indices(article), int)[near.repeat(np.diff(article.bounds))]] = True
    return needed


def token_indices(article: Article) -> list[int]:
    """The encoder's token for each word. The two differ only in the full stops that they add."""
    starts = [start for start, _ in tokenize(article.text).spans]
    return [bisect_right(starts, start) - 1 for start, _ in article.spans]


def probabilities(logits: Floats) -> Floats:
    events = (1 + np.tanh(logits[:, INSOLVENCY:] / 2)) / 2
    return np.hstack([softmax(logits[:, :INSOLVENCY]), events], dtype=np.float32)


def mention_logits(logits: Floats, mentions: Sequence[slice]) -> Floats:
    return np.array([logits[words].mean(axis=0) for words in mentions])


def pooled(mentions: Floats) -> Floats:
    """Pool the mentions' probabilities for an organisation. Events take the maximum.

    For the sentiment, a mention's weight is its non-neutral probability. A plain mean would let the
    many neutral mentions of a long article outweigh its one piece of news.
    """
    weights = mentions[:, NEGATIVE] + mentions[:, POSITIVE] + 1e-9
    sentiments = np.average(mentions[:, :INSOLVENCY], axis=0, weights=weights)
    return np.concatenate([sentiments, mentions[:, INSOLVENCY:].max(axis=0)])


def predictions(article: Article, logits: Floats) -> Iterator[Prediction]:
    """One for each mentioned organisation."""
    if not any(article.mentions):
        return
    places = [*filter(None, with_references(article, probabilities(logits)))]
    mention_scores = [probabilities(mention_logits(logits, own)) for own in places]
    sentences = [[article.sentence_of(words.start) for words in own] for own in places]
    sums = np.add.reduceat(logits, article.bounds[:-1])
    by_sentence = probabilities(np.divide(sums, np.diff(article.bounds)[:, None]))
    named = np.zeros_like(by_sentence)  # the highest of any mention in each sentence
    np.maximum.at(named, np.concatenate(sentences), np.concatenate(mention_scores))

    def evidence(number: int, column: int) -> Span:
        """Choose a sentence that mentions it, or a nearby one that is not about another."""
        distance, ranked = 0 if column == NEUTRAL else MAX_DISTANCE, []
        for own, row in zip(sentences[number], mention_scores[number], strict=True):
            for near in range(max(own - distance, 0), min(own + distance + 1, len(by_sentence))):
                share = 1 if near == own else (1 - named[near, column]) / 2
                ranked.append((-row[column] * share * by_sentence[near, column], near))
        return article.quote(min(ranked)[1])

    for number, scores in enumerate(map(pooled, mention_scores)):
        # An article's subject is seldom neutral. A title and a lead often name even a source twice.
        scores[NEUTRAL] /= max(len(places[number]) - 1, 1) ** 0.5
        scores[:INSOLVENCY] /= scores[:INSOLVENCY].sum()
        if (trouble := scores[ALWAYS_BAD].max()) > max(scores[NEGATIVE], 0.5):
            scores[:INSOLVENCY] = trouble, 0, 0
        classes = [int(scores[:INSOLVENCY].argmax())]
        classes += [at for at in range(INSOLVENCY, len(CLASSES)) if scores[at] > 0.5]
        found = [(CLASSES[at], round(float(scores[at]), 5), evidence(number, at)) for at in classes]
        yield Prediction(Sentiment(*found[0]), [Event(*event) for event in found[1:]])
