"""Whether a suggestion's score is the probability that it is right."""

from math import sqrt

import numpy as np

from vihje.evaluation.result import Cell, Estimate, Table
from vihje.evaluation.subjects.rankings import Cut, Rankings

TOP, BINS = 10, 10
TOLERANCE = 0.05  # an error up to which a score can be read as a probability
Z = 1.96


def table(rankings: Rankings) -> Table:
    """The expected calibration error is the mean gap, weighted by the suggestions in each bin."""
    kept = rankings.kept(Cut(TOP))
    scores, hits = rankings.scores[kept], rankings.hits[kept]
    bins = np.minimum((scores * BINS).astype(int), BINS - 1)
    sizes, expected, correct = (np.bincount(bins, weights) for weights in (None, scores, hits))
    rows: dict[str, dict[str, Cell]] = {
        f"{at / BINS:g}–{(at + 1) / BINS:g}": {
            "suggestions": int(sizes[at]),
            "share_right": _wilson_estimate(correct[at], sizes[at]),
            "mean_score": float(expected[at] / sizes[at]),
        }
        for at in np.flatnonzero(sizes)
    }
    error = float(np.abs(expected - correct).sum() / len(scores))
    if error <= TOLERANCE:
        verdict = "A score can be read as the chance that the subject is right"
    else:
        verdict = f"The scores are mostly too {'high' if scores.sum() > hits.sum() else 'low'}"
    finding = f"{verdict}: the expected calibration error is {error:.3f}."
    note = (
        "Of suggestions that score 0.7, seven in ten should be right, so the two lines should "
        f"meet. The error is their mean distance, over each document's first {TOP} suggestions."
    )
    facts = {"expected_calibration_error": error}
    return Table("Calibration", "score", rows, "lines", note, False, finding, facts)


def _wilson_estimate(correct: float, size: float) -> Estimate:
    """A proportion with Wilson's interval, which is valid for small counts too."""
    middle = (correct + Z**2 / 2) / (size + Z**2)
    margin = Z * sqrt(correct * (size - correct) / size + Z**2 / 4) / (size + Z**2)
    return Estimate(
        float(correct / size), float(max(middle - margin, 0)), float(min(middle + margin, 1))
    )
