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
from vihje.batch.spec import JobSpec
from vihje.cli import main
from vihje.config import Settings
from vihje.errors import VihjeError
from vihje.subjects import forget, learn, learned
from vihje.subjects.feedback import storage
from vihje.subjects.model import PACKAGED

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
    shutil.copy(Path(__file__).with_name("feedback-1.sqlite"), tmp_path / storage.FILE)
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
    assert b"viikinki" not in (own / storage.FILE).read_bytes()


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
    (own / storage.FILE).unlink()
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
    assert not (own / storage.FILE).exists()


def test_a_bare_vocabulary_cannot_learn(examples):
    with pytest.raises(VihjeError, match="vihje train subjects"):
        learn(examples / "vocabulary.ttl", [review(accept=["debt"])])


def test_a_later_or_damaged_file_is_refused_but_spares_a_running_model(own):
    learn(own, [review(accept=["debt"])])
    running = scorer(own)
    with closing(sqlite3.connect(own / storage.FILE)) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(VihjeError, match="Upgrade Vihje"):
        scorer(own)
    (own / storage.FILE).write_text("half a copy")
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
    before, size = scores(SIMILAR), (own / storage.FILE).stat().st_size
    script = """if True:
        import os, sys
        from vihje.subjects.feedback import storage

        def dying():
            for number in range(200):
                yield storage.Example(b"", str(number), "fi", "", b"", b"", "{}", bytes(50_000))
            os._exit(9)

        with storage.writing(sys.argv[1]) as db:
            storage.save(db, dying())
    """
    assert subprocess.run([sys.executable, "-c", script, own], check=False).returncode == 9
    assert (own / storage.FILE).stat().st_size > size
    assert scores(SIMILAR) == before
    assert len(learned(own)) == 1


def test_a_change_within_the_file_systems_tick_is_noticed(own):
    scores = scorer(own)
    learn(own, [review(accept=["debt"])])
    scores(TEXT)
    stamp = (own / storage.FILE).stat()
    learn(own, [review(accept=["birds"])])
    os.utime(own / storage.FILE, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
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


def test_a_scored_subject_is_no_verdict_even_beside_a_rejection(own, caplog):
    record = review(accept=["debt"], reject=["birds"])
    record["subjects"].append({"uri": EX + "wind-power", "score": 0.8})
    assert learn(own, [record]) == 1
    assert [subject.uri for subject in learned(own)[0].subjects] == [EX + "debt"]
    assert "Suggestions with a score, left out: 1" in caplog.text


def test_an_export_of_a_search_teaches_only_what_was_decided(own, tmp_path):
    archive = Archive(tmp_path / "archive.db", create=True)
    archive.add(vihje.Analyzer(only="subjects", subjects=own).batch([TEXT, SIMILAR]))
    archive.decide_subject(1, EX + "wind-power", True)
    assert learn(own, [one.exported() for one in archive.get_many([1, 2])]) == 1
    assert [[s.uri for s in one.subjects] for one in learned(own)] == [[EX + "wind-power"]]


def test_a_machines_heading_in_a_catalogue_record_is_not_judged(own, write, tmp_path):
    def field(tag, ind1, ind2, **subfields):
        inside = "".join(f'<subfield code="{c[-1]}">{v}</subfield>' for c, v in subfields.items())
        return f'<datafield tag="{tag}" ind1="{ind1}" ind2="{ind2}">{inside}</datafield>'

    fields = field("245", "1", "0", a=TEXT) + field("650", " ", "7", a="velat", _0=EX + "debt")
    record = f"<record><leader>00000nam a2200000 i 4500</leader>{fields}</record>"
    namespace = "http://www.loc.gov/MARC21/slim"
    given = write("in.xml", f'<collection xmlns="{namespace}">{record}</collection>')
    analyzer = vihje.Analyzer(only="subjects", subjects=own, language="fi", marc_source="local")
    analyzer.run(vihje.read(given), tmp_path / "out.xml", marc_threshold=0.01)
    before = scorer(own)(SIMILAR)["wind-power"]
    assert learn(own, tmp_path / "out.xml") == 1
    assert scorer(own)(SIMILAR)["wind-power"] == pytest.approx(before, abs=1e-3)


def test_headings_of_other_thesauri_are_not_feedback(own):
    genre = {"uri": "http://urn.fi/URN:NBN:fi:au:slm:s518", "source": "slm"}
    books = [
        {"text": TEXT, "subjects": [genre]},
        {"text": SIMILAR, "subjects": [genre, {"uri": EX + "debt", "source": "local"}]},
    ]
    assert learn(own, books) == 1
    assert [[s.uri for s in one.subjects] for one in learned(own)] == [[EX + "debt"]]


def test_books_with_one_title_have_their_own_feedback(own, model, tmp_path):
    books = [{"id": name, "title": "Runot", "text": ""} for name in ("b1", "b2", "b3")]
    learn(own, [review(accept=["debt"]) | books[0], review(accept=["birds"]) | books[1]])
    learn(other := shutil.copytree(model, tmp_path / "other"), learned(own))
    for scores in map(scorer, (own, other)):
        sure = [[name for name, score in scores(book).items() if score == 1] for book in books]
        assert sure == [["debt"], ["birds"], []]


def test_a_rejection_holds_against_a_label_in_the_training_data(own, retrain, write, tmp_path):
    data = write("more.jsonl", json.dumps({"text": TEXT, "subjects": [{"label": "velat"}]}))
    learn(own, [review(accept=["birds"], reject=["debt"])])
    assert retrain(own, data) - retrain(tmp_path / "plain") == {EX + "birds": 1}


def test_rejections_in_the_training_data_hold_as_long_as_they_are_in_it(retrain, write, tmp_path):
    data = write("reviews.jsonl", json.dumps(review(accept=["debt"], reject=["wind-power"])))
    retrain(tmp_path / "new", data)
    assert "wind-power" not in scorer(tmp_path / "new")(TEXT)
    retrain(tmp_path / "new")
    assert "wind-power" in scorer(tmp_path / "new")(TEXT)


@pytest.fixture
def archive(tmp_path):
    """Its project `books` has accepted a subject for TEXT."""
    archive = Archive(tmp_path / "archive.db", create=True, project="books")
    archive.add([{"text": text, "language": "fi"} for text in (TEXT, SIMILAR)])
    archive.decide_subject(1, EX + "debt", True)
    return archive


@pytest.mark.parametrize("route", ["archive", "export", "model"])
@pytest.mark.parametrize("change", ["delete", "undo"])
def test_a_model_follows_the_archive_however_it_learned(own, model, archive, route, change):
    learn(own, [review("Kurjet muuttavat.", accept=["birds"])])
    scores = scorer(own)
    before = scores(TEXT)
    learn(other := shutil.copytree(model, own.with_name("other")), archive.decided())
    ways = {"archive": archive.decided(), "export": [*archive.decided()], "model": learned(other)}
    assert (learn(own, ways[route]), learn(own, archive.decided())) == (1, 0)
    archive.delete(1) if change == "delete" else archive.decide_subject(1, EX + "debt", None)
    archive.of("default").add({"text": "Oletusprojekti."})
    command = ["learn", str(own), str(own.with_name("archive.db"))]
    assert CliRunner().invoke(main, command).exit_code == 0
    assert (scores(TEXT), len(learned(own))) == (before, 1)
    assert b"viikinki" not in (own / storage.FILE).read_bytes()


def test_forgetting_what_a_training_took_in_says_so(own, archive, retrain, caplog):
    learn(own, archive.decided())
    counts = retrain(own)
    archive.delete(1)
    learn(own, archive.decided())
    assert "was trained on 1 of the forgotten texts" in caplog.text
    assert counts - retrain(own) == {EX + "debt": 1}


def test_the_latest_feedback_holds_whichever_way_it_came(own, archive):
    for _ in range(2):
        learn(own, [review(accept=["birds"])])
        assert scorer(own)(TEXT)["birds"] == 1
        learn(own, archive.decided())
        assert scorer(own)(TEXT)["debt"] == 1 > scorer(own)(TEXT).get("birds", 0)


def test_a_packaged_model_keeps_its_feedback_in_the_users_folder(own, tmp_path, monkeypatch):
    monkeypatch.setitem(PACKAGED, "yso", own)
    monkeypatch.setenv("VIHJE_DATA", str(tmp_path / "data"))
    scores, job = scorer("yso"), JobSpec.of(print, Settings(subjects=("yso",)))
    assert learn("yso", [review(accept=["debt"])]) == 1
    assert scores(TEXT)["debt"] == 1 > scorer(own)(TEXT).get("debt", 0)
    assert [*tmp_path.rglob(storage.FILE)] == [tmp_path / "data/models/yso" / storage.FILE]
    assert JobSpec.of(print, job.settings).key != job.key
    assert (forget("yso", [{"text": TEXT}]), learned("yso")) == (1, [])
