"""Finding concepts by what a person types: a label in any language, a notation or a URI."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from vihje.text.languages import LANGUAGES
from vihje.text.morphology import lemma
from vihje.text.normalise import label_key, normalise
from vihje.vocabulary.concepts import UNTAGGED, Concept, Vocabulary

# The score of each way to match. The last four also depend on how much of the label matches.
EXACT, OTHER_CASE, INFLECTED, RESPELLED = 1.0, 0.98, 0.9, 0.85
TYPO, PREFIX, WORDS, INFIX = 0.75, 0.6, 0.4, 0.2
PREFERRED, ALTERNATIVE, REPLACED = 1.0, 0.96, 0.95  # weights, by the kind of label
MAX_QUERY_LENGTH = 300  # characters of a query that are read
DIACRITICS = re.compile("[\u0300-\u036f\u00ad]")
QUALIFIER = re.compile(r" \(.*\)$")


@dataclass(frozen=True)
class Hit:
    concept: Concept
    score: float  # from 0 to 1
    matched: str  # the label, notation or URI, which may be that of a replaced concept
    language: str  # of that label
    certain: bool = False  # the query is a whole label of this concept, and no other ties


class _Entry(NamedTuple):
    key: str
    label: str
    language: str
    row: int
    weight: float


class Search:
    """A search index of a vocabulary. Build it once, and call it from any thread."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._entries = sorted(
            _Entry(_key(label), label, language, row, weight)
            for concept in vocabulary
            for row in vocabulary.current[concept.uri]
            for label, language, weight in _labels(concept)
        )
        self._keys = [entry.key for entry in self._entries]
        # One string is several times quicker to look through than a list of them.
        self._text = "\n".join(self._keys)
        self._ends = list(accumulate(len(key) + 1 for key in self._keys))
        self._languages = {entry.language for entry in self._entries}

    def __call__(
        self,
        query: str,
        limit: int = 10,
        language: str | None = None,
        among: Callable[[Concept], bool] | None = None,
    ) -> list[Hit]:
        """Return the best current concepts. `language` breaks ties and serves untagged labels."""
        query, language = normalise(query[:MAX_QUERY_LENGTH]), language or "fi"
        scored = sorted(
            (-round(score * entry.weight, 3), entry.language != language, len(entry.key), entry)
            for score, entry in self._matches(query, language)
        )
        best: dict[int, Hit] = {}
        for negated, *_, entry in scored:
            if len(best) > limit:  # the extra hit shows whether the first is tied
                break
            concept = self.vocabulary[entry.row]
            if entry.row not in best and (among is None or among(concept)):
                best[entry.row] = Hit(concept, -negated, entry.label, entry.language)
        hits = [*best.values()]
        to_beat = max([INFLECTED, *(hit.score for hit in hits[1:])])
        return [replace(hit, certain=hit.score > to_beat) for hit in hits[:limit]]

    def _matches(self, query: str, default: str) -> Iterator[tuple[float, _Entry]]:
        uri = query.strip("<>")
        # A browser's address bar shows https, whatever the URI has.
        for spelling in uri, uri.replace("https:", "http:", 1):
            for row in self.vocabulary.current.get(spelling, ()):
                weight = PREFERRED if self.vocabulary.uris[row] == spelling else REPLACED
                yield EXACT, _Entry("", spelling, UNTAGGED, row, weight)
        if key := _key(query):
            yield from ((_prefix_score(query, key, entry), entry) for entry in self._prefixed(key))
            yield from ((INFLECTED, entry) for entry in self._inflected(query, default))
        if len(key) > 2:
            base = _key(_lemmas(query, default)) if default in LANGUAGES else key
            for form in {key, base} if len(base) > 2 else {key}:
                yield from self._containing(form)
        if len(key) > 3 and not key[0].isdigit():  # a notation one digit off is another class
            yield from self._misspelled(key)

    def _prefixed(self, key: str) -> list[_Entry]:
        start, end = (bisect_left(self._keys, bound) for bound in (key, key + "\U0010ffff"))
        return self._entries[start:end]

    def _inflected(self, query: str, default: str) -> Iterator[_Entry]:
        """Match by lemmas. Only labels that share the first two letters are lemmatised."""
        for tag in self._languages:
            if (language := tag or default) in LANGUAGES:
                lemmas = _lemmas(query, language)
                start, spaces = _key(lemmas)[:2], _key(query).count(" ")
                for entry in self._prefixed(start) if len(start) == 2 else ():
                    alike = entry.language == tag and entry.key.count(" ") == spaces
                    if alike and _lemmas(entry.label, language) == lemmas:
                        yield entry

    def _containing(self, key: str) -> Iterator[tuple[float, _Entry]]:
        """Match labels that have all the words, in any order, as word prefixes or in compounds."""
        words = key.split()
        longest = max(words, key=len)
        for match in re.finditer(f"{re.escape(longest)}.*", self._text):
            entry = self._entries[bisect_right(self._ends, match.start())]
            if all(word in entry.key for word in words):
                starts = all(f" {word}" in f" {entry.key}" for word in words)
                yield _partial_score(WORDS if starts else INFIX, key, entry), entry

    def _misspelled(self, key: str) -> Iterator[tuple[float, _Entry]]:
        from rapidfuzz import distance, process

        scorer, allowed = distance.OSA.distance, 1 if len(key) < 8 else 2
        found = process.extract(key, self._keys, scorer=scorer, score_cutoff=allowed, limit=None)
        for _, edits, at in found:
            yield TYPO * (1 - edits / len(key)), self._entries[at]


def _labels(concept: Concept) -> Iterator[tuple[str, str, float]]:
    main, other = (REPLACED, REPLACED) if concept.deprecated else (PREFERRED, ALTERNATIVE)
    if concept.notation:
        yield concept.notation, UNTAGGED, main
    yield from ((label, language, main) for language, label in concept.preferred.items())
    for language, labels in (*concept.alternative.items(), *concept.hidden.items()):
        yield from ((label, language, other) for label in labels)


def _key(label: str) -> str:
    """Drop case, accents and punctuation, but keep the marks that distinguish C# from C++."""
    letters = DIACRITICS.sub("", unicodedata.normalize("NFKD", label.casefold()))
    return " ".join(re.findall(r"\w+[#+]*", letters))


@lru_cache(1 << 18)
def _lemmas(label: str, language: str) -> str:
    return " ".join(lemma(word, language).lower() for word in label.split())


def _prefix_score(query: str, key: str, entry: _Entry) -> float:
    """The score of a label that begins as the query does."""
    if entry.key == key and label_key(entry.label) == label_key(query):
        return EXACT if entry.label == query else OTHER_CASE
    if entry.key == key or label_key(QUALIFIER.sub("", entry.label)) == label_key(query):
        return RESPELLED
    return _partial_score(PREFIX, key, entry)


def _partial_score(floor: float, key: str, entry: _Entry) -> float:
    return floor + 0.2 * min(len(key) / len(entry.key), 1)
