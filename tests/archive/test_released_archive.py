"""An archive and the feedback learned from it, as version 0.1.0 wrote them, open whole.

`released/archive-1.zip` must never be made anew. Its `expected.json` has what that version read.
"""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

import vihje
from vihje.archive import Archive, Query
from vihje.subjects import learned

TESTS = Path(__file__).parents[1]
RELEASED = ZipFile(TESTS / "released" / "archive-1.zip")
EXPECTED = json.loads(RELEASED.read("expected.json"))


@pytest.fixture
def model(tmp_path):
    shutil.copytree(TESTS / "subjects" / "format-1", tmp_path / "model")
    RELEASED.extractall(tmp_path)
    return tmp_path / "model"


@pytest.fixture
def archive(model):
    return Archive(model.with_name("archive.sqlite"))


def assert_same_suggestions(model):
    analyzer = vihje.Analyzer(only="subjects", subjects=model, language="fi")
    for record, expected in EXPECTED["suggestions"]:
        found = {subject.uri: subject.score for subject in analyzer(record).subjects}
        assert found == pytest.approx(expected, abs=0.01)


def test_every_story_source_and_decision_is_there(archive):
    stories = {
        str(one.number): {
            "record": one.document.to_record(),
            "sources": [s.url for s in one.sources],
        }
        for one in archive.get_many(archive.find(Query()))
    }
    assert stories == EXPECTED["stories"]
    for layer, records in EXPECTED["decided"].items():
        decided = [document.to_record() for document in archive.decided(layer)]
        for record in decided:
            record["metadata"].pop("feedback", None)
        assert decided == records


def test_the_feedback_gives_the_same_suggestions_before_and_after_its_upgrade(model, archive):
    stored = (model / "feedback.sqlite").read_bytes()
    assert_same_suggestions(model)
    assert (model / "feedback.sqlite").read_bytes() == stored
    vihje.learn(model, archive.decided())
    assert_same_suggestions(model)
    assert len(learned(model)) == 5


def test_what_was_learned_before_the_upgrade_is_forgotten_too(model, archive):
    rest = [document.id for document in learned(model)[2:]]
    secret = archive.get(1).document.text[:40].encode()
    archive.delete(1)
    for uri in archive.get(2).decisions.subjects:
        archive.decide_subject(2, uri, None)
    vihje.learn(model, archive.decided())
    assert {document.id for document in learned(model)} == {*rest}
    assert not any(secret in file.read_bytes() for file in model.parent.rglob("*.sqlite*"))
