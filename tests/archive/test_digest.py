import io
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from python_calamine import CalamineWorkbook

from vihje import organisations
from vihje.archive import Place, Query
from vihje.archive.digest import WRITERS, compile_digest, read_watch_list
from vihje.document import Document, Link, Name
from vihje.errors import VihjeError
from vihje.formats.sheets import write_sheets

NOW = datetime.now(UTC)
SHOP, RESIN = ("Korvike", "Korvike AS", "19900028"), ("Kuusevaik", "Kuusevaik AS", "19900034")
MILL = "Saha", "Honkaveräjän Saha Oy", "0990002-2"


@pytest.fixture
def watch(tmp_path):
    def read(text):
        (tmp_path / "clients.csv").write_text(text, encoding="utf-8")
        return read_watch_list(tmp_path / "clients.csv")

    return read


@pytest.fixture
def morning(archive, watch, tmp_path):
    def make(clients, register=None, aliases=()):
        rows = ["name,code,status,parent", *(",".join(one[1:]) for one in register or ())]
        (file := tmp_path / "register.csv").write_text("\n".join(rows), encoding="utf-8")
        linker = register and organisations.load([str(file)], aliases)
        digest = compile_digest(archive, watch(clients), NOW - timedelta(1), linker)
        vars(digest).update(digest.sections)
        return digest

    return make


def companies(items):
    return [item.company for item in items]


def notes(digest):
    return [(client.place, note.code.removeprefix("digest.")) for client, note in digest.notes]


def written(digest, kind):
    WRITERS[kind](digest, stream := io.BytesIO())
    if kind != "xlsx":
        return stream.getvalue().decode()
    book = CalamineWorkbook.from_filelike(io.BytesIO(stream.getvalue()))
    return str(book.get_sheet_by_index(0, load_merged_cells=False).to_python())


@pytest.mark.parametrize(
    "clients",
    [
        "name,code\nKorvike AS,19900028\nHonkaveräjän Saha Oy,0990002-2\n",
        "Kliendid 2026\n\nNr;Klient;Kood;Registrikood\n1;Korvike;K1;19 900 028\n2;;K2;9900022.0\n",
        "Y-tunnus\tAsiakas\tNimi\n\tAS KORVIKE\tMari\n990002-2\t\tMatti\n",
        "Korvike\nFI09900022\n",
        "Yritys\n19900028\nHonkaveräjän  Saha\n",
        "19900028,Korvike AS,Tartu\n,Honkaveräjän Saha Oy,Kuhmo\n",
        "Asiakasyritys;Nimi\nKorvike;Mari Tamm\nHonkaveräjän Saha;Matti Koski\n",
        "Partner;Nimi\nKorvike AS;Mari Tamm\nHonkaveräjän Saha Oy;Matti Koski\n",
        "Ettevõtte ärinimi;Reg. number\nKorvike AS;\n;0990002-2\n",
        "kood,nimi\n1001,Korvike AS\n990002,Honkaveräjän Saha\n",
        "name,code,name,code\nKorvike AS,19900028,Honkaveräjän Saha Oy,0990002-2\n",
    ],
)
def test_a_watch_list_is_read_as_people_keep_it(archive, news, morning, clients):
    archive.add(
        [news("Korvike, Saha ja Kuusevaik.", *((*c, "negative") for c in (SHOP, MILL, RESIN)))]
    )
    digest = morning(clients)
    assert (companies(digest.bad), digest.unsure) == ([SHOP[1], MILL[1]], [])
    assert digest.clients == 2


def test_a_workbook_keeps_codes_as_numbers(tmp_path):
    rows = [[None, None], ["Y-tunnus", "Nimi"], [9900022, "Saha"]]
    with (tmp_path / "clients.xlsx").open("wb") as file:
        write_sheets(file, {"2026": ({"Clients": 9, "": 9}, rows)})
    assert [client[:2] for client in read_watch_list(tmp_path / "clients.xlsx")] == [
        ("Saha", "9900022")
    ]


@pytest.mark.parametrize("clients", ["name,code\n", "Mari,Korvike AS\nMatti,Kuusevaik AS\n"])
def test_an_empty_or_ambiguous_list_is_refused(watch, clients):
    with pytest.raises(VihjeError, match=r"clients\.csv"):
        watch(clients)


def test_the_register_names_the_rows_that_match_nothing(morning):
    digest = morning("name,code\nKorvike,\nKorvik OÜ,\nKuusevaik AS,19900035\n", [SHOP, RESIN])
    assert notes(digest) == [("line 3", "missing"), ("line 4", "unknown_code")]


@pytest.mark.parametrize("register", [None, [SHOP, RESIN]])
def test_another_companys_code_is_a_row_to_mend(archive, news, morning, register):
    archive.add([news(f"{one[0]} on võlgu.", (*one, "negative")) for one in (SHOP, RESIN)])
    digest = morning("Korvike AS,19900034", register)
    assert (companies(digest.bad), digest.unsure) == (["Korvike AS"], [])
    assert notes(digest) == [("line 1", "wrong_code")]
    renamed = morning("Vana Nimi AS,19900034", register)
    assert (renamed.bad, companies(renamed.unsure)) == ([], ["Kuusevaik AS"])


def test_the_register_gives_the_status_and_the_group(archive, news, morning):
    archive.add([news("Korvike on võlgu.", (*SHOP, "negative"))])
    register = [(*SHOP, "N", "19900034"), (*RESIN, "L", "Norrvik AB")]
    for group in "Kuusevaik AS", "Norrvik AB":
        (item,) = morning(group, register).bad
        assert (item.company, item.status, item.parent) == ("Korvike AS", "bankrupt", group)
    digest = morning("Kuusevaik", register)
    assert notes(digest) == [("line 1", "status.in liquidation")]
    for kind in "html", "text", "xlsx":
        assert "bankrupt" in written(digest, kind) and "Kuusevaik AS" in written(digest, kind)


def test_a_namesakes_news_is_not_the_clients(archive, news, morning):
    archive.add([news("Korvike pankrotis.", ("Korvike", "Korvike OÜ", "19900099", "negative"))])
    for clients in "Korvike AS", "Korvike AS,19900028\nKorvike Pluss OÜ,19900001", "Saha Oy":
        digest = morning(clients)
        assert digest.bad == digest.unsure == []
    both = [SHOP, ("", "Korvike OÜ", "19900099")]
    assert "several" in str(morning("Korvike", both).unsure[0].doubt)


def test_an_estonian_code_is_not_taken_for_a_finnish_one(archive, news, morning):
    archive.add([news("Saha kaatui.", ("Saha", "Saha Oy", "1990002-8", "negative"))])
    named, bare = morning("name,code\nKorvike AS,19900028"), morning("19900028")
    assert (named.bad, named.unsure, bare.bad, companies(bare.unsure)) == ([], [], [], ["Saha Oy"])


def test_unsure_links_are_apart_until_a_person_decides(archive, news, morning):
    rival = "Korvike", "Korvike OÜ", "1", "negative", 0.9, [Link(*SHOP[1:], 0.1)]
    archive.add([
        news("Korvike kukkus.", (*SHOP, "negative", 0.65)),
        news("Korvike põles.", rival),
        news("Korvike kadus.", ("Korvike", None, None, "negative")),
    ])  # fmt: skip
    digest = morning("Korvike AS,19900028")
    assert (digest.bad, companies(digest.unsure)) == ([], ["Korvike AS"] * 3)
    archive.decide_link(1, Place(0), "19900028")
    archive.decide_link(2, Place(0), "1")
    archive.decide_link(3, Place(0), None)
    digest = morning("Korvike AS,19900028")
    assert ([item.number for item in digest.bad], digest.unsure) == ([1], [])


def test_since_counts_arrival(archive, news, morning):
    old = news("Korvike sai kohtult suure trahvi.", (*SHOP, "negative"), date=str(NOW.date()))
    archive.add([old], arrived=NOW - timedelta(2))
    late = news("Korvike koondas.", (*SHOP, "negative"), date="2019-01-01")
    archive.add([old, replace(old, id="copy"), late])
    assert [item.sentence for item in morning("19900028").bad] == ["Korvike koondas."]


def test_a_client_may_be_listed_by_an_alias_or_as_it_is_mentioned(archive, news, morning, tmp_path):
    post = "Omnivale", "AS Eesti Post", "19900040"
    archive.add([news("Omnivale tehti trahv.", (*post, "negative"), language="et")])
    (own := tmp_path / "aliases.csv").write_text("alias,code\nPostipoiss,19900040\n")
    for digest in (
        morning("Omniva", [post]),
        morning("Omniva"),
        morning("Postipoiss", [post], [own]),
    ):
        assert (companies(digest.bad), digest.notes) == (["AS Eesti Post"], [])
    for name, total in ("Omniva", 1), (19900040, 1), ("trahv", 0), ("?", 0):
        assert archive.search(Query(organisation=[name])).total == total


def test_a_client_that_analysis_overlooked_is_unsure(archive, news, morning):
    texts = (
        "Hommik. Korvike jäi kahjumisse.",
        "Tere hommikust. Uus maja sai valmis.",
        "Korvike Tamm",
    )
    missed, everyday, person = (Document(text, language="et", organisations=[]) for text in texts)
    person = replace(person, names=[Name(0, 12, "Korvike Tamm", type="PER")])
    titled = replace(missed, text="", metadata={"title": "Kuusevaik põles"})
    archive.add([missed, everyday, person, titled])
    digest = morning("Korvike AS\nTere AS\nUus Maja OÜ\nKuusevaik AS")
    assert [(item.company, item.sentence) for item in digest.unsure] == [
        ("Kuusevaik AS", "Kuusevaik põles"), ("Korvike AS", "Korvike jäi kahjumisse."),
    ]  # fmt: skip


@pytest.mark.parametrize("kind", ["html", "text", "xlsx"])
def test_a_later_version_and_a_missing_date_are_marked(archive, news, morning, kind):
    url = "https://a.example/1"
    archive.add([news(f"{c[0]} on võlgu.", (*c, "negative"), url=url) for c in (SHOP, RESIN)])
    shown = written(morning("19900028"), kind)
    assert kind == "xlsx" or "#1" in shown
    assert "#2 came later at the same address" in shown
    assert "arrived" in shown
    assert [hit.later for hit in archive.search().hits] == [None, 2]


def test_an_update_is_a_new_arrival_and_shows_what_it_adds(archive, news, morning):
    first, added = (
        "Korvike koondab sügisel 40 töötajat. Tellimusi on vähe.",
        "Firma on maksejõuetu.",
    )
    for text, age in (first, 2), (f"{first} {added}", 0):
        told = news(text, (*SHOP, "negative"), language="et", url="https://a.example/1")
        archive.add(told, arrived=NOW - timedelta(age))
    (item,) = morning("19900028").bad
    assert item.sentence == f"Korvike koondab sügisel 40 töötajat. […] {added}"


def test_rows_that_share_an_address_are_not_versions(archive, news):
    archive.add([news(f"Teade {n}.", url="https://a.example/teated") for n in range(9)])
    assert [hit.later for hit in archive.search().hits] == [None] * 9


def test_the_gravest_event_comes_first_whatever_the_tone(archive, news, morning):
    archive.add([
        news("Saha kasvoi.", (*MILL, "positive")),
        news("Kuusevaik müüb vara.", (*RESIN, "neutral, losses, insolvency")),
        news("Korvike pahandas.", (*SHOP, "negative")),
        news("Hommik. Korvike sai trahvi.", (*SHOP, "negative, fines and sanctions")),
    ])  # fmt: skip
    digest = morning("Korvike\nKuusevaik\n0990002-2")
    assert [item.trouble for item in digest.bad] == ["insolvency", "fines and sanctions", None]
    assert (companies(digest.other), digest.unjudged) == ([MILL[1]], 0)


def test_corrections_and_marks_show(archive, news, morning):
    archive.add([news(f"{one[0]} on võlgu.", (*one, "negative, losses")) for one in (SHOP, RESIN)])
    archive.decide_events(1, Place(0), ["insolvency"])
    archive.decide_removed(2, Place(0), True)
    archive.mark([1], "seen")
    digest = morning("Korvike\nKuusevaik")
    assert [(item.events, item.is_seen) for item in digest.bad] == [({"insolvency": 1}, True)]
    assert digest.unsure == []


def test_near_copies_are_folded_unless_their_findings_differ(archive, news, morning):
    text = "Korvike teatas täna hommikul, et muudab sügisel oma Tartu ja Pärnu poodide tööd ning"
    tones = {
        "kiiresti": "negative",
        "peagi": "negative",
        "koondab": "negative, layoffs and closures",
    }
    archive.add([news(f"{text} {end}.", (*SHOP, tone), source=end) for end, tone in tones.items()])
    found = [(item.number, item.copies, len(item.sources)) for item in morning("Korvike").bad]
    assert found == [(3, [], 1), (1, [2], 2)]


@pytest.mark.parametrize("clients", ["Korvike AS", "19900028", "Eesti Post"])
def test_a_story_in_another_language_is_listed_and_counted(archive, news, morning, clients):
    post = "Omniva", "AS Eesti Post", "19900040"
    archive.add([news("Korvike ja Omniva.", SHOP, post)], arrived=NOW - timedelta(9))
    texts = "Утро. Korvike и Omniva обанкротились.", "Погода хорошая."
    failed = {"organisations": [], "error": "The text is in 'ru'.", "error_code": "language"}
    archive.add([Document(text, language="ru", **failed) for text in texts])
    digest = morning(clients, [post] if clients == "Eesti Post" else None)
    assert [item.sentence for item in digest.unread] == ["Korvike и Omniva обанкротились."]
    for kind in "html", "text", "xlsx":
        assert "could not be judged: 2." in written(digest, kind)
    assert "not analysed: read it" in written(digest, "html")
    for kind in "json", "jsonl":
        assert json.loads(written(digest, kind).splitlines()[-1])["unjudged"] == 2


def test_an_everyday_word_is_a_name_in_a_language_that_has_no_dictionary(archive, morning):
    archive.add([Document("Компания Bolt уволила водителей.", language="ru")])
    assert companies(morning("Bolt").unread) == ["Bolt"]


def test_an_address_without_a_scheme_is_a_link(archive, news, morning):
    archive.add([news("Korvike on võlgu.", (*SHOP, "negative"), url="www.a.example/1")])
    assert 'href="https://www.a.example/1"' in written(morning("Korvike"), "html")


def test_users_text_stays_text(archive, news, morning):
    firm = "Korvike", "<script>x</script>", "19900028", "negative"
    archive.add([news("=1+1 Korvike \x1b[2J[red]", firm, title="=2+2", url="javascript:alert(1)")])
    page, text, sheet = (written(morning("19900028"), kind) for kind in ("html", "text", "xlsx"))
    assert "&lt;script&gt;" in page and "<script" not in page and 'href="java' not in page
    assert "[red]" in text and "\x1b" not in text
    assert "'=2+2'" in sheet
