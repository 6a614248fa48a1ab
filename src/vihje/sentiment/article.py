"""A document as words, sentences, and the passages around the mentions of its organisations."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from vihje.document import Document, Span
from vihje.errors import problem
from vihje.sentiment.mentions import locate, search
from vihje.text.identify import language_of
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import covering, sentence_tokens

BEFORE, AFTER = 1, 1  # the sentences around a mention's own that are read with it
LONGEST_SENTENCE = 80  # in words; text with no full stops is cut so


@dataclass(frozen=True)
class Article:
    language: str
    words: list[str]
    bounds: list[int]  # the word at which each sentence begins, and the end of the last
    sentences: list[Span | None]  # None in a title, which has no offsets in the text
    mentions: list[list[slice]]  # of the words, for each organisation

    @classmethod
    def of(cls, document: Document) -> Self:
        language = _language(document)
        text, organisations = document.titled_text, document.organisations or []
        title = len(text) - len(document.text)
        spans: list[tuple[int, int]] = []
        bounds, quoted = [0], []
        for sentence in _sentences(text, language):
            start, end = sentence[0][0], sentence[-1][1]
            quoted.append(
                Span(start - title, end - title, text[start:end]) if start >= title else None
            )
            # A heading gets a full stop of no width, or it would run into the next line.
            spans += sentence + [(end, end)] * text[end - 1].isalnum()
            bounds.append(len(spans))
        places = [
            [(start + title, end + title) for start, end in found]
            for found in locate(document.text, organisations, language)
        ]
        if title:
            places = [*map(list.__add__, search(text[:title], organisations, language), places)]
        words = [text[start:end] or "." for start, end in spans]
        return cls(language, words, bounds, quoted, [_covering(spans, each) for each in places])

    def sentence_of(self, word: int) -> int:
        return bisect_right(self.bounds, word) - 1

    def passages(self) -> list[slice]:
        """The stretches of words that are worth reading. One serves all the organisations in it."""
        passages: list[slice] = []
        for mention in sorted((m for own in self.mentions for m in own), key=lambda m: m.start):
            start = self.bounds[max(self.sentence_of(mention.start) - BEFORE, 0)]
            end = self.bounds[
                min(self.sentence_of(mention.stop - 1) + 1 + AFTER, len(self.sentences))
            ]
            if passages and start < passages[-1].stop:
                start, end = passages[-1].start, max(end, passages.pop().stop)
            passages.append(slice(start, end))
        return passages


def _language(document: Document) -> str:
    """The analyzer has told it already, but training data may come without."""
    language = language_of(document)
    if language not in LANGUAGES:
        remedy = f"Give text in one of {', '.join(LANGUAGES)}."
        raise problem(f"Document {document.id}", f"its language is {language!r}", remedy)
    return language


def _sentences(text: str, language: str) -> Iterator[list[tuple[int, int]]]:
    for spans in sentence_tokens(text, language):
        for start in range(0, len(spans), LONGEST_SENTENCE):
            yield spans[start : start + LONGEST_SENTENCE]


def _covering(spans: Sequence[tuple[int, int]], mentions: Sequence[tuple[int, int]]) -> list[slice]:
    """Mentions grow to whole words."""
    covered = (covering(spans, *mention) for mention in mentions)
    return [words for words in covered if words.start < words.stop]
