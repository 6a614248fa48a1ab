from collections.abc import Callable

from vihje import layers
from vihje.config import Settings
from vihje.document import Step

STEPS = {layer.name: layer.load for layer in layers.BUILT_IN}


def subjects_for_topics(settings: Settings) -> Callable[[], Step]:
    return layers.subjects_for_topics(settings.subjects, settings.vocab)
