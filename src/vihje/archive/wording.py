"""A document's words, and which of them are facts that no light edit would change."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from xxhash import xxh3_64_intdigest

from vihje.archive.cues import CREDITS, OUTLETS, SENSES
from vihje.archive.story import Source
from vihje.archive.terms import forms, known_language
from vihje.document import Document
from vihje.text.frequency import rarity
from vihje.text.spelling import legal_form
from vihje.text.tokens import WORD, plain

SAMPLE = 6  # hashes of a text's word triples, and as many of those around its names and figures
EVERYDAY = 0.6  # the rarity below which a capital at the start of a sentence marks no name
BREAK = re.compile(r"[\n|–—()©]|[.!?…]\W*\s|\s-\s")
LINE = re.compile(r"[\n©]|[.!?…]\W*\s")


class Wording:
    """A document's words, and then its title's."""

    def __init__(self, document: Document) -> None:
        self.document, self.source = document, Source.of(document)
        self.language = known_language(document.language)
        self.text = f"{document.text}\n{self.source.title or ''}"
        self.written = WORD.findall(document.text) or WORD.findall(self.text)  # a bare headline
        self.words = [plain(word).lower() for word in self.written]

    @cached_property
    def sketch(self) -> set[int]:
        """A few hashes, of which a copy will share some, and a notice on another firm fewer."""
        triples = zip(self.words, self.words[1:], self.words[2:], strict=False)
        hashes = [*map(_hash, triples)]
        named = {h for h, word in zip(hashes, self.written[1:], strict=False) if not word.islower()}
        whole = _hash([*self.words, self.source.title or ""])
        return {whole, _hash(self.words), *sorted({*hashes})[:SAMPLE], *sorted(named)[:SAMPLE]}

    @cached_property
    def spans(self) -> list[re.Match[str]]:
        return list(WORD.finditer(self.text))

    @cached_property
    def gaps(self) -> list[str]:
        """What comes before each word, and after the last."""
        between = (self.text[one.end() : other.start()] for one, other in pairwise(self.spans))
        return ["\n" + self.text[: self.spans[0].start()], *between, "\n"]

    @cached_property
    def known(self) -> frozenset[str]:
        return frozenset[str]().union(*(forms(w[0], self.language).whole for w in self.spans))

    @cached_property
    def named(self) -> set[int]:
        """The offsets within the names that analysis found."""
        found = [span for one in self.document.organisations or [] for span in one.mentions]
        found += [name for name in self.document.names or [] if name.type != "DATE"]
        pieces = ((span.start, self.text[span.start : span.end]) for span in found)
        return {start + word.start() for start, piece in pieces for word in WORD.finditer(piece)}

    def lemma(self, at: int) -> str:
        return forms(self.spans[at][0], self.language).lemma

    def fact(self, at: int) -> str | None:
        """What a word says, if it is one that no light edit would change."""
        word, lemma = self.spans[at][0], self.lemma(at)
        if word[0].isdigit():  # with its sign
            return "-" * self.gaps[at].endswith((" -", "−", " –")) + lemma
        is_everyday = word.islower() and not any(map(str.isdigit, word))
        if not is_everyday and at and word.istitle() and BREAK.search(self.gaps[at]):
            is_everyday = rarity(lemma, self.language) < EVERYDAY
        if is_everyday and self.spans[at].start() not in self.named:
            return SENSES.get(word.lower()) or SENSES.get(lemma)
        return lemma

    def sentences(self, start: int, end: int) -> range:
        """Some words, and the rest of the sentences that they begin and end in."""
        while not BREAK.search(self.gaps[start]):
            start -= 1
        while not BREAK.search(self.gaps[end]):
            end += 1
        return range(start, end)

    def news(self, body: Sequence[int], other: "Wording") -> Iterator[bool]:
        """For each aside with a name or a figure that the other lacks: whether it is on a firm."""
        asides = sorted(set(range(len(self.spans))).difference(body))
        lines = [*accumulate(bool(LINE.search(gap)) for gap in self.gaps)]
        firms = {
            span.start
            for one in self.document.organisations or []
            if one.code or (one.sentiment and one.sentiment.label == "negative")
            for span in one.mentions
        }
        for _, group in groupby(asides, lines.__getitem__):
            places = list(group)
            words = [self.spans[at][0] for at in places]
            new = [at for at in places if self._is_new(at, other)]
            has_form = any(legal_form(word, self.language) for word in words)
            if new and "©" not in self.gaps[places[0]] and (has_form or not self.is_credit(words)):
                yield has_form or any(self.spans[at].start() in firms for at in new)

    def _is_new(self, at: int, other: "Wording") -> bool:
        word = self.spans[at][0]
        is_absent = other.known.isdisjoint(forms(word, self.language).whole)
        return is_absent and not word.islower() and self.fact(at) is not None

    def is_credit(self, words: Sequence[str]) -> bool:
        lower = [word.lower().replace("-", "") for word in words]
        own = {word for word in WORD.findall((self.source.name or "").lower()) if len(word) > 2}
        return len(words) <= 15 and (lower[0] in CREDITS or not (OUTLETS | own).isdisjoint(lower))


def _hash(words: Sequence[str]) -> int:
    return xxh3_64_intdigest(" ".join(words).encode()) >> 16  # six bytes in the file
