"""What every packaged tagger must do."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje import Analyzer
from vihje.document import Document
from vihje.errors import VihjeError
from vihje.names.tagger import Tagger

every_tagger = pytest.mark.parametrize("tagger", ["accurate", "fast", "rules"])
networks = pytest.mark.parametrize("tagger", ["accurate", "fast"])


@cache
def analyzer(tagger, language="fi"):
    return Analyzer(only="names", names=tagger, language=language)


def found(tagger, text, language="fi"):
    names = analyzer(tagger, language)(text).names
    assert all(text[name.start : name.end] == name.text == name.text.strip() for name in names)
    return [(name.text, name.type, name.base) for name in names]


@networks
def test_finnish(tagger):
    assert found(tagger, "Liisa Virtanen luennoi Turun akatemiassa 5. toukokuuta 2021.") == [
        ("Liisa Virtanen", "PER", "Liisa Virtanen"),
        ("Turun akatemiassa", "ORG", "Turun akatemia"),
        ("5. toukokuuta 2021", "DATE", "5. toukokuuta 2021"),
    ]


@every_tagger
def test_estonian(tagger):
    assert found(tagger, "Tartus saatis Piret Lepik kirja Eesti Pangale.", "et") == [
        ("Tartus", "LOC", "Tartu"),
        ("Piret Lepik", "PER", "Piret Lepik"),
        ("Eesti Pangale", "ORG", "Eesti Pank"),
    ]


@every_tagger
def test_an_inflected_acronym_is_one_mention(tagger):
    assert found(tagger, "UPM:n tulos") == [("UPM:n", "ORG", "UPM")]


@networks
def test_mentions_have_no_stray_space(tagger):
    assert found(tagger, "Ostin Fiskarsin kirveen")[0][0] == "Fiskarsin"
    mentions = [text for text, _, _ in found(tagger, "  Tallink/Silja,  Tallinn", "et")]
    assert mentions[0].startswith("Tallink")
    assert mentions[-1] == "Tallinn"


@networks
@pytest.mark.parametrize(
    ("odd", "usual"), [("Fin\u00adnair", "Finnair"), ("Wa\u0308rtsila\u0308", "Wärtsilä")]
)
def test_odd_characters_read_as_the_plain_word(tagger, odd, usual):
    assert found(tagger, f"Pörssissä {odd} nousi selvästi.") == [(odd, "ORG", usual)]


@networks
def test_a_heading_does_not_run_into_the_next_line(tagger):
    names = found(tagger, "Uusi johtaja on Anna Laine\nMatti Korhonen jää eläkkeelle.")
    assert [text for text, _, _ in names] == ["Anna Laine", "Matti Korhonen"]


@every_tagger
@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n", ".\n\n", "\u2029"])
@pytest.mark.parametrize("name", ["Lakea", "Kuusikko Invest Oy", "Anna Laine"])
def test_a_name_never_crosses_a_paragraph_break(tagger, name, gap):
    text = f"Uusi vuokralainen on {name}{gap}{name} kertoi asiasta eilen."
    mentions = [mention for mention, _, _ in found(tagger, text)]
    assert not any(gap[-1] in mention for mention in mentions)
    assert tagger != "accurate" or [mention.rstrip(".") for mention in mentions] == [name, name]


def test_a_chunk_over_a_paragraph_break_is_two_mentions():
    class AllOneName(Tagger):
        def predictor(self, device):
            return lambda texts: [np.eye(3)[[1] + [2] * (len(words) - 1)] for words in texts]

    [names] = AllOneName(["ORG"], ["fi"], [1, 0]).recogniser("cpu")([Document("Lakea\n\nLakea Oy")])
    assert [name.text for name in names] == ["Lakea", "Lakea Oy"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sv", "Anna Lindqvist lämnar Ericsson och flyttar till Göteborg."),
        ("en", "Mary Collins is leaving Ericsson and moving to Dublin."),
    ],
)
def test_the_default_reads_swedish_and_english(language, text):
    assert [kind for _, kind, _ in found("accurate", text, language)] == ["PER", "ORG", "LOC"]


@every_tagger
@pytest.mark.parametrize("before", ["Täällä sataa taas vettä. " * 500, "x7Q" * 1667 + " "])
def test_a_name_after_much_else_is_found(tagger, before):
    assert found(tagger, f"{before}Nokia irtisanoo väkeä.")[-1] == ("Nokia", "ORG", "Nokia")


def test_a_name_after_a_million_characters_keeps_its_offsets():
    text = ("sõna " * 20_000).ljust(1_000_000) + "\n\nKaebuse esitas Eesti Pank."
    assert found("fast", text, "et") == [("Eesti Pank", "ORG", "Eesti Pank")]


@every_tagger
def test_threads_and_neighbours_change_nothing(tagger):
    texts = [f"Pekka Niemi muutti Ouluun vuonna 19{n}0. " * (1 + n % 4 * 3) for n in range(8)]
    alone = [analyzer(tagger)(text).names for text in texts]
    with ThreadPoolExecutor(8) as pool:
        threaded = list(pool.map(analyzer(tagger), texts))
    for documents in threaded, analyzer(tagger).batch(texts):
        for document, names in zip(documents, alone, strict=True):
            assert [name.start for name in document.names] == [name.start for name in names]
            scores = [name.score for name in names]
            assert [name.score for name in document.names] == pytest.approx(scores, abs=1e-4)


@every_tagger
def test_a_title_with_no_text_has_no_names(tagger):
    assert analyzer(tagger)({"text": "", "title": "Nokia"}).names == []


PARTS = [
    "Nokia",
    "Oy",
    "Anna",
    "UPM:n",
    "2020",
    " ",
    " ",
    "\n",
    "\r\n",
    "\u00ad",
    "😀",
    "\ud800",
    ".",
]


@every_tagger
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=12).map("".join))
def test_offsets_always_give_the_mention(tagger, text):
    names = analyzer(tagger)(text).names
    assert all(text[name.start : name.end] == name.text != "" for name in names)
    bounds = [at for name in names for at in (name.start, name.end)]
    assert bounds == sorted(bounds)
    assert all(0 <= name.score <= 1 for name in names)


def test_an_unknown_tagger_lists_the_known():
    with pytest.raises(VihjeError, match="Did you mean 'accurate'"):
        Analyzer(only="names", names="acurate")


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        (
            "fi",
            "Teimme sopimuksen Kuusikko Invest Oy:n kanssa 3.4.2021.",
            ["Kuusikko Invest Oy:n", "3.4.2021"],
        ),
        (
            "et",
            "Leping sõlmiti OÜ Kuusiku Puit ja meie vahel 3. mail.",
            ["OÜ Kuusiku Puit", "3. mail"],
        ),
        (
            "fi",
            "Puhui Pekka Kuusikkola, ja Kuusikkolan mielestä riitti.",
            ["Pekka Kuusikkola", "Kuusikkolan"],
        ),
    ],
)
def test_rules_know_legal_forms_dates_and_surnames(language, text, names):
    assert [mention for mention, _, _ in found("rules", text, language)] == names
