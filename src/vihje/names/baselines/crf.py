"""A conditional random field over words, their affixes and their shapes, by CRFsuite."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from vihje.encoders.examples import Example, Predict
from vihje.encoders.tokens import Words
from vihje.encoders.weights import Floats
from vihje.encoders.word_features import normalised, shape
from vihje.errors import VihjeError, needs_extra
from vihje.names.tagger import Tagger
from vihje.text.dictionary import dictionary


@dataclass(frozen=True)
class Crf(Tagger):
    crfsuite: NDArray[np.uint8]  # the library's own file

    @dataclass(frozen=True)
    class Options:
        l1: float = 0.05
        l2: float = 0.05
        iterations: int = 100

        def __post_init__(self) -> None:
            if not (self.l1 >= 0 and self.l2 >= 0 and self.iterations > 0):
                raise VihjeError("'l1' and 'l2' must be 0 or more, and 'iterations' 1 or more.")

    @staticmethod
    def fit(
        examples: Sequence[Example], _tags: Sequence[str], options: Options
    ) -> NDArray[np.uint8]:
        with needs_extra("classic"):
            from pycrfsuite import Trainer
        settings = {"c1": options.l1, "c2": options.l2, "max_iterations": options.iterations}
        trainer = Trainer(params=settings, verbose=False)
        for words, targets in examples:
            trainer.append(_features(words), [str(tag) for tag in targets.argmax(axis=1)])
        with TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "model")))
            return np.fromfile(Path(folder, "model"), np.uint8)

    def predictor(self, device: str) -> Predict:
        with needs_extra("classic"):
            import pycrfsuite
        model = self.crfsuite.tobytes()

        def marginals(words: Words) -> Floats:
            rows = np.zeros((len(words), 2 * len(self.types) + 1), np.float32)
            tagger = pycrfsuite.Tagger()  # it holds its text, so threads cannot share one
            with tagger.open_inmemory(model):
                tagger.set(_features(words))
                for tag in tagger.labels():
                    rows[:, int(tag)] = [tagger.marginal(tag, at) for at in range(len(words))]
            return rows

        return lambda texts: [marginals(words) for words in texts]


def _features(words: Words) -> list[list[str]]:
    features = [_word_features(word) for word in ("", ".", *words, "", "")]
    return [
        [
            *features[at],
            *(f"{by}{one}" for by in (-2, -1, 1, 2) for one in features[at + by][: 6 // abs(by)]),
            "|".join(features[at + by][0] for by in (-1, 0, 1)),
        ]
        for at in range(2, len(words) + 2)
    ]


@lru_cache(maxsize=1 << 16)
def _word_features(word: str) -> list[str]:
    """The features that matter most to a word's neighbours come first."""
    word = normalised(word).replace("\0", "")
    lower, short_shape = word.lower(), re.sub(r"(.)\1+", r"\1\1", shape(word))
    # A word that the dictionaries have only with a capital is a name, even where a sentence begins.
    known = [dictionary(language) for language in ("fi", "et")]
    lemmas = [words.get(form) or "" for words in known for form in (lower, lower.capitalize())]
    return [
        f"shape={short_shape}",
        f"lemma={next(filter(None, lemmas), lower).lower()}",
        f"known={short_shape[:1]}{''.join(shape(lemma[:1]) or '-' for lemma in lemmas)}",
        f"word={word}",
        f"begins={word[:4]}",
        f"ends={lower[-3:]}",
        *(f"prefix={word[:size]}" for size in (2, 3, 5, 6, 8)),
        *(f"suffix={lower[-size:]}" for size in (1, 2, 4, 6)),
        f"whole shape={shape(word[:8])}",
    ]
