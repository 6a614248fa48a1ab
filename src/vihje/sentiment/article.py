"""A document as words and sentences, with the places where its organisations are mentioned."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Self

from vihje.document import Document, Span
from vihje.errors import problem
from vihje.sentiment.mentions import Offsets, locate
from vihje.text.identify import language_of
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import covering, sentence_tokens

LONGEST_SENTENCE = 80  # in words; text without full stops is cut at this length


@dataclass(frozen=True)
class Article:
    text: str  # begins with the title, if there is one
    language: str
    words: list[str]
    spans: list[Offsets]  # of the words in the text
    bounds: list[int]  # the index of each sentence's first word, and then the word count
    mentions: list[list[slice]]  # for each organisation, its mentions as slices of `words`

    @classmethod
    def of(cls, document: Document) -> Self:
        text, language = document.text, language_of(document)
        if language not in LANGUAGES:
            remedy = f"Give text in one of {', '.join(LANGUAGES)}."
            raise problem(f"Document {document.id}", f"its language is {language!r}", remedy)
        spans: list[Offsets] = []
        bounds = [0]
        for sentence in sentence_tokens(text, language):
            for first in range(0, len(sentence), LONGEST_SENTENCE):
                spans += sentence[first : first + LONGEST_SENTENCE]
                # A heading gets a full stop of no width, or it would run into the next line.
                end = spans[-1][1]
                spans += [(end, end)] * text[end - 1].isalnum()
                bounds.append(len(spans))
        mentions = [
            [words for words in (covering(spans, *at) for at in own) if words.start < words.stop]
            for own in locate(text, document.organisations or [], language)
        ]
        words = [text[start:end] or "." for start, end in spans]
        return cls(text, language, words, spans, bounds, mentions)

    def sentence_of(self, word: int) -> int:
        return bisect_right(self.bounds, word) - 1

    def quote(self, sentence: int) -> Span:
        first, stop = self.bounds[sentence : sentence + 2]
        start, end = self.spans[first][0], self.spans[stop - 1][1]
        return Span(start, end, self.text[start:end])
