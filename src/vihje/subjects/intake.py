"""Reads a training corpus once, keeping numbers for all of it and the words of a sample."""

import heapq
import logging
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from vihje.document import Document, Subject, batches
from vihje.errors import VihjeError, choose
from vihje.formats.corpus import Corpus
from vihje.learning.arrays import Integers
from vihje.learning.sparse import Csr
from vihje.progress import track
from vihje.subjects.examples import Examples
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.passages import own_words
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES, language_code
from vihje.text.words import WordBatch, hashed
from vihje.vocabulary import Vocabulary

log = logging.getLogger(__name__)
LARGE = 100_000, 30_000_000  # documents or characters, from which letter sequences do not pay
SAMPLE = 15_000, 3_000_000  # documents and words that are enough for the ranker
FOLDS = 5


class Probe(NamedTuple):
    """A document of the sample. The highest hashes are a fair one, and keep copies together."""

    hash: int
    row: int
    words: list[str]
    text: str


class Intake:
    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, language: str | None) -> None:
        self._corpus, self._vocabulary = corpus, vocabulary
        self._unknown: Counter[str] = Counter()
        self._unused = 0
        rest = iter(track(corpus, "Reading"))
        first = next(batches(rest, *LARGE))
        following = list(islice(rest, 1))
        self._documents = chain(iter(first), following, rest)
        if not language:
            some = first[:: len(first) // 200 + 1]
            language = Counter(d.language or identify(d.text) for d in some).most_common(1)[0][0]
        self.language = choose("language", language_code(language), LANGUAGES).code
        self.small = not following
        self.texts: dict[int, str] = {}  # of the sample by row, once it has been read

    def read(
        self, labels: LexicalModel | None
    ) -> tuple[Examples, list[tuple[Integers, WordBatch]]]:
        """All the examples, and the rows and words of each fold to hold out in turn."""
        parts: list[Examples] = []
        sample: list[Probe] = []
        count = size = floor = 0
        for batch in batches(self._documents, 5000, 500_000):
            if not (usable := list(self._usable(batch))):
                continue
            documents, texts, concepts = zip(*usable, strict=True)
            names = [str(document.id) for document in documents]
            subjects = Csr.from_lists(concepts, len(self._vocabulary))
            parts.append(Examples.of(WordBatch.of(texts, self.language), subjects, names, labels))
            for row, (document, words, _) in enumerate(usable, count):
                if (key := hashed(" ".join(words).lower())) > floor:
                    heapq.heappush(sample, Probe(key, row, words, document.titled_text))
                    size += len(words)
            count += len(texts)
            while len(sample) > SAMPLE[0] or (size > SAMPLE[1] and len(sample) > 1):
                dropped = heapq.heappop(sample)
                floor, size = dropped.hash, size - len(dropped.words)
        self._report(count)
        self.texts = {probe.row: probe.text for probe in sample}
        return Examples.stacked(parts), list(self._folds(sample, count))

    def _usable(self, batch: list[Document]) -> Iterator[tuple[Document, list[str], list[int]]]:
        for document in batch:
            words = own_words(document.titled_text, self.language)
            rows = {row for subject in document.subjects or () for row in self._resolve(subject)}
            if words and rows:
                yield document, words, sorted(rows)
            else:
                self._unused += 1

    def _resolve(self, subject: Subject) -> list[int]:
        if not (rows := self._vocabulary.resolve(subject)):
            self._unknown[subject.uri or subject.label or ""] += 1
        return rows

    def _folds(self, sample: list[Probe], count: int) -> Iterator[tuple[Integers, WordBatch]]:
        folds = -(-FOLDS * len(sample) // count)
        for fold in range(folds):
            probes = [probe for probe in sample if probe.hash % folds == fold]
            if 0 < len(probes) < count:
                words = WordBatch.of((probe.words for probe in probes), self.language)
                yield np.array([probe.row for probe in probes]), words

    def _report(self, count: int) -> None:
        unknown = ", ".join(repr(name) for name, _ in self._unknown.most_common(3))
        if not count:
            where = ", ".join(map(str, self._corpus.paths)) or "The corpus"
            hint = f" (it names {unknown})" if unknown else ""
            raise VihjeError(
                f"{where}: no document has both text and a subject of the vocabulary{hint}. "
                "Check --vocab, and that a column 'subjects' has URIs, or labels with ; between."
            )
        if unknown:
            message = "Unknown concepts, left out: %d (uses: %d), such as %s."
            log.warning(message, len(self._unknown), self._unknown.total(), unknown)
        if self._unused:
            log.warning("Documents with no text or no known subject, left out: %d.", self._unused)
