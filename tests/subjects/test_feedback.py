import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import vihje
from vihje.archive import Archive
from vihje.cli import main
from vihje.errors import VihjeError
from vihje.subjects import forget, learn, learned, lessons

EX = "http://example.org/"
TEXT = "Rannikon tuulivoimalan juurelta löytyi kaivauksissa viikinkiajan hopeakätkö ja miekka."
SIMILAR = "Kaivauksissa löytyi viikinkiajan hopeakätkö aivan tuulivoimalan vierestä."


def review(text=TEXT, accept=(), reject=(), **more):
    accepted, rejected = ([{"uri": EX + name} for name in names] for names in (accept, reject))
    return {"text": text, "subjects": accepted, "rejected_subjects": rejected, **more}


def scorer(model, **settings):
    analyzer = vihje.Analyzer(only="subjects", subjects=model, language="fi", **settings)
    return lambda text: {s.uri.removeprefix(EX): s.score for s in analyzer(text).subjects}


@pytest.fixture
def retrain(examples):
    def retrain(out, *more, **options):
        data, vocab = [examples / "indexed.tsv", *more], examples / "vocabulary.ttl"
        vihje.train("subjects", data, out, vocab=vocab, **options)
        return (
            vihje.Analyzer(only="subjects", subjects=out).pipeline.steps["subjects"].frequencies()
        )

    return retrain


@pytest.mark.parametrize("method", ["fusion", "vsm"])
def test_the_next_suggestion_follows_the_feedback(tmp_path, retrain, method):
    retrain(tmp_path, method=method)
    scores = scorer(tmp_path)
    before = scores(SIMILAR)
    assert learn(tmp_path, [review(accept=["debt"], reject=["wind-power"])]) == 1
    assert scores(TEXT)["debt"] == 1
    assert "wind-power" not in scores(TEXT)
    assert scores(SIMILAR)["debt"] > before.get("debt", 0) + 0.2
    assert scores(SIMILAR).get("wind-power", 0) < before["wind-power"] / 2


def test_a_model_in_format_1_learns_and_feedback_in_format_1_is_read(tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path, dirs_exist_ok=True)
    shutil.copy(Path(__file__).with_name("feedback-1.sqlite"), tmp_path / lessons.FILE)
    scores = scorer(tmp_path)
    assert "wind-power" not in scores(TEXT)
    assert scores(SIMILAR)["debt"] > 0.2
    learn(tmp_path, [review(SIMILAR, accept=["birds"])])
    assert [document.text for document in learned(tmp_path)] == [TEXT, SIMILAR]


def test_only_a_full_indexing_counts_against_the_subjects_that_it_omits(own):
    scores = scorer(own)
    before = scores(SIMILAR)["wind-power"]
    learn(own, [review(accept=["debt"])])
    assert scores(SIMILAR)["wind-power"] == pytest.approx(before, abs=1e-3)
    learn(own, [{"text": TEXT, "subjects": [{"label": "velat"}]}])
    assert scores(SIMILAR)["wind-power"] < before / 2


def test_a_text_counts_once_and_its_last_feedback_holds(own):
    scores = scorer(own)
    learn(own, [review(accept=["debt"])])
    once = scores(SIMILAR)
    learn(own, [review(f" {TEXT}\n", accept=["debt"])] * 3)
    assert scores(SIMILAR) == once
    learn(own, [review(accept=["debt"], reject=["debt"])])
    assert "debt" not in scores(TEXT)
    assert len(learned(own)) == 1


@pytest.mark.parametrize("undo", [forget, learn])
def test_a_forgotten_text_leaves_no_trace(own, undo):
    scores = scorer(own)
    before = scores(TEXT)
    learn(own, [review(accept=["debt"])])
    assert scores(TEXT) != before
    undo(own, [review()])
    assert scores(TEXT) == before
    assert b"viikinki" not in (own / lessons.FILE).read_bytes()


def test_evidence_names_the_document_that_taught(own, suggest):
    learn(own, [review(accept=["debt"], id="hoard")])
    found = {s.uri: s.evidence for s in suggest(own, SIMILAR, explain=True)}
    assert found[EX + "debt"].documents[0] == "hoard"


def test_training_takes_the_feedback_in_once_and_keeps_it(own, retrain, write, tmp_path):
    plain = retrain(tmp_path / "plain")
    known = "Rannikolle nousee kaksitoista uutta tuulivoimalaa"
    feedback = [review(accept=["debt"]), review(known, accept=["birds"], reject=["renewables"])]
    learn(own, feedback)
    counts = retrain(own)
    assert counts - plain == {EX + "debt": 1, EX + "birds": 1}
    assert plain - counts == {EX + "renewables": 1}
    assert "renewables" not in scorer(own)(known)

    learn(own, feedback)
    kept = scorer(own)(SIMILAR)
    (own / lessons.FILE).unlink()
    assert scorer(own)(SIMILAR)["debt"] == pytest.approx(kept["debt"], abs=1e-3)
    learn(own, [review(accept=["exports"])])
    assert scorer(own)(SIMILAR)["exports"] > 0.2


def test_the_command_takes_files_archives_and_other_models(own, model, write, tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(main, ["learn", *map(str, arguments)])
        assert result.exit_code == 0, result.output
        return result.stderr

    table = write("a.tsv", f"{TEXT}\t<{EX}debt>\n")
    records = write("b.jsonl", json.dumps(review("Kurjet muuttavat.", reject=["birds"])))
    archive = Archive(tmp_path / "archive.db", create=True)
    assert "no feedback" in run(own, tmp_path / "archive.db")
    [(number, _)] = archive.add([vihje.Document(SIMILAR, language="fi")])
    archive.decide_subject(number, EX + "exports", accepted=True)
    assert "learned: 3" in run(own, table, records, tmp_path / "archive.db")

    other = shutil.copytree(model, tmp_path / "other")
    run(other, own)
    assert learned(other) == learned(own)
    assert "forgotten: 1" in run(other, table, "--forget")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": TEXT}, "no document has both subjects and text"),
        ({"text": TEXT, "subjects": []}, "no document has both subjects and text"),
        (review(accept=["debt"]) | {"rejected_subjects": "kurjet"}, "are not subjects"),
        (review(" ", accept=["debt"]), "no document has both subjects and text"),
        (review(accept=["debt"], language="et"), "text in 'fi'"),
        ({"text": TEXT, "subjects": [{"label": "viikingit"}]}, "no concept called 'viikingit'"),
    ],
)
def test_useless_feedback_fails_then_and_there(own, record, message):
    with pytest.raises(VihjeError, match=message):
        learn(own, [record])
    assert not (own / lessons.FILE).exists()


def test_a_bare_vocabulary_cannot_learn(examples):
    with pytest.raises(VihjeError, match="vihje train subjects"):
        learn(examples / "vocabulary.ttl", [review(accept=["debt"])])


def test_a_later_or_damaged_file_is_refused_but_spares_a_running_model(own):
    learn(own, [review(accept=["debt"])])
    running = scorer(own)
    with closing(sqlite3.connect(own / lessons.FILE)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(VihjeError, match="Upgrade Vihje"):
        scorer(own)
    (own / lessons.FILE).write_text("half a copy")
    with pytest.raises(VihjeError, match=r"feedback\.sqlite.*restore"):
        scorer(own)
    assert running(TEXT)["debt"] == 1


def test_learners_and_readers_work_side_by_side(own):
    scores = scorer(own)

    def teach(number):
        learn(own, [review(f"{TEXT} {number}", accept=["debt"])])
        return scores(f"{TEXT} {number}")["debt"]

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(teach, range(24))) == {1}
    assert len(learned(own)) == 24


def test_a_learner_that_dies_in_the_middle_of_writing_changes_nothing(own):
    scores = scorer(own)
    learn(own, [review(accept=["debt"])])
    before, size = scores(SIMILAR), (own / lessons.FILE).stat().st_size
    script = """if True:
        import os, sys
        from vihje.subjects import lessons

        def dying():
            for number in range(200):
                yield lessons.Lesson(bytes([number]), "", b"", b"", "{}", bytes(50_000))
            os._exit(9)

        lessons.write(sys.argv[1], dying(), [])
    """
    assert subprocess.run([sys.executable, "-c", script, own], check=False).returncode == 9
    assert (own / lessons.FILE).stat().st_size > size
    assert scores(SIMILAR) == before
    assert len(learned(own)) == 1


def test_a_change_within_the_file_systems_tick_is_noticed(own):
    scores = scorer(own)
    learn(own, [review(accept=["debt"])])
    scores(TEXT)
    stamp = (own / lessons.FILE).stat()
    learn(own, [review(accept=["birds"])])
    os.utime(own / lessons.FILE, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert scores(TEXT)["birds"] == 1


TEXTS = st.sampled_from([TEXT, SIMILAR, "ja", "?", "Sähkö \ud800"]) | st.text(min_size=1)


@settings(max_examples=12)
@given(st.lists(TEXTS.filter(str.strip), min_size=1, max_size=4))
def test_any_text_can_be_taught_whatever_its_batch(model, tmp_path_factory, texts):
    folder = shutil.copytree(model, tmp_path_factory.mktemp("taught"), dirs_exist_ok=True)
    learn(folder, [review(text, accept=["debt"], reject=["birds"]) for text in texts])
    analyzer = vihje.Analyzer(only="subjects", subjects=folder, language="fi")
    together = analyzer.batch(["Kurjet ja velat", *texts])
    for document in together:
        alone = {s.uri: s.score for s in analyzer(document.text).subjects}
        assert {s.uri: s.score for s in document.subjects} == pytest.approx(alone, abs=2e-4)
    for document in together[1:]:
        assert document.subjects[0].uri == EX + "debt"
        assert EX + "birds" not in [subject.uri for subject in document.subjects]


def test_a_model_does_not_learn_its_own_suggestions(model):
    suggested = vihje.Analyzer(only="subjects", subjects=model)(TEXT)
    with pytest.raises(VihjeError, match="suggestions that nobody has judged"):
        learn(model, [suggested])
    assert learned(model) == []
