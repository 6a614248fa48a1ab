"""A training corpus as numbers: features and subjects of every document, and folds of a sample."""

import heapq
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple, Self

import numpy as np

from vihje.document import Document, batches
from vihje.errors import VihjeError, choose
from vihje.formats.corpus import Corpus
from vihje.learning.arrays import Floats, Integers, unique
from vihje.learning.sparse import Csr
from vihje.progress import track
from vihje.subjects import features
from vihje.subjects.features import Tfidf
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.passages import content_words
from vihje.text.identify import language_of
from vihje.text.languages import LANGUAGES, language_code
from vihje.text.words import MatchType, WordBatch, hash64
from vihje.vocabulary import Vocabulary

log = logging.getLogger(__name__)
LARGE = 100_000, 30_000_000  # documents or characters; a larger corpus gets no character n-grams
SAMPLE = 15_000, 3_000_000  # documents and words that are enough for the ranker
FOLDS = 5


class HashedDocument(NamedTuple):
    """Sorts by hash. The highest hashes form a random sample that keeps duplicates together."""

    hash: int
    row: int
    words: list[str]
    concepts: list[int]
    document: Document


class Fold(NamedTuple):
    """Documents to hold out."""

    rows: Integers
    texts: list[str]


@dataclass(frozen=True)
class TrainingSet:
    vocabulary: Vocabulary
    language: str
    lexical: LexicalModel | None
    counts: Csr  # each document's features
    gold: Csr  # its concepts
    matched: Csr  # the concepts whose labels it contains: 1 if gold, and otherwise 0
    ids: list[str]
    rows: Integers  # the documents that may be learned from
    folds: list[Fold]

    @classmethod
    def read(
        cls,
        corpus: Corpus,
        vocabulary: Vocabulary,
        language: str,
        *,
        labels: bool = True,
        char_ngrams: bool = False,
    ) -> Self:
        """Labels take seconds to compile. A large corpus never gets character n-grams."""
        documents = iter(track(corpus, "Reading"))
        first, more = next(batches(documents, *LARGE)), [*islice(documents, 1)]
        char_ngrams = char_ngrams and not more
        lexical = LexicalModel.of(vocabulary, language, char_ngrams) if labels else None
        examples = _examples(chain(first, more, documents), vocabulary, language, corpus)
        parts, ids, size, floor = [], [], 0, 0
        sample: list[HashedDocument] = []
        for batch in batches(examples, 5000, 75_000, size=lambda example: len(example.words)):
            words = WordBatch.of((example.words for example in batch), language)
            gold = Csr.from_lists([example.concepts for example in batch], len(vocabulary))
            parts.append((features.count(words, char_ngrams), gold, _matched(words, gold, lexical)))
            ids += [str(example.document.id) for example in batch]
            for example in (example for example in batch if example.hash > floor):
                heapq.heappush(sample, example)
                size += len(example.words)
            while len(sample) > SAMPLE[0] or (size > SAMPLE[1] and len(sample) > 1):
                dropped = heapq.heappop(sample)
                floor, size = dropped.hash, size - len(dropped.words)
        counts, gold, matched = map(Csr.vstack, zip(*parts, strict=True))
        rows, folds = np.arange(len(ids)), [*_folds(sample, len(ids))]
        return cls(vocabulary, language, lexical, counts, gold, matched, ids, rows, folds)

    def without(self, fold: Fold) -> Self:
        rows = np.setdiff1d(self.rows, fold.rows, assume_unique=True)
        folds = [other for other in self.folds if other is not fold and len(other.rows) < len(rows)]
        return replace(self, rows=rows, folds=folds)

    @property
    def subjects(self) -> Csr:
        return self.gold.take(self.rows)

    def vectors(self) -> tuple[Tfidf, Csr]:
        counts = self.counts.take(self.rows)
        tfidf = Tfidf.fit(counts, min_df=1 if len(counts) < 500 else 2)
        return tfidf, tfidf.vectors(counts)

    def concept_stats(self) -> Floats:
        """For each concept, the columns that `ConceptStat` names."""
        matched, width, count = self.matched.take(self.rows), len(self.vocabulary), len(self.rows)
        uses = np.bincount(self.subjects.indices, minlength=width)
        matches = np.bincount(matched.indices, minlength=width)
        hits = np.bincount(matched.indices, matched.data, minlength=width)
        mean_precision = (hits.sum() + 1) / (matches.sum() + 10)
        columns = [
            np.log1p(uses * 1000 / count),
            uses == 0,
            np.log((hits + 0.5) / (matches + 0.5 / mean_precision)),
            np.log1p(matches * 1000 / count),
            (hits + 0.5) / (uses + 1),
        ]
        return np.column_stack(columns).astype(np.float16)


def corpus_language(corpus: Corpus, stated: str | None) -> str:
    """The stated language, or else that of most of the first documents."""
    if not stated:
        first = [*islice(corpus, 2000)]
        [(stated, _)] = Counter(map(language_of, first[:: len(first) // 200 + 1])).most_common(1)
    return choose("language", language_code(stated), LANGUAGES).code


def _examples(
    documents: Iterator[Document], vocabulary: Vocabulary, language: str, corpus: Corpus
) -> Iterator[HashedDocument]:
    """The documents that have both words and known subjects. The rest are reported at the end."""
    unknown: Counter[str] = Counter()
    count = unused = 0
    for document in documents:
        words, concepts = content_words(document.titled_text, language), set()
        for subject in filter(vocabulary.covers, document.subjects or ()):
            concepts.update(rows := vocabulary.resolve(subject))
            if not rows:
                unknown[subject.uri or subject.label or ""] += 1
        if words and concepts:
            yield HashedDocument(
                hash64(" ".join(words).lower()), count, words, sorted(concepts), document
            )
            count += 1
        else:
            unused += 1
    named = ", ".join(repr(name) for name, _ in unknown.most_common(3))
    if not count:
        where = ", ".join(map(str, corpus.paths)) or "The corpus"
        hint = f" (it names {named})" if named else ""
        raise VihjeError(
            f"{where}: no document has both text and a subject of the vocabulary{hint}. "
            "Check --vocab, and that a column 'subjects' has URIs, or labels with ; between."
        )
    if named:
        message = "Unknown concepts, left out: %d (uses: %d), such as %s."
        log.warning(message, len(unknown), unknown.total(), named)
    if unused:
        log.warning("Documents with no text or no known subject, left out: %d.", unused)


def _matched(words: WordBatch, gold: Csr, lexical: LexicalModel | None) -> Csr:
    cells: Integers = np.zeros(0, np.int64)
    if lexical:
        matches = lexical.phrases.find(words)
        cells = unique(lexical.cells(words, matches)[matches.match_type <= MatchType.STEM])
    return Csr.from_cells(cells, gold.at(cells), gold.shape)


def _folds(sample: Sequence[HashedDocument], count: int) -> Iterator[Fold]:
    """Split the sample into the fewest folds that are each at most a fifth of the corpus."""
    folds = -(-FOLDS * len(sample) // count)
    for fold in range(folds):
        held_out = [example for example in sample if example.hash % folds == fold]
        if 0 < len(held_out) < count:
            texts = [example.document.titled_text for example in held_out]
            yield Fold(np.array([example.row for example in held_out]), texts)
