import pytest

from vihje import Analyzer, VihjeError, train
from vihje.document import Document, Organisation, Sentiment
from vihje.training import resources_by_method


def test_each_method_gets_the_resources_that_it_takes():
    given = {"topics": "a,b", "vocab": "v.ttl", "language": "FI", "background": None}
    assert resources_by_method("topics", ["zero-shot", "similarity"], given) == {
        "zero-shot": {"topics": "a,b", "language": "fi"},
        "similarity": {"topics": "a,b", "language": "fi", "vocab": "v.ttl"},
    }


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"topics": "a,b", "vocab": "v.ttl"}, "by zero-shot or adapted has no use for --vocab"),
        ({}, "by zero-shot needs --topics"),
        ({"topics": "a,b", "language": "xx"}, "Unknown language 'xx'"),
    ],
)
def test_a_spare_or_missing_resource_is_named(given, message):
    with pytest.raises(VihjeError, match=message):
        resources_by_method("topics", ["zero-shot", "adapted"], given)


def test_the_given_language_holds_for_every_document(tmp_path):
    gold = [
        Document(
            "Nordel kasvab.", language="et", organisations=[Organisation("Nordel", sentiment=s)]
        )
        for s in map(Sentiment, ["positive", "neutral"])
    ]
    train("sentiment", gold, tmp_path, method="dummy", language="fi")
    assert Analyzer(only="sentiment", sentiment=tmp_path).pipeline.steps["sentiment"].languages == [
        "fi"
    ]
