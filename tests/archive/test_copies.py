from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vihje.archive import Place, Query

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


MILL = "Honkaveräjän Saha Oy", None, "9900002-2"


def test_a_document_is_known_by_its_content_wherever_it_comes_from(archive, news):
    document = news(WIRE, name="eilen/rivit.csv:2")
    others = (replace(document, id=name) for name in ("rivit.csv:3", "muu.txt", None))
    assert outcomes(archive, document, *others) == ["new", "again", "copy", "copy"]
    assert archive.numbers_of([news(f" {WIRE}\r\n"), news(WIRE, title="Seisokki")]) == [1, None]
    assert (archive.search().total, len(archive.get(1).sources)) == (1, 3)


def test_findings_follow_a_text_that_is_spaced_otherwise(archive, news):
    archive.add([news(WIRE, ("Aino Varpusalo",))])
    archive.decide_sentiment(1, Place(index=0), "positive")
    archive.add([news("\n" + WIRE.replace(" ", "  "), ("Aino  Varpusalo", "Varpusalo Oy", "1"))])
    (one,) = archive.get(1).document.organisations
    assert (one.code, one.sentiment.label) == ("1", "positive")
    assert WIRE[one.mentions[0].start : one.mentions[0].end] == "Aino Varpusalo"


@pytest.mark.parametrize(
    "copy",
    [
        f"Matti Virtanen\n{WIRE}",
        f"KUHMO (STT) – {WIRE}",
        f"{WIRE}\n\nLue myös: Kuhmon talvi yllätti.",
        WIRE.replace("kertoo", "sanoo"),
        WIRE.replace("ä", "a\u0308"),
    ],
)
def test_near_copies_are_all_kept_and_shown_as_one_story(archive, news, copy):
    mill = "Saha", None, "1", "negative"
    first = news(WIRE, mill, url="https://a.example/1", title="Saha lomauttaa", date="2026-05-04")
    second = news(copy, mill, url="b.example/2", title="Saha seisoo", date="2026-05-05")
    assert outcomes(archive, first, second) == ["new", "new"]
    (hit,) = archive.search("lomauttaa").hits
    assert (hit.number, hit.copies, hit.story) == (2, [1], 1)
    assert [one.link for one in hit.sources] == ["https://b.example/2", "https://a.example/1"]
    assert [one.document.text for one in archive.get_many(archive.find(Query()))] == [copy, WIRE]
    widths, (row,) = archive.sheet(Query())
    cells = dict(zip(widths, row, strict=True))
    assert (cells["date"], cells["negative"], cells["text"]) == (hit.date, "Saha", copy)


@pytest.mark.parametrize("later", ["positive", "negative, insolvency", None])
def test_a_copy_that_says_something_else_of_a_company_is_not_folded(archive, news, later):
    update = f"{WIRE} Yhtiö hakeutui konkurssiin."
    archive.add([news(WIRE, (*MILL, "negative")), news(update, (*MILL, later))])
    assert [(hit.number, hit.story) for hit in archive.search().hits] == [(2, 1), (1, 1)]


def test_a_folded_copy_is_shown_when_it_is_the_one_that_fits(archive, news):
    archive.add([news(WIRE.replace("lomauttaa", "irtisanoo")), news(WIRE)])
    assert [hit.number for hit in archive.search("irtisanoa").hits] == [1]


def test_books_with_one_blurb_are_apart(archive, news):
    archive.add(news(WIRE, title=f"Suomen {what}") for what in ("linnut", "sienet", "kalat"))
    archive.decide_subject(2, "urn:sienet", True)
    archive.delete(1)
    assert [(hit.number, hit.reviewed) for hit in archive.search().hits] == [(3, False), (2, True)]


@pytest.mark.parametrize("text", ["", "Runot"])
def test_books_with_one_title_and_no_summary_are_apart(archive, news, text):
    books = [news(text, title="Runot", name=name) for name in ("b1", "b2", "b1")]
    rows = [news(text, title="Runot", name=f"a.csv:{n}", author=by) for n, by in enumerate("aba")]
    assert [number for number, _ in archive.add(books + rows)] == [1, 2, 1, 3, 4, 3]


def test_notices_on_other_companies_or_from_another_season_are_not_folded(archive, news):
    notices = [("Korvike", "2026-01-05"), ("Kuusevaik", "2026-01-05"), ("Korvike", "2026-09-05")]
    for name, date in notices:
        archive.add(news(f"{NOTICE} {name} {date}", (name,), language="et", date=date))
    assert archive.search().total == 3


def test_a_document_has_its_earliest_date_everywhere(archive, news):
    archive.add(news(WIRE, date=date, source=date) for date in ("6.5.2026", "2026-05-04", "2026"))
    dates = archive.search().hits[0].date, archive.get(1).exported().metadata["date"]
    assert dates == ("2026-05-04", "2026-05-04")


def test_a_notice_that_is_published_again_arrives_again(archive, news):
    for month, day in (1, 5), (1, 6), (9, 5):
        now = datetime(2026, month, day, tzinfo=UTC)
        archive.add(news(NOTICE, date=str(now.date())), now)
        assert bool(archive.arrivals(now)) == (day == 5)


def test_a_later_document_at_a_url_marks_the_earlier(archive, news):
    archive.add(news(text, url="https://a.example/1") for text in (WIRE, f"{WIRE} Oikaisu."))
    assert (archive.get(1).later, archive.get(2).earlier, archive.get(2).later) == (2, 1, None)


def test_a_lone_document_or_a_record_may_be_added(archive, news):
    assert archive.add(news(WIRE)) + archive.add([{"text": NOTICE}]) == [(1, "new"), (2, "new")]


def test_two_documents_with_one_id_both_survive(archive, news):
    documents = news(WIRE, name="1.txt"), news("Kissa kehrää.", name="1.txt")
    assert outcomes(archive, *documents) == ["new", "new"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(), min_size=1).filter(str.strip), st.sampled_from(["fi", "de", None]))
def test_any_text_is_stored_once(archive, news, text, language):
    document = news(text, language=language, title=text[::-1])
    (number, _), again = archive.add([document, document])
    assert again == (number, "again")
