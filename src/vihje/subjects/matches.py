"""What a concept's label matches say of it: how many, how close, how early and how contested."""

import numpy as np

from vihje.learning.arrays import Floats, Integers, concat_ranges, diff, run_starts
from vihje.subjects.candidates import Candidates
from vihje.text.phrases import Matches
from vihje.text.words import MatchType, WordBatch

STRENGTH = np.array([1, 0.6, 0.4, 0.3])  # by MatchType
LONG = 300  # words, past which a text's mere length must not make every label look frequent


def summarise(
    words: WordBatch, cells: Integers, matches: Matches, label_features: Floats
) -> Candidates:
    """A row for each cell, from matches in the order of their cells and places."""
    phrase, start, end, fit = matches
    first = np.flatnonzero(run_starts(cells))
    last = np.append(first, len(cells))[1:] - 1
    texts = words.texts[start]
    place, length = start - words.indptr[texts], diff(words.indptr)[texts]

    rivals, inside = _contest(matches, len(words.words))
    capital = np.array([words.words[at][0].isupper() for at in start.tolist()], np.bool_)
    strength = STRENGTH[fit] * np.where(inside, 0.4, 1)
    early = strength / np.sqrt(1 + place / 10)
    sums = np.add.reduceat(
        np.column_stack([*(fit == f for f in MatchType), strength, early]), first
    )
    sums *= np.minimum(1, LONG / length[first])[:, None] ** 0.5
    shares = np.add.reduceat(np.column_stack([inside, capital, np.log1p(rivals)]), first)

    closest = label_features[phrase[np.lexsort((start - end, fit, cells))[first]]]
    salience = np.log1p(sums[:, -1]) * closest[:, 0]  # early and often, times the label's rarity
    highest = np.full(len(words), 1e-6)
    np.maximum.at(highest, texts[first], salience)
    columns = [
        np.ones(len(first)),
        np.log1p(sums),
        shares / (last - first + 1)[:, None],
        np.log1p(place[first]),
        place[first] / length[first],
        (place[last] - place[first]) / length[first],
        closest,
        salience,
        salience / highest[texts[first]],
    ]
    return Candidates.of(cells[first], columns)


def _contest(matches: Matches, size: int) -> tuple[Integers, Integers]:
    """For each match, how many concepts claim its first word, and whether a longer label does."""
    whole = matches.fit <= MatchType.STEM
    starts, lengths = matches.start[whole], (matches.end - matches.start)[whole]
    longest = np.zeros(size, np.int64)
    np.maximum.at(longest, concat_ranges(starts, lengths), np.repeat(lengths, lengths))
    rivals = np.bincount(starts, minlength=size)[matches.start]
    return rivals, longest[matches.start] > matches.end - matches.start
