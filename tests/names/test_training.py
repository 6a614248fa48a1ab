from dataclasses import replace

import pytest

from vihje import Analyzer
from vihje.document import Document, Name
from vihje.encoders import packed
from vihje.errors import VihjeError
from vihje.names import open_model
from vihje.training import train

FRAMES = ["Tänään {} ui joessa.", "Eilen illalla näkyi {}.", "Kalastajan saalis oli {} ja muuta."]


def marked(frame, fish, kind="FISH"):
    start = frame.index("{")
    names = [Name(start, start + len(fish), fish, type=kind)]
    return Document(frame.format(fish), language="fi", names=names)


GOLD = [marked(frame, fish) for frame in FRAMES for fish in ("Hauki", "Iso Lohi", "Kuha", "Siika")]


@pytest.fixture
def options(tiny_encoder):
    return {
        "accurate": {"base": tiny_encoder, "epochs": 40, "rate": 0.005, "rank": 8},
        "fast": {"base": tiny_encoder, "epochs": 30, "width": 32, "piece_width": 8, "rate": 0.01},
    }


@pytest.mark.parametrize("method", ["accurate", "fast", "crf", "rules"])
def test_every_method_learns_the_users_own_types(method, options, tmp_path):
    train("names", GOLD, tmp_path, method=method, options=options.get(method))
    analyzer = Analyzer(only="names", names=tmp_path, language="fi")
    for gold, found in zip(GOLD, analyzer.batch(GOLD), strict=True):
        assert [replace(name, base=None, score=None) for name in found.names] == gold.names
    assert analyzer({"text": "", "title": "Hauki"}).names == []


def test_a_model_starts_from_the_packaged_head_and_holds_its_own_encoder(tmp_path, monkeypatch):
    gold = [
        marked(FRAMES[0], "Pekka", "PER"),
        marked(FRAMES[1], "Hauki"),
        marked("{}", "Oulu", "LOC"),
    ]
    train("names", gold, tmp_path, options={"epochs": 1, "rank": 2})
    monkeypatch.setattr(packed, "FOLDER", tmp_path / "gone")
    analyzer = Analyzer(only="names", names=tmp_path, language="fi")
    names = analyzer("Liisa Virtanen muutti Tampereelle.").names
    assert [(name.text, name.type) for name in names] == [
        ("Liisa Virtanen", "PER"),
        ("Tampereelle", "LOC"),
    ]


def test_a_student_learns_from_its_teacher_what_the_gold_lacks(options, tmp_path):
    gold, text = [marked(FRAMES[0], "Pekka", "PER")], "Hän muutti viime vuonna Helsinkiin."
    given = {"teacher": "fast", "unlabelled": [{"text": text}] * 4, "options": options["fast"]}
    train("names", gold, tmp_path, method="fast", **given)
    names = Analyzer(only="names", names=tmp_path, language="fi")(text).names
    assert [(name.text, name.type) for name in names] == [("Helsinkiin", "LOC")]


def test_calibration_brings_scores_to_the_share_that_is_right():
    gold = [marked("Hän asuu nyt {}.", "Helsingissä", kind) for kind in ["LOC", "ORG"] * 20]
    [[name]] = open_model("fast").calibrated(gold).recogniser("cpu")(gold[:1])
    assert name.score == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("data", "given", "message"),
    [
        ([{"text": "Ei nimiä."}], {}, "no names are marked"),
        ([replace(GOLD[0], text="Väärä teksti tässä.")], {}, "Count offsets"),
        (GOLD, {"teacher": "fast"}, "--unlabelled"),
        (GOLD, {"teacher": "fast", "unlabelled": GOLD}, "does not know FISH"),
        (GOLD, {"teacher": "rules", "unlabelled": GOLD}, "'rules' cannot be used here"),
    ],
)
def test_what_cannot_be_trained_on_is_refused(data, given, message, tmp_path):
    with pytest.raises(VihjeError, match=message):
        train("names", data, tmp_path, method="crf", **given)
