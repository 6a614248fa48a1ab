"""Calibrate the heads on held-out text, as the packed int8 encoder reads it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from targets import EVENTS, NEUTRAL

from vihje.document import EVENT_KINDS, SENTIMENTS, Document
from vihje.encoders import Encoder
from vihje.encoders.weights import Floats, softmax
from vihje.names.accurate import Accurate
from vihje.names.calibration import UNCALIBRATED
from vihje.names.gold import TYPES
from vihje.sentiment import heads
from vihje.sentiment.gold import labelled

SCALES, SHIFTS = np.arange(0.5, 1.55, 0.05), np.arange(-2, 2.05, 0.1)
# Taken off the negative and the neutral logit. On the dev sets it gives fewer false alarms and a
# better macro-F1 than the likeliest values do.
LEAN = np.array([0.4, 0.4, 0])


def calibrated_tagger(encoder: Encoder, gold: Sequence[Document]) -> Accurate:
    """The packaged tagger, which is the encoder's own head with a curve for its scores."""

    class Candidate(Accurate):
        def predictor(self, device: str):
            return lambda texts: [softmax(one.logits["names"]) for one in encoder.encode(texts)]

    tagger = Accurate(TYPES, heads.LANGUAGES, UNCALIBRATED)
    return replace(tagger, calibration=Candidate(**vars(tagger)).calibrated(gold).calibration)


def sentiment_correction(encoder: Encoder, gold: Sequence[Document]) -> tuple[Floats, Floats]:
    """The scale and shift of each class's logit under which the gold labels are likeliest.

    The sentiments share a scale, and only neutral's shift is fitted. The events share both.
    """
    documents = labelled(gold, with_events=True)
    articles = [document.article for document in documents]
    pairs = zip(articles, heads.word_logits(encoder, "sentiment", articles), strict=True)
    logits = [heads.mention_logits(x, own) for article, x in pairs for own in article.mentions]
    labels = [[y == x for x in SENTIMENTS] for one in documents for y in one.sentiments]
    events = [kinds for one in documents for kinds in one.events]
    known = [kinds is not None for kinds in events]
    has_event = np.array(
        [[kind in kinds for kind in EVENT_KINDS] for kinds in events if kinds is not None]
    )
    likeliest = np.array([rows[:, EVENTS:].max(axis=0) for rows in logits])[known]
    neutral = np.eye(EVENTS)[NEUTRAL]

    def sentiment_loss(line: tuple[float, float]) -> float:
        rows = (softmax(x[:, :EVENTS] * line[0] + neutral * line[1]) for x in logits)
        return -np.log(np.array([*map(heads.pooled, rows)])[labels] + 1e-9).sum()

    def event_loss(line: tuple[float, float]) -> float:
        return np.logaddexp(0, np.where(has_event, -1, 1) * np.polyval(line, likeliest)).sum()

    (scale, shift), (event_scale, event_shift) = (
        min(product(SCALES, SHIFTS), key=loss) for loss in (sentiment_loss, event_loss)
    )
    scales = [scale] * EVENTS + [event_scale] * len(EVENT_KINDS)
    return np.array(scales), np.r_[neutral * shift - LEAN, [event_shift] * len(EVENT_KINDS)]
