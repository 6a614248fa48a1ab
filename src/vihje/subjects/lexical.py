"""The lexical source: concepts whose labels occur in a text or are similar to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, diff, run_starts, unique
from vihje.learning.sparse import Csr
from vihje.subjects import features
from vihje.subjects.candidates import Candidates, rank_features
from vihje.subjects.features import Tfidf
from vihje.subjects.matches import LONG, LabelFeature, form_keys, summarise
from vihje.text.frequency import rarity
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import analyse
from vihje.text.phrases import Matches, PhraseMatcher
from vihje.text.tokens import WORD
from vihje.text.words import WordBatch
from vihje.vocabulary.concepts import UNTAGGED, Concept, Vocabulary

QUALIFIER = re.compile(r"\s*\([^()]*\)|, .*")  # as in "kuusi (puu)" and "Langat, teollisuus"
MAX_SIMILAR = 10  # candidates whose labels only resemble the text
MAX_DF = 300  # a feature of more concepts than this is slow to look up, and tells little


@dataclass(frozen=True)
class LexicalModel:
    char_ngrams: bool  # whether texts are counted with character n-grams
    phrases: PhraseMatcher
    concepts: Integers  # of each phrase
    label_features: Floats  # of each phrase, by `LabelFeature`
    tfidf: Tfidf
    vectors: Csr  # for each feature, the concepts whose labels have it
    relations: Csr  # for each concept: the broader, the narrower and the related
    forms: Integers | None = None  # of each phrase, the key of its last word as it is written

    @classmethod
    def of(cls, vocabulary: Vocabulary, language: str, char_ngrams: bool) -> Self:
        """A replaced concept's labels lead to what replaces it."""
        labelled = [
            (row, label, preferred and not concept.deprecated)
            for concept in vocabulary
            for row in vocabulary.current[concept.uri]
            for label, preferred in labels_of(concept, language)
        ]
        bare = [QUALIFIER.sub("", label) or label for _, label, _ in labelled]
        label_features = [
            _label_features(*entry[1:], own, language)
            for entry, own in zip(labelled, bare, strict=True)
        ]
        texts: list[list[str]] = [[] for _ in range(len(vocabulary))]
        for row, label, _ in labelled:
            texts[row] += WORD.findall(label)
        counts = features.count(WordBatch.of(texts, language), char_ngrams)
        tfidf = Tfidf.fit(counts)
        vectors = tfidf.vectors(counts).transposed()
        vectors = vectors.where(vectors.lengths[vectors.rows] <= MAX_DF)
        related = [
            sorted({
                row
                for uri in (*concept.broader, *concept.narrower, *concept.related)
                for row in vocabulary.current.get(uri, ())
            })
            for concept in vocabulary
        ]  # fmt: skip
        return cls(
            char_ngrams,
            PhraseMatcher.of(bare, language),
            np.array([row for row, _, _ in labelled], np.int32),
            np.array(label_features, np.float16).reshape(-1, len(LabelFeature)),
            tfidf,
            vectors.quantised(),
            Csr.from_lists(related, len(vocabulary)).quantised(),
            form_keys(["".join(WORD.findall(label)[-1:]) for label in bare]),
        )

    def __len__(self) -> int:
        """The number of concepts."""
        return len(self.relations)

    def cells(self, words: WordBatch, matches: Matches) -> Integers:
        cells: Integers = words.texts[matches.start] * len(self) + self.concepts[matches.phrase]
        return cells

    def find(self, words: WordBatch) -> tuple[Integers, Matches]:
        """Label matches and their cells of text and concept, by cell and then by place."""
        matches = self.phrases.find(words)
        cells = self.cells(words, matches)
        places = cells * len(words.words) + matches.start
        order = np.lexsort((matches.match_type, places))
        # Of a concept's labels that match at one place, the closest is kept.
        order = order[run_starts(places[order])]
        return cells[order], Matches(*(column[order] for column in matches))

    def matched(self, words: WordBatch) -> Candidates:
        """The concepts whose labels the texts hold."""
        return summarise(words, *self.find(words), self.label_features, self.forms)

    def describe(self, words: WordBatch, counts: Csr) -> Candidates:
        """The lexical features of each concept whose label matches the text or is similar to it."""
        matched = self.matched(words)
        similar = self.tfidf.vectors(counts).matmul_topk(self.vectors, 4 * MAX_SIMILAR)
        cells = unique(np.concatenate([matched.cells, similar.head(MAX_SIMILAR).cells]))
        texts, concepts = np.divmod(cells, len(self))
        near = similar.head(2 * MAX_SIMILAR).matmul_topk(self.relations, 40)
        return Candidates.of(
            cells,
            matches=matched.at(cells),
            resemblance=rank_features(similar, cells),
            related_resemblance=near.at(cells) / np.sqrt(1 + self.relations.lengths[concepts]),
            log_length=np.log1p(np.minimum(diff(words.indptr), LONG))[texts],
        )


def labels_of(concept: Concept, language: str) -> Iterator[tuple[str, bool]]:
    """The labels to look for, and whether each is the preferred one."""
    if concept.preferred:
        yield concept.label(language), True
    for others in concept.alternative, concept.hidden:
        for label in (*others.get(language, ()), *others.get(UNTAGGED, ())):
            yield label, False


def _label_features(label: str, preferred: bool, bare: str, language: str) -> list[float]:
    words = WORD.findall(bare) or [""]
    analyses = [analyse(word, language) for word in words]
    rarities, head = [rarity(found.lemma, language) for found in analyses], analyses[-1]
    return [
        min(sum(rarities), 1),
        min(len(words), 4) - 1,
        np.log1p(len(bare)),
        preferred,
        label != bare,
        bare[:1].isupper(),
        bool(head.splits),
        head.lemma != words[-1].lower().replace("-", ""),
        head.lemma in LANGUAGES[language].stop_words,
    ]
