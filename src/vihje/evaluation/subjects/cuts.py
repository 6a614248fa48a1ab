"""Choose the limit and the threshold that cut off the list of suggestions."""

import numpy as np

from vihje.evaluation.result import Cell, Table
from vihje.evaluation.subjects.rankings import Cut, Rankings

BALANCED = "balanced"
AIMS = {BALANCED: 1.0, "few and sure": 0.5, "broad, for review": 2.0}  # the beta of an F score


def best(rankings: Rankings, beta: float = 1.0) -> Cut:
    """The cut with the highest mean F score. Of equals, the shortest list and lowest threshold."""
    thresholds = np.arange(100 if rankings.are_scored else 1) / 100
    means = np.empty((rankings.depth, len(thresholds)))
    for column, threshold in zip(means.T, thresholds, strict=True):
        kept = rankings.kept(Cut(rankings.depth, threshold))
        denominators = kept.cumsum(axis=1) + beta**2 * rankings.relevant[:, None]
        column[:] = ((kept & rankings.hits).cumsum(axis=1) / denominators).mean(axis=0)
    rank, step = np.unravel_index(means.round(9).argmax(), means.shape)
    return Cut(int(rank) + 1, float(thresholds[step]))


def recommended(rankings: Rankings, cuts: dict[str, Cut]) -> Table:
    rows = {
        aim: {"limit": cut.limit, "threshold": cut.threshold, **_metrics(rankings, cut)}
        for aim, cut in cuts.items()
    }
    cut, row = cuts[BALANCED], rows[BALANCED]
    finding = (
        f"Use {options(cut)}. A document then gets {row['suggestions']:.1f} subjects on average, "
        f"{row['precision']:.0%} of them right, and {row['recall']:.0%} of the indexer's are found."
    )
    note = (
        "The limit is the most subjects that a document gets, and the threshold the lowest score. "
        "Choose few and sure where nobody checks the subjects, and broad where a person picks from "
        "them. They were chosen on these same documents, so expect a little less on others."
    )
    facts = {"recommended_limit": cut.limit, "recommended_threshold": cut.threshold}
    return Table("Recommended settings", "aim", rows, None, note, finding=finding, facts=facts)


def by_limit(rankings: Rankings) -> Table:
    """As in the metrics, a document with no suggestions has a precision of 0."""
    found = rankings.hits.cumsum(axis=1)
    kept = rankings.kept(Cut(rankings.depth)).cumsum(axis=1)
    relevant = rankings.relevant[:, None]
    scores = {
        "f1": (2 * found / (kept + relevant)).mean(axis=0),
        "precision": (found / kept.clip(min=1)).mean(axis=0),
        "recall": (found / relevant).mean(axis=0),
    }
    rows = {
        str(rank + 1): {name: float(means[rank]) for name, means in scores.items()}
        for rank in range(rankings.depth)
    }
    note = (
        "A longer list finds more of the indexer's subjects (recall), but a smaller share of it "
        "is right (precision). F1 is the balance of the two. There is no threshold here."
    )
    return Table("By limit", "limit", rows, "lines", note, in_text=False)


def by_threshold(rankings: Rankings, limit: int) -> Table:
    cuts = (Cut(limit, step / 20) for step in range(20))
    rows = {
        f"{cut.threshold:g}": _metrics(rankings, cut) for cut in cuts if rankings.kept(cut).any()
    }
    note = (
        "A higher threshold keeps fewer and surer suggestions, and leaves more documents with "
        f"none. The limit here is {limit}."
    )
    return Table("By threshold", "threshold", rows, "lines", note, in_text=False)


def options(cut: Cut) -> str:
    return f"--limit {cut.limit}" + (f" --threshold {cut.threshold:g}" if cut.threshold else "")


def _metrics(rankings: Rankings, cut: Cut) -> dict[str, Cell]:
    """Precision is pooled over the documents, because a threshold leaves some with nothing."""
    kept = rankings.kept(cut)
    found, sizes = (kept & rankings.hits).sum(axis=1), kept.sum(axis=1)
    return {
        "f1": float(np.mean(2 * found / (sizes + rankings.relevant))),
        "precision": float(found.sum() / max(sizes.sum(), 1)),
        "recall": float(np.mean(found / rankings.relevant)),
        "suggestions": float(sizes.mean()),
        "documents_with_none": int(np.sum(sizes == 0)),
    }
