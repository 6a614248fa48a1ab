"""The layers in their order of work, and how each is made from the settings.

A layer is imported only when it is wanted, because some take a while to import.
"""

from collections.abc import Callable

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
    )


def _keywords(settings: Settings) -> Step:
    from vihje import keywords

    return keywords.load(settings.limit, settings.threshold)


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
    "names": _names,
    "organisations": _organisations,
    "sentiment": _sentiment,
}
NEEDS = {"organisations": "names", "sentiment": "organisations"}  # whose findings a layer reads
FIELDS = {"sentiment": "organisations"}  # where a layer writes, if not under its own name
