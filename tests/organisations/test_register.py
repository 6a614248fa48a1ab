from pathlib import Path

import pytest

import vihje
from vihje import organisations
from vihje.document import Link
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


def test_registers_and_models_work_together_in_either_language(link, write, register, tmp_path):
    vihje.train("organisations", register, tmp_path / "model")
    own = write("own.csv", "name,code,parent\nPuhurinta Oy,9900001-1,10000001\nLumix Oy,1,\n")
    for language in "fi", "et":
        text = "[Puhurinta Oy], [Lumix Oy] ja [Veldora AS]"
        found = link(text, language, register=[str(tmp_path / "model"), own])
        assert [one.code for one in found] == ["9900001-1", "1", "10000001"]
        assert found[0].parents == [Link("Aktsiaselts Veldora", "10000001")]


def test_a_link_has_the_status_and_the_chain_of_parents(link, write):
    rows = "name,code,status,parent\nVeldora AS,1,Pankrotis,2\nLumix AS,2,R,Brimex AS\n"
    rows += "Brimex AS,3,,Norrvik AB\nRingo AS,4,,5\nRongo AS,5,,4\n"
    child, ring = link("[Veldora AS] ja [Ringo AS]", register=write("own.csv", rows))
    assert (child.status, ring.status) == ("bankrupt", None)
    assert [parent.name for parent in child.parents] == ["Lumix AS", "Brimex AS", "Norrvik AB"]
    assert [parent.code for parent in ring.parents] == ["5"]


def test_a_former_name_may_have_another_legal_form(link, write):
    register = write("own.csv", "name,code,former\nVellamo Oyj,1,Vellamo Oy\n")
    assert link("[Vellamo Oy] kasvoi.", "fi", register=register)[0].code == "1"
    assert link("[Vellamo Ky] kasvoi.", "fi", register=register)[0].code is None


def test_a_live_company_comes_before_a_ceased_namesake(link, write):
    register = write("own.csv", "name,code,status\nVellamo Oy,1,ceased\nVellamo Oy,2,\n")
    assert link("[Vellamo Oy] kasvoi.", "fi", register=register)[0].code == "2"
    hits = organisations.RegisterSearch(organisations.load([register]))("Vellamo Oy")
    assert [(hit.code, hit.certain) for hit in hits] == [("2", True), ("1", False)]
