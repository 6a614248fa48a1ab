import io
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from python_calamine import CalamineWorkbook

from vihje.archive import Place, Query
from vihje.archive.digest import compile_digest, read_watch_list, troubles
from vihje.archive.digest.views import WRITERS
from vihje.document import Document, Link, Name, Topic
from vihje.errors import VihjeError
from vihje.formats.sheets import write_sheets
from vihje.organisations.reading import Entry
from vihje.organisations.register import Register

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
def morning(archive, watch):
    def make(clients, register=None, classify=None, aliases=()):
        register = register and Register.of(Entry(*one[1:]) for one in register)
        since = NOW - timedelta(1)
        return compile_digest(archive, watch(clients), since, register, classify, aliases)

    return make


def companies(items):
    return [item.company for item in items]


@pytest.mark.parametrize(
    "clients",
    [
        "name,code\nKorvike AS,19900028\nHonkaveräjän Saha Oy,0990002-2\n",
        "Kliendid 2026\n\nNr;Klient;Kood;Registrikood\n1;Pood;K1;19 900 028\n2;;K2;9900022.0\n",
        "Y-tunnus\tAsiakas\tNimi\n\tAS KORVIKE\tMari\n990002-2\t\tMatti\n",
        "Korvike\nFI09900022\n",
        "Yritys\n19900028\nHonkaveräjän  Saha\n",
        "19900028,Korvike AS,Tartu\n,Honkaveräjän Saha Oy,Kuhmo\n",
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
    (client,) = read_watch_list(tmp_path / "clients.xlsx")
    assert (client.name, client.codes[-1]) == ("Saha", "0990002-2")


@pytest.mark.parametrize("clients", ["name,code\n", "Mari,Korvike AS\nMatti,Kuusevaik AS\n"])
def test_an_empty_or_ambiguous_list_is_refused(watch, clients):
    with pytest.raises(VihjeError, match=r"clients\.csv"):
        watch(clients)


def test_the_register_names_the_rows_that_match_nothing(morning):
    digest = morning("name,code\nKorvike,\nKorvik OÜ,\nKuusevaik AS,19900035\n", [SHOP, RESIN])
    assert [client.place for client in digest.missing] == ["line 3", "line 4"]


def test_a_namesakes_news_is_not_the_clients(archive, news, morning):
    archive.add([news("Korvike pankrotis.", ("Korvike", "Korvike OÜ", "19900099", "negative"))])
    for clients in "Korvike AS", "Korvike AS,19900028\nKorvike Pluss OÜ,19900001", "Saha Oy":
        digest = morning(clients)
        assert digest.bad == digest.unsure == []
    both = [SHOP, ("", "Korvike OÜ", "19900099")]
    assert "several" in morning("Korvike", both).unsure[0].doubt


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
        morning("Postipoiss", [post], None, [own]),
    ):
        assert (companies(digest.bad), digest.missing) == (["AS Eesti Post"], [])
    for name, total in ("Omniva", 1), (19900040, 1), ("trahv", 0), ("?", 0):
        assert archive.search(Query(organisation=[name])).total == total


def test_a_client_that_analysis_overlooked_is_unsure(archive, news, morning):
    texts = (
        "Hommik. Korvike jäi kahjumisse.",
        "Tere hommikust. Uus maja sai valmis.",
        "Korvike Tamm",
    )
    missed, everyday, person = (news(text, language="et") for text in texts)
    person = replace(person, names=[Name(0, 12, "Korvike Tamm", type="PER")])
    archive.add([missed, everyday, person, news("", title="Kuusevaik põles", language="et")])
    digest = morning("Korvike AS\nTere AS\nUus Maja OÜ\nKuusevaik AS")
    assert [(item.company, item.sentence) for item in digest.unsure] == [
        ("Kuusevaik AS", "Kuusevaik põles"), ("Korvike AS", "Korvike jäi kahjumisse."),
    ]  # fmt: skip


@pytest.mark.parametrize("kind", ["html", "text", "xlsx"])
def test_a_later_version_and_a_missing_date_are_marked(archive, news, morning, kind):
    url = "https://a.example/1"
    archive.add([news(f"{c[0]} on võlgu.", (*c, "negative"), url=url) for c in (SHOP, RESIN)])
    WRITERS[kind](morning("19900028"), stream := io.BytesIO())
    stream.seek(0)
    book = kind == "xlsx" and CalamineWorkbook.from_filelike(stream)
    shown = str(
        book.get_sheet_by_index(0, load_merged_cells=False).to_python() if book else stream.read()
    )
    assert "#2 came later at the same address" in shown
    assert f"arrived {archive.story(1).date}" in shown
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


def test_the_worst_comes_first(archive, news, morning):
    archive.add([
        news("Saha kasvoi.", (*MILL, "positive")),
        news("Kuusevaik pankrotis.", (*RESIN, "negative")),
        news("Hommik. Korvike streigib.", (*SHOP, "negative")),
        news("Analyysiä vailla."),
    ])  # fmt: skip
    kinds = {"pankrotis.": "insolvency", "streigib.": "labour disputes"}
    digest = morning("Korvike\nKuusevaik\n0990002-2", classify=lambda d: [kinds[x.text] for x in d])
    assert [(item.company, item.trouble) for item in digest.bad + digest.other] == [
        ("Kuusevaik AS", "insolvency"), ("Korvike AS", "labour disputes"), (MILL[1], None),
    ]  # fmt: skip
    assert digest.unread == 1


def test_a_kind_of_trouble_needs_a_cue_or_a_sure_topic(monkeypatch):
    """The packaged encoder is a download, so a stand-in ranks the labels."""
    ranked = [Topic("trahvid", 0.4), Topic("pankrot", 0.3), Topic("streik", 0.1)]
    rankings = [ranked, ranked, [Topic("õnnetus", 0.9)]]
    monkeypatch.setitem(troubles.STEPS, "topics", lambda _: lambda _: rankings)
    texts = "Streik viis pankrotini.", "Reklaam pahandas.", "Ladu hävis."
    sentences = [Document("Bad.", language="en"), *(Document(t, language="et") for t in texts)]
    assert troubles.troubles(sentences) == ["other", "insolvency", "other", "accidents"]


@pytest.mark.parametrize("language", ["fi", "et"])
def test_each_language_has_every_kind(language):
    kinds = [kind for kind, _ in troubles.labels(language).values()]
    assert [*kinds, troubles.OTHER] == [*troubles.GRAVITY]


def test_users_text_stays_text(archive, news, morning):
    firm = "Korvike", "<script>x</script>", "19900028", "negative"
    archive.add([news("=1+1 Korvike \x1b[2J[red]", firm, title="=2+2", url="javascript:alert(1)")])
    digest, written = morning("19900028"), {name: io.BytesIO() for name in WRITERS}
    for name, stream in written.items():
        WRITERS[name](digest, stream)
    page, text = written["html"].getvalue(), written["text"].getvalue()
    assert b"&lt;script&gt;" in page and b"<script" not in page and b'href="java' not in page
    assert b"[red]" in text and b"\x1b" not in text
    book = CalamineWorkbook.from_filelike(io.BytesIO(written["xlsx"].getvalue()))
    assert book.sheet_names == ["Bad news", "Unsure links", "Other news"]
    assert "=2+2" in book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1]
