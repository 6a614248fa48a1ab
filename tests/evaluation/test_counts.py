from vihje import Document
from vihje.evaluation import counts, evaluate
from vihje.evaluation.sample import Sample


def sample(count, *pairs):
    documents = [(Document(gold), Document(predicted)) for gold, predicted in pairs]
    return Sample(documents, lambda gold, predicted: count(gold.text, predicted.text))


def test_matches_are_pooled_and_told_apart_by_kind():
    def by_case(gold, predicted):
        lower = counts.match_counts(set(gold) & set("abc"), set(predicted) & set("abc"), "lower")
        return lower | counts.match_counts(
            set(gold) & set("AB"), set(predicted) & set("AB"), "upper"
        )

    scored = sample(by_case, ("abA", "aA"), ("cB", "c"))
    pooled = counts.match_scores(scored.totals, ["lower", "upper"])
    assert pooled == {"f1": 0.75, "precision": 1, "recall": 0.6}
    upper = counts.kind_table(scored, "case", ["lower", "upper"]).rows["upper"]
    assert (upper["gold"], upper["predicted"], upper["f1"].value) == (2, 1, 2 / 3)


def test_classes_give_macro_f1_and_a_confusion_matrix():
    scored = sample(
        lambda *labels: counts.class_counts(zip(*labels, strict=True)), ("aab", "abb"), ("b", "x")
    )
    assert counts.class_scores(scored.totals, "ab") == {
        "macro_f1": (2 / 3 + 0.5) / 2,
        "accuracy": 0.5,
    }
    assert counts.confusion_table(scored, "ab").rows == {
        "a": {"a": 1, "b": 1, "x": 0},
        "b": {"a": 0, "b": 1, "x": 1},
    }


def test_a_perfect_score_has_no_spread_though_resamples_lack_some_classes():
    gold = [{"text": label, "topics": [{"label": label}]} for label in "abcdef"]
    score = evaluate("topics", gold, predictions=gold).metrics["macro_f1"]
    assert (score.low, score.value, score.high) == (1, 1, 1)
