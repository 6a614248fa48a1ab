import pytest

from vihje.text.morphology import lemma, split_compound, stem


@pytest.mark.parametrize(
    ("language", "word", "expected"),
    [
        ("fi", "kirjastoissa", "kirjasto"),
        ("fi", "Turun", "Turku"),
        ("fi", "UPM:n", "UPM"),
        ("fi", "kvanttikissojen", "kvanttikissa"),
        ("fi", "Viro-instituutin", "Viro-instituutti"),
        ("fi", "kir\u00adjastoissa", "kirjasto"),
        ("et", "Pangale", "pank"),
        ("sv", "böckerna", "bok"),
        ("en", "libraries", "library"),
    ],
)
def test_lemmas(language, word, expected):
    assert lemma(word, language) == expected


def test_a_blob_is_left_as_it_is():
    assert lemma("x" * 5000, "fi") == "x" * 5000
    assert split_compound("kirja" * 1000, "fi") == []


def test_forms_share_a_stem():
    assert stem("metsades", "et") == stem("metsadele", "et")


@pytest.mark.parametrize(
    ("language", "word", "parts"),
    [
        ("fi", "kaupunginkirjasto", ("kaupunki", "kirjasto")),
        ("fi", "linja-auto", ("linja", "auto")),
        ("et", "linnaraamatukogu", ("linn", "raamatukogu")),
        ("sv", "stadsbibliotek", ("stad", "bibliotek")),
    ],
)
def test_compounds(language, word, parts):
    assert parts in split_compound(word, language)


def test_english_words_are_not_split():
    assert split_compound("carpet", "en") == []
