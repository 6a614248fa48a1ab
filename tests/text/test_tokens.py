import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vihje.text.sharing import batch_cache
from vihje.text.tokens import normalise_word, sentences, tokens

TEXTS = st.text(st.sampled_from("aäÕB1 .,:-!\n\r\"'\u00ad\u0308😀") | st.characters(), max_size=60)


def pieces(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("UPM:n tulos", ["UPM:n", "tulos"]),
        ("  Tallink/Silja,  Tallinn", ["Tallink", "/", "Silja", ",", "Tallinn"]),
        ("linja-auto maksoi 3,5 €...", ["linja-auto", "maksoi", "3,5", "€", "..."]),
        ("Fin\u00adnair ja Wa\u0308rtsila\u0308", ["Fin\u00adnair", "ja", "Wa\u0308rtsila\u0308"]),
        ("kirjas-\r\ntoissa", ["kirjas-\r\ntoissa"]),
        ("sosiaali-\nja terveysala", ["sosiaali", "-", "ja", "terveysala"]),
    ],
)
def test_tokens(text, expected):
    assert pieces(text, tokens(text)) == expected


@pytest.mark.parametrize("word", ["Wa\u0308rtsila\u0308", "Wärt\u00adsilä", "Wärt-\nsilä"])
def test_odd_characters_read_as_the_plain_word(word):
    assert normalise_word(word) == "Wärtsilä"


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("fi", ["Paikalla oli mm. Nokia ja J. K. Paasikivi.", "”Miksi?” hän kysyi.", "Ei tietoa!"]),
        ("et", ["See juhtus 3. Mai päeval, vt. Lisa.", "Uus algus tuli 2020.", "Kõik."]),
        ("sv", ["Vi såg t.ex. Malmö.", "Det var fint."]),
        ("en", ["Dr. Smith left.", "Nobody minded."]),
    ],
)
def test_sentences(language, expected):
    text = " ".join(expected)
    assert pieces(text, sentences(text, language)) == expected


def test_a_heading_is_a_sentence_but_a_wrapped_line_is_not():
    wrapped = "Tämä rivi on katkaistu sivun reunassa juuri ennen kaupungin nimeä, joka on\nTurku."
    text = f"Otsikko\n{wrapped}"
    assert pieces(text, sentences(text, "fi")) == ["Otsikko", wrapped]


@given(TEXTS)
def test_spans_are_in_order_and_lose_no_letter(text):
    for spans in tokens(text), sentences(text, "fi"):
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert all(piece == piece.strip() != "" for piece in pieces(text, spans))
        kept = "".join(pieces(text, spans))
        assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)]


@pytest.mark.parametrize("unit", ["sõna ", " ", ".", "a-", "\n", ". ", "x"])
def test_endless_repetition_is_not_quadratic(unit):
    text, start = unit * 200_000 + " Nokia", time.process_time()
    assert pieces(text, tokens(text))[-1] == "Nokia"
    assert sentences(text, "et")[-1][1] == len(text)
    assert time.process_time() - start < 20  # quadratic time would be hours


def test_a_batch_finds_a_texts_tokens_once_and_then_lets_them_go():
    with batch_cache():
        assert tokens("Kissa kehrää.") is tokens("Kissa kehrää.")
        assert tokens("Koira") == [(0, 5)]
    assert tokens("Kissa kehrää.") is not tokens("Kissa kehrää.")
