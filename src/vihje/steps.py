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


STEPS: dict[str, Callable[[Settings], Step]] = {
    "subjects": _subjects,
    "keywords": _keywords,
    "names": _names,
}
NEEDS: dict[str, str] = {}  # the layer whose findings another layer reads
FIELDS: dict[str, str] = {}  # where a layer writes, if not in the field of its own name
