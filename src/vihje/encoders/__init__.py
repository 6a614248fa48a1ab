"""BERT and RoBERTa encoders with our adapters: int8 inference, and the one training loop."""

from vihje.encoders.adapter import Adapter
from vihje.encoders.encoder import Encoder

__all__ = ["Adapter", "Encoder"]
