import numpy as np
import pytest

from vihje import topics
from vihje.errors import VihjeError
from vihje.topics.baselines.reduction import truncated_svd

SETTINGS = [
    {},
    {"document": "lead", "label": "template", "measure": "pearson"},
    {"document": "summary", "label": "description", "pooling": "max", "measure": "dot"},
    {"document": "keywords", "space": "words"},
    {"svd": "auto"},
    {"onto": "words", "svd": "8"},
    {"document": "text+keywords+text", "space": "encoder+words+tfidf"},
]


@pytest.mark.parametrize("options", SETTINGS, ids=str)
def test_parts_combine(trained, unlabelled, accuracy, options):
    analyzer = trained(unlabelled, "similarity", options)
    assert accuracy(analyzer) >= 0.65
    texts = [unlabelled[0]["text"], {"text": "...", "language": "fi"}, "Bolt kasvab. " * 12]
    for text, batched in zip(texts, analyzer.batch(texts), strict=True):
        alone = [topic.score for topic in analyzer(text).topics]
        assert alone == pytest.approx([topic.score for topic in batched.topics], abs=1.1e-4)
        assert sum(alone) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"document": "subjects", "space": "words"},
        {"label": "neighbours", "space": "tfidf"},
        {"label": "neighbours", "space": "subjects"},
        {"label": "subjects"},
    ],
    ids=str,
)
def test_a_vocabulary_links_documents_to_labels(trained, unlabelled, examples, options):
    file = str(examples / "vocabulary.ttl")
    given = {"topics": "talous,kulttuuri", "vocab": file, "subjects": (file,)}
    analyzer = trained(unlabelled, "similarity", options, **given)
    best, other = analyzer("Yritysten vienti kasvoi, ja vienti toi investointeja.").topics
    assert best.label == "talous"
    assert best.score > other.score


def test_another_encoder_may_be_named(trained, unlabelled, tiny_encoder):
    packaged = trained(unlabelled, "similarity")(unlabelled[0]).topics
    other = trained(unlabelled, "similarity", {"encoder": tiny_encoder})(unlabelled[0]).topics
    assert {topic.label for topic in other} == {topic.label for topic in packaged}
    assert other != packaged


def test_word_vectors_travel_with_the_model(trained, unlabelled, tmp_path):
    file = tmp_path / "a.vec"
    file.write_text("4 2\ntalous 1 0\nurheilu 0 1\nraha 0.9 0.1\nmaali 0.2 1\n")
    options = {"space": "words", "vectors": file}
    analyzer = trained(unlabelled, "similarity", options, topics="talous,urheilu")
    file.unlink()
    assert [analyzer(text).topics[0].label for text in ("Raha!", "maali")] == ["talous", "urheilu"]


def test_a_function_is_a_space(trained, unlabelled, monkeypatch):
    def letters(texts):
        return [[text.count("a"), text.count("o")] for text in texts]

    monkeypatch.setitem(topics.CUSTOM_SPACES, "letters", letters)
    analyzer = trained(unlabelled, "similarity", {"space": "letters"}, topics="aa,oo")
    assert analyzer({"text": "kokko", "language": "fi"}).topics[0].label == "oo"


def test_the_chosen_size_keeps_the_signal():
    random = np.random.default_rng(0)
    labels = np.eye(6, 60) + random.normal(0, 0.1, (6, 60))
    documents = np.tile(np.eye(6, 60), (50, 1)) + random.normal(0, 0.15, (300, 60))
    axes = truncated_svd(documents, labels, None)
    predictions = (documents @ axes @ (labels @ axes).T).argmax(axis=1)
    assert axes.shape[1] < 60
    assert (predictions == np.arange(300) % 6).mean() > 0.95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"document": "led"}, "Did you mean 'lead'"),
        ({"space": "os:system"}, "Unknown space"),
        ({"svd": "0"}, "a size, auto or none"),
        ({"document": "text+lead", "label": "name+name+name"}, "1 or 3 values"),
        ({"label": "neighbours"}, "--vocab"),
        ({"document": "subjects"}, "--subjects"),
    ],
)
def test_mistakes_are_named_in_training(trained, unlabelled, options, message):
    with pytest.raises(VihjeError, match=message):
        trained(unlabelled, "similarity", options)
