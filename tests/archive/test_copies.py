import re
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vihje.archive import Query

WIRE = (
    "Honkaveräjän Saha Oy lomauttaa 120 työntekijää kahdeksi kuukaudeksi. Yhtiön mukaan syynä on "
    "sahatavaran heikko kysyntä ja tukkipuun korkea hinta. Toimitusjohtaja Aino Varpusalo kertoo, "
    "että tilauskanta on ohentunut koko syksyn ajan. Pääluottamusmies pitää päätöstä raskaana koko "
    "paikkakunnalle. Liikevaihto laski viime vuonna 14 prosenttia. Sahan toiminta jatkuu keväällä, "
    "jos rakentaminen elpyy odotetusti."
)
NOTICE = (
    "Harju Maakohus kuulutas välja võlgniku pankroti. Võlausaldajad peavad oma nõuetest teatama "
    "haldurile kahe kuu jooksul teate avaldamisest. Võlausaldajate esimene üldkoosolek toimub "
    "kohtu ruumides. Tähtaja möödumisel esitatud nõuded rahuldatakse viimases järgus."
)


def outcomes(archive, *documents):
    return [outcome for _, outcome in archive.add(documents)]


def test_a_document_added_again_changes_nothing(archive, news):
    document = news(WIRE, name="a", url="https://a.example/1")
    assert outcomes(archive, document, document) == ["new", "again"]
    assert outcomes(archive, replace(document, id="feed.csv:7")) == ["again"]
    assert (archive.search().total, len(archive.story(1).sources)) == (1, 1)


@pytest.mark.parametrize(
    "copy",
    [
        WIRE,
        WIRE.replace(". ", ".\r\n\r\n").replace("ja ", "ja\u00a0 "),
        WIRE.replace("ä", "a\u0308").replace("kysyntä", "ky\u00adsyntä"),
        f"Matti Virtanen\n{WIRE}",
        f"KUHMO (STT) – {WIRE}",
        f"{WIRE}\n\nLue myös: Kuhmon talvi yllätti. © 2026 Kainuun Viesti Oy",
        WIRE.replace("kertoo", "sanoo").replace("Yhtiön", "Yrityksen").replace("laski", "putosi"),
        f"{WIRE}\nPäivitetty 4. toukokuuta klo 10.15.\nKaikki oikeudet pidätetään.",
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_same_story_from_another_source_keeps_both_links(archive, news, copy, order):
    first = news(WIRE, url="https://a.example/1", title="Saha lomauttaa", date="2026-05-04")
    second = news(copy, url="https://b.example/2", title="Honkaveräjä seisoo", date="2026-05-05")
    assert outcomes(archive, *[first, second][::order]) == ["new", "copy"]
    assert outcomes(archive, first, second) == ["again", "again"]
    (hit,) = archive.search("seisoa lomauttaa").hits
    assert {source.name for source in hit.sources} == {"a.example", "b.example"}
    assert hit.date == "2026-05-04"


@pytest.mark.parametrize("sentence", [3, 5])
def test_a_cut_passage_is_a_copy_but_an_added_one_is_news(archive, news, sentence):
    cut = WIRE.replace(re.findall(r"[^.]+\.", WIRE)[sentence], "")
    assert outcomes(archive, news(WIRE), news(cut)) == ["new", "copy"]
    archive.delete(1)
    assert outcomes(archive, news(cut), news(WIRE)) == ["new", "new"]


@pytest.mark.parametrize(
    ("added", "title", "tone", "outcome"),
    [
        (" Yhtiö hakeutui konkurssiin.", "Saha lomauttaa", "neutral", "new"),
        ("\nPäivitetty: yhtiö hakeutui konkurssiin.", "Saha lomauttaa", "neutral", "new"),
        ("", "Honkaveräjä konkurssiin", "neutral", "new"),
        ("", "Synkkä päivä", "negative", "new"),
        ("", "Synkkä päivä", "neutral", "copy"),
        ("", "Honkaveräjän Saha lomauttaa jälleen", "neutral", "copy"),
        ("\nLähde: STT", "Saha lomauttaa", "negative", "copy"),
    ],
)
def test_an_update_that_says_more_is_news(archive, news, added, title, tone, outcome):
    mill = "Honkaveräjän Saha Oy", None, "9900002-2"
    first = news(WIRE, (*mill, "neutral"), title="Saha lomauttaa", url="https://a.example/1")
    own, other = (
        news(WIRE + added, (*mill, tone), title=title, url=f"https://{host}.example/1")
        for host in "ab"
    )
    assert outcomes(archive, first, own, other) == ["new", outcome, "copy"]


@pytest.mark.parametrize("text", [WIRE, ""])
@pytest.mark.parametrize("outlet", [None, "Yle"])
def test_a_file_is_the_same_under_another_path(archive, news, text, outlet):
    row = news(text, name="rivit.csv:2", title="Köliranta Oy konkurssiin", source=outlet)
    moved, other = replace(row, id="eilen/rivit.csv:2"), replace(row, id="muu.csv:2")
    other = replace(other, metadata=row.metadata | {"source": "MTV"})
    rival = replace(row, metadata=row.metadata | {"title": "Kuusiranta Oy konkurssiin"})
    assert outcomes(archive, row, moved, other, rival) == ["new", "again", "copy", "new"]
    assert len(archive.story(1).sources) == 2


def test_a_vaguer_headline_does_not_take_back_bad_news(archive, news):
    for title, tone in ("Saha kaatuu", "negative"), ("Kuhmosta", "neutral"):
        archive.add(news(WIRE, ("Saha", None, "9900002-2", tone), title=title))
    assert archive.search(Query(sentiment="negative")).total == archive.search().total == 1


def test_a_lone_document_or_a_record_may_be_added(archive, news):
    assert archive.add(news(WIRE)) + archive.add([{"text": NOTICE}]) == [(1, "new"), (2, "new")]


def test_two_outlets_may_each_add_a_byline_and_a_footer(archive, news):
    first = f"Toimittaja Matti Virtanen\n{WIRE}\nJulkaistu 4.5.2026 klo 10.15"
    second = f"Liisa Korhonen, Yle\n{WIRE}\nTilaa Kainuun uutiskirje."
    assert outcomes(archive, news(first), news(second)) == ["new", "copy"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Honkaveräjän", "Kuusiveräjän"),
        ("Honkaveräjän Saha", "Uusi Honkaveräjän Saha"),
        ("Oy", "Ky"),
        ("120", "12"),
        ("14", "-14"),
        ("kahdeksi", "kolmeksi"),
        ("laski", "kasvoi"),
        ("toiminta jatkuu", "toiminta ei jatku"),
        ("Aino Varpusalo", "Eemil Varpusalo"),
        ("odotetusti.", "odotetusti. Myös Köliranta Oy lomauttaa."),
    ],
)
def test_another_fact_is_another_story(archive, news, old, new):
    assert outcomes(archive, news(WIRE), news(WIRE.replace(old, new))) == ["new", "new"]


@pytest.mark.parametrize(
    "template",
    [
        "{} pankrotiteade. " + NOTICE,
        "{}\n" + NOTICE,
        NOTICE + "\nVõlgnik: {}",
        NOTICE.replace("võlgniku", "{}"),
        NOTICE.replace("Võlausaldajad", "{} võlausaldajad"),
    ],
)
@pytest.mark.parametrize("names", [("Korvike AS", "Kuusevaik AS"), ("Mari Kask", "Mari Tamm")])
def test_notices_from_one_template_stay_apart(archive, news, template, names):
    notices = [news(template.format(name), language="et") for name in names]
    assert outcomes(archive, *notices) == ["new", "new"]


def test_a_title_or_a_date_may_be_all_that_differs(archive, news):
    first = news(NOTICE, language="et", title="Korvike AS", date="2026-01-05")
    other = news(NOTICE, language="et", title="Kuusevaik AS", date="2026-01-05")
    later = news(NOTICE, language="et", title="Korvike AS", date="2026-09-05")
    assert outcomes(archive, first, other, later) == ["new"] * 3


def test_a_copy_is_found_among_many_notices_from_its_template(archive, news):
    texts = [NOTICE.replace("võlgniku", f"Firma{n} OÜ") for n in range(60)]
    assert outcomes(archive, *(news(text, language="et") for text in texts)) == ["new"] * 60
    assert archive.add([news(f"{texts[3]}\nAllikas: BNS", language="et")]) == [(4, "copy")]


def test_two_documents_with_one_id_both_survive(archive, news):
    documents = news(WIRE, name="1.txt"), news("Kissa kehrää.", name="1.txt")
    assert outcomes(archive, *documents) == ["new", "new"]


def test_a_copy_fills_in_layers_at_the_offsets_of_the_first_text(archive, news):
    copy = "STT\n" + WIRE.replace(" ", "  ", 4)
    saha = "Honkaveräjän  Saha  Oy", "Honkaveräjän Saha Oy", "9900002-2", "negative"
    archive.add([news(WIRE, subjects=["sahat"]), news(copy, ("STT",), saha, subjects=["puu"])])
    document = archive.story(1).document
    ((mention,),) = (one.mentions for one in document.organisations)
    assert (mention.start, mention.text) == (0, "Honkaveräjän Saha Oy")
    assert [one.label for one in document.subjects] == ["sahat"]
    assert archive.search(Query(sentiment=["negative"])).total == 1


def test_a_text_of_one_word_repeated_is_compared_at_once(archive, news):
    texts = "sõna " * 9_000, "sõna " * 9_000 + "lõpp", "sõna " * 20_000, "sõna\n" * 20_000
    assert outcomes(archive, *(news(text, language="et") for text in texts))[2:] == ["new", "copy"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(), min_size=1).filter(str.strip), st.sampled_from(["fi", "de", None]))
def test_any_text_is_stored_once(archive, news, text, language):
    document = news(text, language=language, title=text[::-1])
    (number, _), again = archive.add([document, document])
    assert again == (number, "again")
