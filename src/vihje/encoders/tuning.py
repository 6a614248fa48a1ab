"""Temporary aliases."""

# ruff: noqa
# mypy: ignore-errors
from vihje.encoders.encoder import Encoder
from vihje.encoders.examples import AdapterOptions as Tuning, Example, Example as Lesson, Words

windowed = None
Encoder.pieces = property(lambda self: self.tokenizer)
Encoder.read = lambda self, ids, _, window, margin: self.subword_logits(ids, window, margin)
