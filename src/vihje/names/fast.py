"""The small network as a tagger."""

from dataclasses import dataclass

from vihje.encoders.small import Small
from vihje.encoders.tuning import Reader
from vihje.names.tagger import Tagger


@dataclass(frozen=True)
class Fast(Tagger):
    network: Small

    Options = Small.Options
    learn = Small.train

    def reader(self, device: str) -> Reader:
        """Always on the CPU: splitting the text would keep a GPU waiting."""
        return self.network.reader()
