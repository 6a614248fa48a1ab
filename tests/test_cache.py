import os
from dataclasses import dataclass

from vihje import store


@dataclass(frozen=True)
class Note:
    text: str


def test_what_an_earlier_install_kept_goes_after_a_month(tmp_path, monkeypatch):
    monkeypatch.setenv("VIHJE_CACHE", str(tmp_path))
    old, recent = tmp_path / "kept" / "1", tmp_path / "kept" / "2"
    for folder in old, recent:
        (folder / "note").mkdir(parents=True)
    os.utime(old, (0, 0))
    assert store.kept("notes/a", Note, lambda: Note("uusi")) == Note("uusi")
    assert store.kept("notes/a", Note, lambda: Note("uudempi")) == Note("uusi")
    assert (old.exists(), recent.exists()) == (False, True)
