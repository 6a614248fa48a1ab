import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import Mock

import pytest

from vihje.archive import Archive, Place, Query, UnavailableError, database, is_archive
from vihje.archive.database import VERSION
from vihje.document import Document
from vihje.errors import VihjeError

DECIDER = """
import sys
from vihje.archive import Archive
archive = Archive(sys.argv[1])
for number in range(100_000):
    archive.decide_subject(1, f"urn:{number}", True)
    print(number, flush=True)
"""


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_an_archive_of_version_1_still_opens(path, news):
    """Never write the stored file anew: it stands for the archives that users have."""
    run_sql(path, Path(__file__).with_name("version-1.sql").read_text(encoding="utf-8"))
    archive = Archive(path)
    (hit,) = archive.search(
        Query("avaldus", organisation=["19900028"], sentiment=["negative"])
    ).hits
    assert [source.name for source in hit.sources] == ["a.example", "b.example"]
    (gold,) = archive.decided()
    assert (gold.subjects[0].uri, gold.rejected_subjects[0].uri) == ("urn:pankrot", "urn:sport")
    text = archive.get(1).document.text
    known, copy = (news(text, language="et", url=f"https://{host}.example/1") for host in "ac")
    assert archive.add([known, copy]) == [(1, "again"), (1, "copy")]
    archive.delete(1)
    assert archive.search("avaldus").total == 0


@pytest.fixture
def old(path):
    run_sql(path, Path(__file__).with_name("version-1-wordings.sql").read_text(encoding="utf-8"))
    return path


@pytest.fixture
def read_only(monkeypatch):
    """Rights do not bind the superuser, whom tests may run as."""

    def forbid(folder):
        access = os.access
        monkeypatch.setattr(os, "access", lambda p, m: folder != Path(p) and access(p, m))

    return forbid


def test_the_other_wordings_of_version_1_become_documents(old, news):
    archive = Archive(old)
    hires, fires, birds, mushrooms = (archive.get(number) for number in (1, 7, 2, 8))
    assert ("irtisanoo" in fires.document.text, fires.story) == (True, hires.story)
    assert ([one.id for one in hires.sources], hires.date) == (["a", "c"], "2026-05-02")
    assert archive.find(Query("irtisanoa", analysed=False)) == [7]
    assert (birds.title, mushrooms.title) == ("Suomen linnut", "Suomen sienet")
    assert sorted(archive.find(Query("haldur"))) == [3, 4]
    assert archive.add([mushrooms.document, news("Uusi juttu.")]) == [(8, "again"), (9, "new")]


def test_every_project_inherits_the_decisions_of_version_1(old):
    books, classes = Archive(old, project="books"), Archive(old, project="classes")
    books.decide_subject(2, "urn:ykl:58", None)
    for archive, accepted in (books, ["linnut"]), (classes, ["linnut", "Eläintiede"]):
        labels = [[one.label for one in gold.subjects] for gold in archive.decided()]
        assert labels == [accepted, ["pankrot"], ["teade"]]
        assert archive.search(Query(subject=["urn:ykl:58"])).total == len(accepted) - 1
        assert archive.find(Query(organisation=["9900003-0"], sentiment=["neutral"])) == [1]
        assert archive.find(Query(organisation=["Korvike"], sentiment=["negative"])) == [5]


def test_an_archive_that_may_only_be_read_can_be_searched(old, news, read_only):
    new = old.with_name("new.sqlite")
    Archive(new, create=True).add([news("Suomen sienet.")])
    before = {file: file.read_bytes() for file in old.parent.iterdir()}
    read_only(old.parent)
    assert [Archive(file).search("sieni").total for file in (old, new)] == [1, 1]
    with pytest.raises(UnavailableError, match="readonly"):
        Archive(new).delete(1)
    assert {file: file.read_bytes() for file in old.parent.iterdir()} == before


def test_a_later_version_is_refused(archive, path):
    run_sql(path, f"PRAGMA user_version = {VERSION + 1}")
    with pytest.raises(VihjeError, match="later version"):
        Archive(path, create=True)


@pytest.mark.parametrize("is_sqlite", [True, False])
def test_another_file_is_refused_and_left_as_it_is(path, is_sqlite):
    run_sql(path, "CREATE TABLE own (x)") if is_sqlite else path.write_text("name,code\n" * 99)
    before = path.read_bytes()
    with pytest.raises(VihjeError, match="not a Vihje archive"):
        Archive(path, create=True)
    assert (path.read_bytes(), is_archive(path)) == (before, is_sqlite)


def test_a_missing_archive_is_not_made_by_reading(path):
    with pytest.raises(VihjeError, match="no such archive"):
        Archive(path)
    assert not path.exists()


def test_a_reader_notices_that_the_file_was_made_anew(archive, path, news):
    archive.add([news("Kissa kehrää.", subjects=["kissat"])])
    assert archive.search().total == 1
    path.unlink()
    Archive(path, create=True).add([news("Koira haukkuu."), news("Lehmä ammuu.")])
    assert (archive.search().total, archive.search().facets["subject"]) == (2, [])


def test_odd_values_and_blank_documents_pass_through(tmp_path):
    archive = Archive(tmp_path / "uudised #1 100%.db", create=True)
    odd = Document(
        "Puolikas \ud83d pari\0", "\udcff", metadata={"n": float("nan"), "date": "joskus"}
    )
    documents = [Document(""), odd, Document(" \n", error="unreadable")]
    assert list(archive.adding(documents)) == documents
    stored = archive.get(archive.search("pari").hits[0].number).document
    assert (len(stored.text), stored.metadata["n"], archive.search().total) == (16, None, 1)


def test_an_acknowledged_decision_survives_a_kill(archive, path, news):
    archive.add([news("Kissa kehrää.")])
    with subprocess.Popen([sys.executable, "-c", DECIDER, path], stdout=subprocess.PIPE) as child:
        acknowledged = {f"urn:{int(child.stdout.readline())}" for _ in range(15)}
        child.kill()
    assert acknowledged <= Archive(path).get(1).decisions.subjects.keys()


def test_writers_and_readers_work_at_once(path, news):
    def work(worker):
        archive = Archive(path, create=True)
        for number in range(8):
            archive.add([news("Yhteinen juttu."), news(f"Kissa {worker} kehrää {number} kertaa.")])
            archive.decide_subject(1, f"urn:{worker}:{number}", True)
            assert archive.search("kissa").total > number

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    archive = Archive(path)
    assert (archive.search().total, len(archive.get(1).decisions.subjects)) == (33, 32)


def test_no_write_or_checkpoint_overlaps_another(archive, path, news, monkeypatch):
    """That overlap is what SQLite's WAL-reset bug needs. `_erase` is the last step of a write."""
    monkeypatch.setattr(database, "TIMEOUT", 0.05)
    checked = []

    def while_writing(_db):
        with pytest.raises(UnavailableError, match="lock"):
            Archive(path).mark([1], "seen")
        checked.append(archive.search().total)

    monkeypatch.setattr(database, "_erase", while_writing)
    archive.add([news("Kissa kehrää.")])
    assert checked == [1]


def test_a_deleted_document_leaves_no_byte_behind(archive, path, news):
    def others(first):
        return [news(f"Juttu {n} kertoo kissasta. " * 9) for n in range(first, first + 60)]

    text = "Qwzxname Oy kertoi qwzxword salaisuuden kaikille, jotka halusivat kuulla. " * 80
    secret = news(text, ("Qwzxname",), subjects=["qwzxsubject"], title="qwzxtitle", name="qwzxid")
    with closing(sqlite3.connect(path)) as other:  # which keeps the log from being removed
        other.execute("SELECT * FROM texts").fetchall()
        archive.add(others(0))
        copy = news(text, title="qwzxtitle", url="https://qwzxhost.example")
        (number, _), _ = archive.add([secret, copy])
        archive.of("other").decide_subject(number, "urn:qwzx", True, "qwzxlabel")
        archive.decide_link(number, Place(0), "qwzxcode", "Qwzxlink")
        archive.add(others(60))
        assert archive.search("qwzxword").total == 1
        assert b"qwzx" in Path(f"{path}-wal").read_bytes()
        assert archive.delete(number)
        assert not [f for f in path.parent.iterdir() if b"qwzx" in f.read_bytes().lower()]
    assert (archive.search("qwzxword").total, archive.search("kissa").total) == (0, 120)
    assert archive.organisations() == []
    assert archive.add([secret]) == [(122, "new")]


def has_secret(path):
    return any(b"qwzx" in file.read_bytes().lower() for file in path.parent.iterdir())


@pytest.mark.parametrize("stop", [KeyboardInterrupt, sqlite3.OperationalError("disk is full")])
@pytest.mark.parametrize("next_write", ["delete", "decide"])
def test_the_next_write_finishes_an_erasure(archive, path, news, monkeypatch, stop, next_write):
    archive.add([news("Salainen qwzxword."), news("Kissa kehrää.")])
    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(database, "_erase", Mock(side_effect=stop))
        assert not archive.delete(1)
    assert (archive.search().total, has_secret(path)) == (1, True)
    archive.delete(1) if next_write == "delete" else archive.decide_subject(2, "urn:a", True)
    assert not has_secret(path)


def test_a_reader_delays_only_the_erasure(archive, path, news):
    archive.add([news("Salainen qwzxword."), news("Kissa kehrää.")])
    with closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM texts")
        reader.execute("SELECT * FROM texts").fetchall()
        assert not archive.delete(1)
        assert archive.decide_subject(2, "urn:a", True).is_reviewed
        reader.rollback()
        archive.mark([2], "seen")
        assert not has_secret(path)


def test_a_name_goes_with_the_only_document_that_gave_it(archive, path, news):
    names = "Korvike AS", "Qwzxname AS"
    archive.add(news(f"Juttu {n}.", ("Juttu", name, "1")) for n, name in enumerate(names))
    assert archive.coverage("1").label == "Qwzxname AS"
    archive.delete(2)
    assert (archive.coverage("1").label, has_secret(path)) == ("Korvike AS", False)


def test_a_wrong_number_deletes_nothing(archive, news):
    archive.add([news("Kissa kehrää.")])
    with pytest.raises(VihjeError, match="no document 2"):
        archive.delete(1, 2)
    assert archive.search().total == 1
