"""The nouns of a text, and the noun phrases that end in them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from vihje.keywords.stop_words import is_stop_word
from vihje.text.base_form import LONGEST_ACRONYM, agrees, base_form, word_class
from vihje.text.dictionary import dictionary
from vihje.text.frequency import rarity
from vihje.text.languages.endings import ENDINGS
from vihje.text.morphology import LONGEST_WORD, lemma
from vihje.text.tokens import TOKEN, normalise_word

Lemmas = tuple[str, ...]
LONGEST_PHRASE = 3
# A URL is one token, so that its parts are not taken for words. A line break ends a phrase.
_TOKEN = re.compile(rf"(?:https?://|www\.)\S+|{TOKEN.pattern}|\n")
_LETTERS = re.compile(r"[^\W\d_][\w&'’:-]+")
_OPENERS = frozenset('.!?…:\n"“”„«»–—-*•')  # a capital after one of these does not mark a name


class Word(NamedTuple):
    """A noun, a name or an adjective."""

    form: str
    lemma: str  # in lower case
    rarity: float
    noun: bool
    name: bool
    known: bool
    attribute: bool  # a noun that may modify the next one, as a genitive does


@dataclass(slots=True)
class Candidate:
    words: tuple[Word, ...]  # of one occurrence
    first: int  # the number of its token
    count: int = 0


def candidates(text: str, language: str) -> dict[Lemmas, Candidate]:
    """Return the candidate phrases, keyed by their lemmas."""
    found: dict[Lemmas, Candidate] = {}
    phrase: tuple[Word, ...] = ()
    tokens = [".", *_TOKEN.findall(text), "."]
    # A word in capitals is an acronym if it somewhere has no neighbour in capitals.
    triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
    acronyms = {b for a, b, c in triples if b[:2].isupper() and not (a.isupper() or c.isupper())}
    for position, (before, token) in enumerate(pairwise(tokens)):
        word = _word(token, before in _OPENERS and not token.islower(), token in acronyms, language)
        if word is None:
            phrase = ()
            continue
        joined = phrase and _modifies(phrase[-1], word, language)
        phrase = (*phrase[1 - LONGEST_PHRASE :], word) if joined else (word,)
        if word.noun:
            key: Lemmas = ()
            for part in reversed(phrase):
                key = (part.lemma, *key)
                if key not in found:
                    found[key] = Candidate(phrase[-len(key) :], position)
                elif found[key].words[0].name and not part.name:
                    found[key].words = phrase[-len(key) :]  # seen in lower case, so not a name
                found[key].count += 1
    return found


def _modifies(word: Word, head: Word, language: str) -> bool:
    if word.lemma == head.lemma:
        return False
    if word.name and head.name:
        return word.attribute or word.form.lower() == word.lemma
    if word.noun:
        return word.attribute and not head.name
    if ENDINGS[language].cases:
        return agrees(word.form, head.form, language)
    # A Swedish adjective would have to change with its noun.
    return language == "en" or head.form.lower() == head.lemma


@lru_cache(maxsize=1 << 16)
def _word(token: str, starts_sentence: bool, is_acronym: bool, language: str) -> Word | None:
    form, known, endings = normalise_word(token), dictionary(language), ENDINGS[language]
    lower = form.lower()
    if len(form) > LONGEST_WORD or is_stop_word(lower, language) or not _LETTERS.fullmatch(form):
        return None
    entry = None if is_acronym and len(form) <= LONGEST_ACRONYM else known.get(lower)
    if entry and entry.islower() and (starts_sentence or form.isupper()) and form not in known:
        form = lower  # a common word, whatever its capitals
    name = form != lower
    base = (base_form([form], language) if name else entry or lemma(form, language)).lower()
    if is_stop_word(base, language) or (len(base) < 3 and not name):
        return None
    kind = "noun" if name and not starts_sentence else word_class(base, language)
    if kind == "other" and name and not entry:
        kind = "noun"
    elif kind == "verb" and word_class(lower, language) == "adjective":
        base, kind = lower, "adjective"  # a participle
    is_verb = not name and any(other in known for other in endings.verb_forms.apply(lower))
    if is_verb or kind not in ("noun", "adjective"):
        return None
    attribute = bool(endings.attribute.pattern.search(lower))
    return Word(form, base, rarity(base, language), kind == "noun", name, bool(entry), attribute)
