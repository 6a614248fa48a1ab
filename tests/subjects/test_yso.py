"""The packaged model, and long documents as it reads them."""

import json

import pytest

import vihje
from vihje.subjects.model import PACKAGED
from vihje.subjects.outline import outline

YSO = "http://www.yso.fi/onto/yso/"
ABSTRACT = """Tässä pro gradu -tutkielmassa selvitetään, miten mehiläiset selviävät talvesta ja mitä
tarhaaja voi tehdä niiden hyväksi. Tulosten mukaan hunajaa kannattaa jättää pesään runsaasti.
"""
BEES = """Mehiläisten talvehtiminen riippuu siitä, paljonko hunajaa pesään jää (Hauki ym. 2019). Kun
mehiläishoito on huolellista, mehiläiset selviävät myös pohjoisessa, vaikka talvi on siellä pitkä.
"""
CHESS = """Shakki on lautapeli, jonka avauksia ja loppupelejä shakinpelaajat tutkivat vuosikausia.
Shakissa kumpikin pelaaja siirtää vuorollaan yhtä nappulaa, ja turnauksissa aika on rajattu.
"""
COVERS = [
    "Salla Hauki\nMehiläisten talvehtiminen\npohjoisessa\nPro gradu -tutkielma\nOulun yliopisto\n",
    "OULUN YLIOPISTO\nBiologian laitos\n\nMEHILÄISTEN TALVEHTIMINEN\n\nOhjaaja: Aapo Lahti\n",
    "Opinnäytetyö (AMK)\n2024\nSalla Hauki\nMehiläisten talvehtiminen\nLapin ammattikorkeakoulu\n",
]


def thesis(cover=COVERS[0], chapter=""):
    pages = [f"{n} Pesän hoito\n{BEES * 8}Salla Hauki {n}\n\n" for n in range(1, 9)]
    pages.insert(5, chapter)
    return f"{cover}\n{ABSTRACT}Avainsanat: hunaja, varroapunkki\n\n{''.join(pages)}"


@pytest.fixture(scope="module")
def labels():
    analyzer = vihje.Analyzer(only="subjects", subjects="yso")
    return lambda text: [subject.label for subject in analyzer(text).subjects]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Tuulivoimaloiden vaikutus muuttolintuihin", "tuulivoimalat"),
        ("Barnens läsning och bibliotekens arbete i skolan", "bibliotek"),
        ("The effects of climate change on northern forests", "climate changes"),
    ],
)
def test_three_languages(labels, text, label):
    assert label in labels(text)[:5]


def test_it_is_small_and_credits_its_sources():
    assert sum(path.stat().st_size for path in PACKAGED["yso"].rglob("*.*")) < 40_000_000
    card = json.loads((PACKAGED["yso"] / "model.json").read_text(encoding="utf-8"))
    assert "CC BY 4.0" in " ".join(card["credits"])


def test_it_explains_by_words_and_keeps_no_documents(suggest):
    found = suggest("yso", "Mehiläisten hoito ja hunajan tuotanto", explain=True)
    evidence = next(subject.evidence for subject in found if subject.label == "hunaja")
    assert ([span.text for span in evidence.spans], evidence.documents) == (["hunajan"], [])
    assert "hunajan" in evidence.words


def test_a_newer_release_adds_and_renames_concepts(suggest, write):
    uri = suggest("yso", "Hunaja", language="fi")[0].uri
    release = write("new.tsv", f"<{uri}>\tmesi\n<{YSO}p99999999>\tdroonipölytys\n")
    found = suggest("yso", "Hunaja ja droonipölytys", language="fi", vocab=release)
    assert {subject.label for subject in found} == {"mesi", "droonipölytys"}


def test_as_a_background_it_knows_what_the_examples_do_not_show(suggest, write, tmp_path):
    bees, chess = (suggest("yso", t, language="fi")[0].uri for t in ("Mehiläishoito", "Shakki"))
    vocab = write("own.tsv", f"<{bees}>\tyksi\n<{chess}>\tkaksi\n<http://x/c>\tkolme\n")
    corpus = write("own-corpus.tsv", "Kissa kehrää\t<http://x/c>\n")
    vihje.train("subjects", corpus, tmp_path / "m", vocab=vocab, language="fi", background="yso")
    assert suggest(tmp_path / "m", CHESS)[0].uri == chess


@pytest.mark.parametrize("cover", COVERS)
def test_a_thesis_has_the_subjects_of_its_text_and_none_of_its_cover(labels, cover):
    found = labels(thesis(cover))
    assert {"mehiläiset", "talvehtiminen", "hunaja"} <= {*found[:5]}
    assert not [name for name in found if name.startswith(("hauki", "pro gradu", "opinn", "yliop"))]


@pytest.mark.parametrize("cover", COVERS)
def test_the_outline_of_a_thesis(cover):
    parts = outline(thesis(cover), "fi")
    assert parts.title.lower().split()[:2] == ["mehiläisten", "talvehtiminen"]
    assert (parts.keywords, parts.headings) == ("hunaja, varroapunkki", "Pesän hoito")
    assert not any(word in parts.text for word in ("Lahti", "gradu", "tutkielm", "2019"))
    assert parts.text.count("Hauki") <= 1  # of eight page footers


@pytest.mark.parametrize("cover", COVERS[::2])
def test_the_cover_does_not_count_before_a_mere_abstract_either(labels, cover):
    found = labels(f"{cover}\n{ABSTRACT}{BEES * 2}")
    assert "talvehtiminen" in found[:5]
    assert not [name for name in found if name.startswith(("hauki", "pro gradu", "opinn", "yliop"))]


def test_a_book_about_theses_keeps_its_subject(labels):
    assert "opinnäytteet" in labels({"title": "Opinnäytetyön tekijän opas", "text": "Neuvoja."})


def test_a_one_word_title_is_no_name():
    assert outline(thesis("Mehiläiset\n"), "fi").title == "Mehiläiset"


def test_a_subject_that_fills_one_late_chapter_is_found(labels):
    assert "shakki" in labels(thesis(chapter=CHESS * 16))
