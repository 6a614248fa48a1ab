"""The nominative forms that a word in a text may have as a part of a name."""

from functools import lru_cache

from vihje.text.dictionary import dictionary
from vihje.text.languages.endings import ENDINGS
from vihje.text.languages.legal_forms import AMBIGUOUS_FORMS, LEGAL_FORMS, LegalForm
from vihje.text.languages.organisations import DESCRIPTORS, INFLECTIONS
from vihje.text.morphology import LONGEST_WORD, lemma
from vihje.text.tokens import normalise_word
from vihje.text.words import reading_hashes

WRITTEN, KNOWN, GUESSED = range(3)
SHORTEST_GUESS = 3


def folded(word: str) -> str:
    """Normalise a word for comparing names: lower case, no hyphens, plain apostrophes."""
    return normalise_word(word).lower().replace("-", "").replace("’", "'")


@lru_cache(maxsize=1 << 16)
def readings(word: str, language: str) -> dict[str, int]:
    """Map the word and each possible nominative of it to WRITTEN, KNOWN or GUESSED."""
    word = normalise_word(word)[:LONGEST_WORD]
    lower = word.lower()
    found = {folded(word): WRITTEN}
    known = [lemma(lower, language), *ENDINGS[language].marked.apply(word)]
    start, _, last = word.rpartition("-")
    if start and lemma(last, language).endswith(DESCRIPTORS):  # as in `Kesko-konsernin`
        known.append(start)
    for form in filter(None, known):
        found.setdefault(folded(form), KNOWN)
    if not word.isupper() or len(word) > 5:
        for rule in INFLECTIONS.get(language, ()):
            for form in rule.apply(lower):
                if len(form) >= SHORTEST_GUESS:
                    found.setdefault(folded(form), GUESSED)
    if start and last.islower() and not is_common(start, language):  # as in `Wolt-lähetti`
        found.setdefault(folded(start), GUESSED)
    return found


def written_keys(word: str, language: str) -> list[int]:
    """Names are indexed as they are written, so that one index serves every language."""
    return reading_hashes({folded(word): WRITTEN})


def reading_keys(word: str, language: str) -> list[int]:
    return reading_hashes(readings(word, language))


@lru_cache(maxsize=1 << 16)
def legal_form(word: str, language: str) -> LegalForm | None:
    """The legal form that the word is, in any case: `AS-ile`, `Oyj:n` or `osaühingu`."""
    for form, match_type in readings(word, language).items():
        if (
            form in LEGAL_FORMS
            and match_type < GUESSED
            and (form not in AMBIGUOUS_FORMS or word[:2].isupper())
        ):
            return LEGAL_FORMS[form]
    return None


def is_acronym(word: str) -> bool:
    return len(word) > 1 and word[0].isupper() and word[1].isupper()


def is_lower(word: str) -> bool:
    return word == word.lower()


@lru_cache(maxsize=1 << 16)
def is_common(word: str, language: str) -> bool:
    """Whether the dictionary has it, as an ordinary word, a place or a person."""
    return lemma(normalise_word(word).lower(), language) in dictionary(language)
