import pytest

from vihje.document import Document, Name
from vihje.evaluation import evaluate

TEXT = "Anna Laine muutti Ouluun vuonna 2020."


def tagged(*spans):
    return [Document(TEXT, names=[Name(start, end, type=kind) for start, end, kind in spans])]


def test_exact_and_overlapping_matches_of_the_types_in_the_gold():
    gold = tagged((0, 10, "PER"), (18, 24, "LOC"))
    guess = tagged((0, 4, "PER"), (11, 17, "PER"), (18, 24, "LOC"), (25, 36, "DATE"))
    record = evaluate("names", gold, predictions=guess).to_record()
    assert [record[key] for key in ("precision", "recall", "f1", "overlap_f1")] == pytest.approx(
        [1 / 3, 1 / 2, 0.4, 0.8], abs=1e-3
    )
    assert {kind: row["f1"] for kind, row in record["by_type"].items()} == {"LOC": 1, "PER": 0}


def test_a_tagger_is_run_on_gold_with_its_names_hidden():
    result = evaluate("names", tagged((0, 10, "PER"), (11, 17, "LOC")), names="fast")
    assert result.metrics["f1"].value == 0.5
