import pytest

from vihje.errors import VihjeError


def test_an_alias_names_its_organisation_by_code_or_by_name(link, write):
    rows = "Alias;Code;Name\nPiimakombinaat|Mumm;10000002;\nVeldo;;Veldora AS\n"
    found = link("Mummi ostis Veldo.", aliases=[write("aliases.csv", rows)])
    assert [(one.code, one.score) for one in found] == [("10000002", 1), ("10000001", 1)]


def test_an_alias_on_several_rows_is_a_group(link, write):
    rows = "alias,code\nKuuse impeerium,10000001\nKuuse impeerium,10000002\n"
    found = link("Kuuse impeeriumil läheb halvasti.", aliases=[write("aliases.csv", rows)])
    assert [one.code for one in found] == ["10000001", "10000002"]
    assert found[0].mentions == found[1].mentions


def test_the_users_alias_replaces_a_packaged_one(link, write):
    [found] = link("Paki tõi [Omniva].", aliases=[write("own.csv", "alias,code\nOmniva,10000001")])
    assert found.code == "10000001"


def test_an_alias_of_nothing_in_the_register_is_reported(link, write, caplog):
    [found] = link("Võitis [Veldo].", aliases=[write("own.csv", "alias,code\nVeldo,123")])
    assert found.code is None
    assert "'123' (line 2)" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("nickname,code\nVeldo,1", "no column is called 'alias'"),
        ("alias,code\nVeldo,", "line 2: the code is empty"),
        ("alias,name\nKaksik,Kaksik Ehitus OÜ", "line 2: the register has 2 organisations"),
    ],
)
def test_a_faulty_file_is_refused(link, write, rows, message):
    with pytest.raises(VihjeError, match=message):
        link("Tekst.", aliases=[write("own.csv", rows)])


def test_aliases_need_a_register(link, write):
    with pytest.raises(VihjeError, match="--register"):
        link("Tekst.", register=None, aliases=[write("own.csv", "alias,code\nVeldo,1")])
