"""Weigh the candidates of a document, and keep the best that do not repeat each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import exp, log

from vihje.document import Document, Keyword
from vihje.keywords.candidates import Candidate, Lemmas, candidates
from vihje.text.base_form import base_form
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import stem

BEST_RARITY = 0.64  # commoner words say little, and rarer ones are often typos or foreign
MODIFIER_RARITY = 0.45  # a commoner modifier does not make a term of its noun


@dataclass(frozen=True)
class Keywords:
    limit: int
    threshold: float
    languages = tuple(LANGUAGES)

    def __call__(self, documents: Sequence[Document]) -> list[list[Keyword]]:
        best = (islice(_ranked(d.titled_text, d.language or "fi"), self.limit) for d in documents)
        return [[k for k in some if (k.score or 0) >= self.threshold] for some in best]


def _ranked(text: str, language: str) -> Iterator[Keyword]:
    found = candidates(text, language)
    weights: dict[Lemmas, float] = {key: _weight(c) for key, c in found.items() if len(key) == 1}
    for lemmas, phrase in found.items():
        if len(lemmas) > 1 and _is_collocation(phrase, language):
            # It replaces those of its words that mostly occur in it.
            parts = [(lemma,) for lemma in lemmas if (lemma,) in found]
            if part_weights := [
                weights[part] for part in parts if found[part].count < 2 * phrase.count
            ]:
                weights[lemmas] = max(part_weights) + 0.001 * len(lemmas)  # ranks above its parts
    taken: set[str] = set()
    for lemmas in sorted(weights, key=weights.__getitem__, reverse=True):
        stems = {stem(lemma.replace("-", ""), language) for lemma in lemmas}
        if not stems & taken:
            taken |= stems
            shown = base_form([word.form for word in found[lemmas].words], language)
            yield Keyword(shown, round(1 / (1 + exp(-weights[lemmas])), 4))


def _weight(candidate: Candidate) -> float:
    """A noun's log-odds of being a keyword, by a logistic regression on librarians' subjects.

    Subjects include no people or companies, so names get half of the fitted penalty.
    """
    (word,) = candidate.words
    return (
        1.3 * log(candidate.count)
        + 1.3 * log(min(len(word.lemma), 16))
        - 0.6 * log(candidate.first + 10)
        - 5.6 * (word.rarity - BEST_RARITY) ** 2
        - (1.0 if word.name else 0.0 if word.known else 1.4)
        - 1.0
    )


def _is_collocation(candidate: Candidate, language: str) -> bool:
    """It is repeated, begins with a name, or is a noun with one fairly rare modifier."""
    *modifiers, _ = candidate.words
    if candidate.count > 1 or all(word.name for word in modifiers):
        return True
    word, *others = modifiers
    narrows = not word.noun or not LANGUAGES[language].compounds
    return narrows and not others and word.known and word.rarity > MODIFIER_RARITY
