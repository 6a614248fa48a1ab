"""Whether two documents tell one story. A wrong merge loses news, so doubt keeps them apart.

The texts are aligned word by word. They must mostly agree, and have the same facts in the same
order: names, figures, and words such as `not` or `fell`. Whole lines that only one has are asides,
which may be a byline or a footer, but never another company.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import timedelta
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby, pairwise

from xxhash import xxh3_64_intdigest

from vihje.archive.cues import CREDITS, OUTLETS, SENSES
from vihje.archive.story import Source
from vihje.archive.terms import forms, known_language
from vihje.document import Document
from vihje.text.frequency import rarity
from vihje.text.spelling import legal_form
from vihje.text.tokens import WORD, plain

SAMPLE = 6  # hashes of a text's word triples, and as many of those around its names and figures
RECENT = timedelta(days=14)  # the same words after this are a new notice
ALIGNED = 10_000  # words; longer texts are copies only if every word is the same
RUN = 4  # words in a row, which are no coincidence
EDITED, SHARED = 0.12, 0.5  # the most of the common part that may differ, and its least share
EVERYDAY = 0.6  # the rarity below which a capital at the start of a sentence marks no name
BREAK = re.compile(r"[\n|–—()©]|[.!?…]\W*\s|\s-\s")
LINE = re.compile(r"[\n©]|[.!?…]\W*\s")
Run = tuple[int, int, int]  # the first word in one text and in the other, and how many agree


class Wording:
    """A document's words, and then its title's."""

    def __init__(self, document: Document) -> None:
        self.document, self.source = document, Source.of(document)
        self.language = known_language(document.language)
        self.text = f"{document.text}\n{self.source.title or ''}"
        self.written = WORD.findall(document.text)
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
        return {
            word.start()
            for span in found
            for word in WORD.finditer(self.text, span.start, span.end)
        }

    def fact(self, at: int) -> str | None:
        """What a word says, if it is one that no light edit would change."""
        word, lemma = self.spans[at][0], forms(self.spans[at][0], self.language).lemma
        if word[0].isdigit():  # with its sign
            return "-" * self.gaps[at].endswith((" -", "−", " –")) + lemma
        is_everyday = word.islower() and not any(map(str.isdigit, word))
        if not is_everyday and at and word.istitle() and BREAK.search(self.gaps[at]):
            is_everyday = rarity(lemma, self.language) < EVERYDAY
        if is_everyday and self.spans[at].start() not in self.named:
            return SENSES.get(word.lower()) or SENSES.get(lemma)
        return lemma

    def body(self, start: int, end: int) -> range:
        """Some words, and the rest of the sentences that they begin and end in."""
        while not BREAK.search(self.gaps[start]):
            start -= 1
        while not BREAK.search(self.gaps[end]):
            end += 1
        return range(start, end)

    def news(self, asides: Sequence[int], other: "Wording") -> Iterator[bool]:
        """For each aside with a name or a figure that the other lacks: whether it is on a firm."""
        number = 0

        def line(at: int) -> int:
            nonlocal number
            number += bool(LINE.search(self.gaps[at]))
            return number

        firms = {
            span.start
            for one in self.document.organisations or []
            if one.code or (one.sentiment and one.sentiment.label == "negative")
            for span in one.mentions
        }
        for _, group in groupby(asides, line):
            places = list(group)
            words = [self.spans[at][0] for at in places]
            new = [at for at in places if self._is_new(at, other)]
            has_form = any(legal_form(word, self.language) for word in words)
            if new and "©" not in self.gaps[places[0]] and (has_form or not self._is_credit(words)):
                yield has_form or any(self.spans[at].start() in firms for at in new)

    def _is_new(self, at: int, other: "Wording") -> bool:
        word = self.spans[at][0]
        is_absent = other.known.isdisjoint(forms(word, self.language).whole)
        return is_absent and not word.islower() and self.fact(at) is not None

    def _is_credit(self, words: Sequence[str]) -> bool:
        lower = [word.lower().replace("-", "") for word in words]
        own = {word for word in WORD.findall((self.source.name or "").lower()) if len(word) > 2}
        return len(words) <= 15 and (lower[0] in CREDITS or not (OUTLETS | own).isdisjoint(lower))


def alignment(old: Wording, new: Wording) -> list[Run] | None:
    """The runs of words that two documents share, if they tell one story."""
    then, now = old.source.moment, new.source.moment
    if not (old.words and new.words) or (then and now and abs(now - then) > RECENT):
        return None
    runs = [(0, 0, len(old.words))] if old.words == new.words else _runs(old.words, new.words)
    return runs if runs and _agree(old, new, runs) else None


def _runs(old: list[str], new: list[str]) -> list[Run]:
    if max(len(old), len(new)) > ALIGNED:
        return []
    runs: list[Run] = [*SequenceMatcher(None, old, new).get_matching_blocks()]
    long = [at for at, run in enumerate(runs) if run[2] >= RUN]
    return runs[long[0] : long[-1] + 1] if long else []


def _agree(old: Wording, new: Wording, runs: Sequence[Run]) -> bool:
    shared = sum(run[2] for run in runs)
    facts, news, edits = [], [], []
    for side, (own, other) in enumerate([(old, new), (new, old)]):
        body = set(own.body(runs[0][side], runs[-1][side] + runs[-1][2]))
        for before, after in pairwise(runs):
            lone = range(before[side] + before[2], after[side])
            if len(lone) >= RUN and before[1 - side] + before[2] == after[1 - side]:
                body.difference_update(lone)  # a sentence that the other has cut
        facts.append([*filter(None, map(own.fact, sorted(body)))])
        news.append([*own.news([at for at in range(len(own.spans)) if at not in body], other)])
        edits.append(len(body) - shared)
    return (
        shared >= SHARED * max(len(old.words), len(new.words))
        and max(edits) <= EDITED * shared
        and facts[0] == facts[1]
        and not all(news)
        and not any(news[0] + news[1])
    )


class Shift:
    """From offsets in a copy to those in the story's own text."""

    def __init__(self, old: Wording, new: Wording, runs: Sequence[Run]) -> None:
        pairs = [(old.spans[a + n], new.spans[b + n]) for a, b, size in runs for n in range(size)]
        self._starts = [theirs.start() for _, theirs in pairs]
        self._shifts = [ours.start() - theirs.start() for ours, theirs in pairs]

    def __call__(self, offset: int) -> int:
        return offset + self._shifts[max(bisect_right(self._starts, offset) - 1, 0)]


def _hash(words: Sequence[str]) -> int:
    return xxh3_64_intdigest(" ".join(words).encode()) >> 16  # six bytes in the file
