import pytest

from vihje.errors import VihjeError
from vihje.evaluation import evaluate


def record(**labels):
    organisations = [
        {"name": name, "sentiment": label and {"label": label}} for name, label in labels.items()
    ]
    return {"id": "a1", "text": "Velko, Brimex ja Lumix.", "organisations": organisations}


def scores(gold, predictions):
    return evaluate("sentiment", gold, predictions=predictions).to_record()


def test_labels_are_scored_by_class():
    found = scores(
        [record(Velko="Negative", Brimex="neutral", Lumix=None), record(Velko="positive")],
        [record(Velko="negative", Brimex="negative", Lumix="neutral"), record(Velko="positive")],
    )
    assert found["accuracy"] == found["negative_f1"] == pytest.approx(2 / 3, abs=1e-4)
    assert found["macro_f1"] == pytest.approx((2 / 3 + 0 + 1) / 3, abs=1e-4)
    assert found["confusion"]["neutral"] == {"negative": 1, "neutral": 0, "positive": 0}
    assert found["by_label"]["negative"]["recall"] == 1


def test_an_organisation_that_was_not_judged_is_a_miss():
    gold = [record(Velko="neutral"), record(Velko="neutral"), record(Velko="neutral")]
    found = scores(gold, [gold[0], record(Velko=None), record()])
    assert found["accuracy"] == pytest.approx(1 / 3, abs=1e-4)


@pytest.mark.parametrize("names", [["Velko"], ["Brimex", "Velko"]])
def test_predictions_for_other_organisations_are_refused(names):
    gold = [record(Velko="negative", Brimex="neutral")]
    with pytest.raises(VihjeError, match="Document a1: the predicted organisations are not"):
        scores(gold, [record(**dict.fromkeys(names, "neutral"))])


def test_an_unknown_label_is_named():
    with pytest.raises(VihjeError, match="toward 'Velko' is 'bad'"):
        scores([record(Velko="bad")], [record(Velko="negative")])
