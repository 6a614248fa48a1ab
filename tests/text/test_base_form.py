import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.text.base_form import base_form, word_class
from vihje.text.languages import LANGUAGES


@pytest.mark.parametrize(
    ("language", "phrase", "base"),
    [
        ("fi", "Turun akatemiassa", "Turun akatemia"),
        ("fi", "Helsingin kaupunginkirjastosta", "Helsingin kaupunginkirjasto"),
        ("fi", "uusiutuvaa energiaa", "uusiutuva energia"),
        ("fi", "ihmisen anatomian", "ihmisen anatomia"),
        ("fi", "korkeimman oikeuden", "korkein oikeus"),
        ("fi", "Suomen Punaiselle Ristille", "Suomen Punainen Risti"),
        ("fi", "Suomalaisen Kirjallisuuden Seuran", "Suomalaisen Kirjallisuuden Seura"),
        ("fi", "Helsingin Sanomissa", "Helsingin Sanomat"),
        ("fi", "Yhdistyneiden kansakuntien", "Yhdistyneet kansakunnat"),
        ("fi", "Suomen Pankissa", "Suomen Pankki"),
        ("fi", "Sauli Niinistön", "Sauli Niinistö"),
        ("fi", "Etelä-Suomessa", "Etelä-Suomi"),
        ("fi", "UPM:n", "UPM"),
        ("fi", ":n", ":n"),
        ("fi", "Fiskarsin", "Fiskars"),
        ("fi", "Googlen", "Google"),
        ("fi", "Applea", "Apple"),
        ("fi", "Twitteriä", "Twitter"),
        ("fi", "NOKIAN", "NOKIA"),
        ("fi", "Fin\u00adnairin", "Finnair"),
        ("fi", "Wa\u0308rtsila\u0308n", "Wärtsilä"),
        ("et", "Eesti Pangale", "Eesti Pank"),
        ("et", "Tallinki", "Tallink"),
        ("et", "Danske Bankile", "Danske Bank"),
        ("et", "Tallinna Sadama", "Tallinna Sadam"),
        ("et", "Kastemaa Piim AS-ile", "Kastemaa Piim AS"),
        ("et", "Ameerika Ühendriikides", "Ameerika Ühendriigid"),
        ("et", "taastuvale energiale", "taastuv energia"),
        ("et", "rahvusvahelise koostööga", "rahvusvaheline koostöö"),
        ("sv", "Volvos", "Volvo"),
        ("en", "Nokia's", "Nokia"),
        ("en", "public libraries", "public library"),
        ("en", "machine learning", "machine learning"),
    ],
)
def test_a_phrase_becomes_nominative(language, phrase, base):
    assert base_form(phrase.split(), language) == base


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ["Nokia", "Swedbank", "Martin", "Helsingin Sanomat", "UPM"])
def test_a_name_in_its_base_form_stays(name, language):
    assert base_form(name.split(), language) == name


def test_the_document_settles_an_unknown_name():
    assert base_form(["Zorbankin"], "fi") == "Zorbank"
    assert base_form(["Zorbanin"], "fi", seen={"Zorbani"}) == "Zorbani"


@pytest.mark.parametrize(
    ("language", "lemmas"),
    [
        ("fi", "kirja punainen lukea nopeasti"),
        ("et", "teema roheline ehitama kiiresti"),
        ("sv", "skola förnybar läsa troligen"),
        ("en", "library large organize quickly"),
    ],
)
def test_word_classes(language, lemmas):
    classes = [word_class(lemma, language) for lemma in lemmas.split()]
    assert classes == ["noun", "adjective", "verb", "other"]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.text("aAinstäÄİß-:'1", min_size=1, max_size=70), max_size=4),
    st.sampled_from(list(LANGUAGES)),
)
def test_no_word_is_lost(words, language):
    assert len(base_form(words, language).split()) == len(words)


def test_a_short_name_is_not_taken_for_an_abbreviation():
    assert base_form(["Jack", "Ma"], "fi") == "Jack Ma"
