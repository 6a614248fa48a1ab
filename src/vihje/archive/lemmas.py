"""Candidate lemmas for search. The dictionary alone gives one for a form, and lacks many forms."""

from functools import lru_cache

from vihje.text.dictionary import dictionary
from vihje.text.frequency import rarity
from vihje.text.languages import LANGUAGES
from vihje.text.languages.suffixes import CLITICS, OTHER_CASES, STEMS
from vihje.text.morphology import LONGEST_WORD, split_compound, stem
from vihje.text.spelling import folded, readings
from vihje.text.tokens import normalise_word

SHORT_PART = 4  # letters; a part this short is often accidental, as `ala` in `sairaala`
CASES = "n", "lle", "a", "ä", "ta", "tä"  # endings that often follow an unchanged base form


def lemmas(word: str, language: str) -> tuple[list[str], list[str]]:
    """Return a word's candidate lemmas, the likeliest first, and those of its compound parts.

    A name, or a word that the dictionary lacks, also gets its stem and guesses at its base form.
    """
    word = normalise_word(word)[:LONGEST_WORD]
    lower, stop_words = word.lower(), LANGUAGES[language].stop_words
    lemma = dictionary(language).get(lower) or lower
    # Keep pronouns as they are, and words mistaken for dialect forms (`yle` would become `üle`).
    is_doubtful = len(lemma) < 3 or lemma[0] != lower[0]
    if not lower[-1].isalpha() or (is_doubtful and lemma in stop_words):
        return [folded(word)], [part for part in lower.split("-") if part != lower]
    known = _look_up(lower, language)
    whole = [*(known or _by_last_part(lower, language))]
    parts = [*_parts(whole[0] if whole else lower, language)]
    if word != lower or not whole:
        whole += readings(word, language)
    if not known:
        whole.append(stem(lower, language))
    if lower in stop_words:  # `joissa` is seldom a form of `joki`, and `noin` never of `noki`
        whole, parts = [one for one in whole if one in stop_words] or [lower], []
    return [*dict.fromkeys(one.replace("-", "") for one in whole)], parts


def is_base_form(word: str, language: str) -> bool:
    """Return whether the word is a lemma, or the dictionary maps one of its case forms to it."""
    known = dictionary(language)
    return known.is_lemma(word) or any(known.get(word + case) == word for case in CASES)


@lru_cache(maxsize=1 << 14)
def _look_up(word: str, language: str) -> list[str]:
    known, forms = dictionary(language), [word]
    for rule in CLITICS.get(language, ()):
        forms += [bare for form in forms for bare in rule.apply(form)]
    cases, stems = (
        [other for rule in rules.get(language, ()) for form in forms for other in rule.apply(form)]
        for rules in (OTHER_CASES, STEMS)
    )
    found = [lemma.lower() for lemma in map(known.get, forms + cases) if lemma]
    found += [
        one
        for one in forms + stems
        if (len(one) > 2 or one == word) and one not in found and is_base_form(one, language)
    ]
    return [*dict.fromkeys(found)]


def _by_last_part(word: str, language: str) -> list[str]:
    """Lemmatise an unknown compound by its longest known last part."""
    start, hyphen, _ = word.rpartition("-")
    for first in [start + hyphen] if hyphen else dictionary(language).prefixes(word[:-4]):
        if len(first) > 2 - len(hyphen) and (found := _look_up(word[len(first) :], language)):
            return [first + lemma for lemma in found]
    return []


@lru_cache(maxsize=1 << 15)
def _parts(base: str, language: str) -> tuple[str, ...]:
    parts: list[str] = []
    for split in split_compound(base, language):
        short = [part for part in split if len(part) <= SHORT_PART and "-" not in base]
        if all(rarity(part, language) < rarity(base, language) for part in short):
            inner = (
                one for part in split if len(part) < len(base) for one in _parts(part, language)
            )
            # The joined parts make `kielenopettaja` match `kieliopettaja`.
            parts += [*split, "".join(split), *inner]
    return tuple(dict.fromkeys(parts))
