"""What a network is trained to give for each word: the teachers' answers, corrected by the gold."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vihje.document import EVENT_KINDS, SENTIMENTS, Document
from vihje.encoders.tokens import STOPS, sentence_starts, tokenize
from vihje.encoders.weights import Floats
from vihje.names.gold import TYPES
from vihje.names.tags import gold_tags, tag_names
from vihje.text.tokens import covering

TAGS, CLASSES = tag_names(TYPES), [*SENTIMENTS, *EVENT_KINDS]
B_ORG, I_ORG, NEUTRAL, EVENTS = TAGS.index("B-ORG"), TAGS.index("I-ORG"), 1, len(SENTIMENTS)
ARRAYS = "names", "sentiment", "weights"
GOLD_SHARE = 0.92  # the rest of a labelled word's target is the teachers', which smooths it
# The weights of the sentiment loss, where each word's names loss weighs 1.
ANY_WORD, CAPITALISED, SENTENCE_WORD, ORGANISATION = 0.02, 0.08, 0.05, 3.0


@dataclass(frozen=True)
class Example:
    """A text with a row of targets for each word, and its vector. NaN stands for unknown."""

    words: list[str]
    names: Floats
    sentiment: Floats
    weights: Floats  # of each word's sentiment loss
    vector: Floats | None = None

    def rows(self, at: slice | list[int]) -> Self:
        words = self.words[at] if isinstance(at, slice) else [self.words[one] for one in at]
        return Example(words, self.names[at], self.sentiment[at], self.weights[at])

    def then(self, other: Self) -> Self:
        arrays = [(getattr(self, name), getattr(other, name)) for name in ARRAYS]
        return Example(self.words + other.words, *map(np.concatenate, arrays))

    def with_stop(self) -> Self:
        """A headline that text follows gets a full stop, as it does from the tokenizer."""
        if self.words[-1] in STOPS:
            return self
        outside = np.eye(len(TAGS), dtype="f4")[:1]
        return self.then(Example(["."], outside, self.sentiment[-1:], np.zeros(1, "f4")))


def unknown(words: list[str]) -> Example:
    names, sentiment = (np.full((len(words), len(head)), np.nan, "f4") for head in (TAGS, CLASSES))
    return predicted(words, names, sentiment, None)


def predicted(words: list[str], names: Floats, sentiment: Floats, vector: Floats | None) -> Example:
    weights = np.array([CAPITALISED if word[0].isupper() else ANY_WORD for word in words], "f4")
    return Example(words, names, sentiment, weights, vector)


def corrected(example: Example, document: Document, are_companies: bool) -> Example:
    """With the document's gold labels. If its targets `are_companies`, they are names too."""
    spans = tokenize(document.text).spans
    names, sentiment, weights = (
        example.names.copy(),
        example.sentiment.copy(),
        example.weights.copy(),
    )
    if document.names is not None:
        names = np.eye(len(TAGS), dtype="f4")[gold_tags(spans, document.names, TYPES)]
    for organisation in document.organisations or []:
        mentions = organisation.mentions
        for mention in mentions:
            words = covering(spans, mention.start, mention.end)
            weights[words] = ORGANISATION / len(mentions) ** 0.5 / (words.stop - words.start)
            if organisation.sentiment:
                sentiment[words, :EVENTS] = [organisation.sentiment.label == x for x in SENTIMENTS]
            if organisation.events is not None:
                kinds = {event.kind for event in organisation.events}
                sentiment[words, EVENTS:] = [kind in kinds for kind in EVENT_KINDS]
            if are_companies and mention.text != mention.text.lower():
                _tag_organisation(names, words)
    labelled = weights != example.weights
    if labelled.any() and not sentence_starts(example.words):
        _label_sentence(sentiment, weights, labelled)
    names, sentiment = _blend(names, example.names), _blend(sentiment, example.sentiment)
    return replace(example, names=names, sentiment=sentiment, weights=weights)


def _blend(gold: Floats, teacher: Floats) -> Floats:
    return np.where(np.isnan(teacher), gold, GOLD_SHARE * gold + (1 - GOLD_SHARE) * teacher)


def _tag_organisation(names: Floats, words: slice) -> None:
    """A mention may lack a legal form that the teachers take in, so their boundaries may stay."""
    inside = names[words.start, I_ORG] > 0.5
    names[words] = np.eye(len(TAGS))[I_ORG]
    names[words.start] = np.eye(len(TAGS))[I_ORG if inside else B_ORG]
    for after in names[words.stop : words.stop + 1]:
        for tag in {*range(2, len(TAGS), 2)} - {I_ORG}:
            after[0], after[tag] = after[0] + after[tag], 0


def _label_sentence(sentiment: Floats, weights: Floats, labelled: np.ndarray) -> None:
    """The other words of a lone sentence say what it reports of anyone, which makes it evidence."""
    reported = sentiment[labelled].max(axis=0)
    reported[NEUTRAL] = sentiment[labelled, NEUTRAL].min()
    reported[:EVENTS] /= reported[:EVENTS].sum()
    common = ~labelled & (weights == np.float32(ANY_WORD))
    sentiment[common], weights[common] = reported, SENTENCE_WORD
