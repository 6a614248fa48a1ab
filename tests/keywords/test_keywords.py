from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje import Analyzer, Document, read
from vihje.keywords.ranking import Keywords

ARTICLES = Path(__file__).parents[2] / "examples" / "articles"


def phrases(text, language="fi", limit=20):
    (found,) = Keywords(limit, 0)([Document(text, language=language)])
    return [keyword.text for keyword in found]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fi", "Kissat kehräävät ja kissa nukkui sikeästi.", {"kissa"}),
        ("fi", "Kävimme Helsingin kaupunginkirjastossa.", {"Helsingin kaupunginkirjasto"}),
        ("fi", "He puhuivat uusiutuvasta energiasta.", {"uusiutuva energia"}),
        ("fi", "Tapasin Sauli Niinistön maanantaina.", {"Sauli Niinistö"}),
        ("fi", "Katso https://example.org/koira/hevonen ja tule lukemaan 12 runoa.", {"runo"}),
        ("fi", "KIRJASTOT SULJETAAN", {"kirjasto"}),
        ("et", "Nad ehitavad kiiresti laevu ja tellisid uue laeva.", {"laev"}),
        ("et", "Me kirjutasime Eesti Pangale.", {"Eesti Pank"}),
        ("sv", "De läser ofta böcker om förnybar energi.", {"bok", "förnybar energi"}),
        ("en", "They quickly installed solar panels on libraries.", {"solar panel", "library"}),
    ],
)
def test_keywords_are_noun_phrases_in_base_form(language, text, expected):
    assert set(phrases(text, language)) == expected


@pytest.mark.parametrize(
    ("article", "expected"),
    [("fi-tuulipuisto.txt", "tuulipuisto"), ("et-parvlaev.txt", "parvlaev")],
)
def test_an_article_leads_with_its_topic(article, expected):
    (document,) = Analyzer(only="keywords", limit=3).stream(read(ARTICLES / article))
    assert len(document.keywords) == 3
    assert document.keywords[0].text == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fi", "Puolue kannattaa, että NATO laajenee ja ALV laskee.", {"NATO", "ALV"}),
        ("fi", "Ruotsi pääsi NATOon.", {"NATO"}),
        ("fi", "NATO KOKOONTUU\nLiitto ei kerro, missä NATO kokoontuu.", {"NATO"}),
        ("fi", "SOTA ALKOI eilen.", {"sota"}),
        ("et", "Seda teatas ERR esmaspäeval.", {"ERR"}),
        ("sv", "Nu flyger SAS igen.", {"SAS"}),
    ],
)
def test_acronyms_keep_their_capitals_but_headlines_lose_theirs(language, text, expected):
    assert set(phrases(text, language)) >= expected


def test_a_word_is_in_one_keyword_only():
    found = phrases("Puhuimme Sauli Niinistöstä. Näin Sauli Niinistön, ja Niinistö vilkutti.")
    assert found == ["Sauli Niinistö"]


def test_odd_characters_are_read_as_the_plain_word():
    assert set(phrases("Ostin Fin\u00adnairia, Wa\u0308rtsila\u0308a\u0308 ja UPM:ää.")) == {
        "Finnair",
        "Wärtsilä",
        "UPM",
    }


def test_long_texts_are_read_to_the_end():
    assert phrases("sõna " * 20_000, "et") == ["sõna"]
    assert phrases("x" * 5000 + " Nokia") == ["Nokia"]
    assert phrases("ja " * 340_000 + "tuulivoima") == ["tuulivoima"]


def test_blank_texts_have_none():
    results = Analyzer(only="keywords", language="et").batch(["Bolt kasvab", "", " \n"])
    assert [len(document.keywords) for document in results] == [1, 0, 0]


def test_neighbours_and_threads_change_nothing():
    analyzer, documents = Analyzer(only="keywords"), list(read(ARTICLES)) * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(analyzer, documents)) == analyzer.batch(documents)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["kissan", "Turun", "uusi", "laev", "library", "."]) | st.text()),
    st.sampled_from(["fi", "et", "sv", "en"]),
    st.floats(0, 1),
)
def test_keywords_are_distinct_short_and_best_first(words, language, threshold):
    (found,) = Keywords(5, threshold)([Document(" ".join(words), language=language)])
    scores = [keyword.score for keyword in found]
    assert scores == sorted(scores, reverse=True)
    assert all(threshold <= k.score <= 1 and 1 <= len(k.text.split()) <= 3 for k in found)
    assert len({keyword.text for keyword in found}) == len(found) <= 5
