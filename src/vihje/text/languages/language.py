"""What the algorithms need to know of a language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    code: str
    name: str  # in English and lower case, as Snowball names its stemmers
    aliases: frozenset[str]  # other ways in which catalogues and people name it
    stop_words: frozenset[str]  # lemmas, and forms that the dictionary gets wrong
    abbreviations: frozenset[str]  # a full stop after one of these does not end a sentence
    conjunctions: frozenset[str]  # which may follow a hanging hyphen
    references: frozenset[str]  # headings of a bibliography
    keywords: frozenset[str]  # headings of an author's keywords
    genres: frozenset[str]  # prefixes of the words for kinds of thesis
    institutions: frozenset[str]  # words of a title page, or their last parts, that name a school
    compounds: bool = True  # whether compounds are written as one word


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
