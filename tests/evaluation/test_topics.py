import pytest

from vihje.evaluation import evaluate
from vihje.evaluation.views import as_html


def records(labels):
    return [
        {"text": f"Teksti {number}", "topics": [{"label": label}] if label != "-" else []}
        for number, label in enumerate(labels)
    ]


def test_scores_and_labels_to_look_at():
    result = evaluate("topics", records("aabbbbcc"), predictions=records("aAaaaac-"))
    found = result.to_record()
    assert found["accuracy"] == 3 / 8
    assert found["macro_f1"] == pytest.approx((1 / 2 + 0 + 2 / 3) / 3, abs=1e-4)
    assert found["labels_to_look_at"] == {
        "a": {"finding": "is given to 4 documents of other labels, most of them b"},
        "b": {"finding": "is given to 0 documents, though 4 belong to it"},
    }
    assert found["confusion"]["c"] == {"a": 0, "b": 0, "c": 1, "(none)": 1}


def test_no_topic_is_right_where_the_gold_has_none():
    result = evaluate("topics", records("a--"), predictions=records("a-a"))
    assert result.metrics["accuracy"].value == pytest.approx(2 / 3)


def test_a_label_stays_text_in_the_report():
    given = records(["<script>x</script>", "b"])
    page = as_html(evaluate("topics", given, predictions=given))
    assert "<svg" in page
    assert "<script>x" not in page
