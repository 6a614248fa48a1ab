import pytest

from vihje.errors import VihjeError
from vihje.evaluation import evaluate


def record(text="Velko, Brimex ja Lumix.", **events):
    organisations = [
        {"name": name, "events": kinds and [{"kind": kind} for kind in kinds]}
        for name, kinds in events.items()
    ]
    return {"id": "a1", "language": "et", "text": text, "organisations": organisations}


def test_kinds_are_matched_for_each_organisation_that_lists_its_events():
    gold = record(Velko=["Insolvency", "losses"], Brimex=[], Lumix=None)
    found = record(Velko=["insolvency"], Brimex=["losses", "lawsuits"], Lumix=["pollution"])
    scores = evaluate("events", [gold], predictions=[found]).to_record()
    assert scores["precision"] == pytest.approx(1 / 3, abs=1e-4)
    assert scores["recall"] == 1 / 2
    assert (scores["by_kind"]["insolvency"]["f1"], scores["by_kind"]["losses"]["f1"]) == (1, 0)


def test_the_gold_events_are_hidden_from_the_model():
    text = "Kohus kuulutas välja Velko pankroti. Lumix avas uue kaupluse."
    gold = record(text, Velko=["insolvency"], Lumix=["pollution"])
    scores = evaluate("events", [gold]).to_record()
    assert (scores["precision"], scores["recall"]) == (1, 1 / 2)


def test_an_unknown_kind_is_named():
    with pytest.raises(VihjeError, match=r"an event of 'Velko' is 'fire'.*accidents"):
        evaluate("events", [record(Velko=["fire"])], predictions=[record(Velko=[])])
