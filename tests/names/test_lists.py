import pytest

from vihje import Analyzer
from vihje.errors import VihjeError
from vihje.names.lists import read_lists


def corrected(tmp_path, rows, text):
    (tmp_path / "names.csv").write_text(rows, encoding="utf-8")
    analyzer = Analyzer(only="names", names="fast", name_list=tmp_path / "names.csv", language="fi")
    return [(name.text, name.type, name.base) for name in analyzer(text).names]


def test_a_list_adds_retypes_and_removes(tmp_path):
    rows = "name,type\nsininen talo,VENUE\nNokia,LOC\nPekka,none\n"
    assert corrected(tmp_path, rows, "Pekka kävi Nokialla sinisessä talossa.") == [
        ("Nokialla", "LOC", "Nokia"),
        ("sinisessä talossa", "VENUE", "sininen talo"),
    ]


def test_a_longer_name_stays_whole(tmp_path):
    names = corrected(tmp_path, "Turku,LOC\n", "Hän opiskeli Turun yliopistossa.")
    assert names == [("Turun yliopistossa", "ORG", "Turun yliopisto")]


def test_capitals_and_sentence_ends_count(tmp_path):
    rows = "Kone,ORG\nKova Työ,ORG\nSE,ORG\n"
    assert corrected(tmp_path, rows, "Se kone oli kova. Kova. Työ jatkuu.") == []


@pytest.mark.parametrize(
    "rows",
    [
        "Kone Oyj\tORG\n",
        "\ufeffTyyppi;Nimi\r\n\r\norg; Kone  Oyj\r\n",
        "Omat nimet\n\nname,type,note\nKone Oyj,ORG,x",
    ],
)
def test_lists_as_people_save_them(tmp_path, rows):
    (tmp_path / "names.csv").write_bytes(rows.encode())
    assert read_lists([tmp_path / "names.csv"]) == {"Kone Oyj": "ORG"}


@pytest.mark.parametrize(
    ("rows", "message"), [("Kone,ORG\nNokia\n", "line 2"), ("name\nKone\n", "'type'")]
)
def test_a_missing_type_is_named(tmp_path, rows, message):
    (tmp_path / "names.csv").write_text(rows)
    with pytest.raises(VihjeError, match=message):
        read_lists([tmp_path / "names.csv"])
