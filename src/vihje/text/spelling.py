"""What a word of a text may stand for in a name."""

from functools import lru_cache

from vihje.text.dictionary import dictionary
from vihje.text.languages.endings import ENDINGS
from vihje.text.languages.legal_forms import ALSO_WORDS, LEGAL_FORMS, LegalForm
from vihje.text.languages.organisations import DESCRIPTORS, INFLECTIONS
from vihje.text.morphology import LONGEST_WORD, lemma
from vihje.text.tokens import plain
from vihje.text.words import keyed

WRITTEN, KNOWN, GUESSED = range(3)
SHORTEST_GUESS = 3


def folded(word: str) -> str:
    """A word as names are compared."""
    return plain(word).lower().replace("-", "").replace("’", "'")


@lru_cache(maxsize=1 << 16)
def readings(word: str, language: str) -> dict[str, int]:
    """The word itself and each nominative that it may have, with how sure that is."""
    word = plain(word)[:LONGEST_WORD]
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
    """Names are filed as they are written, so that one index serves both languages."""
    return keyed({folded(word): WRITTEN})


def reading_keys(word: str, language: str) -> list[int]:
    return keyed(readings(word, language))


@lru_cache(maxsize=1 << 16)
def legal_form(word: str, language: str) -> LegalForm | None:
    """The legal form that the word is, in any case: `AS-ile`, `Oyj:n` or `osaühingu`."""
    for form, fit in readings(word, language).items():
        if form in LEGAL_FORMS and fit < GUESSED and (form not in ALSO_WORDS or word[:2].isupper()):
            return LEGAL_FORMS[form]
    return None


def is_acronym(word: str) -> bool:
    return len(word) > 1 and word[0].isupper() and word[1].isupper()


def is_lower(word: str) -> bool:
    return word == word.lower()


@lru_cache(maxsize=1 << 16)
def is_common(word: str, language: str) -> bool:
    """Whether the dictionary has it, as an ordinary word, a place or a person."""
    return lemma(plain(word).lower(), language) in dictionary(language)
