import pytest

from vihje.text.identify import identify, language_probabilities
from vihje.text.languages import language_code

TEXTS = {
    "fi": "Kaupunginkirjasto avaa ovensa maanantaina remontin jälkeen. ",
    "et": "Linnaraamatukogu avab pärast remonti esmaspäeval uksed. ",
    "sv": "Stadsbiblioteket öppnar igen på måndag efter renoveringen. ",
    "en": "The city library opens again on Monday after the repairs. ",
    "de": "Die Stadtbibliothek öffnet nach der Renovierung am Montag wieder. ",
}


@pytest.mark.parametrize("language", TEXTS)
def test_a_clear_text_is_known_whatever_was_expected(language):
    assert identify(TEXTS[language], ["fi"]) == language
    assert identify(TEXTS[language].upper()) == language


@pytest.mark.parametrize("text", ["Bolt", "Sauna", "12345", "\ud800"])
def test_an_unclear_text_is_in_an_expected_language(text):
    assert identify(text, ["et"]) == "et"


@pytest.mark.parametrize(("text", "language"), [("kissa", "fi"), ("Bolt kasvab", "et")])
def test_the_dictionaries_decide_on_a_word_or_two(text, language):
    assert identify(text) == language


def test_an_abstract_in_another_language_does_not_decide():
    assert identify(TEXTS["en"] * 20 + TEXTS["fi"] * 200) == "fi"


@pytest.mark.parametrize("name", ["FI", "fi-FI", "fi_FI", "fin", "Finnish", " suomi "])
def test_names_of_a_language(name):
    assert language_code(name) == "fi"


@pytest.mark.parametrize(
    "text", ["Kastemaa Piim koondab sada töötajat", "Laev sõitis Helsingi all madalikule"]
)
def test_finnish_models_do_not_make_an_estonian_headline_finnish(text):
    assert identify(text, ["fi"]) == "et"


def test_a_short_headline_in_another_script_is_foreign():
    assert identify("Банкротство Bolt") == "ru"


def test_a_finnish_title_is_likelier_finnish_than_anything_else():
    assert language_probabilities("Kalevala ja Kanteletar", ["fi", "sv", "en"])["fi"] > 0.5
