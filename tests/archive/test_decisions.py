from dataclasses import replace

import pytest

from vihje.archive import Place, Query
from vihje.document import Keyword, Organisation, Span, Subject
from vihje.errors import VihjeError

TEXT = "Korvike sai trahvi. Kuusevaik kasvas ja Korvike kahanes."
SHOP, RESIN = ("Korvike", "Korvike AS", "1"), ("Kuusevaik", "Kuusevaik AS", "2")


@pytest.fixture
def first(archive, news):
    document = news(TEXT, (*SHOP, "neutral"), (*RESIN, "positive"), subjects=["a", "b", "c"])
    archive.add([document])
    return document


def summary(archive):
    named = archive.get(1).document.organisations
    return [(one.name, one.code, one.sentiment and one.sentiment.label) for one in named]


def labels(subjects):
    return [subject.label for subject in subjects]


def test_a_later_analysis_keeps_the_layers_that_it_did_not_compute(archive, news, first):
    archive.add([replace(news(TEXT), keywords=[Keyword("trahv")])])
    assert archive.get(1).document == replace(first, keywords=[Keyword("trahv")])
    archive.add([news(TEXT, ("Korvike", "Korvike OÜ", "3"), RESIN)])  # only organisations
    assert summary(archive) == [("Korvike OÜ", "3", "neutral"), ("Kuusevaik AS", "2", "positive")]
    archive.add([news(TEXT, ("Korvike",), ("Kuusevaik",))])  # a register that has lost them
    assert summary(archive) == [("Korvike", None, "neutral"), ("Kuusevaik", None, "positive")]


def test_decisions_on_subjects_outlast_a_later_analysis(archive, news, first):
    archive.decide_subject(1, "urn:a", False)
    archive.decide_subject(1, "urn:b", True)
    archive.decide_subject(1, "urn:x", True, "x")
    archive.add([news(TEXT, subjects=["a", "d", "e", "f"])])
    document = archive.get(1).document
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


def test_withdrawing_shows_what_the_model_said_before_it_learned(archive, news, first):
    archive.decide_subject(1, "urn:a", False)
    archive.decide_subject(1, "urn:x", True, "x")
    archive.add([replace(first, subjects=[Subject("urn:x", "x", 1.0), *first.subjects[1:]])])
    archive.decide_subject(1, "urn:a", None)
    assert sorted(labels(archive.decide_subject(1, "urn:x", None).document.subjects)) == [*"abc"]


def test_findings_and_decisions_belong_to_their_project(archive, news, first):
    other = archive.of("classes")
    assert other.get(1).document.subjects is None
    other.add([replace(news(TEXT, subjects=["58"]), error="No sentiment.")])
    other.decide_subject(1, "urn:58", True)
    other.set_state("watch list", ["Korvike"])
    assert (archive.get(1).document, list(archive.decided())) == (first, [])
    assert [one.label for one in other.search().facets["subject"]] == ["58"]
    assert (other.organisations(), archive.projects()) == ([], ["classes", "default"])
    assert (other.state("watch list"), archive.state("watch list")) == (["Korvike"], None)


def test_events_are_corrected_and_exported(archive, news):
    archive.add([news(TEXT, (*SHOP, "negative, lawsuits"), (*RESIN, "neutral, losses"))])
    archive.decide_events(1, Place(0), ["fines and sanctions", "insolvency"])
    archive.decide_sentiment(1, Place(20), "positive")
    counts = {one.value: one.count for one in archive.search().facets["event"]}
    assert counts == {"insolvency": 1, "fines and sanctions": 1, "losses": 1}
    ((shop, resin),) = (gold.organisations for gold in archive.decided("sentiment"))
    assert [event.kind for event in shop.events] == ["insolvency", "fines and sanctions"]
    assert (shop.sentiment, resin.events) == (None, None)  # which nobody judged
    archive.decide_events(1, Place(0), [])
    assert [gold.organisations[0].events for gold in archive.decided("events")] == [[]]
    archive.decide_events(1, Place(0), None)
    assert archive.coverage("1").negative[0].events == ["lawsuits"]


def test_a_false_organisation_is_removed_until_that_is_withdrawn(archive, first):
    stored = archive.decide_removed(1, Place(index=0), True)
    assert [correction.removed for _, correction in stored.organisations] == [True, None]
    assert [one.label for one in archive.organisations()] == ["Kuusevaik AS"]
    assert archive.decide_removed(1, Place(index=0), False).document == first


def test_two_organisations_in_a_title_stay_apart_when_linked_alike(archive, news):
    spans = Span(0, 7, "Korvike", field="title"), Span(11, 20, "Kuusevaik", field="title")
    named = [Organisation(span.text, title_mentions=[span]) for span in spans]
    archive.add([replace(news("Pood.", title="Korvike ja Kuusevaik"), organisations=named)])
    for index in 1, 0:
        archive.decide_link(1, Place(index=index), "7", "Emafirma AS")
    archive.decide_sentiment(1, Place(index=1), "negative")
    archive.undo_link(1, Place(index=1))
    assert summary(archive) == [("Emafirma AS", "7", None), ("Kuusevaik", None, "negative")]


def test_an_unlinked_organisation_is_called_by_its_base_form(archive, news):
    archive.add([news("Koneelle tuli sakko. Fiskarsille ei.", ("Fiskarsille", "Fiskars Oyj", "1"))])
    archive.decide_link(1, Place(index=0), None)
    assert summary(archive) == [("Fiskars", None, None)]


def test_a_review_queue_has_the_least_sure_first(archive, news):
    subjects = ([Subject("urn:a", "a", score)] for score in (0.9, 0.2, 0.5))
    archive.add(replace(news(f"Kirja {n}"), subjects=own) for n, own in enumerate(subjects))
    assert archive.find(Query(sort="uncertain")) == [2, 3, 1]
    archive.decide_subject(2, "urn:a", False)
    archive.mark([1], "reviewed")
    assert (archive.mark([3], "seen")[0].is_seen, archive.get(1).is_seen) == (True, False)
    assert archive.find(Query(reviewed=False)) == [3]


def test_a_decision_on_what_is_not_there_is_refused(archive, first):
    with pytest.raises(VihjeError, match="no document 2"):
        archive.decide_subject(2, "urn:a", True)
    with pytest.raises(VihjeError, match="no such organisation"):
        archive.decide_sentiment(1, Place(3), "negative")


def test_an_export_that_is_added_again_turns_no_decision_into_a_finding(archive, first):
    archive.decide_subject(1, "urn:a", False)
    archive.decide_subject(1, "urn:x", True, "x")
    archive.decide_link(1, Place(0), "7", "Korvike Kaubandus OÜ")
    assert archive.add(archive.get(1).exported()) == [(1, "again")]
    archive.decide_subject(1, "urn:a", None)
    archive.decide_subject(1, "urn:x", None)
    document = archive.undo_link(1, Place(0)).document
    assert replace(document, subjects=sorted(document.subjects, key=repr)) == first
