"""Ways to turn texts into vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from vihje.encoders import open_encoder
from vihje.encoders.vectors import WordVectors
from vihje.encoders.weights import Floats
from vihje.errors import VihjeError, choose
from vihje.layer import plugins
from vihje.text.languages import LANGUAGES
from vihje.topics.baselines.views import Embed, Resources
from vihje.topics.terms import hash_vectors, tfidf, unit

Custom = Callable[[list[str]], ArrayLike]
# A model names its space but holds no code, so a function is given here or by an entry point.
CUSTOM_SPACES: dict[str, Custom] = {}


@dataclass(frozen=True)
class VectorSpaces:
    encoder: str
    pooling: str
    word_vectors: WordVectors | None

    def open(self, name: str, resources: Resources) -> Embed:
        def encode(texts: Sequence[str], _: str) -> Floats:
            return open_encoder(self.encoder, resources.device).embed(texts, self.pooling)

        @cache
        def centre(language: str) -> Floats:
            """The component that all single words share, which would dominate their mean."""
            stop_words = sorted(LANGUAGES[language].stop_words)
            return np.asarray(unit(encode(stop_words, language)).mean(axis=0))

        def words(texts: Sequence[str], language: str) -> Floats:
            if self.word_vectors:
                return self.word_vectors.mean(texts)
            bags = [[*tfidf(text, language)] or [text[:100]] for text in texts]
            return pooled(bags, language, lambda *given: unit(encode(*given))) - centre(language)

        def subjects(texts: Sequence[str], language: str) -> Floats:
            found = (resources.suggest(text, language) for text in texts)
            return hash_vectors([{str(s.uri): s.score or 0 for s in some} for some in found])

        spaces: dict[str, Embed] = {
            "encoder": encode,
            "words": words,
            "tfidf": lambda texts, language: hash_vectors(
                [tfidf(text, language) for text in texts]
            ),
            "subjects": subjects,
        }
        custom = {} if name in spaces else plugins("spaces") | CUSTOM_SPACES
        others: dict[str, Embed] = {key: partial(_checked, key, f) for key, f in custom.items()}
        return choose("space", name, others | spaces)


def pooled(groups: Sequence[Sequence[str]], language: str, embed: Embed) -> Floats:
    """The mean vector of each group of texts. A text that recurs is embedded once."""
    means = []
    for start in range(0, len(groups), 256):
        some = groups[start : start + 256]
        rows = {text: row for row, text in enumerate(sorted({t for texts in some for t in texts}))}
        vectors = embed([*rows], language)
        means += [vectors[[rows[text] for text in texts]].mean(axis=0) for texts in some]
    return np.array(means)


def _checked(name: str, function: Custom, texts: Sequence[str], _: str) -> Floats:
    vectors = np.asarray(function([*texts]), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(texts):
        cause = f"The space {name!r} gave shape {vectors.shape} for {len(texts)} texts."
        raise VihjeError(f"{cause} It must give a row of numbers for each.")
    return vectors
