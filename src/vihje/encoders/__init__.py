"""BERT and RoBERTa encoders, the packaged one among them: int8 inference and fine-tuning."""

from vihje.encoders.adapter import Adapter
from vihje.encoders.encoder import Encoder, Encoding, open_encoder
from vihje.encoders.packed import PACKAGED

__all__ = ["PACKAGED", "Adapter", "Encoder", "Encoding", "open_encoder"]
