"""Words, tokens and sentences, with offsets into the text exactly as given."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from vihje.text.languages import CONJUNCTIONS, LANGUAGES
from vihje.text.sharing import batch_cached

# Combining marks, soft hyphens and zero-width joiners belong to the word around them.
_INVISIBLE = "\u00ad\u200b-\u200d\u2060\ufeff"
_SIGN = r"[#+](?<=[A-Za-z].)(?:\+|(?!\w))"  # tells "C#" and "C++" from "C"
_LETTERS = rf"[^\W_][\w\u0300-\u036f{_INVISIBLE}]*+(?:{_SIGN})?+"
_CONJUNCTION = "|".join(sorted(CONJUNCTIONS))
# A word that goes on in the next line, unlike the first of "sosiaali-\nja terveysala".
_LINE_BREAK = rf"(?:[-\u2010\ufffe]|(?<=\u00ad))\r?\n(?!(?:{_CONJUNCTION})\b)(?=[a-zà-ž])"
_JOINER = rf"[-\u2010\u2011'’&]|:(?=[a-zäö0-9])|(?<=\d)[.,](?=\d)|{_LINE_BREAK}"

WORD = re.compile(rf"{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*+")
TOKEN = re.compile(rf"{WORD.pattern}|\.{{2,}}|[^\s{_INVISIBLE}]")
_REMOVED = re.compile(rf"[-\u2010\ufffe]?\r?\n|[{_INVISIBLE}]")
_SENTENCE_END = re.compile(
    r"""(?<![.!?…])(?P<stop>[.!?…]++)["”’»)\]]*+\s++(?=[-–—"“”„«»'(\[ ]{0,4}(?P<next>\w))"""
    r"|\n[^\S\n]*+\n\s*+"  # an empty line
    r"|(?<![-,;\s])[^\S\n]*+\n(?=[-–•*#]|[A-ZÅÄÖÕÜŠŽ])"  # a heading or a list item, perhaps
)
WRAPPED_LINE = range(60, 121)  # the length of a line that was broken to fit the page


def normalise_word(word: str) -> str:
    """A word as a dictionary has it: composed, and without soft hyphens or line breaks."""
    if word.isascii() and "\n" not in word:
        return word
    return unicodedata.normalize("NFKC", _REMOVED.sub("", word)).replace("\u2010", "-")


@batch_cached
def words_of(text: str) -> list[str]:
    return WORD.findall(text)


@batch_cached
def word_matches(text: str) -> list[re.Match[str]]:
    """The same words with their offsets, which take three times as long to find."""
    return [*WORD.finditer(text)]


@batch_cached
def tokens(text: str) -> list[tuple[int, int]]:
    """The offsets of words and punctuation. `UPM:n`, `linja-auto` and `3,5` are one token each."""
    return [*map(re.Match.span, TOKEN.finditer(text))]


def covering(spans: Sequence[tuple[int, int]], start: int, end: int) -> slice:
    """Return the slice of the tokens that overlap a range of characters."""
    return slice(
        bisect_right(spans, start, key=lambda span: span[1]),
        bisect_left(spans, end, key=lambda span: span[0]),
    )


@batch_cached
def sentences(text: str, language: str) -> list[tuple[int, int]]:
    """The offsets of sentences, without the space around them."""
    spans, start = [], 0
    for end in (*_sentence_ends(text, language), len(text)):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def sentence_tokens(text: str, language: str) -> Iterator[list[tuple[int, int]]]:
    """The tokens of each sentence that has any."""
    spans = tokens(text)
    return filter(None, (spans[covering(spans, *span)] for span in sentences(text, language)))


def _sentence_ends(text: str, language: str) -> Iterator[int]:
    for match in _SENTENCE_END.finditer(text):
        before = text[max(match.start() - WRAPPED_LINE.stop, 0) : match.start()]
        if match[0].count("\n") > 1:
            yield match.end()
        elif not match["stop"]:
            if len(before.rpartition("\n")[2]) not in WRAPPED_LINE:
                yield match.end()
        elif not match["next"].islower() and not (
            match["stop"] == "." and _is_abbreviated(before, match["next"], language)
        ):
            yield match.end()


def _is_abbreviated(before: str, following: str, language: str) -> bool:
    word = "".join(before.split()[-1:]).lstrip("([")
    initial = len(word) == 1 and word.isupper()
    ordinal = word.isdigit() and (len(word) <= 2 or following.isdigit())
    return initial or ordinal or word.lower() in LANGUAGES[language].abbreviations
