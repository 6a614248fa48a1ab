import json
import random
import shutil

import pytest

import vihje
from vihje import VihjeError
from vihje.subjects import fusion, training_set

ANIMALS = (
    "<http://x/a>\tkissat\n<http://x/b>\tkoirat\n<http://x/c>\thevoset\n<http://x/d>\tlehmät\n"
)
SOUNDS = {"a": "naukuu", "b": "haukkuu", "c": "hirnuu", "d": "ammuu"}


def corpus(count):
    """Texts that name no label, so that only learning can index them."""
    places = ["pihalla", "ladossa", "illalla", "aamulla", "kovaa", "hiljaa", "taas", "metsässä"]
    pick = random.Random(0)
    return "".join(
        f"Se {SOUNDS[key]} {' '.join(pick.sample(places, 3))}\t<http://x/{key}>\n"
        for key in ("abcd" * count)[:count]
    )


@pytest.fixture
def train(write, tmp_path):
    def train(data, vocab=None, out="model", **settings):
        data = write("corpus.tsv", data) if isinstance(data, str) else data
        vocab = vocab or write("animals.tsv", ANIMALS)
        vihje.train("subjects", data, tmp_path / out, vocab=vocab, language="fi", **settings)
        return tmp_path / out

    return train


def test_twenty_documents_teach_words_that_no_label_has(train, suggest):
    model = train(corpus(20))
    for key, sound in SOUNDS.items():
        assert suggest(model, f"Joku {sound} ulkona")[0].uri == f"http://x/{key}"


def test_a_concept_with_no_examples_is_found_by_its_label(train, write, suggest):
    model = train(corpus(20), write("more.tsv", ANIMALS + "<http://x/e>\tlampaat\n"))
    assert suggest(model, "Lampaiden hoito")[0].label == "lampaat"


def test_a_large_corpus_takes_the_path_of_word_pairs_and_one_fold(train, suggest, monkeypatch):
    monkeypatch.setattr(training_set, "LARGE", (100, 10**6))
    monkeypatch.setattr(training_set, "SAMPLE", (100, 10**6))
    monkeypatch.setattr(fusion, "NO_REFIT", 500)
    model = train(corpus(600))
    card = json.loads((model / "model.json").read_text(encoding="utf-8"))
    assert not card["model"]["sources"]["lexical"]["char_ngrams"]
    assert suggest(model, "Se hirnuu ladossa")[0].label == "hevoset"


def test_scores_are_probabilities(train, suggest):
    toss = random.Random(0)
    rows = (
        f"Se naukuu {n}\t<http://x/{'b' if toss.random() < 0.3 else 'a'}>\n" for n in range(1500)
    )
    scores = {s.label: s.score for s in suggest(train("".join(rows)), "Se naukuu 9999")}
    assert (scores["kissat"], scores["koirat"]) == pytest.approx((0.7, 0.3), abs=0.08)


@pytest.mark.parametrize("count", [1, 3])
def test_a_handful_of_documents_is_enough_to_work(train, suggest, count):
    assert suggest(train(corpus(count)), "Hevosten hoito")[0].label == "hevoset"


def test_unknown_concepts_are_counted_in_one_line(train, suggest, caplog):
    model = train("Kissa kehrää\t<http://x/a> <http://x/unknown>\n")
    [message] = caplog.messages
    assert message == "Unknown concepts, left out: 1 (uses: 1), such as 'http://x/unknown'."
    assert suggest(model, "Joku kehrää")[0].uri == "http://x/a"


def test_a_key_file_may_hold_only_a_label(train, write, suggest):
    write("texts/1.key", "kissat")
    model = train(write("texts/1.txt", "Se kehrää").parent)
    assert suggest(model, "Joku kehrää")[0].uri == "http://x/a"


def test_a_replaced_concept_hands_on_its_examples_and_labels(train, write, suggest):
    turtle = """@prefix : <http://x/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        :a a skos:Concept ; skos:prefLabel "kissat" .
        :b a skos:Concept ; skos:prefLabel "koirat" ; <http://purl.org/dc/terms/isReplacedBy> :e ;
           <http://www.w3.org/2002/07/owl#deprecated> true .
        :c a skos:Concept ; skos:prefLabel "hevoset" .
        :d a skos:Concept ; skos:prefLabel "lehmät" .
        :e a skos:Concept ; skos:prefLabel "lemmikit" ."""
    model = train(corpus(20), write("new.ttl", turtle))
    for text, key in (
        ("Se haukkuu", "e"),
        ("Koiran hoito", "e"),
        ("Se hirnuu", "c"),
        ("Se ammuu", "d"),
    ):
        uris = [subject.uri for subject in suggest(model, text)]
        assert uris[0] == f"http://x/{key}"
        assert "http://x/b" not in uris


def test_a_background_lends_what_it_knows_and_is_not_needed_later(train, suggest):
    words = [f"sana{letter}{other}" for letter in "abcdefghijklmno" for other in "pqrstuvxyz"]
    rows = [f"{word}\t<http://x/{'abcd'[at % 4]}>\n" for at, word in enumerate(words)]
    general = train("".join(rows), out="general")
    model = train("".join(rows[:100]), background=general)
    shutil.rmtree(general)
    assert [suggest(model, word)[0].uri[-1] for word in words[100:108]] == list("abcdabcd")


def test_a_background_of_another_method_is_refused_with_the_cause(train):
    with pytest.raises(VihjeError, match=r"the method 'vsm' cannot be used here.*fusion"):
        train(corpus(20), background=train(corpus(20), out="vsm", method="vsm"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "corpus.tsv"),
        ("Kissa\t<http://y/1>\n", r"no document has both .* \(it names 'http://y/1'\)"),
        ("Kissa kehrää\n", "no document has both"),
    ],
)
def test_a_useless_corpus_fails_at_once_and_keeps_the_earlier_model(train, suggest, data, message):
    model = train(corpus(20))
    with pytest.raises(VihjeError, match=message):
        train(data)
    assert suggest(model, "Se ammuu")[0].label == "lehmät"
