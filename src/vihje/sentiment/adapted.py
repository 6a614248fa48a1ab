"""The default method: the packaged encoder, or any other, fine-tuned on a user's labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from vihje.document import EVENT_KINDS, SENTIMENTS, Document
from vihje.encoders import Adapter, Encoder, open_encoder
from vihje.encoders.examples import AdapterOptions, Example
from vihje.encoders.tokens import tokenize
from vihje.errors import needs_extra
from vihje.sentiment import heads
from vihje.sentiment.baselines.passages import adapter_logits, passage_predictor
from vihje.sentiment.gold import Labelled, best_temperature, held_out, labelled, languages_of
from vihje.sentiment.heads import CLASSES, INSOLVENCY
from vihje.sentiment.model import Model, Predictor

if TYPE_CHECKING:
    from torch import Tensor

UNLABELLED_WEIGHT = 0.3  # the total weight of a document's unlabelled words; a label weighs 1


@dataclass(frozen=True)
class Adapted(Model):
    temperature: float  # divides the sentiments' logits, to calibrate their probabilities
    adapter: Adapter
    has_events: bool = False  # False for models of version 0.1.0, which read passages

    @dataclass(frozen=True)
    class Options(AdapterOptions):
        epochs: int = 4
        batch_size: int = 8
        rate: float | None = 3e-4
        anew: bool = False  # whether to start from a new head instead of the packaged one

    @classmethod
    def train(cls, corpus: Iterable[Document], options: Options) -> Self:
        with needs_extra("train"):
            from vihje.encoders.training import train_adapter
        gold = labelled(corpus, with_events=True)
        train, held_set = held_out(gold)
        head = "" if options.anew else "sentiment"
        adapter = train_adapter([*_examples(train)], options, head, CLASSES, _loss)
        articles = [each.article for each in held_set]
        pairs = zip(articles, heads.word_logits(Encoder(adapter), "head", articles), strict=True)
        logits = (heads.mention_logits(x, own) for article, x in pairs for own in article.mentions)
        languages = heads.LANGUAGES if adapter.packed and head else languages_of(gold)
        return cls(languages, best_temperature(held_set, logits), adapter, has_events=True)

    def predictor(self, device: str) -> Predictor:
        encoder = Encoder(self.adapter, device)
        if self.has_events:
            return heads.head_predictor(encoder, "head", self.temperature)
        return passage_predictor(adapter_logits(encoder), self.temperature)


def _examples(gold: Sequence[Labelled]) -> Iterator[Example]:
    """Each word's target is its probabilities and, in a last column, its weight.

    Unlabelled targets are distilled from the packaged encoder, to prevent forgetting.
    """
    for article, sentiments, events in gold:
        words, indices = tokenize(article.text).words, np.array(heads.token_indices(article))
        [encoding] = open_encoder().encode([words])
        targets = heads.probabilities(encoding.logits["sentiment"])
        weights = np.full(len(words), UNLABELLED_WEIGHT / len(words), np.float32)
        for mentions, sentiment, kinds in zip(article.mentions, sentiments, events, strict=True):
            places = indices[np.r_[tuple(mentions)]]
            weights[places] = 1 / len(places)
            if sentiment:
                targets[places, :INSOLVENCY] = [label == sentiment for label in SENTIMENTS]
            if kinds is not None:
                targets[places, INSOLVENCY:] = [kind in kinds for kind in EVENT_KINDS]
        yield Example(words, np.column_stack([targets, weights]))


def _loss(logits: "Tensor", targets: "Tensor") -> "Tensor":
    from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

    sentiments, events, weights = targets[:, :INSOLVENCY], targets[:, INSOLVENCY:-1], targets[:, -1]
    losses = cross_entropy(logits[:, :INSOLVENCY], sentiments, reduction="none")
    of_events = binary_cross_entropy_with_logits(logits[:, INSOLVENCY:], events, reduction="none")
    return ((losses + of_events.sum(1)) * weights).sum() / weights.sum()
