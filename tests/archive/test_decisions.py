from dataclasses import replace

import pytest

from vihje.archive import Place, Query
from vihje.document import Keyword
from vihje.errors import VihjeError

TEXT = "Korvike sai trahvi. Kuusevaik kasvas ja Korvike kahanes."
SHOP, RESIN = ("Korvike", "Korvike AS", "1"), ("Kuusevaik", "Kuusevaik AS", "2")


@pytest.fixture
def first(archive, news):
    document = news(TEXT, (*SHOP, "neutral"), (*RESIN, "positive"), subjects=["a", "b", "c"])
    archive.add([document])
    return document


def summary(archive):
    named = archive.story(1).document.organisations
    return [(one.name, one.code, one.sentiment and one.sentiment.label) for one in named]


def labels(subjects):
    return [subject.label for subject in subjects]


def test_a_later_analysis_keeps_the_layers_that_it_did_not_compute(archive, news, first):
    archive.add([replace(news(TEXT), keywords=[Keyword("trahv")])])
    assert archive.story(1).document == replace(first, keywords=[Keyword("trahv")])
    archive.add([news(TEXT, ("Korvike", "Korvike OÜ", "3"), RESIN)])  # only organisations
    assert summary(archive) == [("Korvike OÜ", "3", "neutral"), ("Kuusevaik AS", "2", "positive")]
    archive.add([news(TEXT, ("Korvike", None, None, "negative"))])  # only sentiment, no register
    assert summary(archive) == [("Korvike OÜ", "3", "negative"), ("Kuusevaik AS", "2", "positive")]


def test_decisions_on_subjects_outlast_a_later_analysis(archive, news, first):
    archive.decide_subject(1, "urn:a", False)
    archive.decide_subject(1, "urn:b", True)
    archive.decide_subject(1, "urn:x", True, "x")
    archive.add([news(TEXT, subjects=["a", "d", "e", "f"])])
    document = archive.story(1).document
    assert (labels(document.subjects), labels(document.rejected_subjects)) == ([*"defbx"], ["a"])
    assert {one.label for one in archive.search().facets["subject"]} == {*"defbx"}
    (gold,) = archive.decided()
    assert (labels(gold.subjects), labels(gold.rejected_subjects)) == (["b", "x"], ["a"])


def test_decisions_on_organisations_outlast_a_later_analysis(archive, news, first):
    archive.decide_link(1, Place(40), "7", "Korvike Kaubandus OÜ")
    archive.decide_sentiment(1, Place(0), "negative")
    archive.decide_link(1, Place(20), None)
    archive.add([news(TEXT, ("Korvike sai", "Sai AS", "9", "positive"))])
    assert summary(archive) == [
        ("Korvike Kaubandus OÜ", "7", "negative"),
        ("Kuusevaik", None, "positive"),
    ]
    assert archive.search(Query(organisation=["7"], sentiment=["negative"])).total == 1
    assert archive.search(Query(organisation=["1"])).total == 0
    assert archive.coverage("7").negative[0].sentence == "Korvike sai trahvi."
    assert [len(d.organisations) for d in archive.decided("sentiment")] == [1]
    assert [len(d.organisations) for d in archive.decided("organisations")] == [2]


def test_an_organisation_that_only_the_title_names_can_be_corrected(archive, news):
    document = news("Pood sai trahvi.", SHOP, RESIN, title="Korvike ja Kuusevaik hädas")
    archive.add([document])
    archive.decide_sentiment(1, Place(name="Kuusevaik AS"), "negative")
    archive.add([document])
    assert summary(archive) == [("Korvike AS", "1", None), ("Kuusevaik AS", "2", "negative")]
    assert archive.coverage("2").negative[0].sentence == "Korvike ja Kuusevaik hädas"


def test_undoing_brings_the_analysis_back(archive, first):
    archive.decide_subject(1, "urn:a", False)
    archive.decide_link(1, Place(0), None)
    archive.decide_sentiment(1, Place(0), "negative")
    archive.decide_subject(1, "urn:a", None)
    archive.undo_link(1, Place(0))
    assert archive.decide_sentiment(1, Place(0), None).document == first
    assert list(archive.decided()) == []


def test_a_decision_on_what_is_not_there_is_refused(archive, first):
    with pytest.raises(VihjeError, match="no document 2"):
        archive.decide_subject(2, "urn:a", True)
    with pytest.raises(VihjeError, match="no such organisation"):
        archive.decide_sentiment(1, Place(3), "negative")
