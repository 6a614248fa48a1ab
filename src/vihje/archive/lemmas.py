"""Every lemma that a word may have. The dictionary has one for each form, and lacks many forms."""

from collections.abc import Iterator
from typing import NamedTuple

from vihje.text.dictionary import dictionary
from vihje.text.frequency import rarity
from vihje.text.languages import LANGUAGES
from vihje.text.languages.suffixes import CLITICS, OTHER_CASES
from vihje.text.morphology import LONGEST_WORD, split_compound, stem
from vihje.text.spelling import folded, readings
from vihje.text.tokens import plain

SHORT_PART = 4  # letters, with which a part is often in a word by chance: `ala` in `sairaala`


class Lemmas(NamedTuple):
    whole: list[str]  # of the whole word, the likeliest first
    parts: set[str]  # of a compound


def lemmas(word: str, language: str) -> Lemmas:
    """A name, or a word that the dictionary lacks, also gets guesses at its base form."""
    word = plain(word)[:LONGEST_WORD]
    lower = word.lower()
    if _is_literal(lower, language):
        return Lemmas([folded(word)], {*lower.split("-")} - {lower})
    known = _look_up(lower, language)
    whole = known or [*_by_last_part(lower, language)] or [lower]
    parts = {part for base in whole[:2] for part in _parts(base, language)}
    if word != lower or not known:
        whole = [*whole, *readings(word, language)]
    if not known:
        whole.append(stem(lower, language))
    return Lemmas([*dict.fromkeys(map(folded, whole))], parts)


def is_base_form(word: str, language: str) -> bool:
    """Also where the dictionary takes the word for a form of another, but has its other cases."""
    known = dictionary(language)
    return known.is_lemma(word) or any(known.get(word + case) == word for case in ("n", "ga"))


def _look_up(word: str, language: str) -> list[str]:
    known, forms = dictionary(language), [word]
    for rule in CLITICS.get(language, ()):
        forms += [bare for form in forms for bare in rule.apply(form)]
    rules = OTHER_CASES.get(language, ())
    cases = [other for form in forms for rule in rules for other in rule.apply(form)]
    found = [lemma.lower() for lemma in map(known.get, forms + cases) if lemma]
    guesses = (guess for form in forms for guess in readings(form, language))
    return [*dict.fromkeys(found + [guess for guess in guesses if is_base_form(guess, language)])]


def _is_literal(word: str, language: str) -> bool:
    """Numbers, pronouns, and what the dictionary takes for dialect, as `yle` for `üle`."""
    lemma = dictionary(language).get(word) or word
    is_stop_word = lemma in LANGUAGES[language].stop_words
    return not word[-1].isalpha() or (is_stop_word and (len(lemma) < 3 or lemma[0] != word[0]))


def _by_last_part(word: str, language: str) -> Iterator[str]:
    """In a compound that the dictionary lacks, the longest known last part inflects."""
    start, hyphen, _ = word.rpartition("-")
    starts = [start + hyphen] * bool(hyphen) or dictionary(language).prefixes(word[:-4])
    for start in starts:
        if len(start) > 1 and (found := _look_up(word[len(start) :], language)):
            yield from (start + lemma for lemma in found)
            return


def _parts(base: str, language: str, depth: int = 2) -> Iterator[str]:
    for split in split_compound(base, language):
        short = [part for part in split if len(part) <= SHORT_PART and "-" not in base]
        if all(rarity(part, language) < rarity(base, language) for part in short):
            # Joined, they make `kielenopettaja` and `kieliopettaja` one word.
            yield from (*split, "".join(split))
            for part in split if depth > 1 else ():
                yield from _parts(part, language, depth - 1)
