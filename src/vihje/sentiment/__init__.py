"""Whether the coverage of each organisation is negative, neutral or positive."""

from vihje import store
from vihje.document import Step
from vihje.sentiment.adapted import PACKAGED, Adapted
from vihje.sentiment.classic import Bayes, Boosted, Dummy, Svm, Tree
from vihje.sentiment.convolution import Convolution
from vihje.sentiment.judge import Model, Sentiments

METHODS: dict[str, type[Model]] = {
    "adapter": Adapted,
    "convolution": Convolution,
    "svm": Svm,
    "bayes": Bayes,
    "tree": Tree,
    "boosted": Boosted,
    "dummy": Dummy,
}


def load(model: str | None, device: str) -> Step:
    return Sentiments(store.load(model or PACKAGED, "sentiment", METHODS), device)
