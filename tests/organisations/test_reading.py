import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from vihje.errors import VihjeError
from vihje.organisations.reading import Entry, read_register

ESTONIAN = """\ufeffnimi;ariregistri_kood;ettevotja_oiguslik_vorm;ettevotja_staatus;aadress
Veldora AS;10000001;Aktsiaselts;R;Tartu
"Üks; Kaks OÜ";10000002;Osaühing;N;"Pärnu; Rüütli 1"
MART KUUSK;10000003;Füüsilisest isikust ettevõtja;R;Elva
"""


def company(code, *names, form="Osakeyhtiö", **more):
    return {
        "businessId": {"value": code},
        "names": [dict(zip(("name", "type", "endDate"), name, strict=False)) for name in names],
        "companyForms": [{"type": "16", "descriptions": [{"description": form}]}],
        **more,
    }


FINNISH = "\ufeff" + json.dumps(
    [
        company("9900001-1", ("Vanhala Oy", "1", "2019-01-01"), ("Tuuli", "3"), ("Uusila Oy", "1")),
        company("9900002-2", ("Vanhala Oy", "1", "2001-01-01"), endDate="2001-01-01"),
        company("9900003-3", ("Matti Koski", "1"), form="Yksityinen elinkeinonharjoittaja"),
        company("9900004-4"),
    ]
)


@pytest.fixture(params=["plain", "zipped"])
def read(request, write):
    def read(name, content):
        path = Path(write(name, content))
        if request.param == "zipped":
            with ZipFile(path := path.with_suffix(".zip"), "w") as archive:
                archive.writestr(name, content)
                archive.writestr(f"__MACOSX/._{name}", "\0")
        return list(read_register(path))

    return read


def test_the_estonian_register_is_read_without_sole_proprietors(read):
    entries = [
        Entry("Veldora AS", "10000001"),
        Entry("Üks; Kaks OÜ", "10000002", status="bankrupt"),
    ]
    assert read("lihtandmed.csv", ESTONIAN) == entries


def test_the_finnish_register_is_read_with_its_other_names(read):
    assert read("data.json", FINNISH) == [
        Entry("Uusila Oy", "9900001-1", others=("Tuuli",), former=("Vanhala Oy",)),
        Entry("Vanhala Oy", "9900002-2", status="ceased"),
    ]


def test_a_reply_of_prhs_api_is_read_with_its_open_proceedings(read):
    situations = [{"type": "KONK", "endDate": "2020-01-01"}, {"type": "SANE"}]
    reply = {"companies": [company("1", ("TMI Paja Oy", "1"), companySituations=situations)]}
    entry = Entry("TMI Paja Oy", "1", status="in restructuring")
    assert read("reply.json", json.dumps(reply)) == [entry]


def test_any_table_of_names_and_codes_will_do(read):
    rows = "Asiakkaat\n\nY-tunnus\tYritys\tLiikevaihto\tEntinen nimi\n"
    rows += "1\t A  Oy \t1 200,5\tB Oy | C Oy\n"
    assert read("own.tsv", f"{rows}2\tTmi Matti Koski\n") == [
        Entry("A Oy", "1", former=("B Oy", "C Oy"), prior=1200.5)
    ]


@pytest.mark.parametrize("size", ["1,250,000.5", "1.250.000,5", "1\u00a0250\u00a0000,50 €"])
def test_thousands_may_be_set_apart_where_that_is_clear(read, size):
    assert read("own.csv", f"name;code;prior\nA OÜ;1;{size}")[0].prior == 1_250_000.5


@pytest.mark.parametrize("code", ["10000001.0", "10 000 001", "10,000,001"])
def test_a_code_that_a_spreadsheet_took_for_a_number_is_restored(read, code):
    assert read("own.csv", f"name;code;prior\nA OÜ;{code};n/a") == [Entry("A OÜ", "10000001")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "a.csv: the file is empty"),
        ("a.csv", "name,code\n", "there are no organisations"),
        ("a.csv", "name,number\nA Oy,1\n", "a.csv: no column is called 'code'"),
        ("a.csv", "name,code\nA Oy,1\nB Oy,\n", "a.csv, line 3: the code is empty"),
        ("a.csv", "name,code\nKamel, AS,1\n", "line 2: there are 3 cells"),
        ("a.csv", "name;code;turnover\nA Oy;1;1,250\n", "'1,250' is not a plain number"),
        ("a.json", FINNISH[:-30], "a.json, company 4: the JSON is broken"),
        ("a.json", '[{"ariregistri_kood": 1}]', "Download its 'lihtandmed' file"),
        ("a.json", '[{"name": "A Oy"}]', "company 1: the businessId or the names"),
    ],
)
def test_a_faulty_register_is_refused(read, name, content, message):
    with pytest.raises(VihjeError, match=message):
        read(name, content)


def test_a_broken_zip_is_refused(write):
    with pytest.raises(VihjeError, match="Download it again"):
        list(read_register(Path(write("register.zip", "<html>"))))
