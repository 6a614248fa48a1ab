import subprocess
import sys

import numpy as np
import pytest

from vihje.errors import VihjeError
from vihje.subjects import passages
from vihje.subjects.baselines.maui import candidates
from vihje.subjects.methods import open_models
from vihje.subjects.model import frequencies

PETS = "<http://x/a>\tkissa\n<http://x/b>\tkoira\n<http://x/c>\thevonen\n"


@pytest.mark.parametrize("method", ["vsm", "parabel", "bonsai", "attentionxml"])
def test_associative_methods_need_no_label_in_the_text(method, train, scores):
    model = train(method)
    assert next(iter(scores(model, "Turbiinien lavat"))) == "wind-power"
    assert scores(model, "xyzzy") == {}


def test_maui_suggests_only_what_the_text_names(train, scores):
    model = train("maui")
    assert scores(model, "Turbiinien lavat") == {}
    assert scores(model, "Firmojen taloudesta").keys() == {"companies", "economy"}


def test_maui_learns_which_matches_are_subjects(train, scores, write):
    lines = (f"kissa ja koira ja hevonen {n}\t<http://x/b>\n" for n in range(40))
    model = train("maui", write("pets.tsv", "".join(lines)), write("vocabulary.tsv", PETS))
    found = scores(model, "kissat, koirat")
    assert found["b"] > 0.5 > found["a"]
    assert frequencies(open_models(model)["fi"]) == {"http://x/b": 40}


def test_node_degree_counts_related_candidates_of_the_same_text(train):
    model = open_models(train("maui"))["fi"]
    words = passages.read(["talous, yritykset ja linnut", "talous"], "fi")
    table = candidates(words, model.labels, model.concept_stats)
    names = [model.vocabulary.uris[row] for row in table.cells % len(model.vocabulary)]
    assert [name.rpartition("/")[2] for name in names] == [
        "birds",
        "companies",
        "economy",
        "economy",
    ]
    assert np.allclose(table.features[:, -2], [0, 1 / 3, 1 / 3, 0])


@pytest.mark.parametrize("method", ["vsm", "maui", "bonsai", "nn-ensemble"])
@pytest.mark.parametrize(
    "corpus",
    [
        "Naukuu ja kehrää\t<http://x/a> <http://x/unknown>\n",
        "Naukuu\t<http://x/a>\nHaukkuu\t<http://x/b>\nHirnuu\t<http://x/c>\n",
        "Naukuu\t<http://x/a>\nKehrää\t<http://x/a>\nja\t<http://x/b>\n",
    ],
    ids=["one document", "three with no label", "one of stop words"],
)
def test_a_tiny_corpus_is_enough(method, corpus, train, scores, write):
    model = train(method, write("tiny.tsv", corpus), write("vocabulary.tsv", PETS))
    assert next(iter(scores(model, "Kissa naukuu"))) == "a"


def test_trees_take_more_clusters_than_there_are_concepts(train, scores, write):
    vocabulary = write("many.tsv", "".join(f"<http://x/{n}>\tlaji{n}\n" for n in range(120)))
    corpus = write("corpus.tsv", "".join(f"laji{n}\t<http://x/{n}>\n" for n in range(120)))
    model = train("bonsai", corpus, vocabulary, options={"cluster_k": 200})
    assert next(iter(scores(model, "laji7"))) == "7"


def test_trees_refuse_a_corpus_of_stop_words(train, write):
    with pytest.raises(VihjeError, match="no words to learn from"):
        train("parabel", write("tiny.tsv", "ja\t<http://x/a>\n"), write("vocabulary.tsv", PETS))


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("bonsai", {"cluster-k": 1}, "'cluster_k' is 1, but must be from 2 to 1000"),
        ("parabel", {"linear_c": "nan"}, "'linear_c' is nan"),
        ("ensemble", {"timeout": 0}, "'timeout' is 0"),
        ("vsm", {"epochs": 3}, "Unknown setting 'epochs'"),
    ],
)
def test_bad_settings(method, options, message, train):
    with pytest.raises(VihjeError, match=message):
        train(method, options=options)


def test_trees_need_the_extra_for_training_only(train, scores, monkeypatch):
    model = train("parabel")
    assert {path.suffix for path in model.rglob("[!.]*.*")} == {".json", ".npy"}
    monkeypatch.delitem(sys.modules, "vihje.learning.label_trees")
    monkeypatch.setitem(sys.modules, "omikuji", None)
    assert scores(model, "Turbiinien lavat")
    with pytest.raises(VihjeError, match=r"This needs omikuji.*\[classic\]"):
        train("parabel")


def test_fusion_does_not_import_these_methods(model):
    script = (
        f"import sys, vihje; vihje.Analyzer(only='subjects', subjects={str(model)!r})('talous');"
        "print([name for name in sys.modules if 'classic' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
