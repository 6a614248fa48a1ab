import os
import time
from dataclasses import dataclass

import pytest

from vihje import store
from vihje.cache import DAY, cached, digest, stamp


@dataclass(frozen=True)
class Note:
    text: str


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VIHJE_CACHE", str(tmp_path / "cache"))


def entry(name, version, days_unused=0):
    folder = cached(name, lambda _folder: None, version)
    os.utime(folder, (time.time() - days_unused * DAY,) * 2)
    return folder


def test_a_model_is_made_again_only_when_an_input_changes(tmp_path):
    (source := tmp_path / "source.txt").write_text("1")
    assert store.cached_model("note", Note, lambda: Note("first"), source) == Note("first")
    assert store.cached_model("note", Note, lambda: Note("second"), source) == Note("first")
    source.write_text("2")
    assert store.cached_model("note", Note, lambda: Note("third"), source) == Note("third")


def test_stale_entries_go_when_a_new_one_is_built(tmp_path):
    kept = [entry("dictionary", 1, days_unused=20), entry("register", 1)]
    (foreign := tmp_path / "cache" / "notes").mkdir()
    os.utime(foreign, (0, 0))
    stale = [entry("register", 2, days_unused=2), entry("encoder", 1, days_unused=40)]
    entry("register", 3)
    assert [folder.exists() for folder in (*kept, foreign, *stale)] == [True] * 3 + [False] * 2


def test_using_an_entry_keeps_it():
    folder = entry("dictionary", 1, days_unused=40)
    cached("dictionary", lambda _folder: None, 1)
    entry("register", 1)
    assert folder.exists()


def test_a_digest_follows_contents_and_a_stamp_follows_the_file(tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    for path in one, other:
        path.write_text("sama")
    assert digest(one) == digest(other)
    assert stamp(one) != stamp(other)
    assert stamp(tmp_path / "gone") == []
