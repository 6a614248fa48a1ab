from pathlib import Path

import pytest

import vihje
from vihje.errors import VihjeError


def test_a_register_is_compiled_once_and_renewed_when_it_changes(link, write, cache):
    register = write("own.csv", "name,code\nVeldora AS,1\n")
    assert link("[Veldora AS]", register=register)[0].code == "1"
    [compiled] = cache.rglob("arrays-*")
    link("[Veldora AS]", register=register)
    assert list(cache.rglob("arrays-*")) == [compiled]
    write("own.csv", "name,code\nVeldora AS,2\n")
    assert link("[Veldora AS]", register=register)[0].code == "2"


def test_a_model_joins_registers_and_needs_them_no_more(link, write, tmp_path):
    files = [write("ee.csv", "name,code\nVeldora AS,1"), write("fi.csv", "name,code\nPuhuri Oy,2")]
    vihje.train("organisations", files, tmp_path / "model")
    for file in files:
        Path(file).unlink()
    found = link("[Veldora AS] ja [Puhuri Oy]", register=str(tmp_path / "model"))
    assert [one.code for one in found] == ["1", "2"]


def test_a_current_name_beats_a_former_one(link, write):
    rows = "name,code,former\nUusila AS,1,Veldora AS\nVeldora AS,2,\n"
    [found] = link("Võitis [Veldora].", register=write("own.csv", rows))
    assert found.code == "2"


def test_a_missing_register_is_named(link):
    with pytest.raises(VihjeError, match=r"nowhere\.csv: No such file"):
        link("Tekst.", register="nowhere.csv")
