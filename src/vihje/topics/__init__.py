"""Topics: which of the user's categories a document is in, with no examples needed."""

import os
from collections.abc import Callable, Sequence

from vihje import store
from vihje.cache import digest
from vihje.document import Step
from vihje.text.languages import LANGUAGES
from vihje.topics.classifier import Adapted, ZeroShot
from vihje.topics.labels import Label, news_topics, read_labels
from vihje.topics.ranking import Topics
from vihje.topics.similarity import Similarity
from vihje.topics.spaces import CUSTOM_SPACES

__all__ = ["CUSTOM_SPACES", "METHODS", "load", "of_labels"]

METHODS: dict[str, type[ZeroShot | Similarity]] = {
    "adapted": Adapted,
    "zero-shot": ZeroShot,
    "similarity": Similarity,
}


def load(
    source: Sequence[str], limit: int, threshold: float, device: str, subjects: Callable[[], Step]
) -> Step:
    """`source` is labels, or one model, file or `a,b,c`. If it is empty, the news topics apply."""
    names = {} if source else news_topics()
    if len(source) == 1 and os.path.isdir(source[0]):  # noqa: PTH112 (as in labels.py)
        model = store.load(source[0], "topics", METHODS)
    else:
        model = _kept(read_labels(source) if source else [*map(Label, names["fi"])], device)
    names = {language: names.get(language, [*model.names]) for language in LANGUAGES}
    return Topics(model.scorer(device, subjects), names, limit, threshold)


def of_labels(
    labels: Sequence[str], limit: int, threshold: float, device: str, subjects: Callable[[], Step]
) -> Step:
    """For labels that come with a request: none is read as a path, and none is kept on disk."""
    model = ZeroShot.of(read_labels([*labels, ""]), device)  # of several, none names a file
    names = dict.fromkeys(LANGUAGES, model.names)
    return Topics(model.scorer(device, subjects), names, limit, threshold)


def _kept(labels: list[Label], device: str) -> ZeroShot:
    """A thousand labels take seconds to embed, so that is done again only if Vihje changes."""
    name = f"topics-{digest(labels, device)}"
    return store.cached_model(name, ZeroShot, lambda: ZeroShot.of(labels, device))
