"""What the methods, and their settings, learn from a corpus."""

from dataclasses import replace

import pytest

from vihje import sentiment
from vihje.document import Document, Organisation
from vihje.errors import VihjeError
from vihje.training import train


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "words.vec"
    path.write_text("3 3\npankrotti 1 0 0\nkoosoleku 0 1 0 \nkasumit 0 0 1\n", encoding="utf-8")
    return path


@pytest.fixture(
    scope="module",
    params=[
        ("adapter", {"base": "encoder", "epochs": 100, "rate": 0.003, "dropout": 0}),
        (
            "convolution",
            {"base": "encoder", "width": 32, "piece_width": 16, "rate": 0.01, "epochs": 40},
        ),
        ("svm", {}),
        ("svm", {"features": "encoder", "base": "encoder", "cost": 30}),
        ("bayes", {"context": "lemmas"}),
        ("bayes", {"features": "words", "vectors": "vectors"}),
        ("tree", {"context": "sentences"}),
        ("boosted", {}),
    ],
    ids=str,
)
def step(request, corpus, tiny_encoder, vectors, tmp_path_factory):
    method, options = request.param
    files = {"base": tiny_encoder, "vectors": vectors}
    folder = tmp_path_factory.mktemp("model")
    options = {name: files.get(name, value) for name, value in options.items()}
    train("sentiment", corpus, folder, method=method, options=options)
    return sentiment.load(str(folder), "cpu")


def labels(found):
    return [[each.sentiment.label for each in organisations] for organisations in found]


def test_it_learns_its_corpus(step, corpus):
    assert step.languages == ["et"]
    assert labels(step(corpus)) == labels(document.organisations for document in corpus)


def test_organisations_keep_their_order_and_all_but_their_sentiment(step, news):
    listed = [Organisation("Lumix", "1", 0.5), Organisation("Absent"), Organisation("Velko")]
    document = replace(news(Velko="negative", Lumix="positive"), organisations=listed)
    nobody, found = step([Document("Sajab.", language="et", organisations=[]), document])
    assert nobody == []
    assert [replace(each, sentiment=None, events=None) for each in found] == listed
    assert (found[1].sentiment, found[1].events) == (None, None)


def test_every_method_comes_with_events(step, news):
    [[found]] = step([news(Velko="positive")])
    assert found.events == []


def test_the_dummy_gives_the_commonest_label(corpus, tmp_path):
    train("sentiment", [*corpus, corpus[2]], tmp_path, method="dummy")
    assert labels(sentiment.load(str(tmp_path), "cpu")(corpus[:3])) == [["positive"]] * 3


def test_organisations_that_are_not_mentioned_are_counted(corpus, tmp_path, caplog):
    silent = replace(corpus[0], id="a1", text="Sajab.")
    train("sentiment", [*corpus, silent], tmp_path, method="dummy")
    assert "Left out 1 organisations" in caplog.text
    assert "'Velko' in a1" in caplog.text


@pytest.mark.parametrize("method", sentiment.METHODS)
def test_one_label_is_too_few(method, corpus, tmp_path):
    with pytest.raises(VihjeError, match="fewer than two different sentiment labels"):
        train("sentiment", [corpus[0], Document("Sajab.")], tmp_path, method=method)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"context": "lemma"}, "Did you mean 'lemmas'"), ({"features": "words"}, "vectors=FILE")],
)
def test_a_wrong_setting_is_named(options, message, corpus, tmp_path):
    with pytest.raises(VihjeError, match=message):
        train("sentiment", corpus, tmp_path, method="svm", options=options)
