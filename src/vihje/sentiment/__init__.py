"""How a document treats each organisation, and which kinds of trouble it reports of it."""

from vihje import store
from vihje.document import Step
from vihje.sentiment.adapted import Adapted
from vihje.sentiment.baselines.classic import Bayes, Boosted, Dummy, Svm, Tree
from vihje.sentiment.baselines.convolution import Convolution
from vihje.sentiment.model import Model
from vihje.sentiment.step import SentimentStep

METHODS: dict[str, type[Model]] = {
    "adapter": Adapted,
    "convolution": Convolution,
    "svm": Svm,
    "bayes": Bayes,
    "tree": Tree,
    "boosted": Boosted,
    "dummy": Dummy,
}


def load(sentiment: str | None = None, device: str = "cpu") -> Step:
    """A trained model, or by default the packaged encoder."""
    return SentimentStep(store.load(sentiment, "sentiment", METHODS) if sentiment else None, device)
