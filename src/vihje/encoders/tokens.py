"""A text as the words and punctuation that the networks classify."""

from collections.abc import Sequence
from typing import NamedTuple

from vihje.text.morphology import LONGEST_WORD
from vihje.text.sharing import batch_cached
from vihje.text.tokens import sentence_tokens, tokens

Words = Sequence[str]
STOPS = ".!?…"


class Tokens(NamedTuple):
    words: list[str]
    spans: list[tuple[int, int]]


@batch_cached
def tokenize(text: str) -> Tokens:
    """Tokenise. A zero-width full stop ends each heading or list item, and replaces long words."""
    spans: list[tuple[int, int]] = []
    # Languages differ in their abbreviations, but those have a full stop already.
    for sentence in sentence_tokens(text, "fi") if "\n" in text else [tokens(text)]:
        start = sentence[0][0] if spans else 0
        if spans and text[spans[-1][0]] not in STOPS and "\n" in text[spans[-1][1] : start]:
            spans.append((start, start))
        spans += sentence
    spans = [(start, end if end - start <= LONGEST_WORD else start) for start, end in spans]
    return Tokens([text[start:end] or "." for start, end in spans], spans)


def sentence_starts(words: Words) -> list[int]:
    """Where a sentence surely begins. A stop after a short word may end an initial or a number."""
    stops = (at for at in range(1, len(words) - 1) if words[at][0] in STOPS)
    return [at + 1 for at in stops if len(words[at - 1]) > 3 and words[at + 1][0].isupper()]
