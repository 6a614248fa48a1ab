"""The base form of a phrase or a name, and the part-of-speech guesses that this needs."""

from collections.abc import Container, Sequence
from functools import lru_cache

from vihje.text.dictionary import dictionary
from vihje.text.languages.endings import ENDINGS, WordClass
from vihje.text.morphology import LONGEST_WORD, lemma
from vihje.text.tokens import normalise_word

SHORTEST_NAME, SHORTEST_HEAD, LONGEST_ACRONYM = 3, 4, 5


def base_form(words: Sequence[str], language: str, seen: Container[str] = ()) -> str:
    """`Turun akatemiassa` is `Turun akatemia`, and `uusiutuvan energian` is `uusiutuva energia`.

    The last word and the adjectives that agree with it become nominative; capitals stay, and so
    does the plural of a name. `seen` may hold the document's words, to tell `Tallinki` (of
    `Tallink`) from a name that really ends so.
    """
    words = [normalise_word(word) for word in words]
    if not words or len(words[-1]) > LONGEST_WORD:
        return " ".join(words)
    head, name = words[-1], not words[0].islower()
    base, plural = _nominative(head, language, name, seen)
    changed = [base]
    for word in reversed(words[:-1] if base != head else []):
        if not agrees(word, head, language):
            break
        adjective = _adjective_lemma(word.lower(), language)
        if plural:
            adjective = _plural(adjective, language) or _plurals(adjective, language)[0]
        changed.insert(0, _restore_case(adjective, word))
    return " ".join([*words[: -len(changed)], *changed])


@lru_cache(maxsize=1 << 16)
def word_class(base: str, language: str) -> WordClass:
    """Guess a lower-case lemma's part of speech from its ending and its dictionary forms."""
    known = dictionary(language)
    for kind, rule in ENDINGS[language].classes:
        if rule.pattern.search(base) and (
            not rule.replacements or any(known.get(form) == base for form in rule.apply(base))
        ):
            return kind
    return "noun"


def agrees(word: str, noun: str, language: str) -> bool:
    """Whether a word is an adjective in the same case as the noun."""
    if not ENDINGS[language].cases or len(word) > LONGEST_WORD:
        return False
    word = word.lower()
    return word_class(_adjective_lemma(word, language), language) == "adjective" and (
        case(word, language) == case(noun.lower(), language)
    )


@lru_cache(maxsize=1 << 16)
def case(word: str, language: str) -> int | None:
    """Return the index of the first of the language's case rules that a lower-case word matches."""
    rules = ENDINGS[language].cases
    return next((number for number, rule in enumerate(rules) if rule.pattern.search(word)), None)


@lru_cache(maxsize=1 << 16)
def _adjective_lemma(word: str, language: str) -> str:
    """Return an adjective's lemma. For a participle, return its nominative and not the verb."""
    known = dictionary(language)
    if (found := known.get(word)) and word_class(found.lower(), language) != "verb":
        return found.lower()
    guesses = [guess for rule in ENDINGS[language].participles for guess in rule.apply(word)]
    return next((guess for guess in guesses if guess in known), lemma(word, language).lower())


def _nominative(word: str, language: str, name: bool, seen: Container[str]) -> tuple[str, bool]:
    """The word's nominative, and whether that is a plural."""
    endings = ENDINGS[language]
    for unmarked in endings.marked.apply(word):
        if unmarked not in ("", word):
            return unmarked, False
    start, hyphen, last = word.rpartition("-")
    if last.islower():
        is_inflected = last[0].isalpha() and endings.inflected.pattern.search(last)
        base = lemma(last, language) if is_inflected else last
    else:
        base = last if last in endings.whole_names else _name_lemma(last, language, seen)
    plural = name and base != last and _is_plural(last, base, language) and _plural(base, language)
    return start + hyphen + _restore_case(plural or base, last), bool(plural)


def _name_lemma(word: str, language: str, seen: Container[str]) -> str:
    """Lemmatise a name by the dictionary, else by the document's words, else by its ending."""
    endings, known, lower = ENDINGS[language], dictionary(language), word.lower()
    if known.get(word) == word and word_class(lower, language) != "verb":
        return word
    if len(word) < SHORTEST_NAME or (word.isupper() and len(word) <= LONGEST_ACRONYM):
        return word
    guesses = [guess for rule in endings.names for guess in rule.apply(word)]
    guesses = [guess for guess in guesses if len(guess) >= SHORTEST_NAME]
    if endings.inflected_name.pattern.search(lower):
        listed = (guess for guess in guesses if known.get(guess) == guess)
        if found := next(listed, None) or known.get(word) or _noun_lemma(lower, language):
            return found
    attested = (guess for guess in guesses if guess != word and guess in seen)
    return next(attested, guesses[0] if guesses else word)


def _noun_lemma(word: str, language: str) -> str | None:
    """The lemma of a word that is no verb, or of a compound of two known words."""
    known = dictionary(language)
    firsts = [first for first in known.prefixes(word[:-SHORTEST_HEAD]) if len(first) > 3]
    for first in ["", *firsts]:
        form = word.removeprefix(first)
        # The Estonian genitive `sadama` is also a verb, but the allative built on it is not.
        for found in known.get(form), form in known and known.get(f"{form}le"):
            if found and word_class(found.lower(), language) in ("noun", "adjective"):
                return first + found.lower()
    return None


def _is_plural(word: str, base: str, language: str) -> bool:
    """The plural marker must not belong to the singular stem, as the `i` of `pankissa` does."""
    match = ENDINGS[language].plural.pattern.search(word)
    return bool(match and not (match[0][0] == base[-1] == "i") and match.start() >= len(base) - 2)


def _plural(base: str, language: str) -> str | None:
    known, lower = dictionary(language), base.lower()
    lemmas = {base, lower, known.get(lower) or lower}
    return next((form for form in _plurals(lower, language) if known.get(form) in lemmas), None)


def _plurals(base: str, language: str) -> list[str]:
    return [form for rule in ENDINGS[language].plurals for form in rule.apply(base)]


def _restore_case(base: str, word: str) -> str:
    """The base form, with the capitals that the word has."""
    if word.startswith(base):
        return base
    if word.isupper():
        return base.upper()
    same = [
        own if own.lower() == new.lower() else new for own, new in zip(word, base, strict=False)
    ]
    return "".join(same) + base[len(same) :]
