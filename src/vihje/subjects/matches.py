"""Features of a concept's label matches: their number, type, position and ambiguity."""

from enum import IntEnum
from operator import itemgetter

import numpy as np

from vihje.learning.arrays import Floats, Integers, Mask, concat_ranges, diff, run_starts
from vihje.subjects.candidates import Candidates
from vihje.text.phrases import Matches
from vihje.text.words import MatchType, WordBatch, hash64

STRENGTH = np.array([1, 0.6, 0.4, 0.3])  # by MatchType
LONG = 300  # words; in a longer text, match counts are damped


class LabelFeature(IntEnum):
    RARITY = 0
    EXTRA_WORDS = 1
    LOG_LENGTH = 2
    IS_PREFERRED = 3
    HAS_QUALIFIER = 4
    IS_CAPITALISED = 5
    IS_COMPOUND = 6
    IS_INFLECTED = 7  # a plural, mostly
    IS_STOP_WORD = 8


def summarise(
    words: WordBatch,
    cells: Integers,
    matches: Matches,
    label_features: Floats,
    forms: Integers | None,
) -> Candidates:
    """A row for each cell, from matches in the order of their cells and places."""
    phrase, start, end, match_type = matches
    first = np.flatnonzero(run_starts(cells))
    last = np.append(first, len(cells))[1:] - 1
    texts = words.texts[start]
    place, length = start - words.indptr[texts], diff(words.indptr)[texts]
    damping = np.minimum(1, LONG / length[first])[:, None] ** 0.5

    def log_sums(*values: Floats | Mask) -> Floats:
        sums = np.add.reduceat(np.column_stack(values), first, dtype=float)
        logs: Floats = np.log1p(sums * damping)
        return logs

    def means(*values: Floats | Mask) -> Floats:
        sums = np.add.reduceat(np.column_stack(values), first, dtype=float)
        return np.asarray(sums / (last - first + 1)[:, None])

    ambiguity, is_nested = _overlaps(matches, len(words.words))
    initials = map(itemgetter(0), [*words.words, " "])  # the blank pads both ends
    capitals = np.fromiter(map(str.isupper, initials), np.bool_)
    strength = STRENGTH[match_type] * np.where(is_nested, 0.4, 1)
    early = log_sums(strength / np.sqrt(1 + place / 10))[:, 0]
    closest = label_features[phrase[np.lexsort((start - end, match_type, cells))[first]]]
    salience = early * closest[:, LabelFeature.RARITY]
    highest = np.full(len(words), 1e-6)
    np.maximum.at(highest, texts[first], salience)
    columns = {
        "is_matched": np.ones(len(first)),
        "counts_by_type": log_sums(*(match_type == kind for kind in MatchType)),
        "strength": log_sums(strength),
        "early_strength": early,
        "nested_share": means(is_nested),
        "capitalised_share": means(capitals[start]),
        "ambiguity": means(np.log1p(ambiguity)),
        "log_first_occurrence": np.log1p(place[first]),
        "first_occurrence": place[first] / length[first],
        "spread": (place[last] - place[first]) / length[first],
        "label": closest,
        "salience": salience,
        "relative_salience": salience / highest[texts[first]],
    }
    if forms is not None:  # which a model of format 1 lacks
        is_verbatim = form_keys([words.words[at] for at in (end - 1).tolist()]) == forms[phrase]
        before = (place > 0) & capitals[start - 1]
        after = (place + end - start < length) & capitals[end]
        columns["verbatim_count"] = log_sums(is_verbatim)
        columns["verbatim_share"] = means(is_verbatim)
        columns["in_name_share"] = means(capitals[start] & (before | after))
    return Candidates.of(cells[first], **columns)


def form_keys(words: list[str]) -> Integers:
    """Keys that are equal for the very same forms, but for letter case."""
    return np.fromiter(map(hash64, map(str.lower, words)), np.uint64).astype(np.uint16)


def _overlaps(matches: Matches, size: int) -> tuple[Integers, Mask]:
    """For each match, how many labels start where it does, and whether a longer one covers it."""
    whole = matches.match_type <= MatchType.STEM
    starts, lengths = matches.start[whole], (matches.end - matches.start)[whole]
    longest = np.zeros(size, np.int64)
    np.maximum.at(longest, concat_ranges(starts, lengths), np.repeat(lengths, lengths))
    ambiguity = np.bincount(starts, minlength=size)[matches.start]
    return ambiguity, longest[matches.start] > matches.end - matches.start
