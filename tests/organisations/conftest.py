import re

import pytest

from vihje import Document, organisations
from vihje.document import Name
from vihje.text.dictionary import dictionary

MARK = re.compile(r"\[(?:(PER|LOC) )?([^\]]+)\]")
REGISTER = """nimi;ariregistri_kood
Aktsiaselts Veldora;10000001
Kastemaa Piim AS;10000002
Karksi Õlletehase AS;10000003
Nordvik Bank A/S Eesti filiaal;10000004
Advokaadibüroo Ravenda OÜ;10000005
Telmira Eesti AS;10000006
Sadam OÜ;10000007
Otepää OÜ;10000008
Mart Kuusk OÜ;10000009
Kuldne Käsi OÜ;10000010
Maristo OÜ;10000011
Viru Kütusekeemia AS;10000012
Bauvik AS (end Aerovik AS);10000013
AS Eesti Post;10000014
Kaksik Ehitus OÜ;10000015
Kaksik Ehitus OÜ;10000016
Maksu- ja Tolliamet;70000001
Rahandusministeerium;70000002
Kaitseministeerium;70000003
Kaitseressursside Amet;70000004
Eesti Töötukassa;74000001
Tervise Arengu Instituut;70000005
Tartu Linnavalitsus;75000001
Pärnu Linnavalitsus;75000002
Puhurinta Oy;9900001-1
Wärtsä Oyj;9900002-2
Finlento Oyj;9900003-3
UPM-Kymmene Oyj;9900004-4
Oy Bergvik Ab;9900005-5
Rannikon Siipiseura ry;9900006-6
Saimaan Laivat Oy;9900007-7
Työ- ja elinkeinoministeriö;9900008-8
Kuljetusalan Työntekijäliitto KTL ry;9900009-9
Kauppaliitto KL ry;9900010-1
Keskinäinen Vakuutusyhtiö Ankkurila;9900011-1
Nokia Oyj;9900012-2
Apple Oy;9900013-3
Zentrix Oy (Finland) Co. Ltd;9900014-4
Asunto-osakeyhtiö Kuusitie 4;9900015-5
Männivaik AS;10000020
Swedbank AS;10000017
AS Kadrina Spordikeskus;10000018
Tulundusühistu Lumira Vili;10000019
Tartu linn, Aia tn 4 korteriühistu;80000001
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Registers are cached apart from the user's. The dictionaries, once open, are not."""
    dictionary("et"), dictionary("fi")
    monkeypatch.setenv("VIHJE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return str(tmp_path / name)

    return write


@pytest.fixture
def register(write):
    return write("register.csv", REGISTER)


@pytest.fixture(scope="session")
def tagged():
    """A document whose names are given as `[Veldora]` for an organisation or `[LOC Tartu]`."""

    def tagged(marked, language="et"):
        names, removed = [], 0
        for mark in MARK.finditer(marked):
            start = mark.start() - removed
            names.append(Name(start, start + len(mark[2]), mark[2], type=mark[1] or "ORG"))
            removed += len(mark[0]) - len(mark[2])
        return Document(MARK.sub(r"\2", marked), language=language, names=names)

    return tagged


@pytest.fixture
def link(register, tagged):
    def link(marked, language="et", register=register, aliases=()):
        return organisations.load(register or (), aliases)([tagged(marked, language)])[0]

    return link
