"""Convolutions and a BiLSTM as a tagger."""

from collections.abc import Sequence
from dataclasses import dataclass

from vihje.encoders.cnn_lstm import CnnLstm
from vihje.encoders.examples import Example, Predict
from vihje.names.tagger import Tagger


@dataclass(frozen=True)
class Fast(Tagger):
    network: CnnLstm

    Options = CnnLstm.Options

    @staticmethod
    def fit(examples: Sequence[Example], _tags: Sequence[str], options: CnnLstm.Options) -> CnnLstm:
        return CnnLstm.train(examples, options)

    def predictor(self, device: str) -> Predict:
        """Always on the CPU: splitting the text would keep a GPU waiting."""
        return self.network.predictor()
