"""The layers, and how each is made from the settings.

A layer is imported only when it is wanted, because some take a while to import.
"""

from collections.abc import Callable
from functools import partial

from vihje.config import Settings
from vihje.document import Step


def _subjects(settings: Settings) -> Step:
    from vihje import subjects

    return subjects.load(
        settings.subjects,
        settings.limit,
        settings.threshold,
        settings.label_language,
        settings.explain,
        vocab=settings.vocab,
        exclude=settings.exclude,
    )


def _keywords(settings: Settings) -> Step:
    from vihje import keywords

    return keywords.load(settings.limit, settings.threshold)


def subjects_for_topics(settings: Settings) -> Callable[[], Step]:
    """Makes the subjects step on demand, for methods that describe a text by its subjects."""
    return partial(_subjects, Settings(subjects=settings.subjects, vocab=settings.vocab, limit=30))


def _topics(settings: Settings) -> Step:
    from vihje import topics

    subjects = subjects_for_topics(settings)
    return topics.load(
        settings.topics, settings.limit, settings.threshold, settings.device, subjects
    )


def _names(settings: Settings) -> Step:
    from vihje import names

    return names.load(settings.names, settings.name_list, settings.device)


def _organisations(settings: Settings) -> Step:
    from vihje import organisations

    return organisations.load(settings.register, settings.aliases)


def _sentiment(settings: Settings) -> Step:
    from vihje import sentiment

    return sentiment.load(settings.sentiment, settings.device)


STEPS: dict[str, Callable[[Settings], Step]] = {
    "subjects": _subjects,
    "keywords": _keywords,
    "topics": _topics,
    "names": _names,
    "organisations": _organisations,
    "sentiment": _sentiment,
}
NEEDED_BY = {"names": "organisations", "organisations": "sentiment"}  # who reads the findings
FIELDS = {"sentiment": "organisations"}  # where a layer writes, if not under its own name
