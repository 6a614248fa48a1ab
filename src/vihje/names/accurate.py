"""A transformer that tags each word by its first subword."""

from collections.abc import Sequence
from dataclasses import dataclass

from vihje.encoders import Adapter, Encoder, open_encoder
from vihje.encoders.examples import AdapterOptions, Example, Predict
from vihje.encoders.weights import softmax
from vihje.errors import needs_extra
from vihje.names.common_nouns import without_common_nouns
from vihje.names.tagger import Recognise, Tagger


@dataclass(frozen=True)
class Accurate(Tagger):
    adapter: Adapter | None = None  # without one, it is the packaged encoder's own head

    @dataclass(frozen=True)
    class Options(AdapterOptions):
        epochs: int = 8
        batch_size: int = 8

    @staticmethod
    def fit(examples: Sequence[Example], tags: Sequence[str], options: Options) -> Adapter:
        with needs_extra("train"):
            from vihje.encoders.training import train_adapter
        return train_adapter(examples, options, "names", tags)

    def predictor(self, device: str) -> Predict:
        encoder = Encoder(self.adapter, device) if self.adapter else open_encoder(device=device)
        head = "head" if self.adapter else "names"
        return lambda texts: [softmax(encoding.logits[head]) for encoding in encoder.encode(texts)]

    def recogniser(self, device: str) -> Recognise:
        recognise = super().recogniser(device)
        if self.adapter:
            return recognise
        return lambda documents: [*map(without_common_nouns, documents, recognise(documents))]
