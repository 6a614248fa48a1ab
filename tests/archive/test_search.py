import pytest
from hypothesis import given
from hypothesis import strategies as st

from vihje.archive import Archive, Query
from vihje.document import Topic
from vihje.errors import VihjeError
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import WORD

MILK = "Kastemaa Piim", "Kastemaa Piim AS", "19900011"
SHOP = "Korvike", "Korvike AS", "19900028"


@pytest.fixture(scope="module")
def archive(tmp_path_factory, news):
    archive = Archive(tmp_path_factory.mktemp("search") / "news.sqlite", create=True)
    economy = [Topic("majandus", 0.8), Topic("sport", 0.01)]
    estonian = {"language": "et", "topics": economy}
    archive.add([
        news("Kaupunginkirjastoissa luettiin Wa\u0308rtsila\u0308n historiaa.", date="2024-01-31"),
        news("Fin\u00adnairille ja UPM:n johdolle tuli yt-neuvottelut sakon vuoksi.",
             date="2024-02-01"),
        news("Kastemaa Piimale tehti trahv. Korvike kasvas.", (*MILK, "negative"),
             (*SHOP, "positive"), date="2025-03-03", subjects=["trahvid"], **estonian),
        news("Kastemaa Piim esitas Swedbankile pankrotiavalduse.", (*MILK, "negative"),
             ("Swedbankile", "Swedbank"), date="2025-03-20T23:30:00-05:00", **estonian),
        news("Piim on Kastemaa uhkus, ütles Korvike Kaja Kallasele.", (*SHOP, "negative"),
             date="2025-04-01", title="Juustu aasta", **estonian),
    ])  # fmt: skip
    return archive


def found(archive, text="", **filters):
    return [hit.number for hit in archive.search(Query(text, **filters)).hits]


@pytest.mark.parametrize(
    ("query", "numbers", "marked"),
    [
        ("kirjasto", [1], "Kaupunginkirjastoissa"),
        ("KAUPUNGIT", [1], "Kaupunginkirjastoissa"),
        ("lukea", [1], "luettiin"),
        ("wärtsilä", [1], "Wa\u0308rtsila\u0308n"),
        ("Finnairin", [2], "Fin\u00adnairille"),
        ("sakko", [2], "sakon"),
        ("upm", [2], "UPM:n"),
        ("neuvottelu", [2], "yt-neuvottelut"),
        ("trahvidega", [3], "trahv"),
        ("pankrot", [4], "pankrotiavalduse"),
        ("swedbank", [4], "Swedbankile"),
        ('"Kaja Kallas"', [5], "Kaja Kallasele"),
        ("„kastemaa piima“", [4, 3], "Kastemaa Piim"),
        ("piim -trahv", [5, 4], "Piim"),
    ],
)
def test_words_are_found_and_marked_in_any_form(archive, query, numbers, marked):
    hits = archive.search(query).hits
    assert [hit.number for hit in hits] == numbers
    assert [hits[0].snippet.text[start:end] for start, end in hits[0].snippet.matches] == [marked]


def test_all_words_must_occur_and_quotes_want_whole_words_in_order(archive):
    assert found(archive, "piim kastemaa") == [5, 4, 3]
    assert found(archive, "juust") == [5]
    assert found(archive, '"piim kastemaa"') == found(archive, '"kirjasto"') == []
    assert found(archive, '"Kastemaa Piim" trahv -"Kaja Kallas" -pankrot') == [3]
    assert found(archive, "piim OR kirjasto") == []


@given(st.text(st.sampled_from('"*^:(){}+-, ANDOT_¼\0\ud800')) | st.text(max_size=40))
def test_no_query_is_syntax(archive, text):
    assert archive.search(Query(text, organisation=[text])).total <= 5
    assert archive.search(text).total <= 5


def test_a_snippet_of_a_long_text_shows_the_match(tmp_path, news):
    archive = Archive(tmp_path / "long.sqlite", create=True)
    archive.add([news("sana " * 2000 + "😀 Nokialle " + "sana " * 2000)])
    snippet = archive.search("nokia").hits[0].snippet
    assert [snippet.text[start:end] for start, end in snippet.matches] == ["Nokialle"]
    assert len(snippet.text) < 300


def test_facets_count_all_that_was_found(archive):
    results = archive.search("piim", offset=1, limit=1)
    counts = {kind: {c.label: c.count for c in own} for kind, own in results.facets.items()}
    assert (results.total, [hit.number for hit in results.hits]) == (3, [4])
    assert counts == {
        "topic": {"majandus": 3},
        "subject": {"trahvid": 1},
        "organisation": {"Kastemaa Piim AS": 2, "Korvike AS": 2, "Swedbank": 1},
        "sentiment": {"negative": 3, "positive": 1},
        "event": {},
        "review": {"unreviewed": 3},
        "date": {"2025-03-03": 1, "2025-03-20": 1, "2025-04-01": 1},
    }


def test_after_a_sentiment_organisations_are_counted_by_their_own(archive):
    counts = archive.search(Query(sentiment=["negative"])).facets["organisation"]
    assert {one.label: one.count for one in counts} == {"Kastemaa Piim AS": 2, "Korvike AS": 1}


def test_a_filter_only_narrows(archive):
    both = ["negative", "positive"]
    assert found(archive, sentiment=both) == [3]
    assert found(archive, sentiment=both, organisation=["19900028"]) == []
    assert found(archive, start="2025-03-10", date=["2025-03"]) == [4]


@pytest.fixture
def fresh(tmp_path):
    return Archive(tmp_path / "fresh.sqlite", create=True)


@pytest.mark.parametrize(
    ("language", "query", "wanted", "unwanted"),
    [
        ("fi", "sakko", "sakkoja", "sakasti"),
        ("fi", "sakon", "sakot", "sakka"),
        ("fi", "laina", "lainoistaan", "lain"),
        ("fi", "tulosta", "tuloksen", "tuli"),
        ("fi", "vaalit", "vaaleissa", "vaaleanpunainen"),
        ("fi", "velvollisuus", "velvollisuuksista", "velvollinen"),
        ("fi", "joki", "joessa", "talot, joissa asutaan"),
        ("fi", "Nokia", "Nokian tulos", "noin sata grammaa nokea"),
        ("fi", "Yle", "Ylen mukaan", "yleensä"),
        ("et", "vesi", "vett", "Veel kord"),
        ("fi", "tee", "teetä", "tehtiin"),
        ("fi", "aika", "aikana", "aikoi"),
        ("fi", "valittaa", "valitti", "välitti"),
        ("fi", "Jolla", "Jollan puhelin", "mies, joka tuli ja jolla oli"),
        ("fi", '"Neste"', "Nesteen tulos", "kirkas neste"),
        ("fi", "Lomautukset", "lomautusta", "loma"),
        ("et", "Yle", "Yle teatas", "Üle saja, üle tuhande"),
        ("et", "yle", "Yle teatas", "üle saja"),
        ("et", '"Euroopa Liit"', "Euroopa Liidus", "Euroopa ja Liit"),
        ("et", '"kogu Euroopa Liit"', "kogu Euroopa Liidus", "kogu maa Euroopa Liidus"),
        ("sv", "konkurs", "konkursen", "konkurrens"),
        ("en", "layoff", "layoffs", "lay"),
        ("ru", "Сбербанк", "Сбербанк", "банк"),
    ],
)
def test_a_word_finds_its_own_forms_only(fresh, news, language, query, wanted, unwanted):
    fresh.add(news(text, language=language) for text in (wanted, unwanted))
    (hit,) = fresh.search(query).hits
    assert (hit.number, len(hit.snippet.matches)) == (1, 1)


@pytest.mark.parametrize("language", ["fi", "et"])
def test_every_word_finds_itself(fresh, news, examples, language):
    words = {*WORD.findall((examples / "news.jsonl").read_text("utf-8"))}
    words = [*sorted(words | LANGUAGES[language].stop_words)[::3], "tuli", "he", "Sako", "A:n"]
    fresh.add(news(" ".join(words), language=language))
    assert [word for word in words if not fresh.find(Query(word))] == []


def test_a_word_is_read_in_each_documents_own_language(fresh, news):
    fresh.add([news("Võttis laenu.", language="et"), news("Uus laki.", language="et")])
    assert found(fresh, "laen") == [1]
    fresh.add([news("Kissa kehrää.")])  # in Finnish, `laen` is a form of `laki`
    assert found(fresh, "laen") == [1]


def test_relevance_favours_titles_and_repeats(fresh, news):
    rest = " Muuta asiaa on paljon." * 5
    fresh.add(
        [
            news(rest, title="Lakko"),
            news("Lakko, lakon." + rest, title="Uutta"),
            news("Lakko." + rest),
        ]
    )
    fresh.add(news(f"Kissa {n}") for n in range(9))
    assert (found(fresh, "lakko"), found(fresh, "lakko", sort="relevance")) == (
        [3, 2, 1],
        [1, 2, 3],
    )


def test_an_unlinked_company_is_one_in_any_inflection(fresh, news):
    fresh.add(news(f"{name} epäillään.", (name,)) for name in ("Applea", "Apple"))
    assert [(one.label, one.count, one.code) for one in fresh.organisations()] == [
        ("Apple", 2, None)
    ]


def test_a_date_is_shown_as_what_it_is(fresh, news):
    dates = None, "2024", "2205-03-01", "2024-01-01", "2024-01-09"
    fresh.add(news(f"Korvike {n}", SHOP, date=date) for n, date in enumerate(dates))
    results, coverage = fresh.search(), fresh.coverage("19900028")
    assert {hit.number: hit.date for hit in results.hits} == {
        **{1: None, 2: "2024", 3: None, 4: "2024-01-01", 5: "2024-01-09"}
    }
    assert [one.value for one in results.facets["date"]] == ["2024-01-01", "2024-01-09"]
    assert (results.undated, coverage.undated, len(coverage.coverage)) == (3, 3, 9)
    assert (found(fresh, date=["2024-01"]), found(fresh, start="2024")) == ([5, 4], [5, 4, 2])


def test_sentiment_is_toward_the_chosen_organisation(archive):
    assert found(archive, organisation=["AS korvike"], sentiment=["Negative"]) == [5]
    assert found(archive, organisation=["Korvike OÜ"]) == []
    assert found(archive, organisation=["19900028", "19900011"]) == [3]
    tones = archive.search(Query(organisation=["19900011"])).facets["sentiment"]
    assert [(one.value, one.count) for one in tones] == [("negative", 2)]


def test_dates_are_inclusive(archive):
    assert found(archive, end="2024-01") == [1]
    assert found(archive, start="1.2.2024", end="2024") == [2]


@pytest.mark.parametrize("query", [Query(start="eile"), Query(sentiment=["bad"]), Query("a " * 99)])
def test_a_query_that_makes_no_sense_is_refused(archive, query):
    with pytest.raises(VihjeError):
        archive.search(query)


def test_an_organisations_coverage(archive):
    coverage = archive.coverage("Kastemaa Piim")
    assert (coverage.code, coverage.total, coverage.step) == ("19900011", 2, "day")
    assert [period.negative for period in coverage.coverage] == [1, *[0] * 16, 1]
    assert coverage.negative[1].sentence == "Kastemaa Piimale tehti trahv."
    assert [one.label for one in coverage.alongside] == ["Korvike AS", "Swedbank"]
    assert archive.coverage("19900011", start="2026").coverage == []


def test_weeks_begin_on_monday(tmp_path, news):
    archive = Archive(tmp_path / "weeks.sqlite", create=True)
    archive.add(news(f"Korvike {day}", SHOP, date=day) for day in ("2025-01-05", "2025-04-07"))
    weeks = archive.coverage("19900028").coverage
    assert (weeks[0].date, weeks[-1].date, weeks[-1].unrated) == ("2024-12-30", "2025-04-07", 1)


def test_organisations_are_found_by_a_beginning_or_a_code(archive):
    assert [one.code for one in archive.organisations()] == ["19900011", "19900028", None]
    for query in "pii", "AS Kastemaa P", "Kastemaa Piimale", "19900011":
        assert [one.label for one in archive.organisations(query)] == ["Kastemaa Piim AS"]
