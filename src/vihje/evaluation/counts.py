"""Counts, metrics and tables for set matching and for classification."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence, Set
from statistics import fmean

from vihje.evaluation.result import Cell, Table
from vihje.evaluation.sample import Counts, Sample


def match_counts(
    gold: Set[Hashable], predicted: Set[Hashable], kind: str = ""
) -> dict[Hashable, float]:
    """Count gold, predicted and correct items of one kind. Merge several kinds with `|`."""
    sizes = {"gold": len(gold), "predicted": len(predicted), "hits": len(gold & predicted)}
    return {(name, kind): size for name, size in sizes.items()}


def match_scores(totals: Counts, kinds: Collection[str] = ("",)) -> dict[str, float]:
    """F1, precision and recall, pooled over documents and kinds."""
    gold, predicted, hits = (
        sum(totals[name, kind] for kind in kinds) for name in ("gold", "predicted", "hits")
    )
    return {
        "f1": 2 * hits / max(gold + predicted, 1),
        "precision": hits / max(predicted, 1),
        "recall": hits / max(gold, 1),
    }


def kind_table(sample: Sample, heading: str, kinds: Sequence[str]) -> Table:
    """The scores of each kind of match, or of each class."""
    f1 = sample.estimate(lambda totals: {k: match_scores(totals, [k])["f1"] for k in kinds})
    rows: dict[str, dict[str, Cell]] = {
        kind: {
            "gold": int(sample.totals["gold", kind]),
            "predicted": int(sample.totals["predicted", kind]),
            **match_scores(sample.totals, [kind]),
            "f1": f1[kind],
        }
        for kind in kinds
    }
    return Table(f"By {heading}", heading, rows, "bars")


def class_counts(labels: Iterable[tuple[str, str]]) -> Counts:
    """Count classes and confusions from pairs of a gold and a predicted label."""
    counts: Counter[tuple[str, ...]] = Counter()
    for gold, predicted in labels:
        counts.update([("gold", gold), ("predicted", predicted), ("confusion", gold, predicted)])
        counts["hits", gold] += gold == predicted
    return counts


def class_scores(totals: Counts, classes: Collection[str]) -> dict[str, float]:
    """`classes` holds every gold label, though a resample or a group may lack some."""
    present = [label for label in classes if totals["gold", label] or totals["predicted", label]]
    return {
        "macro_f1": fmean(match_scores(totals, [label])["f1"] for label in present or classes),
        "accuracy": match_scores(totals, classes)["recall"],
    }


def confusion_table(sample: Sample, classes: Sequence[str]) -> Table:
    predicted = [key[1] for key, count in sample.totals.items() if key[0] == "predicted" and count]
    columns = dict.fromkeys([*classes, *predicted])
    rows = {
        gold: {column: int(sample.totals.get(("confusion", gold, column), 0)) for column in columns}
        for gold in classes
    }
    note = "Rows are the gold labels, and columns the predicted ones."
    return Table("Confusion", "gold", rows, "matrix", note, in_text=len(columns) <= 8)
